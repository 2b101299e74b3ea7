"""How kernels are compiled, and the types of the arrays that they take."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. Without the GIL, threads run kernels side by side."""
    return _compiled(function)


def leaf(function: Function) -> Function:
    """Compile a kernel that allocates and returns no array, so that it need count no references.

    Counting is atomic, and would make threads queue for the arrays of the model that they share.
    """
    return _compiled(function, _nrt=False)


def _compiled(function: Function, **options: bool) -> Function:
    import numba  # only here, so that commands that just read a run need not load it

    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    if not numba.config.DISABLE_JIT:
        # numba would compile a kernel anew for each constant that another passes to it, such as a counter's first 0.
        typed = compiled.get_call_template
        compiled.get_call_template = lambda args, kws: typed((*map(numba.types.unliteral, args),), kws)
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
