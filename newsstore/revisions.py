"""Which stored articles were lately edited or removed, so that whoever holds copies can tell."""

from collections.abc import Sequence

from sqlalchemy import Connection

from newsstore import settings

REMEMBERED = 100  # more slow every feed request, and spare a feed that has missed many from reading all it holds
_NAME = "revisions"


def note(db: Connection, numbers: Sequence[int]) -> None:
    if numbers:
        count, latest = _kept(db)
        settings.put(db, _NAME, [count + len(numbers), [*latest, *numbers][-REMEMBERED:]])


def count(db: Connection) -> int:
    return _kept(db)[0]


def since(db: Connection, seen: int) -> list[int] | None:
    """The numbers of the articles revised after the first `seen` revisions, or None if some are no longer known."""
    count, latest = _kept(db)
    forgotten = count - len(latest)
    return latest[seen - forgotten :] if seen >= forgotten else None


def _kept(db: Connection) -> tuple[int, list[int]]:
    count, latest = settings.get(db, _NAME) or (0, [])
    return count, latest
