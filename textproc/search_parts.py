"""What a full-text index holds beside an article's words.

A word is cut differently in different sentences: 清华 may stand alone or within 清华大学, so the index also holds the
pairs of characters within long words. Half of a word may be run into the next, as 沪指 is in 沪 / 指涨, so it holds
those pairs too.
"""

import polars as pl

from textproc.queries import is_chinese, pairs_of
from textproc.stemming import stem
from textproc.stopwords import builtin_stop_words

TITLE_REPEATS = 3  # of a title's parts, which share one column with the body's


def search_parts(titles: pl.Series, bodies: pl.Series) -> pl.Series:
    """Give each segmented article's further search terms: pairs of characters, and its English stems."""
    long_words = r"\p{Han}{3,}|[a-z]{3,}"
    found = pl.select(
        word=pl.concat_list([*[titles.str.extract_all(long_words)] * TITLE_REPEATS, bodies.str.extract_all(long_words)])
    )["word"]
    words = found.explode(empty_as_null=False).unique()
    parts = [
        " ".join(pairs_of(word)) if not word.isascii() else root if root != word else None
        for word, root in zip(words.to_list(), stem(words).to_list(), strict=True)
    ]
    replaced = pl.element().replace_strict(words, pl.Series(parts, dtype=pl.String), return_dtype=pl.String)
    return found.list.eval(replaced).list.join(" ") + " " + _straddling_pairs(" " + titles + " \n " + bodies)


def _straddling_pairs(texts: pl.Series) -> pl.Series:
    """Pair each lone character, unless it is a stop word, with the first character of a longer word after it."""
    grammar = "".join(word for word in builtin_stop_words() if len(word) == 1 and is_chinese(word))
    found = texts.str.extract_all(rf" [\p{{Han}}--[{grammar}]] \p{{Han}}{{2}}")
    return found.list.eval(pl.element().str.slice(1, 1) + pl.element().str.slice(3, 1)).list.join(" ")
