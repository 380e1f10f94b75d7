"""The JSON routes. The guard has checked the token before any of them runs."""

import time
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Body, HTTPException, Query

from newsloom.jobs import articles, search
from newsloom.jobs.feed.view import Wish
from newsloom.jobs.stories import stored as stories
from newsloom.jobs.stories.results import Granularity, Story, StoryPage
from newsloom.server import limits
from newsloom.server.answers import FeedEntry, Found, PlacedArticle, Refusal, Stored, Topic
from newsloom.server.limits import Id, Limit, Line, Number, Offset, Time, Until, Words
from newsloom.server.newsroom import Room
from newsloom.server.requests import PostedArticle, PostedEvent
from newsstore import Selection, topics
from newsstore.selection import unix_seconds

router = APIRouter(
    prefix="/api",
    responses={"4XX": {"model": Refusal}, HTTPStatus.SERVICE_UNAVAILABLE.value: {"model": Refusal}},
)


@router.get("/users/{user:path}/feed")
async def feed(
    room: Room,
    user: Id,
    n: Limit = 10,
    at: Time | None = None,
    site: Line | None = None,
    section: Line | None = None,
    exclude: Annotated[list[Id] | None, Query(max_length=limits.EXCLUDED_ITEMS)] = None,
) -> list[FeedEntry]:
    """What a reader should see next, now or `at` a time. An unknown reader gets what is popular."""
    suggestions = await room.lists.ask(Wish(user, n, unix_seconds(at) if at else None, site, section, exclude or ()))
    return [FeedEntry(each.item, each.score, each.reason, each.title, each.url) for each in suggestions]


@router.post("/events")
async def post_events(
    room: Room, batch: Annotated[list[PostedEvent], Body(max_length=limits.EVENTS_IN_BATCH)]
) -> Stored:
    """Store all of a batch or none. It is on disk when the answer comes, and repeating timed events adds nothing."""
    now = time.time()
    added = await room.writer.ask([posted.event(now) for posted in batch])
    return Stored(added, 0, len(batch) - added)


@router.delete("/users/{user:path}", status_code=HTTPStatus.NO_CONTENT)
async def delete_user(room: Room, user: Id) -> None:
    """Delete a reader with all their events."""
    await room.forget(user)


@router.post("/articles")
async def post_articles(
    room: Room, batch: Annotated[list[PostedArticle], Body(max_length=limits.ARTICLES_IN_BATCH)]
) -> Stored:
    """Add articles, or replace those of the same id or URL; all of a batch or none."""
    saved = await room.writer.run(lambda: articles.post(room.store, [posted.article() for posted in batch]))
    room.feed.expect_changes()
    return Stored(saved.added, saved.updated, saved.known)


@router.get("/articles/{id:path}/related")
def related(room: Room, id: Id, limit: Limit = 10, offset: Offset = 0) -> list[Found]:
    """The nearest articles, without reprints."""
    try:
        return [Found.of(hit) for hit in search.related(room.store, id, limit=limit, offset=offset)]
    except search.NoArticleError:
        raise _no_article() from None


@router.get("/articles/{id:path}")
async def article(room: Room, id: Id) -> PlacedArticle:
    """An article, by its id or its percent-encoded URL."""
    if (placed := await room.articles.ask(id)) is None:
        raise _no_article()
    return PlacedArticle.of(placed)


@router.delete("/articles/{id:path}", status_code=HTTPStatus.NO_CONTENT)
async def withdraw(room: Room, id: Id) -> None:
    """Withdraw an article. It leaves every list at once, and neither clicks nor crawls bring it back."""
    if not await room.writer.run(lambda: articles.withdraw(room.store, id)):
        raise _no_article()
    room.feed.expect_changes()


@router.get("/search")
def find(
    room: Room,
    q: Words,
    since: Time | None = None,
    until: Until | None = None,
    site: Line | None = None,
    limit: Limit = 20,
    offset: Offset = 0,
) -> list[Found]:
    """The articles that hold every word of `q`, the best first."""
    selection = Selection(since, until, (site,) if site else ())
    return [Found.of(hit) for hit in search.search(room.store, q, selection, limit=limit, offset=offset)]


@router.get("/topics")
def list_topics(room: Room, limit: Limit = limits.LIST_LENGTH, offset: Offset = 0) -> list[Topic]:
    """The store's topics, the largest first."""
    with room.store.reading() as db:
        return [Topic.of(topic) for topic in topics.page(db, limit, offset)]


@router.get("/stories")
def list_stories(room: Room, granularity: Granularity = "event", limit: Limit = 20, offset: Offset = 0) -> list[Story]:
    """The store's stories, the hottest first."""
    return stories.top_stories(room.store, granularity, limit, offset)


@router.get("/stories/{id}")
def story(room: Room, id: Number) -> StoryPage:
    """A story and the other events of its subject. The id of a merged story gives the one that it joined."""
    if (page := stories.story_page(room.store, id)) is None:
        raise HTTPException(HTTPStatus.NOT_FOUND, "No story has this id.")
    return page


def _no_article() -> HTTPException:
    return HTTPException(HTTPStatus.NOT_FOUND, "No article has this id or URL.")
