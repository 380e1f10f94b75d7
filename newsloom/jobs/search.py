"""Finding articles in an indexed store: by their words, or by their likeness to another."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import xxhash
from sqlalchemy import Connection

from newsloom.errors import UsageError
from newsloom.jobs.text_settings import kept_text_settings
from newsstore import Store, articles, reprints, revisions, terms
from newsstore import search as full_text
from newsstore.records import Article
from newsstore.selection import EVERYTHING, Selection
from textproc.queries import QueryWord, parse_query
from textproc.snippets import Piece, mark, snippet

REMEMBERED_LISTS = 2_000  # of related articles: most of a site's page views are of a few articles


class NoArticleError(UsageError):
    """No article has the id or URL that was given."""


@dataclass(frozen=True, slots=True)
class Hit:
    """An article that was found. The pieces are plain text, to be escaped by whoever shows them."""

    number: int
    article: Article
    score: float  # BM25 for a search, and the cosine for a related article
    title: tuple[Piece, ...]
    snippet: tuple[Piece, ...]


def search(
    store: Store, query: str, selection: Selection = EVERYTHING, *, limit: int = 20, offset: int = 0
) -> list[Hit]:
    """Rank the articles that hold every word of the query, each text once. Any text is a valid query."""
    with store.reading() as db:
        words = parse_query(query, kept_text_settings(db))
        scores = full_text.holding_all(db, words, selection, limit=limit, offset=offset) if words else []
        return _hits(db, scores, words)


def related(
    store: Store, name: str, selection: Selection = EVERYTHING, *, limit: int = 10, offset: int = 0
) -> list[Hit]:
    """Rank the articles nearest to the one with this id or URL. Each text comes once, and its own not at all."""
    with store.reading() as db:
        number, edition = articles.numbers_of(db, [name]).get(name), _edition(db)
    if number is None:
        raise NoArticleError(f"No article has the id or URL {name!r}. Find its id with `newsloom search`.")
    scores = _nearest(store, edition, number, selection, offset + limit)
    with store.reading() as db:
        return _hits(db, scores[offset:], [])


def _edition(db: Connection) -> Hashable:
    """Changes with all that related articles rest on. While reprints are being marked, it equals no other."""
    if reprints.unsettled(db, 1):
        return object()
    text = xxhash.xxh3_64_intdigest(kept_text_settings(db).to_json().encode())  # or each list would hold a dictionary
    return terms.frequencies(db, [])[0], revisions.count(db), text


@lru_cache(maxsize=REMEMBERED_LISTS)
def _nearest(store: Store, edition: Hashable, number: int, selection: Selection, count: int) -> list[tuple[int, float]]:
    from newsloom.jobs.nearest import nearest  # loads SciPy, which a search can do without

    with store.reading() as db:
        return nearest(db, number, selection, count)


def _hits(db: Connection, scores: Sequence[tuple[int, float]], words: Sequence[QueryWord]) -> list[Hit]:
    found = articles.by_numbers(db, [number for number, _ in scores])
    return [
        Hit(number, found[number], score, mark(found[number].title, words), snippet(found[number].text, words))
        for number, score in scores
        if number in found  # a related article may have been removed since it was ranked
    ]
