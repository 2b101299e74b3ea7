"""Sum the shards' results as they come, in a fixed order and in bounded memory."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

Part = TypeVar("Part")

_SMALLEST_BATCH = 1_000_000


class RunningSum(Generic[Part]):
    """Parts wait until they outweigh the sum so far, so that each row is added only a few times."""

    def __init__(self, add: Callable[[Sequence[Part]], Part], size: Callable[[Part], int]) -> None:
        self._add, self._size = add, size
        self._parts: list[Part] = []
        self._waiting = 0

    def include(self, part: Part) -> None:
        self._parts.append(part)
        self._waiting += self._size(part)
        if self._waiting > max(_SMALLEST_BATCH, self._size(self._parts[0])):
            self._parts, self._waiting = [self.total()], 0

    def total(self) -> Part:
        return self._add(self._parts)
