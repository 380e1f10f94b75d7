"""Fingerprints and reprint marks."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, select, union

from newsstore import bulk
from newsstore.schema.articles import articles
from newsstore.schema.reprints import KEYS, fingerprints, reprints, unmatched

_orphans = select(reprints.c.number).where(reprints.c.original.is_(None))
_UNSETTLED = union(select(unmatched.c.number), _orphans).order_by("number").limit(bindparam("most"))


class Fingerprinted(NamedTuple):
    number: int
    time: float
    original: int | None
    fingerprint: bytes


def original_of(db: Connection, number: int) -> int | None:
    """The number of an article's earliest version, or None unless it is a reprint."""
    original: int | None = db.scalar(select(reprints.c.original).where(reprints.c.number == number))
    return original


def save_fingerprints(
    db: Connection, numbers: Sequence[int], values: Iterable[bytes], keys: Iterable[Sequence[int | None]]
) -> None:
    """Store fingerprints in the place of earlier ones, and note that their articles must be compared."""
    for batch in bulk.batches(numbers):
        db.execute(delete(fingerprints).where(fingerprints.c.number.in_(batch)))
    rows = [(number, value, *own) for number, value, own in zip(numbers, values, keys, strict=True)]
    bulk.insert(db, fingerprints, ("number", "fingerprint", *KEYS), rows)
    reopen(db, numbers)


def reopen(db: Connection, numbers: Iterable[int]) -> None:
    """Have the marks and stories of these articles worked out again, as their text, time or site has changed."""
    bulk.insert_new(db, unmatched, [{"number": number} for number in numbers])


def unsettled(db: Connection, limit: int) -> set[int]:
    """The first articles whose marks can't be trusted: new ones, edited ones, and those whose original was removed."""
    return set(db.scalars(_UNSETTLED, {"most": limit}))


def relatives(db: Connection, numbers: Collection[int]) -> set[int]:
    """These articles, all that share a key with one of them, and every version of each."""
    found = set(numbers)
    other = fingerprints.alias()
    for batch in bulk.batches(numbers):
        for name in KEYS:
            keys = select(other.c[name]).where(other.c.number.in_(batch))
            found.update(db.scalars(select(fingerprints.c.number).where(fingerprints.c[name].in_(keys))))
    for wanted, known in ((reprints.c.original, reprints.c.number), (reprints.c.number, reprints.c.original)):
        for batch in bulk.batches(list(found)):
            found.update(db.scalars(select(wanted).where(known.in_(batch), wanted.is_not(None))))
    return found


def fingerprinted(db: Connection, numbers: Iterable[int]) -> list[Fingerprinted]:
    """Those of the articles that have a fingerprint, in order of arrival."""
    query = (
        select(articles.c.number, articles.c.time, reprints.c.original, fingerprints.c.fingerprint)
        .select_from(fingerprints.join(articles))
        .outerjoin(reprints, reprints.c.number == articles.c.number)
        .order_by(fingerprints.c.number)
    )
    batches = bulk.batches(sorted(numbers))
    return [
        Fingerprinted(*row) for batch in batches for row in db.execute(query.where(fingerprints.c.number.in_(batch)))
    ]


def settle(db: Connection, originals: Mapping[int, int | None]) -> None:
    """Set these articles' originals, or None for no reprint."""
    for batch in bulk.batches(originals):
        db.execute(delete(reprints).where(reprints.c.number.in_(batch)))
        db.execute(delete(unmatched).where(unmatched.c.number.in_(batch)))
    bulk.insert(db, reprints, ("number", "original"), [mark for mark in originals.items() if mark[1] is not None])
