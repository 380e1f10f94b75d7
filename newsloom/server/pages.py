"""The reader's pages."""

import asyncio
import time
from contextlib import suppress
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Annotated, Literal

from fastapi import APIRouter, Form, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from newsloom.jobs import articles, search
from newsloom.jobs.feed import Suggestion
from newsloom.jobs.stories import stored as stories
from newsloom.server.limits import Id, Line, Number, Offset, Words
from newsloom.server.newsroom import Newsroom, Room
from newsloom.server.visit import PAGE_LENGTH, Visit, Visiting
from newsstore import Article, Event, StoreError, events, health, topics
from newsstore import articles as stored_articles
from newsstore.placed import Placed

RELATED_SHOWN = 6
FRONT_SUGGESTIONS = 6  # beside the top stories
TOPIC_HEADLINES = 3
CLICK_WAIT_SECONDS = 0.3  # an article waits so long for its click to be stored, and no longer if the store is busy

router = APIRouter(include_in_schema=False)


@router.get("/")
def top_stories(room: Room, visit: Visiting, offset: Offset = 0) -> Response:
    if _is_empty(room):
        return visit.page("welcome.html")
    return visit.page(
        "top.html",
        stories=stories.top_stories(room.store, "event", PAGE_LENGTH, offset),
        suggestions=_suggestions(room, visit, FRONT_SUGGESTIONS),
        offset=offset,
    )


@router.get("/feed.atom")
def atom(room: Room, request: Request, key: Line = "") -> Response:
    if not room.access.admits_feed_reader(key):
        raise HTTPException(HTTPStatus.UNAUTHORIZED)
    top = stories.top_stories(room.store, "event", PAGE_LENGTH)
    feed = Visit(request).render("atom.xml", stories=top, home=request.base_url, now=datetime.now(UTC))
    return Response(feed, media_type="application/atom+xml")


@router.get("/for-you")
def for_you(room: Room, visit: Visiting) -> Response:
    if _is_empty(room):
        return visit.page("welcome.html")
    return visit.page("for_you.html", suggestions=_suggestions(room, visit, PAGE_LENGTH))


@router.get("/stories/{id}")
def story(room: Room, visit: Visiting, id: Number) -> Response:
    if (page := stories.story_page(room.store, id)) is None:
        raise HTTPException(HTTPStatus.NOT_FOUND)
    return visit.page("story.html", page=page)


@router.get("/articles/{id:path}")
async def article(room: Room, visit: Visiting, id: Id) -> Response:
    """Opening an article is a click."""
    if (placed := await room.articles.ask(id)) is None:
        raise HTTPException(HTTPStatus.NOT_FOUND)
    if visit.is_deliberate:
        stored = room.writer.ask([Event(visit.reader, placed.article.id, "click", time.time())])
        with suppress(TimeoutError, StoreError):  # neither is a reason to keep the article from its reader
            await asyncio.wait_for(stored, CLICK_WAIT_SECONDS)
    return await asyncio.to_thread(_reading_view, room, visit, placed)


@router.post("/verdict")
async def verdict(
    room: Room,
    visit: Visiting,
    item: Annotated[Id, Form()],
    kind: Annotated[Literal["like", "dismiss"], Form()],
    place: Annotated[int, Form(ge=0, le=PAGE_LENGTH)] = 0,
) -> Response:
    """A dismissal leads back to its place in the list, and a like to the top, where its effect shows."""
    await room.writer.ask([Event(visit.reader, item, kind, time.time())])
    target = f"/for-you#place-{place}" if kind == "dismiss" and place else "/for-you"
    return visit.with_cookies(RedirectResponse(target, HTTPStatus.SEE_OTHER))


@router.get("/topics")
def topic_list(room: Room, visit: Visiting, offset: Offset = 0) -> Response:
    if _is_empty(room):
        return visit.page("welcome.html")
    with room.store.reading() as db:
        shown = [(each, topics.showcase(db, each.id, TOPIC_HEADLINES)) for each in topics.page(db, PAGE_LENGTH, offset)]
    return visit.page("topic_list.html", topics=shown, offset=offset)


@router.get("/topics/{id}")
def topic(room: Room, visit: Visiting, id: Number, offset: Offset = 0) -> Response:
    with room.store.reading() as db:
        if (found := topics.get(db, id)) is None:
            raise HTTPException(HTTPStatus.NOT_FOUND)
        return visit.page(
            "topic.html", topic=found, articles=topics.members(db, id, PAGE_LENGTH, offset), offset=offset
        )


@router.get("/search")
def find(room: Room, visit: Visiting, q: Words = "", offset: Offset = 0) -> Response:
    hits = search.search(room.store, q, limit=PAGE_LENGTH, offset=offset)
    return visit.page("search.html", words=q, hits=hits, offset=offset)


@router.get("/history")
def history(room: Room, visit: Visiting, offset: Offset = 0) -> Response:
    """An article that was opened again, or reloaded, is listed once."""
    with room.store.reading() as db:
        latest = {(event.item, event.kind): event for event in events.of_reader(db, visit.reader)}
    shown = sorted(latest.values(), key=lambda event: -(event.time or 0))[offset : offset + PAGE_LENGTH]
    found = [placed and placed.article for placed in articles.look_up(room.store, [event.item for event in shown])]
    return visit.page("history.html", history=list(zip(shown, found, strict=True)), offset=offset)


@router.post("/history/erase")
async def erase_history(room: Room, visit: Visiting) -> Response:
    await room.forget(visit.reader)
    return RedirectResponse("/history", HTTPStatus.SEE_OTHER)


@router.get("/health")
def site_health(room: Room, visit: Visiting) -> Response:
    with room.store.reading() as db:
        return visit.page("health.html", sites=health.of_sites(db))


@router.get("/docs")
def api_docs(request: Request) -> Response:
    return Visit(request).page("docs.html", api=request.app.openapi())


@router.post("/sign-in")
async def sign_in(room: Room, request: Request, password: Annotated[Line, Form()]) -> Response:
    if not await room.access.admits_browser(password):
        return Visit(request).page("sign_in.html", HTTPStatus.UNAUTHORIZED, wrong=True)
    reader = room.access.new_reader()
    return Visit(request, reader, room.access.cookie_of(reader)).with_cookies(
        RedirectResponse("/", HTTPStatus.SEE_OTHER)
    )


def _suggestions(room: Newsroom, visit: Visit, n: int) -> list[tuple[Suggestion, Article]]:
    suggestions = room.feed.recommend(visit.reader, n)
    found = articles.look_up(room.store, [each.item for each in suggestions])
    return [(each, placed.article) for each, placed in zip(suggestions, found, strict=True) if placed]


def _reading_view(room: Newsroom, visit: Visit, placed: Placed) -> Response:
    page = stories.story_page(room.store, placed.story) if placed.story else None
    return visit.page(
        "article.html",
        article=placed.article,
        original=placed.original,
        topic=placed.topic,
        topic_label=placed.topic_label,
        page=page,
        related=[hit.article for hit in search.related(room.store, placed.article.id, limit=RELATED_SHOWN)],
    )


def _is_empty(room: Newsroom) -> bool:
    with room.store.reading() as db:
        return stored_articles.newest(db) is None
