"""Which words count as terms, and under which name."""

import re
from functools import cache, lru_cache

import polars as pl

from textproc.normalizing import fold
from textproc.scripts import HAN
from textproc.segmenting import segment
from textproc.settings import TextSettings
from textproc.stemming import stem
from textproc.stopwords import builtin_stop_words

SHORTEST_WORD = 2  # a single character is mostly grammar, or a piece of a name that the dictionary lacks
LONGEST_WORD = 40  # anything longer is an address or a key
FIGURE = r"^[0-9][0-9.:%-]*$"
_YEAR = r"^(19|20)[0-9]{2}$"  # unrelated news shares it, so it is no figure
_GAPS = (" ", " " * 5, " \n ", " \r\n ")  # a hyphen, two spaces and line breaks as segmented; one space gives three
_BETWEEN_STOP_WORDS = re.compile(rf"[,，、;；\t]|(?<=[{HAN}])\s+(?=[{HAN}])")  # people put several on a line


def terms_of(words: pl.Series, settings: TextSettings) -> pl.Series:
    """Give the term that each word counts as. Stop words, marks, single characters and by default numbers give null."""
    stems = stem(words)
    is_term = words.str.contains(rf"\p{{L}}|{FIGURE}" if settings.figures else r"\p{L}")
    is_term &= words.str.len_chars().is_between(SHORTEST_WORD, LONGEST_WORD) & ~words.str.contains(_YEAR)
    if settings.builtin_stop_words:
        is_term &= ~words.is_in(_builtin_stop_words())
    if settings.stop_words:
        own = pl.Series([fold(word) for word in _own_stop_words(settings)])
        is_term &= ~stems.is_in(stem(own).to_list())
    return pl.select(pl.when(is_term).then(stems)).to_series()


def without_stop_phrases(texts: pl.Series, settings: TextSettings) -> pl.Series:
    """Blank out of segmented texts those of the user's stop words that the segmenter cuts into several words."""
    if not settings.stop_words or not (phrases := _stop_phrases(settings)):
        return texts
    blanked = " " + texts + " "
    for _ in range(2):  # two phrases in a row share a space, so that one pass finds only every other
        blanked = blanked.str.replace_many(phrases, [" _ "], leftmost=True)
    return blanked


def _own_stop_words(settings: TextSettings) -> list[str]:
    return [word.strip() for line in settings.stop_words for word in _BETWEEN_STOP_WORDS.split(line)]


@lru_cache(maxsize=2)
def _stop_phrases(settings: TextSettings) -> list[str]:
    """The longest come first, to win over those that they begin with. A row of marks, such as "...", is no phrase."""
    cut = segment(_own_stop_words(settings), settings)
    phrases = cut.filter(cut.str.contains(" ") & cut.str.contains(r"\p{L}"))
    return sorted((f" {typed} " for phrase in phrases for typed in _spacings(phrase)), key=len, reverse=True)


def _spacings(phrase: str) -> list[str]:
    """A segmented phrase, also with another gap in the place of any one of its spaces."""
    return [
        phrase,
        *(phrase[: at.start()] + gap + phrase[at.end() :] for at in re.finditer(" {3}", phrase) for gap in _GAPS),
    ]


@cache
def _builtin_stop_words() -> pl.Series:
    return pl.Series(list(builtin_stop_words())).implode()
