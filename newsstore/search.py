"""Queries on the database's own full-text index: FTS5 in SQLite, and a tsvector in PostgreSQL."""

import math
from collections.abc import Sequence
from functools import lru_cache, reduce
from operator import add
from typing import Any, Protocol

from sqlalchemy import (
    ColumnElement,
    Connection,
    Double,
    Select,
    bindparam,
    column,
    exists,
    func,
    literal_column,
    select,
    table,
)

from newsstore import terms
from newsstore.articles import where
from newsstore.reprints import original_of
from newsstore.schema.articles import articles
from newsstore.schema.reprints import reprints
from newsstore.schema.terms import segmented
from newsstore.selection import EVERYTHING, Selection

Query = Select[*tuple[Any, ...]]

TITLE_WEIGHT = 3  # a word in the title counts as this many in the body
K1, B = 1.2, 0.75  # BM25's allowances for repeats and for length, as FTS5 has them
LENGTH_SAMPLE = 1_000  # the latest articles, whose mean length stands for that of all
_NO_ARTICLE = 0  # numbers count from 1


class Word(Protocol):
    """An article holds a word if it has any of its phrases, whose tokens are letters and digits only."""

    @property
    def term(self) -> str: ...
    @property
    def phrases(self) -> Sequence[Sequence[str]]: ...
    @property
    def is_prefix(self) -> bool: ...


def holding_all(
    db: Connection, words: Sequence[Word], selection: Selection = EVERYTHING, *, limit: int, offset: int = 0
) -> list[tuple[int, float]]:
    """The numbers and scores of the articles that hold every word, the best first, and one version of each."""
    query, expression = _search(db, words, selection, every=True)
    return list(db.execute(query, {"words": expression, "besides": _NO_ARTICLE, "most": limit, "skip": offset}).all())


def others_holding_any(
    db: Connection, words: Sequence[Word], number: int, selection: Selection = EVERYTHING, *, limit: int
) -> list[int]:
    """The articles that hold some of the words, the best first: one version of each, and none of the given article."""
    query, expression = _search(db, words, selection, every=False)
    own = original_of(db, number) or number
    return list(db.scalars(query, {"words": expression, "besides": own, "most": limit, "skip": 0}).all())


def _search(db: Connection, words: Sequence[Word], selection: Selection, *, every: bool) -> tuple[Query, str]:
    """The statement, and the words in the index's own language."""
    if db.dialect.name == "sqlite":
        return _ranked_by_fts5(selection), (" AND " if every else " OR ").join(map(_fts5, words))
    index: Any = literal_column("segmented.search")
    matches = index.bool_op("@@")(func.to_tsquery("simple", bindparam("words")))
    scored = select(segmented.c.number, _bm25(db, words, every).label("score")).where(matches)
    return _ranked(scored, selection), (" & " if every else " | ").join(map(_tsquery, words))


@lru_cache(maxsize=64)  # building the statement costs more than running it on a small store
def _ranked_by_fts5(selection: Selection) -> Query:
    index = table("search", column("rowid"), column("search"))
    scored = select(index.c.rowid.label("number"), (-func.bm25(index.c.search, TITLE_WEIGHT)).label("score"))
    return _ranked(scored.where(index.c.search.match(bindparam("words"))), selection)


def _ranked(scored: Query, selection: Selection) -> Query:
    """Give each text the score of its best version. Its original stands for it, or else the first copy that matches."""
    number = scored.selected_columns.number
    if selection:
        scored = scored.where(exists().where(articles.c.number == number, where(selection)))
    earliest = func.coalesce(reprints.c.original, number).label("earliest")
    matches = scored.outerjoin(reprints, reprints.c.number == number).add_columns(earliest)
    # Materialised, since FTS5 can't give a score inside an aggregate.
    found = matches.where(earliest != bindparam("besides")).cte().prefix_with("MATERIALIZED").c
    original = func.min(found.number).filter(found.number == found.earliest)
    shown, score = func.coalesce(original, func.min(found.number)), func.max(found.score)
    ranked = select(shown, score).group_by(found.earliest).order_by(score.desc(), found.earliest.desc())
    return ranked.limit(bindparam("most")).offset(bindparam("skip"))


def _fts5(word: Word) -> str:
    star = "*" if word.is_prefix else ""
    return "(" + " OR ".join(f'"{" ".join(phrase)}"{star}' for phrase in word.phrases) + ")"


def _tsquery(word: Word) -> str:
    star = ":*" if word.is_prefix else ""
    return "(" + " | ".join(f"'{' '.join(phrase)}'{star}" for phrase in word.phrases) + ")"


def _bm25(db: Connection, words: Sequence[Word], every: bool) -> ColumnElement[float]:
    """PostgreSQL's own ranks know no idf, so BM25 is reckoned from the segmented text of each match."""
    total, df = terms.frequencies(db, [word.term for word in words])
    latest = select(segmented.c.characters).order_by(segmented.c.number.desc()).limit(LENGTH_SAMPLE).subquery()
    mean_length = float(db.scalar(select(func.avg(latest.c.characters))) or 1)
    damping = K1 * (1 - B + B * segmented.c.characters.cast(Double) / mean_length)
    text = func.concat_ws(" ", "", *[segmented.c.title] * TITLE_WEIGHT, segmented.c.body, segmented.c.parts, "")

    def score(word: Word) -> ColumnElement[float]:
        holders = df.get(word.term, 0)
        idf = math.log(1 + (total - holders + 0.5) / (holders + 0.5))
        # A word that is known to be there may have been cut in a way that is not counted.
        uses = func.greatest(_uses(text, word), int(every), type_=Double)
        return idf * (K1 + 1) * (1 - damping / (uses + damping))

    return reduce(add, map(score, words))


def _uses(text: ColumnElement[str], word: Word) -> ColumnElement[int]:
    """Count a word by how many bytes the text gains when each use of it is given one more."""
    spaced = f" {word.term}" if word.is_prefix else f" {word.term} "
    return func.octet_length(func.replace(text, spaced, f"{spaced} ")) - func.octet_length(text)
