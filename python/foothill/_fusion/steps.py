"""Element-wise functions that only a fused function has. Each is traced like the package's own."""

import inspect
import math
from collections.abc import Callable
from typing import Any

from .. import _operators as ops
from .._composites import positive, square
from .._function import operator_function
from .._symbols import ArraySymbol, concrete


@operator_function
def overwritten(old: ArraySymbol, new: ArraySymbol) -> Any:
    """What `old` holds after `out=old` or `+=`."""
    own, given = old.value, new.value
    loses_sign = own.dtype.startswith("uint") and given.dtype.startswith("int")
    if given.kind > own.kind or (loses_sign and not old.trace.is_torch):
        raise TypeError(f"{old!r} must be able to hold what overwrites it, {new!r}")
    if new.shape != old.shape:
        raise ValueError(f"{old!r} must have the shape of what overwrites it, {new!r}")
    return new.to(own.dtype)


def _floating(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a function that takes integers as floats."""

    def on_floats(x: Any) -> Any:
        return function(ops.astype(x, ops.sqrt(x).value.dtype))

    return operator_function(on_floats)


def _ignoring_nan(choose: Callable[..., Any]) -> Callable[..., Any]:
    def chosen(a: Any, b: Any) -> Any:
        return ops.where(ops.isnan(a), b, ops.where(ops.isnan(b), a, choose(a, b)))

    return operator_function(chosen)


rint = _floating(ops.round)
fabs = _floating(ops.abs)
deg2rad = _floating(lambda x: ops.multiply(x, math.pi / 180))
rad2deg = _floating(lambda x: ops.multiply(x, 180 / math.pi))
fmax = _ignoring_nan(ops.maximum)
fmin = _ignoring_nan(ops.minimum)


# These are `positive`, but of rank 0 NumPy gives what `x` is, and an array.
copy_method = operator_function(lambda x: positive(x))
copy_function = operator_function(lambda x: positive(x))
# These are ours, but of rank 0 ours give a scalar, and NumPy's may give an array.
astype, imag, real, where = (
    operator_function(inspect.unwrap(own)) for own in (ops.astype, ops.imag, ops.real, ops.where)
)


@operator_function
def zeros_like(x: Any) -> Any:
    return ops.astype(ops.logical_and(x, False), x.value.dtype)


@operator_function
def ones_like(x: Any) -> Any:
    return ops.astype(ops.logical_or(x, True), x.value.dtype)


@operator_function
def raised(x1: Any, x2: Any) -> Any:
    """`x1 ** x2` in NumPy, which is `square` for a 2. Only that of bools has another dtype."""
    is_bool = isinstance(x1, ArraySymbol) and x1.value.dtype == "bool"
    return square(x1) if is_bool and isinstance(x2, int) and concrete(x2) == 2 else ops.pow(x1, x2)
