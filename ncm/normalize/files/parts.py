"""What normalising a file of any format gives."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from ncm.normalize.normalizer import Change

Item = TypeVar("Item")

_BATCH_CHARACTERS = 500_000


class Part(NamedTuple):
    """The next bytes of the output, and their changes with the line of each. Offsets count from the file's start."""

    output: bytes
    changes: list[tuple[int, Change]]


def in_batches(items: Iterable[Item], size_of: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Group items into batches of about one size. Even an empty file has one, so that its table gets a header."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        if (size := size + size_of(item)) >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch
