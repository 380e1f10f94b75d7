"""All that the feed has seen: articles, clicks and opinions."""

import copy
import math
import time as clock
from collections.abc import Callable, Collection, Iterable
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from recommend.feed.catalogue import Catalogue
from recommend.feed.clicks import ClickLog
from recommend.feed.horizon import Horizon
from recommend.feed.listings import Listing
from recommend.feed.tally import Values
from recommend.feed.timelines import CLICK, Clicks
from recommend.ids import UNKNOWN, Id, Ids

HISTORY = 200  # an active reader's clicks that outlast their articles; signals read fewer than this
LONG_HISTORY = 2_000  # and as many as this of the last month's, so that an article which revives is known as read

OPINIONS = {"like": math.inf, "dismiss": -math.inf}  # the ratings that they stand for, on any scale


class Opinion(NamedTuple):
    time: float
    article: int
    rating: float


class Reader(NamedTuple):
    """All that is known of one reader, whatever its time."""

    number: int
    clicks: Clicks  # oldest first
    opinions: Collection[Opinion]


class Memory:
    """Readers and articles have numbers here, which hold until `trimmed` makes a new memory."""

    def __init__(self) -> None:
        self.catalogue = Catalogue()
        self.readers = Ids()
        self.opinions: dict[int, set[Opinion]] = {}
        self.derived: dict[str, tuple[object, Values]] = {}  # what signals worked out, and may use again
        self._log = ClickLog()
        self._last_rated = -math.inf
        self._arrivals: list[tuple[float, int, int]] = []  # filed together, which costs far less than one by one

    @property
    def log(self) -> ClickLog:
        self._log.make_room(len(self.readers), len(self.catalogue))
        if self._arrivals:
            self._log.add(np.array(self._arrivals, CLICK))
            self._arrivals.clear()
        return self._log

    def derive(self, name: str, edition: object, work_out: Callable[[], Values]) -> Values:
        """What was last worked out under this name, or worked out anew if that was for another edition."""
        if name not in self.derived or self.derived[name][0] != edition:
            self.derived[name] = edition, work_out()
        return self.derived[name][1]

    def for_thread(self) -> Self:
        """The same memory with a `derived` of its own, so that threads can read it at different times side by side."""
        twin = copy.copy(self)
        twin.derived = {}
        return twin

    def reader(self, number: int) -> Reader:
        return Reader(number, self.log.by_reader.of(number), self.opinions.get(number, ()))

    def click(self, user: Id, item: Id, time: float) -> None:
        self._arrivals.append((time, self.readers.add(user), self.catalogue.add(item)))

    def rate(self, user: Id, item: Id, time: float, rating: float) -> None:
        self.opinions.setdefault(self.readers.add(user), set()).add(Opinion(time, self.catalogue.add(item), rating))
        if self._last_rated < time <= clock.time():
            self._last_rated = time

    def load(self, clicks: Clicks, users: list[Id], items: list[Id]) -> None:
        """Take many clicks, whose readers and articles are places in `users` and `items`."""
        clicks = clicks.copy()
        for field, ids, add in (("reader", users, self.readers.add), ("article", items, self.catalogue.add)):
            clicks[field] = np.fromiter(map(add, ids), np.int32)[clicks[field]]
        self.log.add(clicks)

    def latest(self) -> float | None:
        """The time of the last click, opinion or article, if there is any. None from the future counts."""
        now, catalogue = clock.time(), self.catalogue
        times = [self._last_rated, *self.log.crowd(now).clicks["time"][-1:].tolist()]
        times += catalogue.facts["published"][catalogue.fresh(now)[:1]].tolist()
        return max(filter(math.isfinite, times), default=None)

    def some_item(self) -> Id:
        """An item as the events write it, or None if there are none."""
        articles = chain(self.log.clicks["article"][:1], (it.article for held in self.opinions.values() for it in held))
        return next((self.catalogue.ids[article] for article in articles), None)

    def forget(self, user: Id) -> None:
        """Erase what a reader did."""
        if (reader := self.readers.number(user)) != UNKNOWN:
            self.log.erase(reader=reader)
            self.opinions.pop(reader, None)
            self.derived.clear()

    def trimmed(self) -> "Memory":
        """A memory of only the live articles and the active readers."""
        clicks, catalogue, horizon = self.log.clicks, self.catalogue, Horizon.of(self.log)
        live = horizon.is_upcoming(catalogue.facts["published"][: len(catalogue)])
        live[clicks["article"][horizon.is_in_crowd(clicks["time"])]] = True
        live[catalogue.fresh(horizon.now)] = live[catalogue.fresh(horizon.ahead)] = True
        active = np.zeros(len(self.readers), bool)
        lately = horizon.is_active(clicks["time"])
        active[clicks["reader"][lately]] = True
        recent = active[clicks["reader"]] & (_later_by_same_reader(clicks) < np.where(lately, LONG_HISTORY, HISTORY))
        clicks = clicks[live[clicks["article"]] | recent]
        opinions = [
            (reader, opinion)
            for reader, held in self.opinions.items()
            for opinion in held
            if live[opinion.article] or horizon.is_active(np.array(opinion.time))
        ]
        live[clicks["article"]] = live[[opinion.article for _, opinion in opinions]] = True
        listings = [listing for article, listing in catalogue.listings.items() if live[article]]
        return self.from_state(self._state(clicks, opinions, listings))

    def state(self) -> dict[str, Any]:
        opinions = [(reader, opinion) for reader, held in self.opinions.items() for opinion in held]
        return self._state(self.log.clicks, opinions, list(self.catalogue.listings.values()))

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        memory = cls()
        memory.catalogue.describe([Listing(*fields) for fields in state["listings"]])
        memory.load(state["clicks"], state["users"], state["items"])
        for user, item, time, rating in state["opinions"]:
            memory.rate(user, item, time, rating)
        return memory

    def _state(
        self, clicks: Clicks, opinions: Iterable[tuple[int, Opinion]], listings: list[Listing]
    ) -> dict[str, Any]:
        """Names only the readers and articles in use, so that a saved model has no trace of the forgotten."""
        users, items = self.readers.values, self.catalogue.ids.values
        rated = [(users[reader], items[article], time, rating) for reader, (time, article, rating) in opinions]
        clicks = clicks.copy()
        readers, clicks["reader"] = np.unique(clicks["reader"], return_inverse=True)
        articles, clicks["article"] = np.unique(clicks["article"], return_inverse=True)
        named = {"users": [users[reader] for reader in readers], "items": [items[article] for article in articles]}
        return {**named, "clicks": clicks, "opinions": rated, "listings": listings}


def _later_by_same_reader(clicks: Clicks) -> NDArray[np.int64]:
    """For each click, how many of its reader's clicks follow it."""
    order = np.argsort(clicks["reader"], kind="stable")
    ends = np.bincount(clicks["reader"]).cumsum()
    later = np.empty(len(clicks), np.int64)
    later[order] = ends[clicks["reader"][order]] - 1 - np.arange(len(clicks))
    return later
