"""Connections to SQLite and PostgreSQL, set up so that both behave alike: one writer, and readers that never wait."""

import sqlite3
import time
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from newsstore.errors import StoreError

WRITER_WAIT_SECONDS = 120  # long enough to sit out another command's import
CONNECT_WAIT_SECONDS = 10
_IDLE_LOG_BYTES = 64 << 20  # SQLite's write-ahead log shrinks back to this after a large import
_WRITER_LOCK = 0x6E6577736C6F6F6D  # "newsloom", as the number of a PostgreSQL advisory lock
_RETRY_SECONDS = 0.01
_KEPT_CONNECTIONS = 40  # one for each of a server's threads, since opening one costs more than most requests do


def engine_for(location: Path | str) -> Engine:
    return _sqlite(location) if isinstance(location, Path) else _postgresql(location)


def begin(db: Connection, *, writing: bool) -> None:
    """Start a transaction that sees one state of the store. A writer takes its turn first, so it never has to retry."""
    if db.dialect.name == "sqlite":
        db.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
    elif writing:
        db.exec_driver_sql(f"SET LOCAL lock_timeout = '{WRITER_WAIT_SECONDS}s'")
        db.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITER_LOCK})")
    else:
        db.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")


def check_encoding(db: Connection, name: str) -> None:
    """Refuse a PostgreSQL database that could not hold every text, or would cut a character in two."""
    if db.dialect.name != "sqlite" and (encoding := db.exec_driver_sql("SHOW server_encoding").scalar()) != "UTF8":
        raise StoreError(
            f"{name} has the encoding {encoding}, and a store needs UTF8. "
            "Create one with `createdb --encoding UTF8 --locale C --template template0`."
        )


def lay_out(connection: sqlite3.Connection) -> None:
    """Settle what a SQLite file must be given before its first table.

    Two articles of 2 KB don't fit the usual page of 4 KB, which would waste half of it, and an incremental vacuum lets
    pruning shrink the file without copying it.
    """
    connection.executescript("PRAGMA page_size = 16384; PRAGMA auto_vacuum = INCREMENTAL")
    deadline = time.monotonic() + WRITER_WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL").fetchall()
            return
        except sqlite3.OperationalError as error:
            # This statement reads before it writes, so SQLite fails it at once rather than wait for another writer.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
        time.sleep(_RETRY_SECONDS)


def without_password(url: str) -> str:
    """A database URL as it may be printed."""
    try:
        return _parse(url).difference_update_query(["password", "sslpassword"]).render_as_string()
    except (ArgumentError, ValueError):
        return url.partition("://")[0] + "://..."


def _parse(url: str) -> URL:
    parsed = make_url(url)
    if "@" in f"{parsed.host}{parsed.database}":  # the rest of a password, which must not be shown or looked up
        raise ValueError
    return parsed


def _sqlite(path: Path) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        # With no isolation level the driver starts no transaction of its own, and leaves that to `begin`.
        connect_args={"timeout": WRITER_WAIT_SECONDS, "isolation_level": None},
        pool_size=_KEPT_CONNECTIONS,
        pool_use_lifo=True,  # the last one used has the warmest cache
        max_overflow=-1,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = FULL")  # a commit is on disk when it returns
        connection.execute(f"PRAGMA journal_size_limit = {_IDLE_LOG_BYTES}")
        connection.execute("PRAGMA threads = 2")  # for the sorting that builds an index

    return engine


def _postgresql(url: str) -> Engine:
    if not url.startswith(("postgresql://", "postgres://", "postgresql+psycopg://")):
        raise StoreError(f"{without_password(url)} can't be a store. Give a file's path or a postgresql:// URL.")
    try:
        return create_engine(
            _parse(url).set(drivername="postgresql+psycopg"),
            connect_args={"connect_timeout": CONNECT_WAIT_SECONDS, "client_encoding": "utf8"},
            max_overflow=-1,  # our threads bound the number, and a few slow requests must not starve the others
            pool_pre_ping=True,
            hide_parameters=True,
        )
    except (ArgumentError, ValueError):
        raise StoreError(
            "The database URL is malformed. Write postgresql://user:password@host:port/name, with %40 for an @."
        ) from None
    except ImportError:
        raise StoreError("PostgreSQL needs its driver. Install Newsloom with the `postgres` extra.") from None
