"""What the routes share: the store, the live feed, and the rules of access."""

from functools import partial
from typing import Annotated

from fastapi import Depends, Request

from newsloom.jobs import articles
from newsloom.jobs.feed import LiveFeed
from newsloom.server.access import Access
from newsloom.server.turns import Turns
from newsstore import Event, Store, events


class Newsroom:
    def __init__(self, store: Store, access: Access) -> None:
        self.store, self.access, self.feed = store, access, LiveFeed(store)
        self.writer = Turns("writer", self._record)  # batches of events that share a turn share a commit and its sync
        self.articles = Turns("articles", partial(articles.look_up, store))
        self.lists = Turns("feed", self.feed.grant)

    async def forget(self, user: str) -> None:
        """Delete a reader with all their events, also those that still wait to be written."""
        await self.writer.flush()
        await self.writer.run(lambda: self._forget(user))

    def _record(self, batches: list[list[Event]]) -> list[int]:
        with self.store.writing() as db:
            return events.save_each(db, batches)

    def _forget(self, user: str) -> None:
        with self.store.writing() as db:
            had_events = events.forget(db, user) > 0
        if had_events:
            self.feed.forget(user)


async def _newsroom_of(request: Request) -> Newsroom:
    newsroom: Newsroom = request.app.state.newsroom
    return newsroom


Room = Annotated[Newsroom, Depends(_newsroom_of)]
