"""Runs an operator that fills an array of a given shape."""

import math
from collections.abc import Sequence
from typing import Any

from . import _arrays, _dtypes, _native
from ._compute import Request, check_shape
from ._errors import explained
from ._typing import DTypeLike


def usual_dtype(*numbers: Any) -> str:
    dtype = _dtypes.OF_NUMBERS[max(map(_dtypes.kind_of_number, numbers))]
    return "uint64" if dtype == "int64" and max(numbers) >= 2**63 else dtype


def wanted_dtype(function: str, dtype: DTypeLike, out: Any, default: str) -> tuple[str, bool]:
    """The result's dtype, and whether it is a tensor."""
    is_torch = _dtypes.is_torch_dtype(dtype) or _arrays.is_tensor(out)
    if dtype is not None:
        return _dtypes.parse(dtype, is_torch=is_torch, function=function), is_torch
    own = default if out is None else _dtypes.name_of(getattr(out, "dtype", None))
    return own if own in _native.DTYPE_CODES else default, is_torch


class Creation(Request):
    """`dtypes` has the one asked for, and the default. Outside a `part` there are zeros.

    `names` has Python's name for C's.
    """

    def __init__(
        self,
        function: str,
        entry_point: str,
        arguments: Sequence[Any],
        shape: tuple[int, ...],
        dtypes: tuple[DTypeLike, str],
        out: Any,
        part: tuple[slice, ...] = (),
        **names: str,
    ) -> None:
        if math.prod(filter(None, shape)) >= 2**63:
            raise ValueError(
                f"{function}: `shape` must have under 2^63 elements, but is {list(shape)}"
            )
        dtype, is_torch = wanted_dtype(function, dtypes[0], out, dtypes[1])
        if is_torch:
            _arrays.bind_torch()
        self._explained = function, part, names, dtypes[0] is not None
        super().__init__(entry_point, *arguments, out=out, wanted=((dtype, shape, is_torch),))
        if part and out is None:
            with explained(function):
                self.out = _native.empty(dtype, shape, is_torch)

    def adapt_and_run(self) -> Any:
        (function, part, names, has_dtype), (dtype, shape, _) = self._explained, self.wanted[0]
        subject = f"{function}: `out`"
        with explained(function, None, selfRef="out", **names):
            out = _native.empty(*self.wanted[0]) if self.out is None else self.out
            with _arrays.writable(out, subject) as target:
                if has_dtype and _dtypes.name_of(target.dtype) != dtype:
                    raise TypeError(f"{subject} must have dtype {dtype}, but has {target.dtype}")
                check_shape(target, shape, subject)
                if part:
                    _native.call("InplaceZero", (), (target,))
                _native.call(self.name, self.arguments, (target[part] if part else target,))
        return out
