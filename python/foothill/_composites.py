"""Element-wise functions that are more, or less, than one operator."""

from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any

from . import _arrays, _dtypes, _native
from . import _operators as ops
from ._apply import apply, array_symbol
from ._declarations import OPERATORS
from ._dtypes import FLOAT, LARGEST
from ._function import operator_function
from ._typing import Operand, Scalar

__all__ = ["multiply_each", "nan_to_num", "positive", "square"]


@operator_function
def positive(x: Operand, *, out: Any = None) -> Any:
    """A copy of `x`."""
    return ops.astype(x, array_symbol(x, "positive").value.dtype)


@operator_function
def square(x: Operand, *, out: Any = None) -> Any:
    """`x * x`. That of bools is an integer."""
    array = array_symbol(x, "square")
    if array.value.dtype == "bool":
        return ops.astype(array, "int64" if array.trace.is_torch else "int8")
    return ops.multiply(array, array)


@operator_function
def nan_to_num(
    x: Operand,
    *,
    nan: float | None = 0.0,
    posinf: float | None = None,
    neginf: float | None = None,
    out: Any = None,
) -> Any:
    """`x` with NaN and the two infinities replaced, in each part of a complex value.

    The infinities' defaults are the dtype's largest and lowest finite values.
    """
    z = array_symbol(x, "nan_to_num")
    part = ops.real(z).value.dtype
    largest = LARGEST.get(part, 0.0)
    nan = 0.0 if nan is None else nan
    posinf = largest if posinf is None else posinf
    neginf = -largest if neginf is None else neginf
    single = apply(OPERATORS["NanToNum"], z, nan, posinf, neginf)
    if part != "float64":
        return single

    def replaced(y: Any) -> Any:  # The operator's replacements have only single precision.
        finite = ops.where(ops.isposinf(y), posinf, ops.where(ops.isneginf(y), neginf, y))
        return ops.where(ops.isnan(y), nan, finite)

    if z.value.kind == FLOAT:
        return replaced(z)
    return ops.complex(replaced(ops.real(z)), replaced(ops.imag(z)))


def multiply_each(arrays: Iterable[Operand], factor: Scalar, *, out: Any = None) -> list[Any]:
    """`multiply` of each of `arrays` by `factor`. `out` has an array for each."""
    arrays = _arrays.as_list(arrays, "multiply_each: `arrays`")
    outs = [None] * len(arrays) if out is None else _arrays.as_list(out, "multiply_each: `out`")
    if len(outs) != len(arrays):
        raise ValueError(
            f"multiply_each: `out` must have {len(arrays)} arrays, as `arrays` has, but has "
            f"{len(outs)}"
        )
    products = [ops.multiply(x, factor) for x in arrays]
    if out is None:
        return products
    if any(map(_arrays.wants_gradient, products)):
        raise ValueError("multiply_each: `out` must be None, since an input requires a gradient")
    with ExitStack() as stack:  # Nothing is written until all of `out` has taken a trial copy.
        targets = [stack.enter_context(_arrays.writable(to, "multiply_each: `out`")) for to in outs]
        for product, to in zip(products, targets, strict=True):
            dtype, is_torch = _dtypes.name_of(to.dtype), _arrays.is_tensor(to)
            positive(product, out=_native.empty(dtype, tuple(to.shape), is_torch))
        for product, to in zip(products, targets, strict=True):
            positive(product, out=to)
    return outs
