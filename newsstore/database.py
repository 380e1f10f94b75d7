"""Opening a store, and transactions on it."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Self

from sqlalchemy import Connection
from sqlalchemy.exc import DatabaseError, OperationalError

from newsstore import engines, migrations
from newsstore.errors import StoreError
from newsstore.location import locate

# What to do about a failure, by the words that the databases have for it.
_MENDS = {
    "full|space|I/O": "Nothing stored was lost. Free some disk space and run again.",
    "lock": "Another command is writing to it, so try again when that ends.",
    "malformed": "Restore it from a backup.",
    "too many|slots": "Stop some of the server's clients, or raise its max_connections.",
    "closed the connection|terminating|system is": "Nothing stored was lost. Run again once the server is back.",
    "database +does not exist": "Create it with createdb, or check its name.",
    "permission denied": "Connect as the database's owner, or have the owner grant that right.",
}


class Store:
    """A Newsloom database: a SQLite file, or PostgreSQL by URL. Threads may share one."""

    def __init__(self, location: Path | str) -> None:
        self.location = location
        self.created = False
        self.engine = engines.engine_for(location)

    @classmethod
    def open(cls, location: str | Path | None = None, *, create: bool = False) -> Self:
        """Open the store and bring its schema up to date. Anything else is refused untouched."""
        store = cls(locate(location))
        try:
            store._prepare(create)
        except BaseException:
            store.close()
            raise
        return store

    def __str__(self) -> str:
        return str(self.location) if isinstance(self.location, Path) else engines.without_password(self.location)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.engine.dispose()

    def reading(self) -> AbstractContextManager[Connection]:
        """A transaction that sees one state of the store, whatever is written meanwhile."""
        return self._transaction(writing=False)

    def writing(self) -> AbstractContextManager[Connection]:
        """A transaction that is stored whole or not at all. Writers take turns, so keep it short."""
        return self._transaction(writing=True)

    @contextmanager
    def outside_transaction(self) -> Iterator[sqlite3.Connection]:
        """A SQLite connection of its own, for the few statements that are refused inside a transaction."""
        try:
            with closing(
                sqlite3.connect(self.location, timeout=engines.WRITER_WAIT_SECONDS, isolation_level=None)
            ) as connection:
                yield connection
        except sqlite3.DatabaseError as error:
            raise self._unusable(error) from error

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Put the database's own failures into words."""
        try:
            yield
        except DatabaseError as error:
            # Its other subclasses, such as a broken constraint, are faults of ours and keep their traceback.
            if type(error) not in (DatabaseError, OperationalError) and "permission denied" not in str(error.orig):
                raise
            raise self._unusable(error.orig) from error

    @contextmanager
    def _transaction(self, *, writing: bool) -> Iterator[Connection]:
        with self.explained(), self.engine.begin() as db:
            engines.begin(db, writing=writing)
            yield db

    def _unusable(self, error: BaseException | None) -> StoreError:
        cause = str(error).strip().splitlines()[0]
        if "not a database" in cause:
            return StoreError(f"{self} is not a Newsloom store. Name another with --db.")
        return StoreError(f"The store {self} can't be used ({cause}). {_mend(cause)}")

    def _prepare(self, create: bool) -> None:
        absent = StoreError(f"There is no store at {self}. Crawl or import first, or name another with --db.")
        if isinstance(self.location, Path) and not self.location.exists():
            if not create:
                raise absent
            self.location.parent.mkdir(parents=True, exist_ok=True)
        with self.reading() as db:
            engines.check_encoding(db, str(self))
            revision = migrations.revision_of(db, str(self))
        if revision == migrations.HEAD:
            return
        if revision is None and not create:
            raise absent
        if revision is None and isinstance(self.location, Path):
            with self.outside_transaction() as connection:
                engines.lay_out(connection)
        with self.writing() as db:
            self.created = migrations.revision_of(db, str(self)) is None  # Another command may have come first.
            (migrations.create if self.created else migrations.upgrade)(db)


def _mend(cause: str) -> str:
    words = re.sub(r'"[^"]*"', "", cause)  # a database may well be called "fulltext"
    return next((mend for signs, mend in _MENDS.items() if re.search(signs, words)), "Check --db and NEWSLOOM_DB.")
