"""Learning the feed's weights from a store, and keeping them there."""

import time
from typing import Any

import polars as pl
from sqlalchemy import Connection

from newsloom.jobs.progress import SILENT, Progress
from newsstore import articles, events, feed, settings
from newsstore.database import Store
from recommend.feed.blend import BLEND, built_in_weights
from recommend.feed.catalogue import FRESH
from recommend.feed.clicks import CROWD_MOST
from recommend.feed.learning import EXAMPLES, RECENT
from recommend.feed.model import NewsFeed
from recommend.feed.signals import SIGNALS
from recommend.feed.weights import Weights
from recommend.feed.wording import LEAD

LEARNT_FROM = RECENT + CROWD_MOST  # events: the examples, and the crowd before the first of them
MOST_UNCLICKED = 20_000  # articles of the log's time that nobody clicked, from which the blend learns of debuts
LONG_LOG = 5_000  # events; from here learning changes lists much, and takes long enough to be announced
STALE_SHARE, STALE_EVENTS = 0.2, RECENT  # weights are learnt again once the log has grown by either

# Weights saved for other features than these would be misread.
_FEATURES = [
    f"{name}: {feature.name} per {feature.unit}" for name, signal in SIGNALS.items() for feature in signal.features
]
_COLUMNS = pl.Schema(
    dict.fromkeys(
        ("id", "title", "url", "site", "section", "published", "duplicate_of", "topic_label", "headline"), pl.String()
    )
    | {"time": pl.Float64(), "topic": pl.Int64(), "story": pl.Int64()}
)


def saved_weights(db: Connection, model: str) -> Weights:
    """The weights that were last learnt, or the built-in ones."""
    saved = _saved(db, model)
    return Weights.from_json(saved["weights"]) if saved else built_in_weights(model)


def learn_weights(
    store: Store, progress: Progress = SILENT, *, model: str = BLEND, force: bool = False, rest: float = 0
) -> bool:
    """Learn and save the weights if there are none or they are stale, and say whether it did.

    Weights younger than `rest` seconds are left alone, so that restarting a server does not change its lists, unless
    they have never seen most of a long log, or any topics.
    """
    with store.reading() as db:
        basis = {"events": events.last_number(db), "topics": feed.topic_ids(db), "time": time.time()}
        saved = _saved(db, model)
        if saved and not force and not _is_stale(saved, basis, rest):
            return False
        log, listings = _log(db, events.frame(db, since=feed.time_of_nth_last(db, time.time(), LEARNT_FROM)))
    log = log.drop_nulls("time")
    if len(log) >= LONG_LOG:
        progress.note(f"Learning the feed's weights from {len(log):,} events; later runs reuse them.")
    with progress.stage("Learning the feed's weights", total=min(EXAMPLES, len(log))) as advance:
        weights = NewsFeed(model).fit(log, listings, advance=advance).weights
    with store.writing() as db:
        settings.put(db, _name(model), {**basis, "features": _FEATURES, "weights": weights.to_json()})
    return True


def store_log(store: Store) -> tuple[pl.DataFrame, pl.DataFrame]:
    """All events, with each article under its id, and the articles of their time with their topics and stories."""
    with store.reading() as db:
        return _log(db, events.frame(db), keep_strays=True)


def _log(db: Connection, log: pl.DataFrame, *, keep_strays: bool = False) -> tuple[pl.DataFrame, pl.DataFrame]:
    numbers = articles.numbers_of(db, log["item"].unique().to_list())
    times = log["time"].filter(log["time"] <= time.time()).to_numpy()
    unclicked: list[int] = []
    if len(times):
        unclicked = feed.newest(db, times.min(), FRESH) + feed.newest(
            db, times.max(), MOST_UNCLICKED, since=times.min()
        )
    rows = feed.listed(db, sorted({*numbers.values(), *unclicked}))
    id_of = {row.number: row.id for row in rows}
    ids = {item: id_of[number] for item, number in numbers.items()}
    if any(feed.tallies(db)) and not keep_strays:
        log = log.filter(pl.col("item").is_in(list(ids)))
    leads = feed.leads(db, id_of, LEAD)
    listings = pl.DataFrame({name: [getattr(row, name) for row in rows] for name in _COLUMNS}, _COLUMNS)
    listings = listings.with_columns(text=pl.Series([leads[number] for number in id_of], dtype=pl.String))
    return log.drop("number").with_columns(pl.col("item").replace(ids)), listings.rename({"topic_label": "label"})


def _is_stale(saved: dict[str, Any], basis: dict[str, Any], rest: float) -> bool:
    seen = saved["events"] if saved["topics"] or not basis["topics"] else 0
    if basis["events"] >= max(2 * seen, LONG_LOG):
        return True
    grown = basis["events"] - saved["events"] > min(STALE_SHARE * saved["events"], STALE_EVENTS)
    return bool((grown or basis["topics"] != saved["topics"]) and abs(basis["time"] - saved["time"]) >= rest)


def _saved(db: Connection, model: str) -> dict[str, Any] | None:
    saved: dict[str, Any] | None = settings.get(db, _name(model))
    return saved if saved and saved["features"] == _FEATURES else None


def _name(model: str) -> str:
    return f"feed weights: {model}"
