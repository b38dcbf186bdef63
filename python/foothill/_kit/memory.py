"""A kernel's global memory. Arrays are copied into it, since the checkers judge by addresses."""

import math
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _arrays, _dtypes, _native
from .._errors import show

ALIGNMENT = 512  # As a device's allocations have.
FRESH = 0x7FF5  # The library's mark of memory that was never written: a NaN in most formats.


def device_bytes(count: int) -> NDArray[np.uint8]:
    # With room behind it, so that a small overrun through a raw pointer spares Python's heap.
    words = np.full(count // 2 + 2 * ALIGNMENT, FRESH, np.uint16)
    start = -words.ctypes.data % ALIGNMENT
    return words.view(np.uint8)[start : start + count]


def device_array(dtype: str, shape: tuple[int, ...], *, is_torch: bool) -> Any:
    if len(shape) > _native.MAX_RANK or 0 in shape:
        return _native.empty(dtype, shape, is_torch)
    if is_torch:
        own = _dtypes.in_torch(dtype)
        memory = sys.modules["torch"].from_numpy(device_bytes(math.prod(shape) * own.itemsize))
    else:
        own = _dtypes.in_numpy(dtype)
        memory = device_bytes(math.prod(shape) * own.itemsize)
    return memory.view(own).reshape(shape)


def address(array: Any) -> int:
    return int(array.data_ptr() if _arrays.is_tensor(array) else array.ctypes.data)


def readable(value: Any, subject: str) -> Any:
    if _arrays.wants_gradient(value):
        raise ValueError(f"{subject} must not require a gradient, since a kernel has none")
    array = _arrays.adopt(value, subject)
    if _arrays.is_tensor(array):
        return array.resolve_conj().resolve_neg()
    if not isinstance(array, np.ndarray):
        raise TypeError(f"{subject} must be an array in memory, but is {show(value)}")
    return array


def copy(target: Any, source: Any) -> None:
    _native.call("InplaceCopy", (target, source))


class Uploads:
    """An array that is given twice gets one copy, as it would have one address on a device."""

    def __init__(self) -> None:
        self._copies: dict[int, tuple[Any, Any]] = {}

    def add(self, given: Any, array: Any) -> Any:
        """`array` is the readable form of `given`."""
        if id(given) not in self._copies:
            dtype, is_torch = _dtypes.name_of(array.dtype), _arrays.is_tensor(array)
            copy(own := device_array(dtype, tuple(array.shape), is_torch=is_torch), array)
            self._copies[id(given)] = given, own
        return self._copies[id(given)][1]
