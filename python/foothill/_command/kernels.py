"""Asks the library which calls run an Ascend C kernel, by making a tiny one."""

import importlib.util
from contextlib import suppress
from typing import Any

import numpy as np

from .. import _dtypes, _native, _settings
from .._operator import Operator
from .._support import catalog


def unchecked_dtypes() -> tuple[str, ...]:
    """Those that no NumPy array can have here."""
    return ("complex32",) if importlib.util.find_spec("ml_dtypes") else ("bfloat16", "complex32")


def _sample_arguments(op: Operator, dtype: str) -> dict[str, Any]:
    roles = {"out": "Tensor", "arrays": "Tensor", "x": "Tensor"}
    roles |= {parameter.name: parameter.role for parameter in op.parameters}
    arguments: dict[str, Any] = {}
    for parameter in catalog.parameters_of(op.function):
        name, role = parameter.name, roles.get(parameter.name)
        if name == "dtype":
            arguments[name] = dtype
        elif role == "Condition":
            arguments[name] = np.ones((3, 3), bool)
        elif role == "Tensor":
            arguments[name] = np.ones(() if name == "value" else (3, 3), _dtypes.in_numpy(dtype))
        elif parameter.default is parameter.empty:
            arguments[name] = 1
    return arguments | catalog.SELECTING.get(op.name, {})


def has_kernel(op: Operator, dtype: str) -> bool:
    if op.promotion == "to_float" and _dtypes.kind_of(dtype) < _dtypes.FLOAT:
        return False  # The operation has another dtype.
    with _settings.engine("aicore"):
        _native.take_launches()
        with suppress(TypeError):  # Some take a dtype only beside another, as addcmul does bool.
            catalog.FUNCTIONS[op.function](**_sample_arguments(op, dtype))
        return _native.take_launches() > 0


def kernel_dtypes(op: Operator) -> list[str]:
    unchecked = unchecked_dtypes()
    return [dtype for dtype in op.dtypes if dtype not in unchecked and has_kernel(op, dtype)]
