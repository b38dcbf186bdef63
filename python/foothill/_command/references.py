"""Each function that `ulp` measures, computed without Foothill in its arguments' wide dtype."""

import ctypes
import math
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._typing import NumPyArray


@dataclass(frozen=True)
class Reference:
    exact: Callable[..., NumPyArray]
    numpys: Callable[..., NumPyArray] | None  # What a user of NumPy would call.
    usual_range: tuple[float, float]
    plotted: int = 0  # The argument along the plot's axis.


class _LongDouble(ctypes.c_longdouble):
    """ctypes would round a result of the base class to a Python float."""


def _from_c(name: str, x: NumPyArray) -> NumPyArray:
    """For the functions of the C library that NumPy lacks."""
    if x.dtype == np.float64:
        return np.fromiter(map(getattr(math, name), x.tolist()), np.float64, x.size)
    function = ctypes.CDLL("libm.so.6")[f"{name}l"]
    function.restype, function.argtypes = _LongDouble, [ctypes.c_longdouble]
    # Every argument here is a double, so nothing is lost on the way in.
    results = map(function, x.astype(np.float64).tolist())
    return np.frombuffer(b"".join(map(bytes, results)), np.longdouble)


def _pi(like: NumPyArray) -> Any:
    return np.arccos(like.dtype.type(-1))


def _erfinv(y: NumPyArray) -> NumPyArray:
    """One step of Newton's method from a double's precision."""
    inside = np.abs(y) < 1
    size = np.where(inside, np.abs(y), 0)
    tails = ((1 - size) / 2).astype(np.float64).tolist()
    quantiles = np.fromiter(map(statistics.NormalDist().inv_cdf, tails), np.float64, y.size)
    x = (quantiles / -math.sqrt(2)).astype(y.dtype)
    small = size < 0.5
    excess = np.empty_like(x)
    excess[small] = _from_c("erf", x[small]) - size[small]
    excess[~small] = (1 - size[~small]) - _from_c("erfc", x[~small])
    x -= excess * np.exp(x * x) * np.sqrt(_pi(y)) / 2
    x[~inside] = np.where(np.abs(y[~inside]) == 1, np.inf, np.nan)
    return np.asarray(np.copysign(x, y))


def _sinc(x: NumPyArray) -> NumPyArray:
    whole = np.rint(x)  # Taken off before the product with pi, which would lose the rest.
    sine = np.sin(_pi(x) * (x - whole)) * np.where(np.rint(whole / 2) * 2 == whole, 1, -1)
    return np.asarray(np.where(x == 0, 1, sine / (_pi(x) * x)))


def _logit(x: NumPyArray) -> NumPyArray:
    return np.asarray(np.where(x < 0.25, np.log(x / (1 - x)), np.log1p((2 * x - 1) / (1 - x))))


def _polar(length: NumPyArray, angle: NumPyArray) -> NumPyArray:
    return np.asarray(length * np.exp(1j * angle))


def _in_numpy(function: Callable[..., NumPyArray], low: float, high: float) -> Reference:
    return Reference(function, function, (low, high))


POSITIVE = (2.0**-10, 2.0**10)

REFERENCES = {
    "abs": _in_numpy(np.abs, -10, 10),
    "acos": _in_numpy(np.arccos, -1, 1),
    "acosh": _in_numpy(np.arccosh, 1, 10),
    "add": _in_numpy(np.add, -10, 10),
    "angle": _in_numpy(np.angle, -10, 10),
    "asin": _in_numpy(np.arcsin, -1, 1),
    "asinh": _in_numpy(np.arcsinh, -10, 10),
    "atan": _in_numpy(np.arctan, -10, 10),
    "atan2": _in_numpy(np.arctan2, -10, 10),
    "atanh": _in_numpy(np.arctanh, -1, 1),
    "cbrt": _in_numpy(np.cbrt, -10, 10),
    "ceil": _in_numpy(np.ceil, -10, 10),
    "cos": _in_numpy(np.cos, -10, 10),
    "cosh": _in_numpy(np.cosh, -10, 10),
    "divide": _in_numpy(np.divide, -10, 10),
    "erf": Reference(lambda x: _from_c("erf", x), None, (-4, 4)),
    "erfc": Reference(lambda x: _from_c("erfc", x), None, (-4, 10)),
    "erfinv": Reference(_erfinv, None, (-1, 1)),
    "exp": _in_numpy(np.exp, -10, 10),
    "exp2": _in_numpy(np.exp2, -10, 10),
    "expm1": _in_numpy(np.expm1, -10, 10),
    "floor": _in_numpy(np.floor, -10, 10),
    "fmod": _in_numpy(np.fmod, -10, 10),
    "frac": Reference(lambda x: x - np.trunc(x), None, (-10, 10)),
    "hypot": _in_numpy(np.hypot, -10, 10),
    "log": _in_numpy(np.log, *POSITIVE),
    "log10": _in_numpy(np.log10, *POSITIVE),
    "log1p": _in_numpy(np.log1p, -1, 10),
    "log2": _in_numpy(np.log2, *POSITIVE),
    "logit": Reference(_logit, None, (0, 1)),
    "multiply": _in_numpy(np.multiply, -10, 10),
    "negative": _in_numpy(np.negative, -10, 10),
    "polar": Reference(_polar, _polar, (-10, 10), plotted=1),
    "pow": _in_numpy(np.power, 0, 10),
    "reciprocal": _in_numpy(np.reciprocal, *POSITIVE),
    "relu": Reference(lambda x: np.maximum(x, 0), None, (-10, 10)),
    "remainder": _in_numpy(np.remainder, -10, 10),
    "round": _in_numpy(np.rint, -10, 10),
    "rsqrt": Reference(lambda x: 1 / np.sqrt(x), None, POSITIVE),
    "sigmoid": Reference(lambda x: 1 / (1 + np.exp(-x)), None, (-20, 20)),
    "sign": _in_numpy(np.sign, -10, 10),
    "sin": _in_numpy(np.sin, -10, 10),
    "sinc": Reference(_sinc, np.sinc, (-10, 10)),
    "sinh": _in_numpy(np.sinh, -10, 10),
    "sqrt": _in_numpy(np.sqrt, *POSITIVE),
    "subtract": _in_numpy(np.subtract, -10, 10),
    "tan": _in_numpy(np.tan, -10, 10),
    "tanh": _in_numpy(np.tanh, -10, 10),
    "trunc": _in_numpy(np.trunc, -10, 10),
    "xlogy": Reference(lambda x, y: np.where(x == 0, 0, x * np.log(y)), None, (0, 10), plotted=1),
}
