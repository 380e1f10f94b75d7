"""How many articles a shard takes, and about how many some files hold."""

from collections.abc import Sequence
from pathlib import Path

from newsstore.files.sources import Source

# Small shards share a short job out evenly. Those of a long job are larger, since every later pass pays for each.
SHORT_JOB_SHARDS = 24
SHORT_JOB_ROWS = 1_000
LONG_JOB_ROWS = 3 * SHORT_JOB_ROWS  # files are read in pieces of the smaller size
SAMPLE_BYTES = 4_000_000  # of text: about two thousand articles, read in a few hundredths of a second


def shard_rows(place: int) -> int:
    """Give the size of a corpus's nth shard. Files and a store must agree on it: boilerplate is found by the shard."""
    return SHORT_JOB_ROWS if place < SHORT_JOB_SHARDS else LONG_JOB_ROWS


def is_long_job(shards_done: int, expected_articles: int) -> bool:
    return shards_done >= SHORT_JOB_SHARDS or expected_articles > SHORT_JOB_SHARDS * SHORT_JOB_ROWS


def estimate_articles(paths: Sequence[Path]) -> int | None:
    """Count Parquet files, and guess at JSON Lines from their first lines. Other formats give None.

    Progress shows the time left by it.
    """
    counts = [_estimate(path) if path.is_file() else None for path in paths]
    return sum(filter(None, counts)) if all(counts) else None


def _estimate(path: Path) -> int | None:
    source = Source.of_file(path)
    if source.ending == ".parquet":
        from newsstore.files.parquet import count_rows

        return count_rows(source)
    if source.ending not in (".jsonl", ".ndjson"):
        return None
    with path.open("rb") as file, Source(source.name, lambda: file).open() as unpacked:
        lines = unpacked.read(SAMPLE_BYTES).count(b"\n")
        return lines * path.stat().st_size // max(1, file.tell())
