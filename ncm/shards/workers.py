"""Who runs the shard functions, and who hears of their progress."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol, TypeVar

Item = TypeVar("Item")
Model = TypeVar("Model")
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


@dataclass(frozen=True, slots=True)
class Workers:
    pool: ThreadPoolExecutor
    count: int
    progress: Progress

    def map(
        self,
        stage: str,
        function: Callable[[Item, Model], Result],
        shards: Iterable[Item],
        model: Model,
        total: int | None = None,
    ) -> Iterator[Result]:
        """Each shard's result, in order. Only a few shards are in memory at a time."""
        self.progress.step(stage, 0, total)
        futures = (self.pool.submit(function, shard, model) for shard in shards)
        done = 0
        for done, future in enumerate(_ahead(futures, 2 * self.count), 1):
            yield future.result()
            self.progress.step(stage, done, total)
        self.progress.step(stage, done, done)


@contextmanager
def start_workers(threads: int | None = None, progress: Progress | None = None) -> Iterator[Workers]:
    count = threads or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
    pool = ThreadPoolExecutor(count)
    try:
        yield Workers(pool, count, progress or Silence())
    finally:
        pool.shutdown(cancel_futures=True)


def _ahead(futures: Iterable[Future[Result]], most: int) -> Iterator[Future[Result]]:
    waiting: deque[Future[Result]] = deque()
    for future in futures:
        waiting.append(future)
        if len(waiting) > most:
            yield waiting.popleft()
    yield from waiting
