"""What a query looks for in the full-text index.

A word is cut differently in different sentences: 清华 may stand alone, within 清华大学, or as 清 and 华. So it is
looked for whole, in pieces, and by its pairs of characters, which `search_parts` gives the index.
"""

import re
from dataclasses import dataclass
from itertools import groupby

from textproc.normalizing import fold
from textproc.scripts import HAN
from textproc.settings import TextSettings
from textproc.stemming import stem_word
from textproc.stopwords import builtin_stop_words

LONGEST_QUERY = 200  # characters; a pasted paragraph is searched for by its start
LONGEST_NAME = 3  # characters; a run this short is taken for one word, however it is cut

# The English stop words are too many for a query, where the "new" of New York counts.
_ENGLISH_GRAMMAR = frozenset({"a", "an", "and", "at", "by", "for", "in", "is", "of", "on", "or", "s", "the", "to"})
_CHINESE = re.compile(f"[{HAN}]+")
_ONE_WORD = re.compile(f"[{HAN}]{{1,{LONGEST_NAME}}}|[a-z]+")
_LETTERS_AND_DIGITS = re.compile(r"[^\W_]+")

Phrase = tuple[str, ...]  # tokens that stand side by side


@dataclass(frozen=True, slots=True)
class QueryWord:
    """One word of a query."""

    text: str

    @property
    def term(self) -> str:
        return stem_word(self.text)

    @property
    def is_prefix(self) -> bool:
        """Whether it also finds the words that start with it, as a lone Chinese character does."""
        return len(self.text) == 1 and is_chinese(self.text)

    @property
    def phrases(self) -> list[Phrase]:
        """The ways in which it may stand in the index."""
        word = self.text
        if not is_chinese(word):
            return list(dict.fromkeys(map(_tokens, (word, self.term))))
        halves = [(word[:at], word[at:]) for at in range(1, len(word))]
        return list(dict.fromkeys([(word,), tuple(pairs_of(word) or word), tuple(word), *halves]))


class IndexedTerm(QueryWord):
    """A term that was taken from the index, and is quicker to look up since it needs no other spelling."""

    @property
    def term(self) -> str:
        return self.text

    @property
    def phrases(self) -> list[Phrase]:
        return [_tokens(self.text)]


def parse_query(query: str, settings: TextSettings) -> list[QueryWord]:
    """Read any text as words that must all be found. Nothing in it is an operator."""
    words: list[str] = []
    for piece in _segmented(query[:LONGEST_QUERY].split(), settings):
        for chinese, group in groupby(piece.split(), key=is_chinese):
            run = list(group)
            words += _telling_words(run) if chinese else filter(_tokens, run)
    telling = [word for word in words if word not in _ENGLISH_GRAMMAR]
    return [QueryWord(word) for word in dict.fromkeys(telling or words)]


def is_chinese(word: str) -> bool:
    return bool(_CHINESE.fullmatch(word))


def _segmented(pieces: list[str], settings: TextSettings) -> list[str]:
    """Most queries are single words with spaces between. Loading the segmenter would take longer than their search."""
    folded = list(map(fold, pieces))
    if not settings.user_words and all(map(_ONE_WORD.fullmatch, folded)):
        return folded
    from textproc.segmenting import segment

    return segment(pieces, settings).to_list()


def _telling_words(run: list[str]) -> list[str]:
    """Put names that the dictionary lacks together again, and drop the 的 of 中国的经济."""
    whole = "".join(run)
    if len(whole) <= LONGEST_NAME:
        return [whole]
    words: list[str] = []
    stop_words = builtin_stop_words()
    for is_loose, group in groupby(run, key=lambda word: len(word) == 1 and word not in stop_words):
        pieces = list(group)
        words += ["".join(pieces)] if is_loose and len(pieces) <= LONGEST_NAME else pieces
    return [word for word in words if word not in stop_words] or words


def _tokens(word: str) -> Phrase:
    return tuple(_LETTERS_AND_DIGITS.findall(word))


def pairs_of(word: str) -> list[str]:
    return [word[at : at + 2] for at in range(len(word) - 1)]
