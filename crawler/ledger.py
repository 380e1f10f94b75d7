"""Gathers what a crawl learns and stores it in batches."""

from collections import defaultdict
from dataclasses import replace
from datetime import date, datetime

from sqlalchemy import Connection

from crawler.extraction.times import CHINA
from newsstore import Store, articles, feed_times, frontier, hosts, runs, saving, settings
from newsstore.feed_times import FeedTime
from newsstore.frontier import Entry
from newsstore.hosts import Pause
from newsstore.records import Article
from newsstore.runs import Run


class Ledger:
    """A page's article, its links and the mark that it is done enter together and are committed together.

    So a crawl that is killed loses only whole pages, which are still pending for the next one.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        self.claimed: set[str] = set()  # articles that some site has taken in this crawl, since sites may overlap
        self._entries: dict[tuple[str, str], Entry] = {}
        self._articles: defaultdict[str, list[Article]] = defaultdict(list)
        self._runs: dict[str, Run] = {}
        self._times: dict[str, FeedTime] = {}
        self._settings: dict[str, object] = {}
        self._pauses: dict[str, Pause] = {}

    def add_entry(self, entry: Entry) -> None:
        self._entries[entry.site, entry.id] = entry

    def add_run(self, run: Run) -> None:
        """Have the run's counts stored, as they stand at the next commit."""
        self._runs[run.site] = run

    def add_article(self, run: Run, article: Article) -> None:
        self.add_run(run)
        self._articles[run.site].append(article)

    def add_time(self, id: str, time: FeedTime) -> None:
        """Keep a feed's time for the article with this URL id, be it stored already or still to be fetched."""
        if not time.of_edit or id not in self._times:
            self._times[id] = time

    def add_setting(self, name: str, value: object) -> None:
        self._settings[name] = value

    def add_pause(self, host: str, pause: Pause) -> None:
        self._pauses[host] = pause

    def with_feed_time(self, article: Article, listed_as: str) -> Article:
        """An undated article with the time that a feed gave for its URL, or for the one that led to it."""
        with self.store.reading() as db:
            for id in (article.id, listed_as):
                if moment := feed_times.get(db, id) or (self._times[id].moment if id in self._times else None):
                    self.add_time(article.id, FeedTime(moment, of_edit=True))
                    return _dated(article, moment)
        return article

    def article(self, id: str) -> Article | None:
        """The article with this URL id, be it stored or about to be."""
        waiting = (article for batch in self._articles.values() for article in batch if article.id == id)
        with self.store.reading() as db:
            return next(waiting, None) or articles.get(db, id)

    def commit(self) -> None:
        if not (self._entries or self._runs or self._pauses):
            return
        with self.store.writing() as db:
            frontier.save(db, self._entries.values())
            self._save_articles(db)
            self._save_times(db)
            hosts.save(db, self._pauses)
            for name, value in self._settings.items():
                settings.put(db, name, value)
            for run in self._runs.values():
                runs.save(db, run)
        for gathered in (self._entries, self._articles, self._runs, self._times, self._settings, self._pauses):
            gathered.clear()

    def _save_articles(self, db: Connection) -> None:
        for site, found in self._articles.items():
            removed = articles.removed_among(db, (article.id for article in found))
            saved = saving.save(db, (article for article in found if article.id not in removed), update=True)
            self._runs[site].new += saved.added
            self._runs[site].updated += saved.updated

    def _save_times(self, db: Connection) -> None:
        if self._times:
            feed_times.save(db, self._times)
            undated = feed_times.undated_among(db, self._times.keys())
            saving.save(db, (_dated(article, self._times[id].moment) for id, article in undated), update=True)


def _dated(article: Article, moment: datetime | date) -> Article:
    """As on the page itself, a time with no zone is China's if the article is Chinese."""
    if isinstance(moment, datetime) and not moment.tzinfo and article.language == "zh":
        moment = moment.replace(tzinfo=CHINA)
    return replace(article, published=moment)
