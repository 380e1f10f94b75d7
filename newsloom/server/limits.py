"""What a request may ask for. docs/http.md lists the same figures."""

import re
from datetime import UTC, date, datetime
from typing import Annotated

from fastapi import Path, Query
from pydantic import AfterValidator, BeforeValidator, StringConstraints

from newsstore.files.limits import ID_BYTES
from newsstore.selection import unix_seconds

BODY_BYTES = 10_000_000
EVENTS_IN_BATCH = 10_000
ARTICLES_IN_BATCH = 1000
TEXT_CHARACTERS = 1_000_000
LINE_CHARACTERS = 2000
QUERY_CHARACTERS = 200
LIST_LENGTH = 100
OFFSET = 10_000
EXCLUDED_ITEMS = 500
EARLIEST, LATEST = datetime(1970, 1, 1, tzinfo=UTC), datetime(3000, 1, 1, tzinfo=UTC)

_BARE_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d{8}")  # 20240513 is a day, not a second of 1970
_NO_NUL = r"^[^\x00]*$"  # PostgreSQL can't store or look up that character
_ONE_LINE = r"^[^\x00\n]*$"  # no route matches a path with a line break, so such an id could never be asked for


def _fits_an_index(id: str) -> str:
    if len(id.encode()) > ID_BYTES:
        raise ValueError(f"an id may have at most {ID_BYTES} bytes")
    return id


def as_day(given: object) -> date | None:
    """The day, if a time is given as a bare date."""
    return date.fromisoformat(str(given)) if _BARE_DATE.fullmatch(str(given)) else None


def _end_of_day(given: object) -> object:
    return datetime.combine(day, datetime.max.time()) if (day := as_day(given)) else given


def _is_plausible(time: datetime) -> datetime:
    if not EARLIEST.timestamp() <= unix_seconds(time) < LATEST.timestamp():
        raise ValueError(f"a time must lie between {EARLIEST.year} and {LATEST.year}")
    return time


Text = Annotated[str, StringConstraints(max_length=TEXT_CHARACTERS, pattern=_NO_NUL)]
Line = Annotated[str, StringConstraints(max_length=LINE_CHARACTERS, pattern=_NO_NUL)]
Id = Annotated[str, StringConstraints(min_length=1, pattern=_ONE_LINE), AfterValidator(_fits_an_index)]
Time = Annotated[datetime, BeforeValidator(lambda given: as_day(given) or given), AfterValidator(_is_plausible)]
Until = Annotated[Time, BeforeValidator(_end_of_day)]
Number = Annotated[int, Path(ge=0, lt=2**31)]
Words = Annotated[str, Query(max_length=QUERY_CHARACTERS, pattern=_NO_NUL)]
Limit = Annotated[int, Query(ge=1, le=LIST_LENGTH)]
Offset = Annotated[int, Query(ge=0, le=OFFSET)]
