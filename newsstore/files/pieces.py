"""Cutting a file into pieces that other processes can read. Where the cuts fall depends on the data alone."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Protocol

from newsstore.files.article_rows import ARTICLES, to_articles
from newsstore.files.articles import locate_articles
from newsstore.files.decoding import encoding_of
from newsstore.files.formats import Format, format_of
from newsstore.files.json_records import UTF_8, has_record_per_line, parse_lines, to_cells
from newsstore.files.limits import DOCUMENT_BYTES
from newsstore.files.log import ReadLog
from newsstore.files.options import ReadOptions
from newsstore.files.pages import Found
from newsstore.files.sources import Source, StrPath, open_source
from newsstore.files.tables import Table


class Piece(Protocol):
    """Consecutive articles of one file. It can be pickled."""

    @property
    def rows(self) -> int:
        """How many articles it holds at most."""

    def read(self, log: ReadLog) -> Iterator[Found]: ...


@dataclass(frozen=True)
class LinePiece:
    """A range of bytes in a plain JSON Lines file."""

    path: Path
    options: ReadOptions
    start: int
    size: int
    first_line: int
    rows: int

    def read(self, log: ReadLog) -> Iterator[Found]:
        with self.path.open("rb") as stream:
            stream.seek(self.start)
            content = io.BytesIO(stream.read(self.size))
        file = str(self.path)
        values = parse_lines(file, content, self.first_line, log)
        batches = to_cells(file, values, ARTICLES, self.options, log, is_start=self.start == 0)
        return to_articles(Table(Source.of_file(self.path), ARTICLES, self.options), batches, log)


@dataclass(frozen=True)
class ParquetPiece:
    """A range of rows in a Parquet file."""

    path: Path
    options: ReadOptions
    start: int
    rows: int

    def read(self, log: ReadLog) -> Iterator[Found]:
        from newsstore.files.parquet import read_parquet

        source = Source.of_file(self.path)
        batches = read_parquet(source, ARTICLES, self.options, log, range(self.start, self.start + self.rows))
        return to_articles(Table(source, ARTICLES, self.options), batches, log)


@dataclass(frozen=True)
class LoadedPiece:
    """Articles from a format that can only be read from its start, which the piece therefore carries."""

    found: list[Found]

    @property
    def rows(self) -> int:
        return len(self.found)

    def read(self, log: ReadLog) -> Iterator[Found]:
        return iter(self.found)


def split_file(path: StrPath, options: ReadOptions, log: ReadLog, rows: int, preceding: int = 0) -> Iterator[Piece]:
    """Pieces in order, made one at a time, since some carry their text.

    One ends after every `rows` articles, counting on from the `preceding` articles of earlier files.
    """
    sizes = chain([rows - preceding % rows], repeat(rows))
    if Path(path).is_file():
        with open_source(path) as source:
            format_ = format_of(source) if source.plain_path else None
            if format_ is Format.PARQUET:
                yield from _split_parquet(Path(path).resolve(), options, sizes)
                return
            is_utf_8 = format_ is Format.JSON and encoding_of(source, options.encoding) == UTF_8
            if is_utf_8 and has_record_per_line(source, UTF_8):
                yield from _split_lines(Path(path).resolve(), options, sizes)
                return
    found = locate_articles(path, options, log)
    while batch := list(islice(found, next(sizes))):
        yield LoadedPiece(batch)


def _split_lines(path: Path, options: ReadOptions, sizes: Iterator[int]) -> Iterator[Piece]:
    """Empty lines don't count, or they would move the cuts, and with them what is taken for boilerplate."""
    start, end, first_line, filled, rows = 0, 0, 1, 0, next(sizes)
    with Source.of_file(path).open() as stream:
        for number, line in enumerate(iter(partial(stream.readline, DOCUMENT_BYTES), b""), 1):
            end, filled = end + len(line), filled + (not line.isspace())
            if len(line) == DOCUMENT_BYTES:  # Reading stops at this line with an error, so the rest need not be held.
                break
            if filled == rows:
                yield LinePiece(path, options, start, end - start, first_line, filled)
                start, first_line, filled, rows = end, number + 1, 0, next(sizes)
    if end > start:
        yield LinePiece(path, options, start, end - start, first_line, filled)


def _split_parquet(path: Path, options: ReadOptions, sizes: Iterator[int]) -> Iterator[Piece]:
    from newsstore.files.parquet import count_rows

    start, total = 0, count_rows(Source.of_file(path))
    while rows := min(next(sizes), total - start):
        yield ParquetPiece(path, options, start, rows)
        start += rows
