"""The map over shards.

    with open_workers(scheduler) as workers:
        counts = workers.keep(count_terms, batches, settings)  # the results stay where they were made
        vectors = counts.keep(vocabulary.weigh)
        total = sum(vectors.map(column_sums, centroids))       # the results come back, in shard order

A mapped function takes the shard first. It must be importable, and must leave its arguments as they are: a shard may
be read back from disk or made again after a worker is lost.
"""

import multiprocessing
import os
import signal
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, Generic, TypeVar

from textproc.errors import TextError
from textproc.shards.spilling import Shelf, loaded

Shard = TypeVar("Shard")
Result = TypeVar("Result")
Receive = Callable[[Any], object]

TASKS_PER_CORE = 2  # enough to keep a core busy while its last result is collected
SHARDS_BEFORE_PROCESSES = 24  # starting processes costs about a second, which only a long map wins back
MOST_PROCESSES = 16  # each takes about 350 MB, and the one thread that feeds them keeps no more busy


@dataclass(frozen=True)
class Work:
    """One map, as `Workers.map` describes it."""

    function: Callable[..., Any]
    shards: Iterable[Any]
    shared: tuple[Any, ...]
    each: Iterable[Any] | None
    holds_gil: bool

    def by_shard(self) -> Iterator[tuple[Any, ...]]:
        """Each shard, followed by its own argument if it has one."""
        return zip(self.shards) if self.each is None else zip(self.shards, self.each, strict=True)


class Workers(ABC):
    """Something that runs a function on each shard of a stream."""

    def map(
        self,
        function: Callable[..., Result],
        shards: Iterable[Any],
        *shared: Any,
        each: Iterable[Any] | None = None,
        holds_gil: bool = False,
    ) -> Iterator[Result]:
        """Yield `function(shard, *shared)` in shard order, drawing only a few shards ahead.

        `each` has one more argument for every shard, which is passed second. `holds_gil` says that the function
        spends much of its time in Python, so that a long map is better off in processes than in threads.
        """
        return self._map(Work(function, shards, shared, each, holds_gil))

    def keep(
        self,
        function: Callable[..., Any],
        shards: Iterable[Any],
        *shared: Any,
        each: Iterable[Any] | None = None,
        holds_gil: bool = False,
        receive: Receive | None = None,
    ) -> "Shards[Any]":
        """Like `map`, but leave the results where they were made, to be mapped over again.

        With `receive`, the function gives a pair: the first half is kept, and the second is received in shard order.
        """
        return Shards(self, self._keep(Work(function, shards, shared, each, holds_gil), receive))

    @abstractmethod
    def check_visible(self, paths: Iterable[Path]) -> None:
        """Raise an error unless every worker can see these files as they are here."""

    @abstractmethod
    def _map(self, work: Work) -> Iterator[Any]: ...

    @abstractmethod
    def _keep(self, work: Work, receive: Receive | None) -> list[Any]:
        """Give a handle for each result, which `_map` takes in place of a shard."""


@dataclass(frozen=True)
class Shards(Generic[Shard]):
    """Results that workers keep. They are freed when this is no longer referred to."""

    workers: Workers
    handles: Sequence[Any]

    @staticmethod
    def of(shards: Iterable[Result]) -> "Shards[Result]":
        """Treat values that are at hand as shards on this machine."""
        return Shards(LocalWorkers(), list(shards))

    def __len__(self) -> int:
        return len(self.handles)

    def __iter__(self) -> Iterator[Shard]:
        """Fetch the shards themselves, one after another."""
        return self.map(itself)

    def map(
        self, function: Callable[..., Result], *shared: Any, each: Iterable[Any] | None = None, holds_gil: bool = False
    ) -> Iterator[Result]:
        return self.workers.map(function, self.handles, *shared, each=each, holds_gil=holds_gil)

    def keep(
        self, function: Callable[..., Result], *shared: Any, each: Iterable[Any] | None = None
    ) -> "Shards[Result]":
        return self.workers.keep(function, self.handles, *shared, each=each)


class LocalWorkers(Workers):
    """This machine's cores. Kept results go to a temporary file once they are large."""

    def __init__(self, cores: int | None = None) -> None:
        self.cores = cores or available_cores()

    def _map(self, work: Work) -> Iterator[Any]:
        running: deque[Future[Any]] = deque()
        with ExitStack() as stack:
            pool = stack.enter_context(_threads(self.cores))
            for place, (shard, *own) in enumerate(work.by_shard()):
                if work.holds_gil and place == SHARDS_BEFORE_PROCESSES and self.cores > 1:
                    pool = stack.enter_context(_processes(self.cores))
                if isinstance(pool, ProcessPoolExecutor):
                    shard = loaded(shard)  # another process can't read this one's temporary file
                running.append(pool.submit(_call, work.function, shard, *own, *work.shared))
                if len(running) >= TASKS_PER_CORE * self.cores:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()

    def _keep(self, work: Work, receive: Receive | None) -> list[Any]:
        shelf, handles = Shelf(), []
        for result in self._map(work):
            if receive:
                result, sent = result
                receive(sent)
            handles.append(shelf.put(result))
        return handles

    def check_visible(self, paths: Iterable[Path]) -> None:
        """These workers see what the caller sees."""


def open_workers(scheduler: str | None = None) -> AbstractContextManager[Workers]:
    """Use the Dask cluster whose scheduler has this address, or else this machine."""
    if scheduler is None:
        return nullcontext(LocalWorkers())
    from textproc.shards.cluster import connect

    return connect(scheduler)


def available_cores() -> int:
    """Count the cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _threads(cores: int) -> Iterator[Executor]:
    pool = ThreadPoolExecutor(cores)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _processes(cores: int) -> Iterator[Executor]:
    pool = ProcessPoolExecutor(min(cores, MOST_PROCESSES), multiprocessing.get_context("spawn"), follow_parent)
    try:
        yield pool
    except BrokenExecutor:
        raise TextError(
            "A worker process was killed, most likely for lack of memory. Free some and run again."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def follow_parent() -> None:
    """Leave Ctrl-C to the parent, which stops its workers in good order, and end with it if it is killed."""

    def end_with(parent: BaseProcess) -> None:
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with, args=[multiprocessing.parent_process()], daemon=True).start()


def _call(function: Callable[..., Result], shard: Any, *arguments: Any) -> Result:
    return function(loaded(shard), *arguments)


def itself(shard: Shard) -> Shard:
    return shard
