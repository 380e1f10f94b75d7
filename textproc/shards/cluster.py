"""The map over shards on a Dask cluster.

Dask remembers how each kept shard was made, and makes it again if its worker is lost. So arguments go through the
scheduler and are never scattered, which would leave their only copies on workers.
"""

import logging
import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib import metadata
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from textproc.errors import DaskError
from textproc.shards.parcels import Parcel, Sealed
from textproc.shards.workers import TASKS_PER_CORE, Receive, Work, Workers, itself

if TYPE_CHECKING:
    from distributed import Client, Future

Result = TypeVar("Result")
Lot = list["Future[Any]"]

LOT = 16  # tasks sent and collected together; a word with the scheduler takes longer than most tasks do
CONNECT_SECONDS = 5
FETCH_SECONDS = 60  # far more than one lot's results take to travel
WORKER_WAIT_SECONDS = 30  # for a first worker, or for one to take the place of the last
# Another version of any of these could cut, count or add up differently.
PACKAGES = ("newsloom", "jieba", "numba", "numpy", "opencc", "polars", "pystemmer", "rjieba", "scipy", "stopwordsiso")


@contextmanager
def connect(address: str) -> Iterator["ClusterWorkers"]:
    """Connect to a scheduler whose workers have the same software as this process."""
    try:
        import distributed
    except ImportError:
        raise DaskError("--scheduler needs Dask. Install Newsloom with the `distributed` extra.") from None
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # its failures reach the user as our errors
    try:
        # The address is parsed first, since a client that is given a malformed one hangs as it closes.
        distributed.comm.addressing.get_address_host_port(address)
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, NotImplementedError):
        raise DaskError(
            f"No Dask scheduler answers at {address}. Check the address (tcp://host:port), and that it is running."
        ) from None
    with client, _explained(client), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        workers = ClusterWorkers(client)
        workers.check_versions()
        yield workers


@contextmanager
def _explained(client: "Client") -> Iterator[None]:
    """Put the cluster's own failures into words. A lost scheduler shows as whatever fails in the call under way."""
    from distributed import KilledWorker
    from distributed.comm.core import CommClosedError

    try:
        yield
    except KilledWorker:
        raise DaskError("One shard has killed several Dask workers. Give them more memory.") from None
    except Exception as error:
        if client.status == "running" and not isinstance(error, CancelledError | CommClosedError):
            raise
        raise DaskError(
            "The connection to the Dask cluster was lost. Check that its scheduler is running, and run this again."
        ) from None


class ClusterWorkers(Workers):
    """The workers of a Dask cluster. They keep shards in memory, and on their own disks when that runs short."""

    def __init__(self, client: "Client") -> None:
        self._client: Any = client
        self._versions = _installed()

    def _map(self, work: Work) -> Iterator[Any]:
        return chain.from_iterable(map(self._results, self._ahead(self._submit(work))))

    def _keep(self, work: Work, receive: Receive | None) -> list[Any]:
        lots = self._submit(work)
        if receive is None:
            return [self._finished(task) for lot in self._ahead(lots) for task in lot]
        handles = []
        for kept, sent in self._ahead([self._client.map(itemgetter(i), lot) for i in (0, 1)] for lot in lots):
            for result in self._results(sent):
                receive(result)
            handles += kept
        return handles

    def check_visible(self, paths: Iterable[Path]) -> None:
        """Only sizes are compared: an input may be huge, and closing a SQLite file would drop this process's locks."""
        for path in map(str, map(Path.resolve, paths)):
            before, sizes, after = _size(path), self._client.run(_size, path), _size(path)
            for worker, size in sizes.items():
                if size is None:
                    raise DaskError(
                        f"The worker {worker} can't see {path}. Put it where every worker finds it under that path."
                    )
                if size != before == after:  # a store that is being written may grow meanwhile
                    raise DaskError(f"The worker {worker} has another version of {path}. Copy this one there.")

    def check_versions(self) -> None:
        self._await_workers()
        for package, ours in self._versions.items():
            # A function of the standard library, so that a worker without Newsloom can answer too.
            for worker, theirs in self._client.run(metadata.version, package, on_error="return").items():
                if theirs != ours:
                    has = f"{package} {theirs}" if isinstance(theirs, str) else f"no {package}"
                    raise DaskError(f"The worker {worker} has {has}. Install {package} {ours} there, as here.")

    def _submit(self, work: Work) -> Iterator[Lot]:
        from distributed import Future

        call = self._client.submit(itself, Parcel((self._versions, work.function, work.shared)), pure=False)
        shards = work.by_shard()
        while lot := list(islice(shards, LOT)):
            sources = [shard if isinstance(shard, Future) else Sealed(shard) for shard, *_ in lot]
            yield self._client.map(_run, [call] * len(lot), sources, [Sealed(own) for _, *own in lot], pure=False)

    def _ahead(self, lots: Iterable[Result]) -> Iterator[Result]:
        """Draw enough lots to keep every worker busy while the first is collected."""
        spare = 1 + 2 * TASKS_PER_CORE * sum(self._client.nthreads().values()) // LOT
        waiting: deque[Result] = deque()
        for lot in lots:
            waiting.append(lot)
            if len(waiting) > spare:
                yield waiting.popleft()
        yield from waiting

    def _finished(self, task: "Future[Any]") -> "Future[Any]":
        while not task.done():
            try:
                task.exception(timeout=CONNECT_SECONDS)  # waits without fetching the result
            except TimeoutError:
                self._await_workers()
        if task.status in ("error", "cancelled"):
            task.result()  # raises
        return task

    def _results(self, lot: Lot) -> Any:
        seconds = FETCH_SECONDS
        while True:
            gather = partial(self._client.gather, list(map(self._finished, lot)), asynchronous=True)
            with suppress(TimeoutError):  # a result was lost with its worker, and has to be made again
                return self._client.sync(gather, callback_timeout=seconds)
            seconds *= 2  # or the network is just slow

    def _await_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=WORKER_WAIT_SECONDS)
        except TimeoutError:
            raise DaskError("The Dask cluster has no workers. Start one with `dask worker ADDRESS`.") from None


def _installed() -> dict[str, str]:
    return {package: metadata.version(package) for package in PACKAGES}


_loaded = cache(_installed)  # a worker goes on running what was installed at its first task


def _run(call: Parcel, shard: Any, own: Sealed) -> Any:
    """Versions are checked again, since a worker may have joined late, or not been restarted after an upgrade."""
    versions, function, shared = call.value
    for package, running in _loaded().items():
        if running != versions[package]:
            raise DaskError(f"A worker runs {package} {running}. Restart it with {versions[package]}, as here.")
    return function(shard.value if isinstance(shard, Sealed) else shard, *own.value, *shared)


def _size(path: str) -> int | None:
    return Path(path).stat().st_size if Path(path).exists() else None
