"""Writing rows in the format that a file's ending names."""

import gzip
import io
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, cast

import polars as pl
import polars.selectors as cs

from newsstore.errors import FileError
from newsstore.files.atomic import atomic_write, check_output
from newsstore.files.formulas import FORMULA_START, PLAIN_NUMBER
from newsstore.files.sources import StrPath

EXCEL_CELL_CHARACTERS = 32_767
EXCEL_ROWS = 1_048_576
WIDEST_COLUMN = 60  # digits: room for a headline, while a body leaves the other columns in sight
ROWS_FOR_WIDTHS = 100
GZIP_LEVEL = 4  # Higher levels take twice the time to save a few percent.
_ISO_TIME = "%Y-%m-%dT%H:%M:%S%.f"

Frames = Iterable[pl.DataFrame]


def check_table_output(path: StrPath, inputs: Iterable[StrPath] = ()) -> None:
    """Refuse what `write_table` would refuse. Call it before long work, so that none is wasted."""
    check_output(path, inputs)
    _writer_for(Path(path))


def write_table(rows: pl.DataFrame | Frames, path: StrPath, *, inputs: Iterable[StrPath] = ()) -> int:
    """Write a frame, or one or more frames with the same columns, whole or not at all. Returns the number of rows."""
    total = 0

    def counted() -> Iterator[pl.DataFrame]:
        nonlocal total
        for frame in [rows] if isinstance(rows, pl.DataFrame) else rows:
            total += frame.height
            yield frame

    with atomic_write(path, inputs) as draft:
        _writer_for(Path(path))(counted(), draft)
    return total


def _writer_for(path: Path) -> Callable[[Frames, Path], None]:
    name = path.name.lower()
    packed = name.endswith(".gz")
    match Path(name.removesuffix(".gz")).suffix:
        case ".csv":
            return partial(_write_delimited, separator=",", packed=packed)
        case ".tsv":
            return partial(_write_delimited, separator="\t", packed=packed)
        case ".jsonl" | ".ndjson":
            return partial(_write_json_lines, packed=packed)
        case ".json":
            return partial(_write_json, packed=packed)
        case ".parquet" if not packed:
            return _write_parquet
        case ".xlsx" if not packed:
            return _write_workbook
    raise FileError(f"The ending of {path} names no format. Use .csv, .tsv, .jsonl, .json, .parquet or .xlsx.")


def _create(path: Path, packed: bool) -> AbstractContextManager[IO[bytes]]:
    return cast("IO[bytes]", gzip.GzipFile(path, "wb", GZIP_LEVEL, mtime=0)) if packed else path.open("wb")


def _in_memory(write: Callable[[io.BytesIO], object]) -> bytes:
    """What Polars writes. Given the file itself, it would word a full disk in its own way."""
    write(buffer := io.BytesIO())
    return buffer.getvalue()


