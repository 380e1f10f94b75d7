"""What the API takes."""

from datetime import date
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from newsloom.server.limits import Id, Line, Text, Time, as_day
from newsstore import Article, Event
from newsstore.identity import content_id, site_of, url_id
from newsstore.records import LARGEST_RATING, EventKind
from newsstore.selection import unix_seconds


class _Posted(BaseModel):
    # A misspelt field would otherwise be dropped without a word.
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class PostedEvent(_Posted):
    """What a reader did."""

    user: Id
    item: Id = Field(description="An article's id or URL.")
    time: Time | None = Field(None, description="Unix seconds or ISO 8601; by default the server's clock.")
    rating: float | None = Field(None, ge=-LARGEST_RATING, le=LARGEST_RATING, allow_inf_nan=False)
    kind: EventKind | None = Field(None, description="By default `rating` if there is one, else `click`.")

    @model_validator(mode="after")
    def _a_rating_has_a_value(self) -> Self:
        if self.kind == "rating" and self.rating is None:
            raise ValueError("an event of the kind `rating` needs a `rating`")
        return self

    def event(self, now: float) -> Event:
        kind = self.kind or ("click" if self.rating is None else "rating")
        return Event(self.user, self.item, kind, unix_seconds(self.time) if self.time else now, self.rating)


class PostedArticle(_Posted):
    """One of a site's own articles."""

    id: Id | None = Field(None, description="By default the hash of its URL, else of its content.")
    url: Line | None = None
    title: Line = ""
    text: Text = ""
    published: Annotated[date, Field(strict=True)] | Time | None = Field(None, union_mode="left_to_right")
    site: Line | None = Field(None, description="By default the URL's host.")
    section: Line | None = None
    source: Line | None = None
    authors: list[Line] = []
    language: Line | None = None
    image: Line | None = None

    @field_validator("published", mode="before")
    @classmethod
    def _a_bare_date_stays_one(cls, given: object) -> object:
        return as_day(given) or given

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.title.strip() or self.text.strip()):
            raise ValueError("an article needs a `title` or a `text`")
        return self

    def article(self) -> Article:
        derived: dict[str, Any] = {
            "id": self.id or (url_id(self.url) if self.url else content_id(self.title, self.text)),
            "site": self.site or site_of(self.url or ""),
            "authors": tuple(self.authors),
        }
        return Article(**self.model_dump() | derived)
