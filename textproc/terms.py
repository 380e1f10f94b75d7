"""Which words count as terms, and under which name."""

from functools import cache

import polars as pl

from textproc.normalizing import fold
from textproc.settings import TextSettings
from textproc.stemming import stem
from textproc.stopwords import builtin_stop_words

SHORTEST_WORD = 2  # a single character is mostly grammar, or a piece of a name that the dictionary lacks
LONGEST_WORD = 40  # anything longer is an address or a key
FIGURE = r"^[0-9][0-9.:%-]*$"
_YEAR = r"^(19|20)[0-9]{2}$"  # unrelated news shares it, so it is no figure


def terms_of(words: pl.Series, settings: TextSettings) -> pl.Series:
    """Give the term that each word counts as. Stop words, marks, single characters and by default numbers give null."""
    stems = stem(words)
    is_term = words.str.contains(rf"\p{{L}}|{FIGURE}" if settings.figures else r"\p{L}")
    is_term &= words.str.len_chars().is_between(SHORTEST_WORD, LONGEST_WORD) & ~words.str.contains(_YEAR)
    if settings.builtin_stop_words:
        is_term &= ~words.is_in(_builtin_stop_words())
    if settings.stop_words:
        own = pl.Series([fold(word).strip() for word in settings.stop_words])
        is_term &= ~stems.is_in(stem(own).to_list())
    return pl.select(pl.when(is_term).then(stems)).to_series()


@cache
def _builtin_stop_words() -> pl.Series:
    return pl.Series(list(builtin_stop_words())).implode()
