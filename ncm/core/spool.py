"""Keep memory from growing with the number of shards: a list on disk, and a sum of results as they come."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from tempfile import TemporaryFile
from types import TracebackType
from typing import Generic, Self, TypeVar

Item = TypeVar("Item")

_SMALLEST_BATCH = 1_000_000


class Spool(Generic[Item]):
    """Items in an unnamed temporary file, which the system removes however the process ends."""

    def __init__(self) -> None:
        self._file = TemporaryFile()  # noqa: SIM115 - closed by __exit__
        self._starts: list[int] = []

    def append(self, item: Item) -> None:
        self._starts.append(self._file.seek(0, 2))
        pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)

    def extend(self, items: Iterable[Item]) -> None:
        for item in items:
            self.append(item)

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, number: int) -> Item:
        self._file.seek(self._starts[number])
        item: Item = pickle.load(self._file)
        return item

    def __iter__(self) -> Iterator[Item]:
        return map(self.__getitem__, range(len(self)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self._file.close()


def sum_as_they_come(parts: Iterable[Item], add: Callable[[Sequence[Item]], Item], size: Callable[[Item], int]) -> Item:
    """Add up parts in their order. They wait until they outweigh the sum so far, so that no row is added often."""
    held: list[Item] = []
    waiting = 0
    for part in parts:
        held.append(part)
        if (waiting := waiting + size(part)) > max(_SMALLEST_BATCH, size(held[0])):
            held, waiting = [add(held)], 0
    return add(held)
