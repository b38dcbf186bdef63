"""Calls that NumPy or PyTorch answers otherwise than the operator would.

Each is given a function that adds an operator to the trace by its name, then its own operator's
name and arguments. An only operand is always an array.
"""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

from ._declarations import OPERATORS
from ._dtypes import BOOL, COMPLEX, FLOAT, INTEGER, kind_of
from ._numbers import check_fits, is_set
from ._promotion import dtype_in_torch
from ._symbols import ArraySymbol, concrete, value_of
from ._trace import Trace

Adder: TypeAlias = Callable[..., ArraySymbol]


def _copy(step: Adder, x: ArraySymbol) -> ArraySymbol:
    return step("Cast", x, x.value.dtype)


def _keep_nan(step: Adder, x: Any, result: ArraySymbol) -> ArraySymbol:
    if value_of(x, "`x`").kind != FLOAT:
        return result
    return step("SWhere", step("IsNan", x), math.nan, result)


def _direction(step: Adder, z: ArraySymbol) -> ArraySymbol:
    """`z / abs(z)`. Any zero gives +0, and one infinite part gives that axis."""
    size = step("Abs", z)
    is_zero = step("EqTensor", size, 0)

    def part(own: ArraySymbol, other: ArraySymbol) -> ArraySymbol:
        vanishes = step("LogicalOr", is_zero, step("IsInf", other))
        finite = step("SWhere", vanishes, 0, step("Div", own, size))
        infinite = step("SWhere", step("IsInf", other), math.nan, step("Sign", own))
        return step("SWhere", step("IsInf", own), infinite, finite)

    real, imag = step("Real", z), step("Imag", z)
    return step("Complex", part(real, imag), part(imag, real))


def _sign(step: Adder, name: str, x: ArraySymbol) -> ArraySymbol:
    return _direction(step, x) if x.is_complex() else _keep_nan(step, x, step(name, x))


def _heaviside(step: Adder, name: str, x: Any, at_zero: Any) -> ArraySymbol:
    return _keep_nan(step, x, step(name, x, at_zero))


def _to_whole(step: Adder, name: str, x: ArraySymbol) -> ArraySymbol:
    return _copy(step, x) if x.value.kind == BOOL else step(name, x)


def _round(step: Adder, name: str, x: ArraySymbol, *decimals: Any) -> ArraySymbol:
    if x.is_complex():
        return step("Complex", *(step(name, step(part, x), *decimals) for part in ("Real", "Imag")))
    if x.value.kind == BOOL and not x.trace.is_torch:
        return step(name, step("Cast", x, "float16"), *decimals)
    return step(name, x, *decimals)


def _reciprocal(step: Adder, name: str, x: ArraySymbol) -> ArraySymbol:
    if x.value.kind > INTEGER:
        return step(name, x)
    return step("DivMod", 1, step("Cast", x, "int8") if x.value.kind == BOOL else x, "trunc")


def _masked_fill(step: Adder, name: str, x: Any, mask: Any, value: Any) -> ArraySymbol:
    result = step(name, x, mask, value)
    dtype, given = result.value.dtype, value_of(value, "`value`")
    holds_all = dtype in ("float32", "float64") and given.kind < COMPLEX
    if not isinstance(value, ArraySymbol) and not holds_all:
        check_fits(concrete(value), dtype, "masked_fill: `value`", is_torch=result.trace.is_torch)
    return result


def _with_wrapped_integers(step: Adder, name: str, *operands: Any) -> ArraySymbol:
    """PyTorch converts a tensor of rank 0 to the result's dtype. The library takes its value."""
    result = step(name, *operands)
    dtype = result.value.dtype
    arrays = [x for x in operands if isinstance(x, ArraySymbol)]
    if kind_of(dtype) != INTEGER or all(x.value.shape or x.value.dtype == dtype for x in arrays):
        return result
    return step(
        name, *(step("Cast", x, dtype) if isinstance(x, ArraySymbol) else x for x in operands)
    )


def _clip(step: Adder, name: str, x: Any, low: Any, high: Any) -> ArraySymbol:
    if low is None and high is None:
        return _copy(step, x)
    trace = Trace.current()
    if not trace.is_torch:
        return step(name, x, low, high)
    bounds = [low, high]
    values = [bound.value for bound in bounds if isinstance(bound, ArraySymbol)]
    # Beside a number, PyTorch takes a bound of rank 0 for a number too.
    is_number = len(values) == 1 and low is not None and high is not None and not values[0].shape
    if is_number and isinstance(x, ArraySymbol) and x.value.kind < values[0].kind == FLOAT:
        dtype = trace.default_dtype()
        bounds = [step("Cast", y, dtype) if isinstance(y, ArraySymbol) else y for y in bounds]
    return _with_wrapped_integers(step, name, x, *bounds)


def _logit(step: Adder, name: str, x: ArraySymbol, eps: Any) -> ArraySymbol:
    return step(name, x, -1.0 if eps is None else eps)


def _angle(step: Adder, name: str, z: ArraySymbol, deg: Any) -> ArraySymbol:
    radians = step(name, z)
    return step("Mul", radians, 180 / math.pi) if is_set(deg, "angle: `deg`") else radians


def _polar(step: Adder, name: str, *operands: Any) -> ArraySymbol:
    result = step(name, *operands)
    values = [value_of(x, "an operand") for x in operands]
    if dtype_in_torch(OPERATORS[name], values, result.trace) == "float16":
        return step("Cast", result, "complex32")
    return result


def _cross(step: Adder, name: str, a: Any, b: Any, axis: Any) -> ArraySymbol:
    result = step(name, a, b, axis)
    if concrete(axis) == -1 or not (isinstance(a, ArraySymbol) and isinstance(b, ArraySymbol)):
        return result
    ranks = len(a.value.shape), len(b.value.shape)
    if ranks[0] != ranks[1] and not -min(ranks) <= concrete(axis) < 0:  # NumPy counts in each.
        raise ValueError(
            f"cross: `axis` must be negative and an axis of both, since `a` has rank {ranks[0]} "
            f"and `b` has rank {ranks[1]}, but is {concrete(axis)}"
        )
    return result


Cases: TypeAlias = dict[str, Callable[..., ArraySymbol]]
IN_BOTH: Cases = {
    "AngleV2": _angle,
    "ClampTensor": _clip,
    "LinalgCross": _cross,
    "Logit": _logit,
    "MaskedFillTensor": _masked_fill,
    **dict.fromkeys(("Round", "RoundDecimals"), _round),
}
IN_TORCH: Cases = IN_BOTH | {
    "Polar": _polar,
    **dict.fromkeys(
        ("ClampMaxTensor", "ClampMinTensor", "Gcd", "Maximum", "Minimum"), _with_wrapped_integers
    ),
}
IN_NUMPY: Cases = IN_BOTH | {
    "Heaviside": _heaviside,
    "Reciprocal": _reciprocal,
    "Sign": _sign,
    **dict.fromkeys(("Ceil", "Floor", "Trunc"), _to_whole),
}
