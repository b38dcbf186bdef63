"""The dtype that an operator's operands meet in. None leaves it to the library, whose rules are
PyTorch's."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _native
from ._dtypes import BOOL, COMPLEX, FLOAT, INTEGER, OF_NUMBERS, WIDENED, kind_of
from ._operator import Operator
from ._trace import ArrayValue, Trace, Value

HALVES = ("float16", "bfloat16")
# The ufunc that an operator's integers follow, where that is not the one of its function's name.
UFUNC_NAMES = {"AngleV2": "arctan", "DivMod": "floor_divide"}


def _common(dialect: str, operands: Sequence[Value]) -> str:
    described = [
        (x.dtype, len(x.shape)) if isinstance(x, ArrayValue) else (OF_NUMBERS[x.kind], -1)
        for x in operands
    ]
    return _native.promote(dialect, described)


def _loop_for_integers(op: Operator, operands: Sequence[Value]) -> str | None:
    """NumPy's own choice: float16 for the sine of int8, int8 for a power of bools, and so on."""
    ufunc = getattr(np, UFUNC_NAMES.get(op.name, op.function), None)
    if not isinstance(ufunc, np.ufunc):
        return None
    of_numbers: dict[int, Any] = {BOOL: np.dtype(bool), INTEGER: int}
    given = [np.dtype(x.dtype) if type(x) is ArrayValue else of_numbers[x.kind] for x in operands]
    try:
        return str(ufunc.resolve_dtypes((*given, None))[0].name)
    except TypeError:
        return None


def _takes_integers_as_floats(op: Operator) -> bool:
    return op.promotion == "to_float" or "int64" not in op.dtypes


def _in_numpy(op: Operator, operands: Sequence[Value]) -> str | None:
    dtype = _common("numpy", operands)
    if all(x.kind <= INTEGER for x in operands):
        if op.result == "bool":  # The library compares integers by value, as NumPy does.
            return None
        if op.name == "AngleV2" and dtype == "bool":
            return "float64"
        dtype = _loop_for_integers(op, operands) or dtype
        if kind_of(dtype) <= INTEGER and _takes_integers_as_floats(op):
            return "float64"
    return "float32" if op.result == "complex" and dtype in HALVES else dtype


def dtype_in_torch(op: Operator, operands: Sequence[Value], trace: Trace) -> str | None:
    dtypes = {x.dtype for x in operands if isinstance(x, ArrayValue)}
    kind = max(x.kind for x in operands)
    if kind <= FLOAT and dtypes in ({"float32"}, {"float64"}):
        return dtypes.pop()
    floats = kind >= FLOAT or _takes_integers_as_floats(op)
    if floats and all(kind_of(dtype) < FLOAT for dtype in dtypes):
        dtype = trace.default_dtype()
        if kind == COMPLEX:
            return {"float16": "complex32", "float64": "complex128"}.get(dtype, "complex64")
        return dtype
    if op.promotion == "equal" or not dtypes <= {*op.dtypes}:
        return _common("torch", operands)
    return None


def operation_dtype(op: Operator, operands: Sequence[Value], trace: Trace) -> str | None:
    if op.promotion == "to_bool" or op.function in ("astype", "masked_fill"):
        return None
    dtype = dtype_in_torch(op, operands, trace) if trace.is_torch else _in_numpy(op, operands)
    if dtype in HALVES and dtype not in op.dtypes:
        dtype = "float32"
    return dtype if dtype in op.dtypes else None


def needs_casts(op: Operator, operands: Sequence[Value], dtype: str) -> bool:
    """Whether the library, left to itself, might choose another dtype or refuse an operand."""
    arrays = [x for x in operands if isinstance(x, ArrayValue)]
    if op.promotion == "equal" or any(x.dtype not in op.dtypes for x in arrays):
        return True
    strongest = [x for x in arrays if x.shape] or arrays
    return all(x.dtype != dtype for x in strongest)


def number_dtype(op: Operator, dtype: str | None, trace: Trace) -> str | None:
    """What a number among the operands is converted to before the library sees it."""
    if trace.is_torch and dtype in WIDENED:
        return None
    if op.name.startswith("Clamp") and dtype and kind_of(dtype) == INTEGER:  # Bounds saturate.
        return None
    return dtype
