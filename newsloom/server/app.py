"""The web application, put together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from newsloom.jobs.progress import SILENT, Progress
from newsloom.server import api, pages
from newsloom.server.access import Access
from newsloom.server.failures import answer_failures
from newsloom.server.guard import Guard
from newsloom.server.newsroom import Newsroom
from newsloom.server.upkeep import forgiving
from newsstore import Store

REFRESH_SECONDS = 1.0  # how soon the feed offers what another process has stored


def create_app(store: Store, access: Access, progress: Progress = SILENT) -> FastAPI:
    app = FastAPI(
        title="Newsloom",
        version=version("newsloom"),
        description="Articles, topics, stories and personal feeds. A server that has a token wants it on every route, "
        "as `Authorization: Bearer TOKEN`.",
        docs_url=None,  # FastAPI's pages load their scripts from another host; /docs is our own
        redoc_url=None,
        redirect_slashes=False,
        lifespan=_refreshing,
    )
    app.state.newsroom = Newsroom(store, access)
    app.state.progress = progress

    @app.get("/healthz")
    async def healthz() -> str:
        """Answers once the server can."""
        return "ok"

    app.include_router(api.router)
    app.include_router(pages.router)
    app.mount("/static", StaticFiles(packages=[("newsloom.server", "static"), ("newsloom.reports", "static")]))
    app.add_middleware(Guard, access=access)
    answer_failures(app)
    return app


@asynccontextmanager
async def _refreshing(app: FastAPI) -> AsyncIterator[None]:
    async def refresh_forever() -> None:
        refresh = forgiving("Refreshing the feed", app.state.newsroom.feed.refresh, app.state.progress)
        while True:
            await asyncio.sleep(REFRESH_SECONDS)
            await asyncio.to_thread(refresh)

    refreshing = asyncio.create_task(refresh_forever())
    yield
    refreshing.cancel()
    await app.state.newsroom.writer.flush()
