"""What the live feed reads: recent clicks, one reader's history, and articles with their groups."""

from collections.abc import Collection, Sequence
from functools import reduce
from operator import add
from typing import Any, TypeAlias

import xxhash
from sqlalchemy import Connection, Integer, Row, Select, Text, bindparam, exists, func, select

from newsstore import bulk, revisions
from newsstore.articles import where
from newsstore.schema.articles import aliases, articles
from newsstore.schema.events import NO_TIME, events
from newsstore.schema.topics import topics
from newsstore.selection import Selection
from newsstore.stories import with_story
from newsstore.topics import with_topic

AnyRow: TypeAlias = Row[*tuple[Any, ...]]
Rows: TypeAlias = Sequence[AnyRow]

_earlier = events.alias()
_IS_REPEAT = exists().where(
    *(_earlier.c[name] == events.c[name] for name in ("reader", "item", "kind")),
    _earlier.c.time < events.c.time,
    _earlier.c.time > NO_TIME,
)
_FIRST_CLICKS = select(events.c.number, events.c.reader, events.c.item, events.c.time).where(
    events.c.kind == "click", ~_IS_REPEAT
)
_COLUMNS = ("number", "id", "content_id", "time", "published", "site", "section", "url", "title")
_PLAIN = select(*articles.c[_COLUMNS]).where(articles.c.number.in_(bindparam("numbers", expanding=True)))
_GROUPED = with_topic(with_story(_PLAIN))

# These run for every request, and building a statement costs more than running it.
_ARRIVED = _FIRST_CLICKS.where(events.c.number > bindparam("after")).order_by(events.c.number).limit(bindparam("most"))
_HISTORY = (
    select(events.c.item, events.c.kind, events.c.time, events.c.rating)
    .where(events.c.reader == bindparam("reader"))
    .order_by(events.c.time.desc(), events.c.number.desc())
    .limit(bindparam("most"))
)
_LEADS = _PLAIN.with_only_columns(
    articles.c.number, func.substr(articles.c.text, 1, bindparam("characters", type_=Integer))
)
_SPELT = reduce(add, (func.coalesce(column.cast(Text), "") + "|" for column in _GROUPED.selected_columns))
_ALL_SPELT = _GROUPED.with_only_columns(func.aggregate_strings(_SPELT, "\n"))
_LAST_PUBLISHED = select(func.max(articles.c.time)).where(articles.c.time <= bindparam("until"))


def clicks_until(db: Connection, until: float, most: int) -> Rows:
    """The last of readers' first clicks on items, as number, reader, item and time, newest first."""
    query = _timed(_FIRST_CLICKS).where(events.c.time <= until)
    return db.execute(query.order_by(events.c.time.desc()).limit(most)).all()


def clicks_after(db: Connection, after: float, most: int) -> Rows:
    """The same of the first ones after a time, oldest first."""
    return db.execute(_FIRST_CLICKS.where(events.c.time > after).order_by(events.c.time).limit(most)).all()


def clicks_arrived(db: Connection, after_number: int, most: int) -> Rows:
    """The same of those stored after an event, in order of arrival."""
    return db.execute(_ARRIVED, {"after": after_number, "most": most}).all()


def count_last_events(db: Connection, until: float, seconds: float) -> int:
    """How many events fall within so many seconds of the last one up to `until`."""
    last = db.scalar(_timed(select(func.max(events.c.time))).where(events.c.time <= until))
    if last is None:
        return 0
    return db.execute(select(func.count()).where(events.c.time.between(last - seconds, last))).scalar_one()


def time_of_nth_last(db: Connection, until: float, n: int) -> float | None:
    """When the nth last event up to `until` happened, if there are as many."""
    query = _timed(select(events.c.time)).where(events.c.time <= until).order_by(events.c.time.desc())
    time: float | None = db.scalar(query.offset(n).limit(1))
    return time


def history(db: Connection, reader: str, most: int) -> Rows:
    """A reader's last events, as item, kind, time and rating, newest first. A missing time is minus infinity."""
    return db.execute(_HISTORY, {"reader": reader, "most": most}).all()


def read_by_last_readers(db: Connection, until: float, most: int) -> list[str]:
    """Every item of the readers of the `most` last events up to a time."""
    readers = select(_earlier.c.reader).where(_earlier.c.time <= until).order_by(_earlier.c.time.desc()).limit(most)
    return list(db.scalars(select(events.c.item).where(events.c.reader.in_(readers)).distinct()))


def listed(db: Connection, numbers: Collection[int]) -> Rows:
    """What the feed uses of some articles but their text, with their groups. A removed article has no row."""
    return [row for batch in bulk.batches(numbers) for row in db.execute(_GROUPED, {"numbers": batch}).all()]


def digest(db: Connection, numbers: Collection[int]) -> str:
    """Changes whenever `listed` would. It is read as one row, since a busy server makes a thread wait after each."""
    spelt = (db.scalar(_ALL_SPELT, {"numbers": batch}) or "" for batch in bulk.batches(numbers))
    return xxhash.xxh3_64_hexdigest("\n".join(spelt).encode())


def leads(db: Connection, numbers: Collection[int], characters: int) -> dict[int, str]:
    """How the texts of some articles begin."""
    found = (db.execute(_LEADS, {"numbers": batch, "characters": characters}) for batch in bulk.batches(numbers))
    return dict(row for rows in found for row in rows.all())


def last_published(db: Connection, until: float) -> float | None:
    time: float | None = db.scalar(_LAST_PUBLISHED, {"until": until})
    return time


def newest(
    db: Connection, until: float, most: int, site: str | None = None, section: str | None = None, since: float = NO_TIME
) -> list[int]:
    """The numbers of the last articles up to a time, newest first."""
    query = select(articles.c.number).where(articles.c.time.between(since, until))
    if site is not None:
        query = query.where(where(Selection(sites=(site,))))
    if section is not None:
        query = query.where(articles.c.section == section)
    return list(db.scalars(query.order_by(articles.c.time.desc(), articles.c.number.desc()).limit(most)))


def topic_ids(db: Connection) -> list[int]:
    return list(db.scalars(select(topics.c.id).order_by(topics.c.id)))


def tallies(db: Connection) -> tuple[int, int, int]:
    """The last article's number, and the counts of aliases and revisions. All are 0 until there is an article."""
    aliased = db.execute(select(func.count()).select_from(aliases)).scalar_one()
    return db.scalar(select(func.max(articles.c.number))) or 0, aliased, revisions.count(db)


def _timed(query: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
    return query.where(events.c.time > NO_TIME)
