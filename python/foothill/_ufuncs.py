"""What NumPy's functions mean inside a fused function."""

import math
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from . import _composites, _operators
from ._dtypes import FLOAT
from ._operators import abs as absolute
from ._operators import astype, isnan, reciprocal, where
from ._symbols import ArraySymbol, store

METHODS: dict[str, Callable[..., Any]] = {
    name: getattr(module, name) for module in (_operators, _composites) for name in module.__all__
}
# A tensor's methods of these names mean something else.
del METHODS["where"], METHODS["equal"]
METHODS |= {"clamp": _operators.clip, "conjugate": _operators.conj, "copy": _composites.positive}
METHODS |= {"mul": _operators.multiply, "sub": _operators.subtract, "div": _operators.divide}
METHODS |= {
    method: partial(astype, dtype=dtype)
    for method, dtype in (("half", "float16"), ("float", "float32"), ("double", "float64"))
}


def _reciprocal(x: ArraySymbol) -> Any:
    if x.value.kind < FLOAT:
        raise TypeError("numpy.reciprocal of integers has no fused form; write 1 / x")
    return reciprocal(x)


def _floating(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a ufunc that takes integers as floats."""

    def numpys(x: ArraySymbol) -> Any:
        return function(astype(x, _operators.sqrt(x).value.dtype))

    return numpys


def _ignoring_nan(choose: Callable[..., Any]) -> Callable[..., Any]:
    return lambda a, b: where(isnan(a), b, where(isnan(b), a, choose(a, b)))


def _copysign(size: Any, model: Any) -> Any:
    dtype = _operators.hypot(size, model).value.dtype
    magnitude = absolute(astype(size, dtype))
    return where(_operators.signbit(model), -magnitude, magnitude)


_to_radians = _floating(lambda x: x * (math.pi / 180))
_to_degrees = _floating(lambda x: x * (180 / math.pi))

UFUNCS: dict[Any, Callable[..., Any]] = {
    ufunc: function
    for name, function in METHODS.items()
    if isinstance(ufunc := getattr(np, name, None), np.ufunc)
} | {
    np.equal: _operators.equal,
    np.reciprocal: _reciprocal,
    np.rint: _floating(_operators.round),
    np.fabs: _floating(absolute),
    np.fmax: _ignoring_nan(_operators.maximum),
    np.fmin: _ignoring_nan(_operators.minimum),
    np.copysign: _copysign,
    np.deg2rad: _to_radians,
    np.radians: _to_radians,
    np.rad2deg: _to_degrees,
    np.degrees: _to_degrees,
}

FUNCTIONS: dict[Any, Callable[..., Any]] = {
    getattr(np, name): METHODS[name]
    for name in ("angle", "astype", "imag", "isclose", "isneginf", "isposinf", "real")
} | {
    np.clip: lambda a, a_min=None, a_max=None, **more: _operators.clip(
        a, more.pop("min", a_min), more.pop("max", a_max), **more
    ),
    np.around: _operators.round,
    np.nan_to_num: _composites.nan_to_num,
    np.round: _operators.round,
    np.sinc: _operators.sinc,
    np.where: where,
}


def call_ufunc(ufunc: np.ufunc, method: str, inputs: Any, kwargs: dict[str, Any]) -> Any:
    name = f"numpy.{ufunc.__name__}"
    if method != "__call__":
        raise TypeError(f"a fused function must be element-wise, but calls {name}.{method}")
    if ufunc not in UFUNCS:
        raise TypeError(f"a fused function must use ufuncs that Foothill has, but calls {name}")
    if others := kwargs.keys() - {"out"}:
        raise TypeError(f"{name} takes no keyword but `out` in a fused function, but has {others}")
    return store(UFUNCS[ufunc](*inputs), kwargs.get("out", (None,))[0])


def call_function(function: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    if function not in FUNCTIONS:
        raise TypeError(
            f"a fused function must use element-wise functions that Foothill has, but calls "
            f"numpy.{function.__name__}"
        )
    return FUNCTIONS[function](*args, **kwargs)


def call_torch_function(function: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    name = function.__name__
    if function is not getattr(sys.modules["torch"], name, None):
        return NotImplemented  # A tensor's method. For an operator, Python then asks the symbol.
    if (own := where if name == "where" else METHODS.get(name)) is None:
        raise TypeError(
            f"a fused function must use element-wise functions that Foothill has, but calls "
            f"torch.{name}"
        )
    return own(*args, **kwargs)
