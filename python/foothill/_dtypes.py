"""Dtypes by their names, such as "float32", which NumPy and PyTorch share."""

import functools
import importlib
import sys
from typing import Any

import numpy as np

from . import _native
from ._errors import show
from ._typing import DTypeLike, Number

BOOL, INTEGER, FLOAT, COMPLEX = range(4)
OF_NUMBERS = ("bool", "int64", "float64", "complex128")  # By their kind.
WIDENED = {"float16": "float32", "bfloat16": "float32", "complex32": "complex64"}
LARGEST = {
    "float16": 65504.0,
    "bfloat16": float.fromhex("0x1.fep127"),
    "float32": float(np.finfo(np.float32).max),
    "float64": float(np.finfo(np.float64).max),
}


def kind_of(dtype: str) -> int:
    if dtype == "bool":
        return BOOL
    return INTEGER if "int" in dtype else COMPLEX if "complex" in dtype else FLOAT


def kind_of_number(number: Number) -> int:
    return next(i for i, kind in enumerate((bool, int, float, complex)) if isinstance(number, kind))


def is_torch_dtype(dtype: DTypeLike) -> bool:
    return isinstance(dtype, getattr(sys.modules.get("torch"), "dtype", ()))


@functools.lru_cache(typed=True)
def _name_in_numpy(dtype: np.dtype[Any]) -> str:
    return dtype.name  # NumPy builds it anew each time, which takes microseconds.


def name_of(dtype: Any) -> str:
    """Of an array's dtype."""
    is_numpys = isinstance(dtype, np.dtype)
    return _name_in_numpy(dtype) if is_numpys else str(dtype).removeprefix("torch.")


def in_numpy(dtype: str) -> np.dtype[Any]:
    return np.dtype(importlib.import_module("ml_dtypes").bfloat16 if dtype == "bfloat16" else dtype)


def in_torch(dtype: str) -> Any:
    return getattr(sys.modules["torch"], dtype)


def parse(dtype: DTypeLike, *, is_torch: bool, function: str) -> str:
    """The name of what a user gave as `dtype`."""
    is_native = True
    if isinstance(dtype, str) and dtype in _native.DTYPE_CODES:
        name = dtype
    elif is_torch_dtype(dtype):
        name = name_of(dtype)
    else:
        try:
            name = "" if dtype is None else np.dtype(dtype).name
            is_native = np.dtype(dtype).isnative
        except (TypeError, ValueError, SyntaxError):
            name = ""
    valid = [known for known in _native.DTYPE_CODES if is_torch or known != "complex32"]
    if name not in valid:
        raise TypeError(
            f"{function}: `dtype` must be one of {', '.join(sorted(valid))}, but is {show(dtype)}"
        )
    if not is_native:
        raise TypeError(
            f"{function}: `dtype` must have the machine's byte order, but is {show(dtype)}"
        )
    return name
