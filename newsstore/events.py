"""Storing and reading what readers did."""

from collections.abc import Iterable, Iterator
from itertools import chain
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, Select, bindparam, delete, distinct, func, select

from newsstore import bulk, settings
from newsstore.records import Event
from newsstore.schema.events import NO_TIME, events

if TYPE_CHECKING:
    import polars as pl

_ERASURES = "readers erased"
_KEY = ("reader", "item", "kind", "time")
_KEEP_LATER_RATING = f"ON CONFLICT ({', '.join(_KEY)}) DO UPDATE SET rating = excluded.rating"
_SLICE_ROWS = 50_000  # turned into Python values at a time
# Rebuilding the indexes pays when a load is this many times as large as what is stored.
_REBUILD_RATIO = 4

# These run for every request to the server, and building a statement costs more than running it.
_LAST_NUMBER = select(func.max(events.c.number))
_KEYS_AFTER = select(*events.c[_KEY]).where(events.c.number > bindparam("number"))


def save(db: Connection, new: Iterable[Event]) -> int:
    """Store events and say how many were new. A repeated rating takes the later value."""
    return save_each(db, [new])[0]


def save_each(db: Connection, batches: Iterable[Iterable[Event]]) -> list[int]:
    """As `save` for one batch after another, in three statements however many there are."""
    before, rows = last_number(db), [list(map(_as_row, batch)) for batch in batches]
    bulk.upsert(db, events, list(chain.from_iterable(rows)), key=_KEY)
    uncounted, counts = set(map(tuple, db.execute(_KEYS_AFTER, {"number": before}).all())), []
    for batch in rows:
        new = uncounted.intersection(map(itemgetter(*_KEY), batch))
        uncounted -= new
        counts.append(len(new))
    return counts


def save_frame(db: Connection, new: "pl.DataFrame") -> int:
    """As `save`, for a frame of `user`, `item`, `kind`, `time` and `rating`, and far faster for a large one."""
    before = last_number(db)
    rows = _as_stored(new)
    if rows.select(_KEY).hash_rows().n_unique() < rows.height:
        rows = rows.group_by(_KEY, maintain_order=True).last()
    with bulk.large_load(db):
        if before * _REBUILD_RATIO < rows.height:
            stored = _as_stored(frame(db))
            with bulk.indexes_deferred(db, events):
                _insert(db, rows.join(stored, on=_KEY, how="anti", maintain_order="left") if before else rows)
            rows = rows.join(stored, on=_KEY, how="semi") if before else rows.clear()
        _insert(db, rows, _KEEP_LATER_RATING)
    return db.execute(select(func.count()).where(events.c.number > before)).scalar_one()


def last_number(db: Connection) -> int:
    """The number of the event that arrived last, or 0. Whatever arrives later has a higher one."""
    return db.scalar(_LAST_NUMBER) or 0


def count(db: Connection) -> int:
    return db.execute(select(func.count()).select_from(events)).scalar_one()


def count_readers(db: Connection) -> int:
    return db.execute(select(func.count(distinct(events.c.reader)))).scalar_one()


def of_reader(db: Connection, user: str) -> list[Event]:
    """All that one reader did, oldest first."""
    query = _all_events().where(events.c.reader == user).order_by(events.c.time, events.c.number)
    return [Event(*row[1:]) for row in db.execute(query)]


def frame(db: Connection, *, since: float | None = None, after_number: int = 0) -> "pl.DataFrame":
    """Events in order of arrival, as `number`, `user`, `item`, `kind`, `time` (Unix seconds or null) and `rating`."""
    import polars as pl

    query = _all_events().where(events.c.number > after_number) if after_number else _all_events()
    if since is not None:
        query = query.where(events.c.time >= since)
    return pl.concat(_frames(db, query, 100_000)).sort("number")


def frames(db: Connection, rows: int = 100_000) -> Iterator["pl.DataFrame"]:
    """All events as `frame` gives them, a part at a time. There is always at least one part."""
    return _frames(db, _all_events().order_by(events.c.number), rows)


def forget(db: Connection, user: str) -> int:
    """Delete all of a reader's events and say how many there were."""
    if count := db.execute(delete(events).where(events.c.reader == user)).rowcount:
        settings.put(db, _ERASURES, erasures(db) + 1)
    return count


def erasures(db: Connection) -> int:
    """How many readers have been forgotten, so that whoever holds copies of events can tell."""
    return settings.get(db, _ERASURES) or 0


def _all_events() -> Select[*tuple[Any, ...]]:
    time = func.nullif(events.c.time, NO_TIME).label("time")
    return select(events.c.number, events.c.reader.label("user"), events.c.item, events.c.kind, time, events.c.rating)


def _frames(db: Connection, query: Select[*tuple[Any, ...]], size: int) -> Iterator["pl.DataFrame"]:
    import polars as pl

    types = (pl.Int64, pl.String, pl.String, pl.String, pl.Float64, pl.Float64)
    schema = dict(zip(query.selected_columns.keys(), types, strict=True))
    yield pl.DataFrame(schema=schema)
    for rows in db.execute(query.execution_options(yield_per=size)).partitions():
        yield pl.DataFrame(list(zip(*rows, strict=True)), schema, orient="col")


def _as_row(event: Event) -> dict[str, Any]:
    time = NO_TIME if event.time is None else round(event.time, 6)  # as fine as an export is
    return {"reader": event.user, "item": event.item, "kind": event.kind, "time": time, "rating": event.rating}


def _as_stored(given: "pl.DataFrame") -> "pl.DataFrame":
    return given.select(given["user"].alias("reader"), "item", "kind", given["time"].fill_null(NO_TIME), "rating")


def _insert(db: Connection, rows: "pl.DataFrame", on_conflict: str = "") -> None:
    filled = rows if rows["rating"].count() else rows.drop("rating")
    for part in filled.iter_slices(_SLICE_ROWS):
        bulk.insert_columns(db, events, part.to_dict(as_series=False), on_conflict)
