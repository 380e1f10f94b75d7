"""The server's child process, which crawls and regroups so that no request waits for either."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from newsloom.jobs.progress import Progress
from newsstore import Store
from textproc.shards.workers import follow_parent

LEAST_PAUSE_SECONDS = 2.0  # between looks for what other processes have stored
LONGEST_PAUSE_SECONDS = 30.0
PAUSE_FACTOR = 10  # the pause after a look, as a multiple of its length: a large store must not keep a core busy
NICENESS = 10

Chore = Callable[[Store, Progress], object]


@contextmanager
def upkeep(store: Store, progress: Progress, crawl: Chore | None, every: float) -> Iterator[None]:
    """While the block runs, keep the store regrouped, and start `crawl` every so many seconds."""
    spawn = multiprocessing.get_context("spawn")
    child = spawn.Process(target=_keep_up, args=(store.location, progress, crawl, every), name="upkeep")
    # Ctrl-C is for the server, which then stops the child. Inherited, this holds during the child's imports too.
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        child.start()
    finally:
        signal.signal(signal.SIGINT, usual)
    try:
        yield
    finally:
        child.kill()  # every job leaves the store whole wherever it is stopped
        child.join()


def _keep_up(location: Path | str, progress: Progress, crawl: Chore | None, every: float) -> None:
    follow_parent()
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    from newsloom.jobs.regroup import regroup

    store = Store.open(location)
    if crawl:  # beside the regrouping, so that a long crawl's articles appear as they come
        threading.Thread(target=_repeat, args=(crawl, store, progress, lambda took: every - took), daemon=True).start()
    _repeat(regroup, store, progress, _pause_after_regrouping)


def _pause_after_regrouping(took: float) -> float:
    return min(max(PAUSE_FACTOR * took, LEAST_PAUSE_SECONDS), LONGEST_PAUSE_SECONDS)


def _repeat(chore: Chore, store: Store, progress: Progress, pause_after: Callable[[float], float]) -> None:
    attempt = forgiving("Updating the store", lambda: chore(store, progress), progress)
    while True:
        started = time.monotonic()
        attempt()
        time.sleep(max(0, pause_after(time.monotonic() - started)))


def forgiving(doing: str, work: Callable[[], object], progress: Progress) -> Callable[[], None]:
    """Work for a loop that must outlive any failure of it, which is noted and not raised."""
    last_problem = None

    def attempt() -> None:
        nonlocal last_problem
        try:
            work()
            last_problem = None
        except Exception as error:  # whatever went wrong this time, tomorrow's news should still come
            if str(error) != last_problem:  # a lasting fault must not fill the log
                progress.note(f"{doing} failed, and will be tried again: {error}")
            last_problem = str(error)

    return attempt
