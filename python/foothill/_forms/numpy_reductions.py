"""NumPy's reductions and scans that are more than the operator with another signature."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _array_operators as core
from .. import _dtypes, _native
from .. import _operators as ops
from .._compute import Request
from .._typing import Axes, DTypeLike, Operand
from . import shared
from .views import array_of, as_rows, dtype_of_total, is_no_axis, over_nothing


def _spread(function: Callable[..., Any], operator: str, text: str) -> Any:
    name = function.__name__

    def form(
        x: Operand,
        axis: Axes | None = None,
        dtype: DTypeLike = None,
        out: Any = None,
        ddof: float = 0,
        keepdims: bool = False,
        *,
        correction: float | None = None,
    ) -> Any:
        array = array_of(x, name)
        if correction is not None and ddof != 0:
            raise ValueError(
                f"{name}: `ddof` must be 0, since `correction` is given, but is {ddof}"
            )
        less = ddof if correction is None else correction
        if is_no_axis(axis):
            array, axis, keepdims = over_nothing(array, name)
        has_floating_out = isinstance(out, np.ndarray) and out.dtype.char in "efd"
        if has_floating_out and dtype is None and array.dtype.kind == "f":
            dtype = _native.promote("numpy", [(array.dtype.name, 1), (out.dtype.name, 1)])
        if dtype is not None:
            wanted = _dtypes.parse(dtype, is_torch=False, function=name)
            if _dtypes.kind_of(wanted) != _dtypes.FLOAT or array.dtype.kind == "c":
                raise TypeError(
                    f"{name}: `dtype` must be floating, and `x` real, but it is {wanted}"
                )
            array = array if array.dtype.name == wanted else np.asarray(ops.astype(array, wanted))
        if (type(less) is int and array.dtype.kind != "c") or name.endswith("_mean"):
            return Request(operator, array, axis, less, keepdims, out=out)
        return shared.rescaled_spread(function, array, axis, less, keepdims, out)

    return shared.named(
        name, form, f"{text} The divisor is the count less `ddof`, or `correction`."
    )


def _middle(name: str, text: str) -> Any:
    def form(
        x: Operand,
        axis: Axes | None = None,
        out: Any = None,
        overwrite_input: bool = False,
        keepdims: bool = False,
    ) -> Any:
        if is_no_axis(axis):
            x, axis, keepdims = over_nothing(x, name)
        return Request("MeanOfMiddles", x, axis, keepdims, name == "nanmedian", out=out)

    return shared.named(name, form, text)


var = _spread(core.var, "VarCorrection", "The variance along `axis`, or of everything.")
std = _spread(core.std, "Std", "The root of the variance along `axis`, or of everything.")
var_mean = _spread(core.var_mean, "VarMean", "`var` and `mean`.")
std_mean = _spread(core.std_mean, "StdMeanCorrection", "`std` and `mean`.")
median = _middle("median", "The middle value along `axis`, or the mean of the two. NaN wins.")
nanmedian = _middle("nanmedian", "`median` of the values that are not NaN.")


def prod(
    x: Operand,
    axis: Axes | None = None,
    dtype: DTypeLike = None,
    out: Any = None,
    keepdims: bool = False,
) -> Any:
    """The product along `axis`, or of everything, in `dtype`."""
    array = array_of(x, "prod")
    if isinstance(axis, tuple | list):
        array, axis, keepdims = as_rows(array, axis, keepdims, "prod"), -1, False
    return core.prod(array, axis, keepdims, dtype_of_total(array, dtype, out), out=out)  # type: ignore[arg-type]


def cumsum(
    x: Operand,
    axis: int | None = None,
    dtype: DTypeLike = None,
    out: Any = None,
    *,
    exclusive: bool = False,
    reverse: bool = False,
) -> Any:
    """The running sum along `axis`, or in row-major order, in `dtype`.

    If `exclusive`, it leaves out each value's own term. If `reverse`, it runs from the end.
    """
    array = array_of(x, "cumsum")
    dtype = dtype_of_total(array, dtype, out)
    array = array if array.ndim else array[None]
    return shared.cumsum(array, axis, dtype, exclusive=exclusive, reverse=reverse, out=out)


def bincount(x: Operand, weights: Operand | None = None, minlength: int = 0) -> Any:
    """How often each whole number occurs in `x`, or the sum of its `weights` in float64."""
    if weights is not None:
        array = array_of(weights, "bincount", "weights")
        weights = array if "complex" in str(array.dtype) else ops.astype(array, "float64")
    is_empty_list = isinstance(x, list | tuple) and not x
    return shared.bincount(np.zeros(0, int) if is_empty_list else x, weights, minlength)
