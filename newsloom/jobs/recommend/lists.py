"""Fitting a model, and listing what readers should see next."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import polars as pl

from newsloom.errors import UsageError
from newsloom.jobs.progress import SILENT, Progress
from newsloom.jobs.recommend.sources import Log
from recommend.choosing import TABLE_MODELS, default_model, make_models
from textproc.shards.workers import LocalWorkers, Workers

READERS_PER_SHARD = 250  # a moment's work, so that progress moves and a lost worker costs little
MANY_EVENTS = 1_000_000  # from here a fit is long enough to announce, even where no bar is shown
SCHEMA = pl.Schema({"user": pl.String, "item": pl.String, "score": pl.Float64, "reason": pl.String})
ABOUT_ARTICLES = ("title", "url", "site", "published", "topic_label", "headline")


class Lister(Protocol):
    def recommend_many(self, users: Iterable[str], n: int) -> pl.DataFrame: ...


@dataclass(frozen=True)
class Choice:
    """A model and its options. With no name, it is the best for the events of those that have the options."""

    name: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    similarities: pl.DataFrame | None = None  # for item-based, in the place of a measure
    seed: int = 0


def recommend(
    log: Log,
    users: Sequence[str] | None = None,
    n: int = 10,
    choice: Choice | None = None,
    workers: Workers | None = None,
    progress: Progress = SILENT,
) -> pl.DataFrame:
    """Rows of `user`, `item`, `score` and `reason`, and what is known of each article, for these users or for all."""
    readers, workers = log.events["user"].unique(maintain_order=True), workers or LocalWorkers()
    if users is None and readers.is_empty():
        raise UsageError("There are no readers yet. Add their clicks or ratings with `newsloom import --events`.")
    model = _fit(log, choice or Choice(), workers, progress)
    wanted = readers.to_list() if users is None else list(dict.fromkeys(users))
    rows = _list_all(model, wanted, n, workers, progress)
    if strangers := set(wanted) - set(readers):
        progress.note(f"There are no events of {_some(strangers)}, so nothing personal can be suggested.")
    if unserved := set(wanted) - strangers - set(rows["user"].unique()):
        progress.note(f"The model has nothing to suggest for {_some(unserved)}. More events or another model may help.")
    return _with_articles(rows, log)


def _fit(log: Log, choice: Choice, workers: Workers, progress: Progress) -> Lister:
    supplied = {} if choice.similarities is None else {"similarities": choice.similarities}
    name = choice.name or ("item-based" if supplied else default_model(log.events, choice.options))
    if supplied and name != "item-based":
        raise UsageError(f"The model {name} takes no similarities. Drop them, or use --model item-based.")
    model = make_models([name], choice.options, choice.seed)[name]
    log.tell_of_gaps([name], progress)
    if log.store and name not in TABLE_MODELS:
        from newsloom.jobs.recommend.stored import StoredFeed

        workers.check_visible([log.store] if isinstance(log.store, Path) else [])
        return StoredFeed.up_to_date(log.store, name, progress)
    if len(log.events) >= MANY_EVENTS:
        progress.note(f"Fitting {name} to {len(log.events):,} events.")
    with progress.stage(f"Fitting {name}"):
        return model.fit(log.events, log.articles, **supplied)


def _list_all(model: Lister, users: list[str], n: int, workers: Workers, progress: Progress) -> pl.DataFrame:
    shards = [users[first : first + READERS_PER_SHARD] for first in range(0, len(users), READERS_PER_SHARD)]
    parts = []
    with progress.stage("Recommending", total=len(users)) as advance:
        for part, shard in zip(workers.map(_list_shard, shards, model, n), shards, strict=True):
            parts.append(part)
            advance(len(shard))
    return pl.concat(parts)


def _list_shard(users: list[str], model: Lister, n: int) -> pl.DataFrame:
    return model.recommend_many(users, n).cast(SCHEMA)


def _with_articles(rows: pl.DataFrame, log: Log) -> pl.DataFrame:
    """Add those of ABOUT_ARTICLES that any article has."""
    articles = log.articles
    if log.store:  # the feed also suggests articles that are newer than every event
        from newsloom.jobs.recommend.stored import describe

        articles = describe(log.store, rows["item"].unique(), ("id", *ABOUT_ARTICLES))
    if articles is None:
        return rows
    known = [name for name in ABOUT_ARTICLES if name in articles.columns and articles[name].count()]
    return rows.join(articles.select(*known, item="id"), on="item", how="left", maintain_order="left")


def _some(users: set[str]) -> str:
    return f"the reader {min(users)!r}" if len(users) == 1 else f"{len(users):,} readers, such as {min(users)!r}"
