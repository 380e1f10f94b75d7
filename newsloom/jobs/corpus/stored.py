"""A corpus from the store, whose articles were segmented when they were indexed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl
from sqlalchemy import Connection

from newsloom.errors import UsageError
from newsloom.jobs.corpus.records import ARTICLE_COLUMNS, Corpus, nothing_selected
from newsloom.jobs.corpus.sizing import shard_rows
from newsloom.jobs.index import index
from newsloom.jobs.progress import Progress
from newsloom.jobs.text_settings import kept_text_settings
from newsstore import Store, articles, terms
from newsstore.selection import Selection
from textproc.counting import TermCounts, count_segmented, count_terms
from textproc.settings import TextSettings
from textproc.shards.workers import Shards, Workers


@dataclass(frozen=True, kw_only=True)
class StoredCorpus(Corpus):
    store: Store
    shards: Shards[TermCounts]

    @property
    def counts(self) -> Shards[TermCounts]:
        return self.shards

    def text_of(self, rows: Sequence[int]) -> list[str]:
        numbers = self.articles["number"].gather(list(rows)).to_list()
        with self.store.reading() as db:
            return _in_order(terms.written(db, numbers), numbers)[1]


def open_stored(
    store: Store, selection: Selection, text: Mapping[str, Any], workers: Workers, progress: Progress
) -> StoredCorpus:
    location = store.location.resolve() if isinstance(store.location, Path) else store.location
    workers.check_visible([location] if isinstance(location, Path) else [])
    index(store, progress)
    with store.reading() as db:
        settings = replace(kept_text_settings(db), **text)
        listing = list_articles(db, selection)
    numbers, shards = iter(listing["number"]), list[list[int]]()
    while shard := list(islice(numbers, shard_rows(len(shards)))):
        shards.append(shard)
    with progress.stage("Counting terms", total=len(listing)) as advance:
        counts = workers.keep(_count_shard, shards, location, settings, receive=advance)
    return StoredCorpus(articles=listing, sizes=list(map(len, shards)), settings=settings, store=store, shards=counts)


def stored_counts(db: Connection, numbers: Sequence[int], settings: TextSettings) -> TermCounts:
    """Count the terms of indexed articles, in the order given. One that has been removed has an empty row."""
    if settings.segmenter_signature != kept_text_settings(db).segmenter_signature:
        titles, bodies = _in_order(terms.written(db, numbers), numbers)
        return count_terms(bodies, settings, titles)
    titles, bodies = _in_order(terms.cut(db, numbers), numbers)
    return count_segmented(pl.Series(bodies, dtype=pl.String), settings, pl.Series(titles, dtype=pl.String))


def list_articles(db: Connection, selection: Selection) -> pl.DataFrame:
    """List the selected articles that are indexed. There must be some."""
    batches = [pl.DataFrame(rows, ARTICLE_COLUMNS, orient="row") for rows in terms.listing(db, selection)]
    if batches:
        return pl.concat(batches, rechunk=True)
    newest = articles.newest(db)
    if newest is None:
        raise UsageError("The store holds no articles. Crawl or import some first.")
    raise nothing_selected(selection, newest.time)


def _count_shard(numbers: list[int], location: Path | str, settings: TextSettings) -> tuple[TermCounts, int]:
    with Store.open(location) as store, store.reading() as db:
        return stored_counts(db, numbers, settings), len(numbers)


def _in_order(texts: list[terms.Text], numbers: Sequence[int]) -> tuple[list[str], list[str]]:
    titles, bodies = {text.number: text.title for text in texts}, {text.number: text.body for text in texts}
    return [titles.get(number, "") for number in numbers], [bodies.get(number, "") for number in numbers]
