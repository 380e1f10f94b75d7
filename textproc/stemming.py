"""Reducing English words to their stems. Other words stay as they are."""

from typing import TYPE_CHECKING

import Stemmer

if TYPE_CHECKING:
    import polars as pl


def stem(words: "pl.Series") -> "pl.Series":
    english = words.str.contains(r"^[a-z]+$").arg_true()
    if english.is_empty():
        return words
    return words.clone().scatter(english, _stemmer().stemWords(words.gather(english).to_list()))


def stem_word(word: str) -> str:
    return str(_stemmer().stemWord(word)) if word.isascii() and word.isalpha() else word


def _stemmer() -> Stemmer.Stemmer:
    """One can't be shared by threads, and distinct words need no cache."""
    return Stemmer.Stemmer("english", 0)
