"""How kernels are compiled, and the types of the arrays that they take."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. Without the GIL, threads run kernels side by side."""
    return _compiled(function)


def leaf(function: Function) -> Function:
    """A kernel that allocates and returns no array, and so counts no references.

    Counting is atomic, and would make threads queue for the arrays of the model that they share.
    """
    return _compiled(function, _nrt=False)


def _compiled(function: Function, **options: bool) -> Function:
    import numba  # only here, so that commands that just read a run need not load it

    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    if not numba.config.DISABLE_JIT:
        with suppress(RuntimeError):  # no folder can be written, so each process compiles for itself
            compiled.enable_caching()
    return cast(Function, compiled)


@contextmanager
def announcing_compilation(announce: Callable[[], None]) -> Iterator[None]:
    """Call `announce` once if a kernel turns out not to be cached yet."""
    from numba.core import event

    once = cache(announce)
    listener = event.RecordingListener()
    listener.on_start, listener.on_end = (lambda _: once()), (lambda _: None)
    with event.install_listener("numba:compile", listener):
        yield


def offsets_of(lengths: Ints | Sequence[int]) -> Ints:
    """Where each of some rows starts when they are laid end to end, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def owners(offsets: Ints) -> Ints:
    """The row that each element belongs to."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def ranges(starts: Ints, ends: Ints) -> Ints:
    """All the half-open ranges, end to end."""
    offsets = offsets_of(ends - starts)
    return np.repeat(starts - offsets[:-1], ends - starts) + np.arange(offsets[-1])
