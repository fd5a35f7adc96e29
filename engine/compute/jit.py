"""The one way in which kernels are compiled."""

import contextlib
import logging
import pickle
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., object])

# Without the GIL a kernel never starves the audio callback. numpy's error model and reordered arithmetic let loops
# vectorise. Kernels are serial, and `threads.spread` runs them side by side: numba's own `parallel=True` aborts the
# process when two threads enter it under the workqueue layer.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": True, "no_cfunc_wrapper": True}


class _Cache(FunctionCache):
    """numba's cache on disk, made quick to load, and harmless when a file is damaged or the disk is full."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import all that it needs to compile, scipy.linalg included. Machine code needs only this.
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except (OSError, EOFError, pickle.UnpicklingError):
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        logging.getLogger("engine.compute").info("Compiled %s", self._name)
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
            super().save_overload(signature, compiled)


def kernel(function: Function) -> Function:
    """Compile on first call, and keep the machine code on disk wherever a folder is writable."""
    dispatcher = numba.njit(**_OPTIONS)(function)
    with contextlib.suppress(RuntimeError):  # no folder is
        dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


def inlined(function: Function) -> Function:
    """Compile a scalar helper that only kernels call. After editing one, touch the files of its callers."""
    return cast(Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))
