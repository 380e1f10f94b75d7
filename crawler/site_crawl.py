"""One run over one site, from its start page until its frontier or its share of the run is used up."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from scrapy.crawler import Crawler

from crawler.addresses import host_of
from crawler.agenda import DAY
from crawler.failures import AskedToWaitError, FetchError, HostUnavailableError, RefusedError
from crawler.ledger import Ledger
from crawler.sites import Limits, Site
from crawler.visiting import Visitor
from newsstore import frontier, runs
from newsstore.frontier import Entry
from newsstore.records import Article
from newsstore.runs import Outcome, Run
from newsstore.troubles import Problem

REREAD_SECONDS = 14 * DAY  # new rules are applied to the articles fetched this lately, which the old may have spoilt

Emit = Callable[[Article], Awaitable[None]]


class SiteCrawl:
    """Keeps a few visits going at once. The caller holds the site's lease."""

    def __init__(self, crawler: Crawler, site: Site, limits: Limits, ledger: Ledger, emit: Emit) -> None:
        self.run = Run(site=site.id, started=time.time(), url=site.start.url, name=site.name, rules=site.rules)
        self._visitor = Visitor(crawler, site, limits, ledger, self.run)
        self._agenda = self._visitor.agenda
        self._concurrency = crawler.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        self._site = site
        self._limits = limits
        self._ledger = ledger
        self._emit = emit

    async def crawl(self) -> None:
        try:
            async with asyncio.timeout(self._limits.time_limit.total_seconds()):
                self._resume()
                await self._visit_start()
                await self._visit_frontier()
        except TimeoutError:
            self._end("cut short" if self.run.answered else "failed", Problem("it reached the time limit"))
        except FetchError as error:
            self.run.answered |= error.answered
            may_go_on = isinstance(error, AskedToWaitError) or self.run.pages > 1
            self._end("cut short" if may_go_on else "failed", error.problem)
        self.run.too_old = len(self._agenda.too_old)
        self._ledger.add_run(self.run)

    def _resume(self) -> None:
        """Enter the run, and bring the work of earlier ones into line with new rules or a new name."""
        with self._ledger.store.writing() as db:
            runs.trim(db, self._site.id)
            last = next(iter(runs.history(db, self._site.id, limit=1)), self.run)
            if last.rules != self.run.rules:
                frontier.forget_verdicts(db, self._site.id, self.run.started - REREAD_SECONDS)
            if last.name != self.run.name:
                frontier.rename_articles(db, self._site.id, last.name, self.run.name)
            runs.save(db, self.run)

    async def _visit_start(self) -> None:
        self.run.pages += 1
        try:
            if article := await self._visitor.visit(self._agenda.start()):
                await self._emit(article)
        except RefusedError as error:  # the site is up, so its known sections and feeds may still serve
            self._end("failed", error.problem)

    async def _visit_frontier(self) -> None:
        for _ in self._agenda.stages():
            await self._work_off_queue()
            if self._is_spent():
                if self._agenda or self._agenda.has_backlog():
                    self._end("cut short", Problem("it reached the page limit"))
                break
        self._end("complete")

    async def _work_off_queue(self) -> None:
        visits: set[asyncio.Task[None]] = set()
        try:
            while True:
                while len(visits) < self._concurrency and (entry := self._take()):
                    visits.add(asyncio.create_task(self._visit(entry)))
                if not visits:
                    return
                done, _ = await asyncio.wait(visits, return_when=asyncio.FIRST_COMPLETED)
                for visit in done:
                    visit.result()
                visits -= done
        finally:
            for visit in visits:
                visit.cancel()
            await asyncio.gather(*visits, return_exceptions=True)

    def _take(self) -> Entry | None:
        while not self._is_spent() and (entry := self._agenda.take()):
            if self._visitor.is_worth_visiting(entry):
                self.run.pages += 1
                return entry
        return None

    async def _visit(self, entry: Entry) -> None:
        try:
            if article := await self._visitor.visit(entry):
                await self._emit(article)
        except HostUnavailableError:
            if host_of(entry.url) == self._site.start.host:  # otherwise the site's own host can still be read
                raise
        except FetchError:
            pass  # the visitor has counted it

    def _is_spent(self) -> bool:
        return self._limits.max_pages is not None and self.run.pages >= self._limits.max_pages

    def _end(self, outcome: Outcome, problem: Problem | None = None) -> None:
        """The first word on a run stands: one whose start page failed is not complete for having gone on."""
        if self.run.outcome == "unfinished":
            self.run.outcome, self.run.problem = outcome, problem
