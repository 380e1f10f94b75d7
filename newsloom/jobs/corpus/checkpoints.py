"""Segmented text that outlives an interrupted run on files, so that the next run need not cut it again."""

import os
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import polars as pl
import xxhash
from platformdirs import user_cache_path

from textproc.segmenting import segment
from textproc.settings import TextSettings

ABANDONED_SECONDS = 7 * 86_400  # the checkpoints of a run that is not taken up within this time are removed


@dataclass(frozen=True, slots=True)
class Checkpoints:
    """A folder in the user's cache. A file there is named for the text and the segmenter, so it is never stale."""

    folder: Path

    @classmethod
    def of(cls, inputs: Sequence[Path]) -> Self:
        name = xxhash.xxh64_hexdigest(b"\0".join(os.fsencode(path.resolve()) for path in inputs))
        return cls(user_cache_path("newsloom") / "segmented" / name)

    def segment(self, texts: Sequence[str], settings: TextSettings) -> pl.Series:
        """Do as `textproc.segment` does, unless an earlier run has."""
        digest = xxhash.xxh3_128(settings.segmenter_signature.encode())
        for text in texts:
            digest.update(f"{len(text)} {text}".encode("utf-16-le", "surrogatepass"))
        file = self.folder / f"{digest.hexdigest()}.arrow"
        with suppress(OSError, pl.exceptions.PolarsError):
            return pl.read_ipc(file.read_bytes()).to_series()
        segmented = segment(texts, settings)
        with suppress(OSError):  # with no room or no home folder, the run goes on without checkpoints
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft = file.with_suffix(f".{os.getpid()}")
            draft.write_bytes(segmented.to_frame().write_ipc(None, compression="lz4").getbuffer())
            draft.replace(file)
        return segmented

    def clear(self) -> None:
        """Remove this run's checkpoints, and those that other runs have abandoned."""
        with suppress(OSError):
            for folder in list(self.folder.parent.iterdir()):
                if folder == self.folder or folder.stat().st_mtime < time.time() - ABANDONED_SECONDS:
                    shutil.rmtree(folder, ignore_errors=True)
