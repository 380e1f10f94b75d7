"""Where events and their articles come from."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from newsloom.errors import UsageError
from newsloom.jobs.importing import articles_in, events_in, tell
from newsloom.jobs.progress import SILENT, Progress
from newsstore.files.log import ReadLog
from newsstore.files.options import DEFAULTS, ReadOptions

ARTICLE_COLUMNS = ("id", "title", "text", "url", "site", "section", "published")

# The models that can't tell articles apart without one of some columns, and how to come by those.
_NEEDS = {
    "text": (("title", "text"), "Give articles with titles, by --articles or in the store."),
    "story-heat": (("story",), "Use a store, and run `newsloom stories` first."),
    **dict.fromkeys(("interests", "bilinear"), (("topic",), "Use a store, and run `newsloom cluster` first.")),
}


@dataclass(frozen=True)
class Log:
    """Events, and what is known of the articles that they name."""

    events: pl.DataFrame
    articles: pl.DataFrame | None = None
    store: Path | str | None = None  # where both came from, if from a store

    def tell_of_gaps(self, models: Iterable[str], progress: Progress) -> None:
        """Such a model still gives lists, by what breaks its ties, and those would pass for its own."""
        known = {column.name for column in (() if self.articles is None else self.articles) if column.count()}
        for model in filter(_NEEDS.__contains__, models):
            columns, mend = _NEEDS[model]
            if known.isdisjoint(columns):
                progress.note(f"No article has a {columns[0]}, so the model {model} only follows the crowd. {mend}")


@dataclass(frozen=True)
class Source:
    """A file of events or a database with a `table` of them; with neither, the store at `db`."""

    events: str | None = None
    table: str | None = None
    articles: Path | None = None
    db: str | None = None
    reading: ReadOptions = DEFAULTS

    def __post_init__(self) -> None:
        if self.table and not self.events:
            raise UsageError("--table needs a database. Give its file or URL as EVENTS.")

    @property
    def files(self) -> list[Path]:
        """The inputs that no output may overwrite."""
        return [Path(file) for file in (None if self._is_database else self.events, self.articles) if file]

    @property
    def _is_database(self) -> bool:
        return bool(self.table) or "://" in (self.events or "")

    def read(self, progress: Progress = SILENT) -> Log:
        log = Log(self._read_events(self.events, progress)) if self.events else self._read_store(progress)
        return Log(log.events, self._read_articles(self.articles, log.events, progress)) if self.articles else log

    def _read_store(self, progress: Progress) -> Log:
        from newsloom.jobs.feed import store_log
        from newsloom.jobs.index import index
        from newsstore import Store

        with Store.open(self.db) as store:
            index(store, progress)  # the feed goes by its marks of reprints
            with progress.stage("Reading events"):
                return Log(*store_log(store), store.location)

    def _read_events(self, location: str, progress: Progress) -> pl.DataFrame:
        with progress.stage("Reading events"):
            if self._is_database:
                return self._read_table(location, progress)
            return events_in([location], self.reading, progress)

    def _read_table(self, location: str, progress: Progress) -> pl.DataFrame:
        from newsstore.foreign import DEFAULT_TABLE, read_table

        log = ReadLog(self.reading.skip_bad)
        events = read_table(location, self.table or DEFAULT_TABLE, self.reading, log)
        tell(log, progress)
        return events

    def _read_articles(self, path: Path, events: pl.DataFrame, progress: Progress) -> pl.DataFrame:
        """A file's articles, each under whichever of its id and URL the events know it by."""
        rows = [
            (one.id, one.title, one.text, one.url, one.site, one.section, one.published and one.published.isoformat())
            for one in articles_in([path], self.reading, progress)
        ]
        items = events["item"].unique().implode()
        articles = pl.DataFrame(rows, dict.fromkeys(ARTICLE_COLUMNS, pl.String), orient="row")
        articles = articles.with_columns(id=pl.when(pl.col("url").is_in(items)).then("url").otherwise("id"))
        if not articles["id"].is_in(items).any():
            progress.note(f"No article in {path} has an id or URL that the events name.")
        return articles.unique("id", keep="last", maintain_order=True)
