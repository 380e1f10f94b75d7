"""Segmented articles and the frequencies of their terms: what the `index` job derives."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import orjson
from sqlalchemy import Connection, delete, exists, func, select, union_all, update

from newsstore import bulk, settings
from newsstore.articles import title_or_opening, where
from newsstore.schema.articles import articles
from newsstore.schema.reprints import reprints
from newsstore.schema.terms import segmented, term_frequencies
from newsstore.selection import Selection

_EVERY_ARTICLE = ""
_COUNTED_BY = "frequencies' segmenter"


class Text(NamedTuple):
    """An article's title and body, as written or as segmented, and the version that they belong to."""

    number: int
    content_id: str
    title: str
    body: str


class Segmented(NamedTuple):
    number: int
    content_id: str
    segmenter: str
    characters: int
    title: str
    body: str
    parts: str


def stale(db: Connection, segmenter: str) -> list[int]:
    """The numbers of the articles that this segmenter has not cut as they now stand, in order.

    Articles are first cut in order of arrival, so the new ones are those after the last that was cut.
    """
    last_cut = select(func.coalesce(func.max(segmented.c.number), 0)).scalar_subquery()
    new = select(articles.c.number).where(articles.c.number > last_cut)
    # Neither database would use the index for `!=`.
    sides = (segmented.c.segmenter < segmenter, segmented.c.segmenter > segmenter)
    return sorted(db.scalars(union_all(new, *(select(segmented.c.number).where(side) for side in sides))))


def awaited(db: Connection, numbers: Sequence[int], segmenter: str) -> dict[int, str]:
    """The content ids of those of the articles that are still stored, and still stale."""
    is_cut = exists().where(segmented.c.number == articles.c.number, segmented.c.segmenter == segmenter)
    query = select(articles.c.number, articles.c.content_id).where(articles.c.number.in_(numbers), ~is_cut)
    return dict(db.execute(query).all())


def outdate(db: Connection, numbers: Sequence[int]) -> None:
    """Have these articles segmented again, as their text has changed. Until then their old words find them."""
    db.execute(update(segmented).where(segmented.c.number.in_(numbers)).values(segmenter=""))


def written(db: Connection, numbers: Iterable[int]) -> list[Text]:
    """The articles as they were written. Those that have been removed are left out."""
    return _texts(db, numbers, articles.c.number, articles.c.content_id, articles.c.title, articles.c.text)


def cut(db: Connection, numbers: Iterable[int]) -> list[Text]:
    """The articles as they were segmented. Those that have been removed are left out."""
    return _texts(db, numbers, segmented.c.number, segmented.c.content_id, segmented.c.title, segmented.c.body)


def save(db: Connection, rows: Sequence[Segmented]) -> None:
    """Store segmented articles in the place of their earlier versions."""
    for batch in bulk.batches(rows):
        db.execute(delete(segmented).where(segmented.c.number.in_([row.number for row in batch])))
        if db.dialect.name == "sqlite":
            # FTS5 writes out its index after every statement that fires its trigger, so all rows go in one.
            values = ", ".join([f"({', '.join('?' * len(Segmented._fields))})"] * len(batch))
            statement = f"INSERT INTO segmented ({', '.join(Segmented._fields)}) VALUES {values}"
            db.exec_driver_sql(statement, tuple(value for row in batch for value in row))
        else:
            bulk.insert(db, segmented, Segmented._fields, batch)


def add_frequencies(db: Connection, added_articles: int, df: Mapping[str, int]) -> None:
    """Count more articles, and for each term those of them that hold it."""
    adding = "ON CONFLICT (term) DO UPDATE SET df = term_frequencies.df + excluded.df"
    columns: dict[str, Sequence[Any]] = {"term": [_EVERY_ARTICLE, *df], "df": [added_articles, *df.values()]}
    bulk.insert_columns(db, term_frequencies, columns, adding)


def frequencies(db: Connection, terms: Iterable[str]) -> tuple[int, dict[str, int]]:
    """The number of articles counted, and for each known term how many of them hold it."""
    # Thousands of terms go as one parameter and come back as one value, which is several times quicker than one each.
    wanted = [_EVERY_ARTICLE, *terms]
    if db.dialect.name == "sqlite":
        query = "SELECT json_group_object(term, df) FROM json_each(?) CROSS JOIN term_frequencies ON term = value"
        found = db.exec_driver_sql(query, (orjson.dumps(wanted).decode(),))
    else:
        query = "SELECT json_object_agg(term, df)::text FROM term_frequencies WHERE term = ANY(%s)"
        found = db.exec_driver_sql(query, (wanted,))
    df: dict[str, int] = orjson.loads(found.scalar() or "{}")
    return df.pop(_EVERY_ARTICLE, 0), df


def is_counting(db: Connection, segmenter: str) -> bool:
    return bool(settings.get(db, _COUNTED_BY) == segmenter)


def count_as(db: Connection, segmenter: str) -> None:
    """Make the frequencies this segmenter's. If they were another's, they start again and every article is stale."""
    if not is_counting(db, segmenter):
        db.execute(delete(term_frequencies))
        db.execute(update(segmented).where(segmented.c.segmenter == segmenter).values(segmenter=""))
        settings.put(db, _COUNTED_BY, segmenter)


def listing(db: Connection, selection: Selection) -> Iterator[list[tuple[Any, ...]]]:
    """All but the text of the selected articles that are segmented, in order of arrival, in batches."""
    originals = articles.alias("originals")
    title = title_or_opening()
    columns = (articles.c.number, articles.c.id, title, *articles.c["url", "site", "source", "published", "time"])
    query = (
        select(*columns, originals.c.id.label("duplicate_of"))
        .select_from(articles.join(segmented))
        .outerjoin(reprints, reprints.c.number == articles.c.number)
        .outerjoin(originals, originals.c.number == reprints.c.original)
        .where(where(selection))
        .order_by(articles.c.number)
    )
    for rows in db.execute(query.execution_options(yield_per=bulk.BATCH)).partitions():
        yield list(map(tuple, rows))


def _texts(db: Connection, numbers: Iterable[int], *columns: Any) -> list[Text]:
    queries = (select(*columns).where(columns[0].in_(batch)).order_by(columns[0]) for batch in bulk.batches(numbers))
    return [Text(*row) for query in queries for row in db.execute(query).all()]
