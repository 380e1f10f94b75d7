"""One visit to one address: read it, keep its article, follow its leads and record what came of it."""

import logging
from dataclasses import replace

from scrapy.crawler import Crawler

from crawler.addresses import Address, parse_address
from crawler.agenda import DAY, Agenda
from crawler.discovery.guessing import is_headline, latest_instant
from crawler.extraction import Page
from crawler.failures import FetchError, HostUnavailableError, MissingError
from crawler.following import Follower, Yield
from crawler.ledger import Ledger
from crawler.reading import Reader, Reading
from crawler.repeats import Repeats, is_edit
from crawler.sites import Limits, Site
from crawler.traps import Traps
from crawler.variants import Variants
from newsstore import StoreError
from newsstore.frontier import Entry, Role
from newsstore.records import Article
from newsstore.runs import Run
from newsstore.selection import Selection, unix_seconds
from newsstore.troubles import Problem

logger = logging.getLogger(__name__)

ASIDE = 2  # lists are the better guide to what is new, so a link on an article counts as this many steps


class Visitor:
    """Visits the addresses of one site in one run."""

    def __init__(self, crawler: Crawler, site: Site, limits: Limits, ledger: Ledger, run: Run) -> None:
        # A date in a URL or a feed may be in any zone, so only an article's own time is held to --since exactly.
        self.agenda = Agenda(site, ledger, run.started, unix_seconds(limits.since) - DAY if limits.since else None)
        self._wanted = Selection(since=limits.since)
        self._reader = Reader(crawler, site, self.agenda.found)
        self._follower = Follower(self.agenda)
        self._traps = Traps()
        self._variants = Variants(site, ledger)
        self._repeats = Repeats(site, ledger)
        self._site = site
        self._ledger = ledger
        self._run = run

    def is_worth_visiting(self, entry: Entry) -> bool:
        """Whether to fetch an entry, by what the run has learnt since it was queued. If not, that is recorded."""
        address = parse_address(entry.url)
        if not address or entry.id in self._ledger.claimed or not self._reader.permits(entry, address):
            self._close(entry)
        elif self._follower.is_past_since(entry):
            self.agenda.shelve(entry)
        elif entry.pending and self._traps.is_trap(entry, address):
            # What looks like an article stays pending, in case the site's pages become readable.
            self.agenda.record(entry if entry.role == "article" else replace(entry, role="other", pending=False))
        else:
            if entry.role == "article":
                self._ledger.claimed.add(entry.id)
            return True
        return False

    async def visit(self, entry: Entry) -> Article | None:
        """Visit an entry, and give its article if it has one. A FetchError is recorded before it is raised."""
        self._ledger.add_run(self._run)
        try:
            reading = await self._read(entry)
        except FetchError as error:
            self._record_failure(entry, error)
            raise
        # Nothing is awaited from here on, so no commit can fall between a page's links and its article.
        self._run.answered = True
        self._run.pages += len(reading.parts)
        reading = replace(reading, leads=self._variants.strip(reading.leads))
        self._follower.follow(reading.unlinked, depth=1)
        if reading.kind == "article" and reading.page:
            return self._record_article(entry, reading, reading.page)
        if reading.kind == "unchanged":
            self.agenda.record(replace(entry, pending=False, failures=0, horizon=self._run.started))
        elif reading.kind == "part":
            self._follower.follow(reading.leads, entry.depth + ASIDE)
            self._close(entry)
        else:
            self._record_list(entry, reading)
        return None

    async def _read(self, entry: Entry) -> Reading:
        try:
            return await self._reader.read(entry)
        except (FetchError, StoreError):
            raise
        except Exception as error:  # the web is wide, and one strange page must not end the crawl of thirty sites
            logger.exception("Could not read %s", entry.url)
            raise FetchError("unreadable page") from error

    def _record_article(self, entry: Entry, reading: Reading, page: Page) -> Article | None:
        address = self._identify(reading.landed, page)
        article = page.to_article(address.url, self._site.name if address.domain == self._site.start.domain else None)
        if article.published is None:
            article = self._ledger.with_feed_time(article, listed_as=entry.id)
        if entry.pending and (original := self._variants.original_of(article, address)):
            self._record_variant(entry, reading, address, original)
            return None
        if not self._may_store(entry, article):
            self._done(replace(entry, role="article"), reading)
            return None
        too_old = article.published is not None and not self._wanted.admits(article)
        self._traps.record_article(parse_address(entry.url) or address)
        self._follower.note_age(entry.id, too_old)
        for part in reading.parts:
            self._close(_moved(entry, part))
        if address.id != entry.id:
            self._close(entry)
            entry = _moved(entry, address)
            if entry.id in self._ledger.claimed:
                return None
        self._ledger.claimed.add(entry.id)
        entry = replace(entry, role="article", published=latest_instant(article.published))
        if too_old:
            self.agenda.shelve(entry)
            return None
        self._ledger.add_article(self._run, article)
        self._done(entry, reading)
        self._follower.follow(reading.leads, entry.depth + ASIDE)
        return article

    def _may_store(self, entry: Entry, article: Article) -> bool:
        """A notice in the place of a body is counted against the site, and replaces no stored text."""
        is_repeat = self._repeats.is_repeat(article)
        if entry.pending:
            self._run.hits += not is_repeat
            self._run.misses += is_repeat
        stored = self._ledger.article(article.id) if entry.tried else None
        # A new selector's first reading is meant to replace what was stored.
        is_mended = entry.pending and not is_repeat and bool(self._site.selectors and self._site.selectors.body)
        may_store = stored is None or is_mended or is_edit(stored, article, is_repeat=is_repeat)
        if is_repeat or not may_store:
            self._run.count_failure(Problem("repeated body") if is_repeat else Problem("unrelated body"))
        return may_store

    def _record_variant(self, entry: Entry, reading: Reading, address: Address, original: Address) -> None:
        """Its links are not followed, since they are the original's, or variants of those."""
        for part in reading.parts:
            self._close(_moved(entry, part))
        self._close(entry)
        self._follower.follow(self._variants.learn(address, original), depth=1)

    def _identify(self, landed: Address, page: Page) -> Address:
        """The page's canonical URL, unless that is a template's slip, which would merge different articles."""
        canonical = parse_address(page.canonical) if page.canonical else None
        if canonical is None or canonical.id == landed.id or canonical.domain != landed.domain:
            return landed
        if not self._reader.finder.is_article(canonical):
            return landed
        holder = self._ledger.article(canonical.id)
        return canonical if holder is None or holder.title == page.title else landed

    def _record_list(self, entry: Entry, reading: Reading) -> None:
        now = self._run.started
        for lead in reading.leads:
            if lead.time and lead.role == "article":
                self._ledger.add_time(lead.address.id, lead.time)
        is_page = reading.kind != "feed" or entry.role == "more"
        found = self._follower.follow_list(entry, reading.leads, is_page)
        if entry.pending:
            led_on = self._traps.leads_on(reading.landed, found.unshared) if is_page else bool(reading.leads)
            self._traps.record_other(entry, parse_address(entry.url) or reading.landed, led_on)
        if reading.page and reading.page.needs_javascript and (entry.role == "article" or not reading.leads):
            self._run.shells += 1
        if entry.depth == 0:
            self._run.headlines = found.listed
        role = _role_after(entry, reading, found)
        self._run.misses += entry.pending and entry.role == "article" and not found.is_mostly_own
        # News that a sidebar shows on every page does not make this page worth an early visit.
        fruitful = now if found.has_news and (found.unshared or not entry.fruitful) else entry.fruitful
        self._done(replace(entry, role=role, horizon=now, fruitful=fruitful), reading)

    def _record_failure(self, entry: Entry, error: FetchError) -> None:
        self._run.answered |= error.answered
        # A guess, the page after a list's last, and an address that was rejected before are all expected to be missing.
        if entry.role != "probe" and not (entry.role in ("more", "other") and isinstance(error, MissingError)):
            self._run.count_failure(error.problem)
        if isinstance(error, HostUnavailableError):
            self.agenda.record(entry)
            return
        if entry.pending and error.answered and (address := parse_address(entry.url)):
            self._run.misses += entry.role == "article" and not entry.failures
            self._traps.record_other(entry, address, led_on=False)
        has_served = entry.depth == 0 or (entry.fruitful and entry.role in ("list", "feed"))
        if entry.role == "probe" or (entry.failures + 1 >= error.tries and not has_served):
            self._close(entry)
        else:
            self.agenda.record(replace(entry, failures=entry.failures + 1))

    def _done(self, entry: Entry, reading: Reading) -> None:
        self.agenda.record(replace(entry, pending=False, failures=0, etag=reading.etag, modified=reading.modified))

    def _close(self, entry: Entry) -> None:
        """Be done with an entry for good. A pager's link stays one, as its list may grow into it."""
        kept = entry.depth == 0 or entry.role == "more"
        self.agenda.record(replace(entry, role=entry.role if kept else "other", pending=False))


def _moved(entry: Entry, address: Address) -> Entry:
    """The entry of another address that was read in the same visit."""
    return replace(entry, id=address.id, url=address.url, depth=max(entry.depth, 1))


def _role_after(entry: Entry, reading: Reading, found: Yield) -> Role:
    """What later runs should take an address for, now that it held no article."""
    if entry.role == "more":
        return "more"
    if entry.fruitful and entry.role in ("list", "feed"):  # one bad answer, such as a maintenance page, proves nothing
        return entry.role
    if reading.kind == "feed" and (reading.leads or entry.vouched or entry.depth == 0):
        return "feed"
    if reading.kind != "list" or (entry.role == "article" and reading.landed.is_home):  # a withdrawn article
        return "other"
    if entry.role == "article":  # a video's page has headlines too, but only its sidebar's, and under one of its own
        return "list" if found.is_mostly_own or not (reading.page and is_headline(reading.page.title)) else "other"
    return "list" if found.listed or entry.depth <= 1 else "other"
