"""The store as a feed sees it around one time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

import numpy as np
import polars as pl
from sqlalchemy import Connection

from newsloom.jobs.feed.shelf import Shelf
from newsstore import events, feed
from newsstore.selection import site_name
from recommend.feed.clicks import CROWD_LEAST, CROWD_MOST, CROWD_SECONDS
from recommend.feed.memory import LONG_HISTORY, OPINIONS, Memory, Opinion, Reader
from recommend.feed.ranking import Entry, rank
from recommend.feed.reasons import in_words
from recommend.feed.request import Request
from recommend.feed.timelines import CLICK
from recommend.feed.weights import Weights

MARGIN = 1.1  # times the crowd is loaded, so that slightly earlier times are covered too
MOST_LATER = 50_000  # clicks loaded beyond the time asked about, and taken in one go as they arrive
# The old articles of those who made the last so many events are loaded at once: one by one, each would cost a request
# several times its usual work. More make opening slower.
EXPECTED_BACK = 50_000
ARTICLE_SIZE = 10  # about how many clicks take the memory of one article
GROWTH = 200_000  # clicks taken on before a view is worth replacing with a lean one

_CLICKS = {"number": pl.Int64, "reader": pl.String, "item": pl.String, "time": pl.Float64}


@dataclass(frozen=True, slots=True)
class Suggestion:
    """`reason` is in English. To word it otherwise, `cause` is its kind and `because` the title that it names."""

    item: str
    score: float
    reason: str
    title: str | None
    url: str | None
    cause: str
    because: str | None


@dataclass(frozen=True, slots=True)
class Wish:
    """The list that is asked for."""

    user: str
    n: int
    at: float | None  # Unix seconds, else the present
    site: str | None
    section: str | None
    exclude: Sequence[str]


class View:
    """Holds the crowd's clicks and their articles. A reader's own events are read from the store when asked about."""

    def __init__(self, db: Connection, at: float) -> None:
        self._memory = Memory()
        self._shelf = Shelf(db, self._memory)
        self._last_number = events.last_number(db)
        self._erasures = events.erasures(db)
        self._strays = pl.DataFrame(schema=_CLICKS)  # clicks on items that name no article, or none yet
        later = feed.clicks_after(db, at, MOST_LATER)
        self._until = max(at, math.nextafter(later[-1].time, -math.inf)) if len(later) == MOST_LATER else math.inf
        earlier, self._since = self._crowd_until(db, at)
        self._opened_for = at
        self._take(db, [*earlier, *later])
        self._shelf.fresh(db, at, None, None)
        self._shelf.ids_of(db, feed.read_by_last_readers(db, at, EXPECTED_BACK))
        self._opened_size = self._size()
        self._overtaken = self._inexact = False

    def covers(self, at: float) -> bool:
        """Whether it holds the whole crowd of that time."""
        if at >= self._opened_for or self._since == -math.inf:
            return at <= self._until
        crowd = self._memory.log.crowd(at)
        return len(crowd.clicks) >= CROWD_LEAST and crowd.since > self._since

    @property
    def outdated(self) -> bool:
        """Whether the store has changed in a way that only a new view can follow."""
        return self._overtaken or self._shelf.outdated

    @property
    def worn_out(self) -> bool:
        """Whether a new view should replace it, though it can serve until then."""
        return self.outdated or self._inexact or self._size() > self._opened_size + GROWTH

    def catch_up(self, db: Connection) -> None:
        """Take the clicks, edits and withdrawals that were stored since the last call."""
        self._shelf.catch_up(db)
        if (last := events.last_number(db)) > self._last_number:
            clicks = feed.clicks_arrived(db, self._last_number, MOST_LATER)
            self._overtaken |= len(clicks) == MOST_LATER
            self._last_number = last  # past repeats and other kinds too, or every request would sift them again
            self._take(db, clicks)

    def refresh(self, db: Connection, now: float) -> None:
        self._overtaken |= self._shelf.curated != any(feed.tallies(db))
        self._inexact |= events.erasures(db) > self._erasures  # by another process, which does not say whom
        if self.outdated:
            return
        if self._shelf.refresh(db, now) and self._shelf.ids_of(db, self._strays["item"].unique().to_list()):
            strays, self._strays = self._strays, self._strays.clear()
            held_times = self._memory.log.clicks["time"].copy()
            self._take(db, strays.rows())
            # Clicks of one time count in the order stored, and these have just gone in behind the others.
            adopted = strays.join(self._strays, on="number", how="anti")
            self._inexact |= bool(np.isin(held_times, adopted["time"].to_numpy()).any())

    def forget(self, db: Connection, user: str) -> None:
        self._erasures = min(self._erasures + 1, events.erasures(db))  # it may have opened after this one
        self._memory.forget(user)
        self._strays = self._strays.filter(pl.col("reader") != user)

    def suggest(self, db: Connection, weights: Weights, wish: Wish, at: float) -> list[Suggestion]:
        return [self._suggestion(entry) for entry in rank(self._request(db, weights, wish, at), wish.n)]

    def _request(self, db: Connection, weights: Weights, wish: Wish, at: float) -> Request:
        history = feed.history(db, wish.user, LONG_HISTORY)[::-1]
        ids = self._shelf.ids_of(db, {*map(itemgetter(0), history), *wish.exclude})
        reader = self._reader(wish.user, history, ids)
        site = wish.site and site_name(wish.site)
        request = Request(self._memory, weights, reader, at, self._shelf.fresh(db, at, site, wish.section))
        request.narrow(site, wish.section, ids.values())  # even what a fast clock dated later stays out
        return request

    def _reader(self, user: str, history: feed.Rows, ids: dict[str, str]) -> Reader:
        """From rows of item, kind, time and rating, oldest first. An event with no time is long ago."""
        number, catalogue = self._memory.readers.number(user), self._memory.catalogue
        first_clicks: dict[int, float] = {}
        opinions = []
        for item, kind, time, rating in history:
            if item in ids and kind == "click":
                first_clicks.setdefault(catalogue.add(ids[item]), time)
            elif item in ids:
                opinions.append(Opinion(max(time, 0), catalogue.add(ids[item]), OPINIONS.get(kind, rating)))
        clicks = np.empty(len(first_clicks), CLICK)
        clicks["time"] = np.maximum(list(first_clicks.values()), 0)
        clicks["reader"], clicks["article"] = number, list(first_clicks)
        return Reader(number, clicks, opinions)

    def _suggestion(self, entry: Entry) -> Suggestion:
        catalogue, (cause, source) = self._memory.catalogue, entry.reason
        item = catalogue.ids[entry.article]
        row = self._shelf.rows.get(item)
        title, url = (row.title, row.url) if row else (None, None)
        because = None if source is None else catalogue.title(source) or catalogue.ids[source]
        return Suggestion(item, entry.score, in_words(entry.reason, catalogue), title, url, cause.name.lower(), because)

    def _crowd_until(self, db: Connection, at: float) -> tuple[feed.Rows, float]:
        """The crowd of `at` with a margin, and the time after which it is whole. Strays don't count towards it."""
        limit = wanted = int(MARGIN * np.clip(feed.count_last_events(db, at, CROWD_SECONDS), CROWD_LEAST, CROWD_MOST))
        while len(clicks := feed.clicks_until(db, at, limit)) == limit:
            items = [click[2] for click in clicks]
            ids = self._shelf.ids_of(db, set(items))
            if limit >= CROWD_MOST or sum(item in ids for item in items) >= wanted / MARGIN:
                return clicks, clicks[-1].time
            limit *= 2
        return clicks, -math.inf

    def _take(self, db: Connection, clicks: Sequence[Sequence[Any]]) -> None:
        """Take rows of number, reader, item and time, in order of arrival."""
        ids = self._shelf.ids_of(db, {click[2] for click in clicks})
        strays = []
        for number, reader, item, time in sorted(clicks, key=itemgetter(0)):
            if time == -math.inf:  # a click with no time tells of its reader, but not of what is hot
                continue
            if item in ids:
                self._memory.click(reader, ids[item], time)
            else:
                strays.append((number, reader, item, time))
        if strays:
            self._strays.extend(pl.DataFrame(strays, _CLICKS, orient="row"))

    def _size(self) -> int:
        return len(self._memory.log.clicks) + len(self._strays) + ARTICLE_SIZE * len(self._shelf)
