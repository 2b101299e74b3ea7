"""Who runs the shard functions, and who hears of their progress."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, Protocol, TypedDict, TypeVar

from ncm.errors import NcmError

Item = TypeVar("Item")
Shared = TypeVar("Shared")
Result = TypeVar("Result")


class Progress(Protocol):
    """The core knows no terminal: it reports here."""

    def step(self, stage: str, done: int, total: int | None) -> None: ...

    def say(self, message: str) -> None: ...


class Silence:
    def step(self, stage: str, done: int, total: int | None) -> None:
        pass

    def say(self, message: str) -> None:
        pass


class Execution(TypedDict, total=False):
    """Where work runs and who hears of it. Results depend on none of these."""

    threads: int | None  # by default one for each core
    scheduler: str | None  # the address of a Dask scheduler, to use in place of threads
    progress: Progress | None


class Pool(Protocol):
    @property
    def size(self) -> int: ...

    def start(
        self, function: Callable[[Item, Shared], Result], shared: Shared
    ) -> Callable[[Item], Callable[[], Result]]:
        """Make a function that sets a shard going. What that returns waits for the result."""


@dataclass(frozen=True, slots=True)
class Threads:
    executor: ThreadPoolExecutor
    size: int

    def start(
        self, function: Callable[[Item, Shared], Result], shared: Shared
    ) -> Callable[[Item], Callable[[], Result]]:
        return lambda shard: self.executor.submit(function, shard, shared).result


@dataclass(frozen=True, slots=True)
class Processes:
    stack: ExitStack
    size: int

    def start(
        self, function: Callable[[Item, Shared], Result], shared: Shared
    ) -> Callable[[Item], Callable[[], Result]]:
        from loky import ProcessPoolExecutor  # unlike Python's own, it does not run the user's script again

        executor = ProcessPoolExecutor(self.size, initializer=_receive, initargs=(shared,))
        self.stack.callback(executor.shutdown, kill_workers=True)
        return lambda shard: executor.submit(_call, function, shard).result


_received: list[Any] = []  # in a worker process: what all shards share


def _receive(shared: object) -> None:
    _received.append(shared)


def _call(function: Callable[[Item, Any], Result], shard: Item) -> Result:
    return function(shard, _received[-1])


@dataclass(frozen=True, slots=True)
class Workers:
    pool: Pool
    progress: Progress

    def map(
        self,
        stage: str,
        function: Callable[[Item, Shared], Result],
        shards: Iterable[Item],
        shared: Shared,
        total: int | None = None,
    ) -> Iterator[Result]:
        """Call a function with each shard and what all share, and yield the results in order, a few at a time."""
        self.progress.step(stage, 0, total)
        started = map(self.pool.start(function, shared), shards)
        done = 0
        for done, wait in enumerate(_ahead(started, 2 * self.pool.size), 1):
            yield wait()
            self.progress.step(stage, done, total)
        self.progress.step(stage, done, done)


@contextmanager
def start_workers(
    threads: int | None = None, progress: Progress | None = None, scheduler: str | None = None
) -> Iterator[Workers]:
    with _cluster(scheduler) if scheduler else _threads(threads) as pool:
        yield Workers(pool, progress or Silence())


@contextmanager
def start_processes(count: int | None, most: int, progress: Progress) -> Iterator[Workers]:
    """Start workers for functions that hold the GIL: so many, or one for each core, but at `most` as are worth it."""
    count = min(count or _cores(), most)
    with ExitStack() as stack:
        yield Workers(Processes(stack, count) if count > 1 else stack.enter_context(_threads(1)), progress)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _threads(count: int | None) -> Iterator[Pool]:
    count = count or _cores()
    executor = ThreadPoolExecutor(count)
    try:
        yield Threads(executor, count)
    finally:
        executor.shutdown(cancel_futures=True)


def _cluster(address: str) -> AbstractContextManager[Pool]:
    try:
        from ncm.core.cluster import connect
    except ModuleNotFoundError as error:
        raise NcmError('a cluster needs Dask: in a clone of ncm, run `pip install ".[cluster]"`') from error
    return connect(address)


def _ahead(items: Iterable[Item], most: int) -> Iterator[Item]:
    waiting: deque[Item] = deque()
    for item in items:
        waiting.append(item)
        if len(waiting) > most:
            yield waiting.popleft()
    yield from waiting
