"""The dtype that an operator's operands meet in. None leaves it to the library, whose rules are
PyTorch's."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ._dtypes import BOOL, COMPLEX, FLOAT, INTEGER, kind_of
from ._operator import Operator
from ._trace import ArrayValue, Trace, Value

HALVES = ("float16", "bfloat16")


def _common_in_numpy(operands: Sequence[Value]) -> str:
    given = [x.dtype if isinstance(x, ArrayValue) else type(x.value)() for x in operands]
    if "bfloat16" in given:
        exact = ("bfloat16", "bool", "int8", "uint8")
        if all(
            x.dtype in exact if isinstance(x, ArrayValue) else x.kind < COMPLEX for x in operands
        ):
            return "bfloat16"
        given = ["float32" if dtype == "bfloat16" else dtype for dtype in given]
    return np.result_type(*given).name


def _loop_for_integers(op: Operator, operands: Sequence[Value]) -> str | None:
    """NumPy's own choice: float16 for the sine of int8, int8 for a power of bools, and so on."""
    ufunc = getattr(np, op.function, None)
    if not isinstance(ufunc, np.ufunc) or op.choices:
        return None
    given: list[Any] = [
        np.dtype(x.dtype)
        if isinstance(x, ArrayValue)
        else np.dtype(bool)
        if x.kind == BOOL
        else int
        for x in operands
    ]
    try:
        return str(ufunc.resolve_dtypes((*given, None))[0].name)
    except TypeError:
        return None


def _in_numpy(op: Operator, operands: Sequence[Value]) -> str | None:
    dtype = _common_in_numpy(operands)
    if all(x.kind <= INTEGER for x in operands):
        if op.result == "bool":  # The library compares integers by value, as NumPy does.
            return None
        dtype = _loop_for_integers(op, operands) or dtype
        if kind_of(dtype) <= INTEGER and (op.promotion == "to_float" or op.result == "complex"):
            return "float64"
    if op.result == "complex" and dtype in HALVES:
        return "float32"
    return dtype if dtype in op.dtypes else None


def _in_torch(op: Operator, operands: Sequence[Value], trace: Trace) -> str | None:
    dtypes = {x.dtype for x in operands if isinstance(x, ArrayValue)}
    kind = max(x.kind for x in operands)
    if kind <= FLOAT and dtypes in ({"float32"}, {"float64"}):
        return dtypes.pop()
    if any(kind_of(dtype) >= FLOAT for dtype in dtypes):
        return None
    if kind < FLOAT and op.promotion != "to_float":
        return None
    dtype = trace.default_dtype()
    if kind == COMPLEX:
        dtype = {"float16": "complex32", "float64": "complex128"}.get(dtype, "complex64")
    return dtype if dtype in op.dtypes else None


def operation_dtype(op: Operator, operands: Sequence[Value], trace: Trace) -> str | None:
    if op.promotion == "to_bool" or op.function in ("astype", "masked_fill"):
        return None
    return _in_torch(op, operands, trace) if trace.is_torch else _in_numpy(op, operands)


def needs_casts(op: Operator, operands: Sequence[Value], dtype: str) -> bool:
    """Whether the library, left to itself, might choose another dtype."""
    arrays = [x for x in operands if isinstance(x, ArrayValue)]
    strongest = [x for x in arrays if x.shape] or arrays
    return op.promotion == "equal" or all(x.dtype != dtype for x in strongest)


def number_dtype(op: Operator, dtype: str | None, trace: Trace) -> str | None:
    """What a number among the operands is converted to before the library sees it."""
    if trace.is_torch and dtype in (*HALVES, "complex32"):
        return None
    if op.function == "clip" and dtype and kind_of(dtype) == INTEGER:  # Its bounds saturate.
        return None
    return dtype
