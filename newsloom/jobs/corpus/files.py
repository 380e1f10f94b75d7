"""A corpus from files, which workers read, segment and count a shard at a time."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import accumulate, groupby
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsloom.errors import UsageError
from newsloom.jobs.corpus.checkpoints import Checkpoints
from newsloom.jobs.corpus.records import ARTICLE_COLUMNS, Corpus, nothing_selected
from newsloom.jobs.corpus.sizing import estimate_articles, is_long_job, shard_rows
from newsloom.jobs.importing import articles_of, note_repeated_ids, tell
from newsloom.jobs.progress import Progress
from newsstore.files.log import ReadLog
from newsstore.files.options import ReadOptions
from newsstore.files.pieces import LoadedPiece, Piece, split_file
from newsstore.files.sources import STANDARD_INPUT
from newsstore.records import Article
from newsstore.selection import Selection, unix_seconds
from textproc.counting import TermCounts, count_segmented
from textproc.segmenting import segment
from textproc.settings import TextSettings
from textproc.shards.spilling import Shelf, loaded
from textproc.shards.workers import LocalWorkers, Shards, Workers

if TYPE_CHECKING:
    from textproc.fingerprints import Fingerprints

ROWS_FOR_THREADS = 60_000  # a job that is known to be shorter would end before worker processes paid for their start
TEXT_IN_MEMORY = 100_000_000  # bytes; kept text beyond this waits on disk


@dataclass(frozen=True, slots=True)
class FileReading:
    """What to take from each shard."""

    options: ReadOptions
    selection: Selection
    settings: TextSettings
    find_reprints: bool
    keep_text: bool


@dataclass(frozen=True, kw_only=True)
class FileCorpus(Corpus):
    shards: Shards[TermCounts]
    texts: Sequence[object]  # each shard's bodies, from a `Shelf`; empty unless the corpus was opened to keep them
    original_rows: NDArray[np.int64]  # ids may repeat in files, so `duplicate_of` can't stand in for this

    @property
    def counts(self) -> Shards[TermCounts]:
        return self.shards

    @property
    def originals(self) -> NDArray[np.int64]:
        return self.original_rows

    def text_of(self, rows: Sequence[int]) -> list[str]:
        starts = [0, *accumulate(self.sizes)]
        found: dict[int, str] = {}
        for shard, wanted in groupby(sorted(map(int, rows)), key=lambda row: bisect_right(starts, row) - 1):
            bodies = loaded(self.texts[shard])
            found.update((row, bodies[row - starts[shard]]) for row in wanted)
        return [found[row] for row in rows]


@dataclass(frozen=True, slots=True)
class _Task:
    pieces: list[Piece]
    checkpoints: Checkpoints | None


@dataclass(frozen=True, slots=True)
class _Findings:
    """What comes back from a shard, whose counts stay with its worker."""

    articles: pl.DataFrame
    read: int  # articles, selected or not
    newest: datetime | None  # only where none was selected
    log: ReadLog
    fingerprints: "Fingerprints | None"
    text: object


def open_files(paths: Sequence[Path], reading: FileReading, workers: Workers, progress: Progress) -> FileCorpus:
    log, shelf, found = ReadLog(reading.options.skip_bad), Shelf(TEXT_IN_MEMORY), list[_Findings]()
    checkpoints = Checkpoints.of(paths) if isinstance(workers, LocalWorkers) else None
    expected = estimate_articles(paths)
    tasks = _tasks(_pieces(paths, reading.options, log, workers), checkpoints, expected or 0)
    with progress.stage("Segmenting", total=expected) as advance:

        def receive(findings: _Findings) -> None:
            log.merge(findings.log)
            found.append(replace(findings, text=shelf.put(findings.text)))
            advance(findings.read)

        worth_processes = expected is None or expected > ROWS_FOR_THREADS
        counts = workers.keep(_count_shard, tasks, reading, holds_gil=worth_processes, receive=receive)
    tell(log, progress)
    corpus = replace(_assemble(found, counts, reading), checkpoints=checkpoints)
    note_repeated_ids(corpus.articles["id"].to_list(), progress)
    return corpus


def _pieces(paths: Sequence[Path], options: ReadOptions, log: ReadLog, workers: Workers) -> Iterator[Piece]:
    """Pieces that end where shards do, however the articles are divided among files."""
    rows = 0
    # A missing file is taken first, so that its error comes before the work on the others.
    for path in sorted(paths, key=lambda path: path.exists() or str(path) == STANDARD_INPUT):
        for place, piece in enumerate(split_file(path, options, log, shard_rows(0), preceding=rows)):
            if place == 0 and not isinstance(piece, LoadedPiece):
                workers.check_visible([path])
            rows += piece.rows
            yield piece


def _tasks(pieces: Iterable[Piece], checkpoints: Checkpoints | None, expected: int) -> Iterator[_Task]:
    """Gather pieces into shards. Only a job that is expected to be long, or proves so, is worth its checkpoints."""
    shard: list[Piece] = []
    rows = done = 0

    def task() -> _Task:
        return _Task(shard, checkpoints if is_long_job(done, expected) else None)

    for piece in pieces:
        shard.append(piece)
        rows += piece.rows
        if rows >= shard_rows(done):
            yield task()
            shard, rows, done = [], 0, done + 1
    if shard:
        yield task()


def _count_shard(task: _Task, reading: FileReading) -> tuple[TermCounts, _Findings]:
    log = ReadLog(reading.options.skip_bad)
    read = [article for piece in task.pieces for article in articles_of(piece, log)]
    articles = list(filter(reading.selection.admits, read)) if reading.selection else read
    texts = [article.text for article in articles]
    cut = task.checkpoints.segment if task.checkpoints else segment
    titles, bodies = segment([article.title for article in articles], reading.settings), cut(texts, reading.settings)
    counts = count_segmented(bodies, reading.settings, titles)
    findings = _Findings(
        articles=_describe(articles),
        read=len(read),
        newest=None if articles else _newest(article.time for article in read),
        log=log,
        fingerprints=_fingerprint(bodies, titles) if reading.find_reprints else None,
        text=pl.Series(texts, dtype=pl.String) if reading.keep_text else None,
    )
    return counts, findings


def _describe(articles: list[Article]) -> pl.DataFrame:
    columns = {name: [getattr(article, name) for article in articles] for name in ("id", "url", "site", "source")}
    columns["title"] = [article.title_or_opening for article in articles]
    columns["published"] = [article.published and article.published.isoformat() for article in articles]
    columns["time"] = [unix_seconds(time) if (time := article.time) else None for article in articles]
    return pl.DataFrame({name: columns.get(name, [None] * len(articles)) for name in ARTICLE_COLUMNS}, ARTICLE_COLUMNS)


def _newest(times: Iterable[datetime | None]) -> datetime | None:
    return max(filter(None, times), key=unix_seconds, default=None)


def _fingerprint(bodies: pl.Series, titles: pl.Series) -> "Fingerprints":
    from textproc.fingerprints import fingerprint  # loads Numba

    return fingerprint(bodies.to_list(), titles.to_list())


def _assemble(found: list[_Findings], counts: Shards[TermCounts], reading: FileReading) -> FileCorpus:
    if not any(findings.read for findings in found):
        raise UsageError("The files hold no articles. Check the step that wrote them.")
    filled = [place for place, findings in enumerate(found) if len(findings.articles)]
    if not filled:
        raise nothing_selected(reading.selection, _newest(findings.newest for findings in found))
    articles = pl.concat([found[place].articles for place in filled], rechunk=True)
    originals = rows = np.arange(len(articles))
    if reading.find_reprints:
        from textproc.fingerprints import find_originals

        fingerprints = np.concatenate([each.fingerprints for each in found if each.fingerprints is not None])
        originals = find_originals(fingerprints, articles["time"].to_numpy())
    return FileCorpus(
        articles=articles.with_columns(
            duplicate_of=pl.when(pl.Series(originals != rows)).then(articles["id"][originals])
        ),
        sizes=[len(found[place].articles) for place in filled],
        settings=reading.settings,
        shards=Shards(counts.workers, [counts.handles[place] for place in filled]),
        texts=[found[place].text for place in filled] if reading.keep_text else [],
        original_rows=originals,
    )
