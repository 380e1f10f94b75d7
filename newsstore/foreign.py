"""Events in a table of somebody else's database, such as Mahout's `taste_preferences`. It is only ever read."""

from pathlib import Path

import polars as pl
from sqlalchemy import URL, Connection, Engine, create_engine, inspect, select, table, text
from sqlalchemy.exc import DBAPIError

from newsstore.engines import engine_for, without_password
from newsstore.errors import StoreError
from newsstore.files.events import FRAME_ROWS, events_from_rows
from newsstore.files.headers import listed
from newsstore.files.log import ReadLog
from newsstore.files.options import DEFAULTS, ReadOptions
from newsstore.location import locate

DEFAULT_TABLE = "taste_preferences"


def read_table(
    location: str, name: str = DEFAULT_TABLE, options: ReadOptions = DEFAULTS, log: ReadLog | None = None
) -> pl.DataFrame:
    """The events in a table or view, matched and checked as a file's are. `name` may start with a schema and a dot."""
    place = locate(location)
    shown = str(place) if isinstance(place, Path) else without_password(place)
    engine = _read_only_file(place) if isinstance(place, Path) else _server(place)
    try:
        with engine.connect() as db:
            if db.dialect.name != "sqlite":
                db.exec_driver_sql("SET TRANSACTION READ ONLY")
            return _read(db, shown, name, options, log)
    except DBAPIError as error:
        cause = str(error.orig).strip().splitlines()[0].rstrip(".")
        raise StoreError(f"{shown} can't be read: {cause}. Check its address, and that you may read it.") from None
    finally:
        engine.dispose()


def _read(db: Connection, shown: str, name: str, options: ReadOptions, log: ReadLog | None) -> pl.DataFrame:
    schema, _, bare = name.rpartition(".")
    inspector = inspect(db)
    if not inspector.has_table(bare, schema or None):
        others = listed(inspector.get_table_names() + inspector.get_view_names())
        raise StoreError(
            f"{shown} has no table {name!r}; it has {others}. Name one with --table, or give a store with --db."
        )
    query = select(text("*")).select_from(table(bare, schema=schema or None))
    rows = db.execute(query.execution_options(yield_per=FRAME_ROWS))
    return events_from_rows(f"The table {name}", list(rows.keys()), rows.partitions(), options, log)


def _read_only_file(path: Path) -> Engine:
    return create_engine(URL.create("sqlite", database=path.as_uri(), query={"mode": "ro", "uri": "true"}))


def _server(url: str) -> Engine:
    if not url.startswith("postgres"):
        raise StoreError(f"{without_password(url)} is neither SQLite nor PostgreSQL. Export its table as CSV instead.")
    return engine_for(url)
