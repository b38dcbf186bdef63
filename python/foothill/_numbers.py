"""Reads the arguments that are numbers. `subject` starts a message, as "eye: `k`" does."""

import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _arrays, _dtypes
from ._dtypes import BOOL, COMPLEX, INTEGER
from ._errors import show
from ._operator import Operator


def as_integer(value: Any, subject: str) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"{subject} must be an integer, but is {show(value)}") from None


def is_set(flag: Any, subject: str) -> bool:
    if not isinstance(flag, int | np.bool_):
        raise TypeError(f"{subject} must be a bool, but is {show(flag)}")
    return bool(flag)


def is_list(values: Any) -> bool:
    return type(values) is not int and (isinstance(values, Sequence) or np.ndim(values) == 1)


def as_integers(values: Any, subject: str) -> list[int]:
    """One integer counts as a list of one."""
    items = values if is_list(values) else [values]
    return [as_integer(item, subject) for item in items]


def as_size(value: Any, subject: str) -> int:
    if not 0 <= (size := as_integer(value, subject)) < 2**63:
        raise ValueError(f"{subject} must be from 0 to 2^63 - 1, but is {show(value)}")
    return size


def as_shape(shape: Any, function: str) -> tuple[int, ...]:
    subject = f"{function}: each size of `shape`"
    return tuple(as_size(size, subject) for size in as_integers(shape, subject))


def as_number(value: Any, subject: str, highest: int = COMPLEX) -> Any:
    number = _arrays.readable(value, subject)
    if not _arrays.is_number(number) and number.shape == ():
        number = number.item()
    if not _arrays.is_number(number) or _dtypes.kind_of_number(number) > highest:
        noun = "a number" if highest == COMPLEX else "a real number"
        raise TypeError(f"{subject} must be {noun}, but is {show(value)}")
    return number


def check_fits(number: Any, dtype: str, subject: str, *, is_torch: bool) -> None:
    """For a number that an array is to hold. NumPy lets a float overflow, and PyTorch does not."""
    kind = _dtypes.kind_of(dtype)
    if kind in (BOOL, COMPLEX):
        return
    if number.imag:
        raise TypeError(f"{subject} must be real, as {dtype} is, but is {show(number)}")
    if kind == INTEGER:
        limits = np.iinfo(dtype)
        fits = limits.min - 1 < number.real < limits.max + 1
    else:
        fits = not (is_torch and _dtypes.LARGEST[dtype] < abs(number) < math.inf)
    if not fits:
        raise ValueError(f"{subject} must fit in {dtype}, but is {show(number)}")


def chosen_code(op: Operator, word: Any, subject: str) -> int:
    if isinstance(word, str) and word in op.choices:
        return op.choices[word]
    # None, which is not among the choices, takes the call to Div.
    *others, last = map(repr, [*op.choices, *[None] * (op.name == "DivMod")])
    raise ValueError(f"{subject} must be {', '.join(others)} or {last}, but is {show(word)}")