def _iso_times(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns(
        cs.datetime(time_zone=None).dt.to_string(_ISO_TIME),
        cs.datetime(time_zone="*").dt.to_string(f"{_ISO_TIME}%:z"),
        cs.date().dt.to_string(),
    )


def _flat(frame: pl.DataFrame) -> pl.DataFrame:
    """The frame with text in the place of what a cell can't hold."""
    lists = cs.list().cast(pl.List(pl.String)).list.join("; ")
    return _iso_times(frame).with_columns(lists, (cs.categorical() | cs.enum()).cast(pl.String))


def _write_delimited(frames: Frames, path: Path, *, separator: str, packed: bool) -> None:
    text = cs.string()
    is_formula = text.str.contains(FORMULA_START) & ~text.str.contains(PLAIN_NUMBER)
    guarded = pl.when(is_formula).then("'" + text).when(text != "").then(text).name.keep()
    with _create(path, packed) as stream:
        stream.write("\ufeff".encode())  # Without the mark, Excel reads UTF-8 in the local code page.
        for number, frame in enumerate(frames):
            rows = _flat(frame).with_columns(guarded)
            stream.write(_in_memory(partial(rows.write_csv, separator=separator, include_header=number == 0)))


def _write_json_lines(frames: Frames, path: Path, *, packed: bool) -> None:
    with _create(path, packed) as stream:
        for frame in frames:
            stream.write(_in_memory(_iso_times(frame).write_ndjson))


def _write_json(frames: Frames, path: Path, *, packed: bool) -> None:
    with _create(path, packed) as stream:
        stream.write(b"[")
        for number, frame in enumerate(frame for frame in frames if frame.height):
            records = _iso_times(frame).write_ndjson().rstrip("\n").replace("\n", ",\n")
            stream.write(f"{',' if number else ''}\n{records}".encode())
        stream.write(b"\n]\n")


def _write_parquet(frames: Frames, path: Path) -> None:
    """Polars can't append to a file, so the parts wait on disk, and it then streams them into one."""
    with tempfile.TemporaryDirectory(prefix=".newsloom-", dir=path.parent) as folder:
        parts = []
        try:
            for number, frame in enumerate(frames):
                parts.append(Path(folder, f"{number}.parquet"))
                frame.write_parquet(parts[-1], compression="lz4")
            pl.scan_parquet(parts, glob=False, hive_partitioning=False).sink_parquet(path, row_group_size=10_000)
        except pl.exceptions.ComputeError as error:  # Polars reports a failed write so.
            raise OSError(str(error).splitlines()[0]) from error


def _write_workbook(frames: Frames, path: Path) -> None:
    import xlsxwriter

    plain_text = dict.fromkeys(("strings_to_formulas", "strings_to_urls", "strings_to_numbers"), False)
    with tempfile.TemporaryDirectory(prefix=".newsloom-", dir=path.parent) as folder:
        settings = {"constant_memory": True, "tmpdir": folder, "nan_inf_to_errors": True, "use_zip64": True}
        try:
            with xlsxwriter.Workbook(path, settings | plain_text) as book:
                sheet = book.add_worksheet()
                sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))  # also for {=…}
                sheet.freeze_panes(1, 0)
                rows = _sheet_rows(frames)
                top = list(islice(rows, ROWS_FOR_WIDTHS))
                for column, cells in enumerate(zip(*top, strict=True)):
                    sheet.set_column(column, column, _width(cells))
                for number, row in enumerate(chain(top, rows)):
                    sheet.write_row(number, 0, row)
                if top:
                    sheet.autofilter(0, 0, number, len(row) - 1)
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None


def _width(cells: Iterable[object]) -> int:
    """A Chinese character is two digits wide, as it is two bytes long in GB18030. The filter's button takes three."""
    return min(WIDEST_COLUMN, 3 + max(len(str(cell).encode("gb18030")) for cell in cells))


def _sheet_rows(frames: Frames) -> Iterator[tuple[object, ...]]:
    """The header and the rows. What Excel would cut off or round is refused, or written as text."""
    count = 0
    for number, frame in enumerate(map(_flat, frames)):
        if number == 0:
            yield tuple(frame.columns)
        for row in frame.iter_rows():
            count += 1
            if count >= EXCEL_ROWS:
                raise FileError(f"A sheet holds only {EXCEL_ROWS - 1:,} rows. Write .csv, .jsonl or .parquet instead.")
            for name, cell in zip(frame.columns, row, strict=True):
                if isinstance(cell, str) and len(cell.encode("utf-16-le")) > 2 * EXCEL_CELL_CHARACTERS:
                    raise FileError(
                        f"The {name} in row {count} ({frame.columns[0]} {row[0]!s:.40}) is longer than the "
                        f"{EXCEL_CELL_CHARACTERS:,} characters of an Excel cell. Write .jsonl or .parquet instead."
                    )
            yield tuple(str(cell) if isinstance(cell, int) and abs(cell) >= 10**15 else cell for cell in row)
