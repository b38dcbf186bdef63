"""An output against its expected values."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from .. import _dtypes
from .._support import measuring
from .._typing import NumPyArray
from .model import Tolerance
from .results import Comparison, Element

BATCH = 1 << 15


def stated_tolerance(
    dtype: str, own: Tolerance | None, inherited: Tolerance | None
) -> Tolerance | None:
    """One that is meant for a case's values must not blur its indices or masks."""
    return own or (Tolerance() if _dtypes.kind_of(dtype) < _dtypes.FLOAT else inherited)


def _parts(array: NumPyArray, *, is_complex: bool) -> NumPyArray:
    """A row for each element."""
    return np.stack([array.real, array.imag], 1) if is_complex else array[:, None]


def _errors(
    results: NumPyArray, expected: NumPyArray, tolerance: Tolerance
) -> tuple[NumPyArray, NumPyArray]:
    """Each one's error, and the largest that it may have."""
    dtype = results.dtype
    is_float = _dtypes.kind_of(dtype.name) == _dtypes.FLOAT
    wide: Any = np.longdouble if dtype.itemsize == 8 else np.float64
    got, exact = results.astype(wide), expected.astype(wide)
    if is_float and tolerance.ulp is not None:
        return measuring.ulp_errors(results, exact, dtype), np.array(tolerance.ulp)
    errors = np.abs(got - exact)
    errors[np.isnan(errors)] = np.inf
    # No kernel can do better than the nearest value that the dtype has.
    nearest = exact.astype(dtype).astype(wide) if is_float else exact
    errors[(got == nearest) | (np.isnan(got) & np.isnan(exact))] = 0
    sizes = np.where(np.isfinite(exact), np.abs(exact), 0)
    return errors, (tolerance.ulp or tolerance.absolute) + tolerance.relative * sizes


def _element(got: NumPyArray, expected: NumPyArray, at: int, part: int, **facts: Any) -> Element:
    index = tuple(map(int, np.unravel_index(at, got.shape)))
    name = ("real", "imaginary")[part] if np.iscomplexobj(got) else None
    pick = np.imag if part else np.real
    has, wants = (str(pick(array[index])) for array in (got, expected))
    return Element(index, name, has, wants, **facts)


def compare(
    name: str,
    got: NumPyArray,
    expected: NumPyArray,
    tolerance: Tolerance,
    unwritten: NumPyArray | None = None,
) -> Comparison:
    """The worst element is the one furthest out of its tolerance. `unwritten` is a flat mask."""
    is_complex = np.iscomplexobj(got)
    flat_got, flat_expected = got.reshape(-1), expected.reshape(-1)
    misses = not_finite = 0
    worst = (-1.0, 0, 0, 0.0)
    for start in range(0, got.size, BATCH):
        batch = slice(start, start + BATCH)
        results = _parts(flat_got[batch], is_complex=is_complex)
        wanted = _parts(flat_expected[batch], is_complex=is_complex)
        with np.errstate(all="ignore"):
            errors, limits = _errors(results, wanted, tolerance)
            missed = errors > limits
            scores = np.where(errors > 0, errors / limits, 0) if tolerance.relative else errors
            if missed.any():
                if unwritten is not None:
                    missed[unwritten[batch]] = False
                odd = missed & ~(np.isfinite(results) & np.isfinite(wanted))
                misses += int(missed.any(1).sum())
                not_finite += int(odd.any(1).sum())
        row, part = map(int, np.unravel_index(scores.argmax(), scores.shape))
        if scores[row, part] > worst[0]:
            worst = float(scores[row, part]), start + row, part, float(errors[row, part])
    _, at, part, error = worst
    if gaps := 0 if unwritten is None else int(unwritten.sum()):
        at, part, error = int(np.argmax(np.asarray(unwritten))), 0, math.inf
    element = None
    if got.size:
        element = _element(got, expected, at, part, error=error, is_written=not gaps)
    allowed = math.floor(Fraction(str(tolerance.share)) * got.size)  # 0.29 * 100 is below 29.
    return Comparison(name, tolerance, got.size, misses, allowed, not_finite, gaps, element)
