"""float32 `log` and `exp` for kernels. Unlike the C library's, they vectorise. Relative error is about 1e-6."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from engine.compute.jit import inlined

f32 = np.float32


def _bitcast(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.bitcast(arguments[0], context.get_value_type(signature.return_type))


@intrinsic
def _bits_of(typing_context: Any, value: Any) -> Any:
    return types.int32(types.float32), _bitcast


@intrinsic
def _from_bits(typing_context: Any, bits: Any) -> Any:
    return types.float32(types.int32), _bitcast


@inlined
def log(x: np.float32) -> np.float32:
    """The natural logarithm of a positive number; about -88 for zero."""
    bits = _bits_of(x)
    exponent = np.int32(np.int32(bits - 0x3F3504F3) >> 23)  # leaves a mantissa between sqrt(1/2) and sqrt(2)
    mantissa = _from_bits(np.int32(bits - (exponent << 23)))
    s = (mantissa - f32(1)) / (mantissa + f32(1))
    s2 = s * s
    return f32(exponent) * f32(0.69314718) + s * (f32(2) + s2 * (f32(0.66666667) + s2 * (f32(0.4) + s2 * f32(0.2965))))


@inlined
def exp(x: np.float32) -> np.float32:
    """The exponential, with its argument held between -80 and 80."""
    twos = min(max(x, f32(-80)), f32(80)) * f32(1.44269504)
    whole = np.floor(twos + f32(0.5))
    r = (twos - whole) * f32(0.69314718)
    tail = f32(1 / 6) + r * (f32(1 / 24) + r * (f32(1 / 120) + r * f32(1 / 720)))
    return (f32(1) + r * (f32(1) + r * (f32(0.5) + r * tail))) * _from_bits(np.int32((np.int32(whole) + 127) << 23))
