"""The one way in which kernels are compiled."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])

# Without the GIL a kernel never starves the audio callback. numpy's error model and reordered arithmetic let loops
# vectorise. Kernels are serial, and `threads.spread` runs them side by side: numba's own `parallel=True` aborts the
# process when two threads enter it under the workqueue layer.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": True, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile on first call, and keep the machine code on disk wherever a folder is writable."""
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:
        return cast(Function, numba.njit(**_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """Compile a scalar helper that only kernels call. After editing one, touch the files of its callers."""
    return cast(Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))
