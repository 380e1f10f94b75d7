"""The stored articles that a feed holds in memory, kept in step with the store."""

from collections.abc import Collection, Iterable
from operator import attrgetter

import numpy as np
from sqlalchemy import Connection

from newsstore import articles, feed, revisions
from recommend.feed.catalogue import FRESH
from recommend.feed.listings import Listing
from recommend.feed.memory import Memory
from recommend.feed.tally import Articles
from recommend.feed.wording import LEAD

MOST_POOLS = 200  # lists of fresh articles kept, one for each site, section and time asked about


class Shelf:
    """In the feed an article goes by its id. A store that never had articles takes every item for one."""

    def __init__(self, db: Connection, memory: Memory) -> None:
        self.rows: dict[str, feed.AnyRow] = {}  # by id
        self._memory = memory
        self._ids: dict[str, str | None] = {}  # of the article that an event's item names
        self._numbered: dict[int, str] = {}  # the ids of `rows`
        self._digest: str | None = None  # of the fresh articles, when they were last found to be up to date
        self._pools: dict[tuple[float | None, str | None, str | None], Articles] = {}
        self._tallies = feed.tallies(db)
        self._revisions = revisions.count(db)
        self._withdrawn: set[str] = set()
        self.curated = any(self._tallies)
        self.outdated = False  # whether clicks now name other articles: a withdrawn one is back, or a URL has changed

    def __len__(self) -> int:
        """How many articles, or names of articles and of none, it holds."""
        return max(len(self._memory.catalogue), len(self._ids))

    def ids_of(self, db: Connection, items: Collection[str]) -> dict[str, str]:
        """The id of the article that each item names, which is loaded if need be. Other items are left out."""
        if not self.curated:
            return {item: item for item in items}
        if unknown := [item for item in items if item not in self._ids]:
            numbers = articles.numbers_of(db, unknown)
            ids = self._load(db, set(numbers.values()))
            self._ids |= dict.fromkeys(unknown) | {item: ids[number] for item, number in numbers.items()}
        return {item: id for item in items if (id := self._ids[item]) is not None}

    def fresh(self, db: Connection, at: float, site: str | None, section: str | None) -> Articles:
        """The newest articles up to a time, by their numbers in the catalogue."""
        key = feed.last_published(db, at), site, section
        if key not in self._pools:
            if len(self._pools) >= MOST_POOLS:
                self._pools.clear()
            numbers = feed.newest(db, at, FRESH, site, section)
            ids = self._load(db, numbers)
            self._pools[key] = np.array([self._memory.catalogue.add(ids[number]) for number in numbers], np.int32)
        return self._pools[key]

    def catch_up(self, db: Connection) -> None:
        """Take the edits and withdrawals since the last call. It comes first in every later transaction."""
        revised = revisions.since(db, self._revisions)
        if revised != []:
            held = self.rows if revised is None else [self._numbered[each] for each in self._numbered.keys() & revised]
            self._update(db, held)
            self._pools.clear()
            self._revisions = revisions.count(db)

    def refresh(self, db: Connection, now: float) -> bool:
        """Take what has changed in the store, and say whether items that named no article may now name one.

        Regrouping shows among the fresh articles, so only then are all read again.
        """
        tallies = feed.tallies(db)
        if renamed := tallies != self._tallies:
            self._pools.clear()
            self._ids = {item: id for item, id in self._ids.items() if id is not None}
        fresh = [self._memory.catalogue.ids[article] for article in self.fresh(db, now, None, None)]
        digest = feed.digest(db, self._held(fresh))
        if digest != self._digest and self._update(db, fresh):
            self._update(db, self.rows)
        self._tallies, self._digest = tallies, digest  # last, so that a refresh which fails is made again
        return renamed

    def _update(self, db: Connection, ids: Iterable[str]) -> bool:
        """Bring some articles up to date, and say whether any had changed or gone."""
        held = self._held(ids)
        stored = {row.number: row for row in feed.listed(db, held)}
        gone = {row.id for number, row in held.items() if number not in stored}
        changed = [row for number, row in stored.items() if row != held[number]]
        if not (gone or changed):
            return False
        if moved := {row.id for row in changed if row.url != held[row.number].url}:
            self.outdated |= any(id in moved and item != id for item, id in self._ids.items())
        self._describe(db, changed)
        self._withdraw(gone)
        self._pools.clear()
        self._digest = None
        return True

    def _held(self, ids: Iterable[str]) -> dict[int, feed.AnyRow]:
        return {self.rows[id].number: self.rows[id] for id in ids if id in self.rows}

    def _load(self, db: Connection, numbers: Collection[int]) -> dict[int, str]:
        self._describe(db, feed.listed(db, [number for number in numbers if number not in self._numbered]))
        return {number: self._numbered[number] for number in numbers}

    def _describe(self, db: Connection, rows: feed.Rows) -> None:
        leads = feed.leads(db, [row.number for row in rows], LEAD) if rows else {}
        groups = attrgetter("topic", "story", "duplicate_of", "site", "section")
        listings = [Listing(row.id, row.title, leads[row.number], row.time, *groups(row)) for row in rows]
        self._memory.catalogue.describe(listings)
        self.rows |= {row.id: row for row in rows}
        self._numbered |= {row.number: row.id for row in rows}
        self.outdated |= any(row.id in self._withdrawn for row in rows)

    def _withdraw(self, ids: set[str]) -> None:
        if not ids:
            return
        self._withdrawn |= ids
        for id in ids:
            del self._numbered[self.rows.pop(id).number]
            self._memory.log.erase(article=self._memory.catalogue.ids.number(id))
        self._ids = {item: id for item, id in self._ids.items() if id not in ids}
        self._memory.derived.clear()
