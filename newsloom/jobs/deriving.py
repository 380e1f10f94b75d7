"""The `index` job's work on new and edited articles. It loads SciPy, Numba and the segmenter."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import Connection

from newsloom.jobs import reprints
from newsloom.jobs.progress import Progress
from newsloom.jobs.text_settings import kept_text_settings
from newsstore import Store, bulk, terms
from textproc.counting import TermCounts, count_segmented
from textproc.fingerprints import Fingerprints, fingerprint
from textproc.search_parts import search_parts
from textproc.segmenting import segment
from textproc.settings import TextSettings
from textproc.shards.cutting import cut_into_shards
from textproc.shards.workers import LocalWorkers

# Frequencies are kept for stop words and numbers too, so that they hold whatever a later run counts.
_EVERY_WORD = TextSettings(builtin_stop_words=False, figures=True, title_weight=1)
_READ_AHEAD = 500  # articles read at a time


@dataclass(frozen=True, slots=True)
class _Derived:
    rows: list[terms.Segmented]
    counts: TermCounts
    fingerprints: Fingerprints


def derive(store: Store, progress: Progress) -> int:
    """Segment, count and fingerprint the stale articles, and give the number that were stored.

    Each shard is committed by itself, so an interrupted run loses one shard's work, and other writers get their turn.
    """
    with store.writing() as db:
        settings = kept_text_settings(db)
        terms.count_as(db, settings.segmenter_signature)
        numbers = terms.stale(db, settings.segmenter_signature)
    shards, done = cut_into_shards(_read(store, numbers), _characters), 0
    with progress.stage("Indexing", total=len(numbers)) as advance:
        for derived in LocalWorkers().map(_derive, shards, settings, holds_gil=True):
            with store.writing() as db:
                done += _save(db, derived)
            advance(len(derived.rows))
    return done


def _read(store: Store, numbers: list[int]) -> Iterator[terms.Text]:
    for batch in bulk.batches(numbers, _READ_AHEAD):
        with store.reading() as db:  # a short one: SQLite's log grows for as long as any reader is open
            texts = terms.written(db, batch)
        yield from texts


def _characters(text: terms.Text) -> int:
    return len(text.title) + len(text.body)


def _derive(texts: list[terms.Text], settings: TextSettings) -> _Derived:
    titles, bodies = segment((text.title for text in texts), settings), segment((text.body for text in texts), settings)
    segmenter, cut_bodies = settings.segmenter_signature, bodies.to_list()
    rows = [
        terms.Segmented(text.number, text.content_id, segmenter, _characters(text), *cut)
        for text, *cut in zip(texts, titles, cut_bodies, search_parts(titles, bodies), strict=True)
    ]
    return _Derived(rows, count_segmented(bodies, _EVERY_WORD, titles), fingerprint(cut_bodies, titles.to_list()))


def _save(db: Connection, derived: _Derived) -> int:
    """Store the rows that are still wanted: meanwhile an article may have been removed, indexed or edited."""
    segmenter = derived.rows[0].segmenter
    wanted = terms.awaited(db, [row.number for row in derived.rows], segmenter)
    places = [place for place, row in enumerate(derived.rows) if row.number in wanted]
    if not places or not terms.is_counting(db, segmenter):  # another run may have begun with other settings
        return 0
    rows, tally = [derived.rows[place] for place in places], derived.counts.take(places).tally()
    terms.save(db, rows)
    terms.outdate(db, [row.number for row in rows if row.content_id != wanted[row.number]])
    terms.add_frequencies(db, len(rows), dict(tally.select("term", "df").sort("term").iter_rows()))
    reprints.mark(db, [row.number for row in rows], derived.fingerprints[places])
    return len(rows)
