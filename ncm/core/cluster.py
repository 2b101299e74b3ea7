"""Run the shard functions on Dask.

Shards, what they share, and results travel as plain pickles, so that Dask neither looks into them nor changes
them. They are arguments of tasks rather than scattered data: the scheduler can then redo whatever a
lost worker held.
"""

import logging
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import PackageNotFoundError, version
from typing import Any

import dask
from distributed import Client, KilledWorker
from distributed.comm import CommClosedError

from ncm.errors import NcmError
from ncm.version import DISTRIBUTION, __version__

_SECONDS_TO_CONNECT, _SECONDS_FOR_A_WORKER = 10, 60


@dataclass(frozen=True, slots=True)
class Cluster:
    client: Client

    @property
    def size(self) -> int:
        return max(sum(self.client.nthreads().values()), 1)

    def start(self, function: Callable[[Any, Any], Any], shared: Any) -> Callable[[Any], Callable[[], Any]]:
        sent = self.client.submit(bytes, pickle.dumps(shared, pickle.HIGHEST_PROTOCOL), pure=False)

        def submit(shard: Any) -> Callable[[], Any]:
            packed = pickle.dumps(shard, pickle.HIGHEST_PROTOCOL)
            future = self.client.submit(_run, function, packed, sent, pure=False)
            return lambda: pickle.loads(future.result())

        return submit


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise NcmError(f"no Dask scheduler answers at {address}; start one with `dask scheduler`") from error
    with _without_dask_log(), client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
        try:
            _check_workers(client, address)
            yield Cluster(client)
        except KilledWorker as error:
            raise NcmError(f"workers of {address} keep dying on one shard; give them more memory") from error
        except Exception as error:  # a client that has lost its scheduler raises a bare one
            if client.status == "running" and not isinstance(error, CancelledError | CommClosedError):
                raise
            raise NcmError(f"the scheduler at {address} has stopped") from error


@contextmanager
def _without_dask_log() -> Iterator[None]:
    """Silence Dask, which logs a traceback for each failure that it also raises."""
    log = logging.getLogger("distributed")
    levels = {logger: logger.level for logger in (log, log.getChild("client"))}
    for logger in levels:
        logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)


def _check_workers(client: Client, address: str) -> None:
    try:
        client.wait_for_workers(1, _SECONDS_FOR_A_WORKER)
    except TimeoutError as error:
        raise NcmError(f"the scheduler at {address} has no workers; start some with `dask worker {address}`") from error
    for worker, installed in client.run(version, DISTRIBUTION, on_error="return").items():
        if isinstance(installed, str | PackageNotFoundError) and installed != __version__:
            raise NcmError(f"the worker at {worker} needs ncm {__version__}, as here")


def _run(function: Callable[[Any, Any], Any], shard: bytes, shared: bytes) -> bytes:
    return pickle.dumps(function(pickle.loads(shard), _unpacked(bytes(shared))), pickle.HIGHEST_PROTOCOL)


_unpacked = lru_cache(maxsize=1)(pickle.loads)
