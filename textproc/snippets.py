"""The stretch of an article that shows why a query found it."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from textproc.normalizing import normalize
from textproc.queries import QueryWord
from textproc.stemming import stem_word

CHINESE_WIDTH = 80  # characters: about two lines
ENGLISH_WIDTH = 180
MOST_MATCHES = 20  # only the first ones compete for the snippet, which bounds the work on a long text
ELLIPSIS = "…"


@dataclass(frozen=True, slots=True)
class Piece:
    """Plain text, never markup. It is `marked` where it matches the query."""

    text: str
    marked: bool = False


def mark(text: str, query: Sequence[QueryWord]) -> tuple[Piece, ...]:
    """Give the whole of a short text, such as a title, with its matches marked."""
    text, matches = _find(text, query)
    return _pieces(text, matches, 0, len(text))


def snippet(text: str, query: Sequence[QueryWord]) -> tuple[Piece, ...]:
    """Give the stretch of text that holds the most of the query, or else its start."""
    text, matches = _find(" ".join(text.split()), query)
    width = ENGLISH_WIDTH if len(text.encode()) < 1.5 * len(text) else CHINESE_WIDTH
    lead = width // 4

    def words_within(start: int) -> int:
        ahead = matches[bisect_left(matches, start, key=re.Match.start) :]
        return len({match.lastindex for match in takewhile(lambda match: match.end() <= start + width, ahead)})

    competing = matches[: MOST_MATCHES if len(query) > 1 else 1]
    start = max((max(0, match.start() - lead) for match in competing), key=words_within, default=0)
    start = max(0, min(start, len(text) - width))
    start, end = _word_edge(text, start, -1, lead), _word_edge(text, min(start + width, len(text)), 1, lead)
    before, after = [Piece(ELLIPSIS)] * (start > 0), [Piece(ELLIPSIS)] * (end < len(text))
    return (*before, *_pieces(text, matches, start, end), *after)


def _find(text: str, query: Sequence[QueryWord]) -> tuple[str, list[re.Match[str]]]:
    """Give the text to show, and the matches in it. It keeps its own script wherever the places still line up."""
    if not query:
        return text, []
    plain = normalize(text)
    stems = {word.term for word in query}
    patterns = [f"({_pattern(word)})" for word in sorted(query, key=lambda word: -len(word.text))]
    found = re.finditer("|".join(patterns), plain, re.IGNORECASE)
    matches = [match for match in found if not match[0].isascii() or stem_word(match[0].lower()) in stems]
    return text if len(plain) == len(text) else plain, matches


def _pattern(word: QueryWord) -> str:
    if not (word.text.isascii() and word.text.isalpha()):
        return re.escape(word.text)
    start = word.term[:-1] or word.term  # the last letter of a stem may not be the word's: "economi"
    return f"(?<![a-z])(?:{start}|{word.text})[a-z]*"


def _word_edge(text: str, place: int, step: int, reach: int) -> int:
    """Move outwards until no English word or number is cut in two."""
    for edge in range(place, place + step * reach, step):
        pair = text[edge - 1 : edge + 1]
        if edge in (0, len(text)) or not (pair.isascii() and pair.isalnum()):
            return edge
    return place


def _pieces(text: str, matches: list[re.Match[str]], start: int, end: int) -> tuple[Piece, ...]:
    inner = [min(end, max(start, edge)) for match in matches for edge in match.span()]
    stretches = enumerate(pairwise([start, *inner, end]))
    return tuple(Piece(text[left:right], marked=place % 2 == 1) for place, (left, right) in stretches if left < right)
