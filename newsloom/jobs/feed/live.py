"""The feed that the server and the command line ask."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import polars as pl
from sqlalchemy import Connection

from newsloom.jobs.feed.training import saved_weights
from newsloom.jobs.feed.view import Suggestion, View, Wish
from newsstore.database import Store
from recommend.feed.blend import BLEND
from recommend.feed.model import NewsFeed
from recommend.model import check_length


class LiveFeed:
    """A list depends only on what the store holds, so a restart changes none. Threads may share one feed."""

    def __init__(self, store: Store, model: str = BLEND) -> None:
        self._store, self._model = store, model
        self._lock = threading.Lock()  # taken before a transaction starts, so that none is older than the views
        self._forgotten = 0
        self._is_behind = False
        with store.reading() as db:
            self._weights = saved_weights(db, model)
            self._views = [View(db, time.time())]  # the present, then the last far earlier time asked about

    def recommend(
        self,
        user: str,
        n: int = 10,
        at: float | None = None,
        *,
        site: str | None = None,
        section: str | None = None,
        exclude: Iterable[str] = (),
    ) -> list[Suggestion]:
        """A reader's list at a Unix time, by default now. Every stored event counts, whoever stored it."""
        check_length(n)
        return self.grant([Wish(user, n, at, site, section, tuple(exclude))])[0]

    def grant(self, wishes: Iterable[Wish]) -> list[list[Suggestion]]:
        """Several lists from one state of the store, which is quicker than one by one."""
        with self._caught_up() as db:
            now, lists = time.time(), []
            for wish in wishes:
                at = now if wish.at is None else wish.at
                lists.append(self._view_of(db, at).suggest(db, self._weights, wish, at))
            return lists

    def expect_changes(self) -> None:
        """Have the next list follow the articles that were just stored or withdrawn. Many changes share one reading."""
        self._is_behind = True

    def refresh(self) -> None:
        """Take the articles, groups and weights that any process has stored. It is cheap enough for every second."""
        self.expect_changes()
        with self._caught_up() as db:
            self._weights = saved_weights(db, self._model)
            self._views[1:] = [view for view in self._views[1:] if not view.worn_out]
            worn_out, forgotten = self._views[0].worn_out, self._forgotten
        if worn_out:
            with self._store.reading() as db:  # takes seconds, so the old view goes on serving meanwhile
                successor = View(db, time.time())
            with self._lock:
                if forgotten == self._forgotten:  # else it may hold a reader who has been erased since
                    self._views[0] = successor

    def forget(self, user: str) -> None:
        """Drop a reader from memory, once their events have been deleted from the store."""
        with self._lock, self._store.reading() as db:
            self._forgotten += 1
            for view in self._views:
                view.forget(db, user)

    @contextmanager
    def _caught_up(self) -> Iterator[Connection]:
        """A transaction, under the lock, whose state of the store the views have reached."""
        with self._lock:
            # The mark is taken before the transaction starts, so a change that this one misses leaves it set.
            is_behind, self._is_behind = self._is_behind, False
            with self._store.reading() as db:
                for view in self._views:
                    view.catch_up(db)
                    if is_behind:
                        view.refresh(db, time.time())
                yield db

    def _view_of(self, db: Connection, at: float) -> View:
        for place, view in enumerate(self._views):
            if view.outdated:
                view = self._views[place] = View(db, at if place else time.time())
            if view.covers(at):
                return view
        self._views[1:] = [View(db, at)]
        return self._views[1]


def warm_up() -> None:
    """Run every signal once, so that no request has to wait while its loops are loaded or, the first time, compiled."""
    feed = NewsFeed()
    feed.add_articles(pl.DataFrame({"id": ["read", "liked", "unread"], "title": "新闻 news", "topic": 0, "story": 0}))
    feed.observe("reader", "read", 0)
    feed.observe("reader", "liked", 1, kind="like")
    feed.recommend("reader")
    feed.forget("reader")
