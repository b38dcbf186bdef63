"""Errors in ULP, and a summary of them whose size does not depend on their number."""

from typing import Any

import numpy as np

from .._typing import NumPyArray
from .sampling import Interval, float_info

BINS = 400
MOST_POINTS = 20_000


def wide_dtype(dtype: np.dtype[Any]) -> np.dtype[Any]:
    return np.dtype(np.longdouble if dtype == np.float64 else np.float64)


def resolution(dtype: np.dtype[Any]) -> float:
    """The reference's own error in ULP of `dtype`, taken as 4 ULP of its wide dtype."""
    return float(4 * 2.0 ** (float_info(dtype).nmant - np.finfo(wide_dtype(dtype)).nmant))


def ulp_errors(results: NumPyArray, exact: NumPyArray, dtype: np.dtype[Any]) -> NumPyArray:
    """In units of the dtype's spacing at the exact result. Of a complex one, the worse part's."""
    if np.iscomplexobj(exact):
        parts = (ulp_errors(part(results), part(exact), dtype) for part in (np.real, np.imag))
        return np.asarray(np.maximum(*parts))
    info, one = float_info(dtype), exact.dtype.type(1)
    got = results.astype(dtype).astype(exact.dtype)
    agree = (got == exact) | (np.isnan(got) & np.isnan(exact))
    # An overflow counts as the value after the largest, and is right for anything beyond that.
    beyond = np.ldexp(one, info.maxexp)
    exact = np.where(np.isinf(got), np.clip(exact, -beyond, beyond), exact)
    got = np.clip(got, -beyond, beyond)
    _, exponents = np.frexp(np.clip(np.abs(exact), float(info.tiny), float(info.max)))
    errors = np.ldexp(np.abs(got - exact), info.nmant + 1 - exponents).astype(np.float64)
    return np.where(agree, 0.0, np.where(np.isnan(errors), np.inf, errors))


class Tally:
    """Of one library's errors."""

    def __init__(self, label: str, interval: Interval, plotted: int, expected: int) -> None:
        self.label = label
        self.worst = -1.0
        self.worst_inputs: tuple[Any, ...] = ()
        self.worst_position = 0.0
        self.worst_by_bin = np.full(BINS, np.nan)
        self.points: list[NumPyArray] = []  # Rows of positions and errors.
        self._interval, self._plotted = interval, plotted
        self._share_kept = MOST_POINTS / expected
        self._random = np.random.default_rng(0)
        self._count = self._misrounded = 0
        self._sum = 0.0

    @property
    def mean(self) -> float:
        return self._sum / self._count

    @property
    def correctly_rounded(self) -> float:
        return 1 - self._misrounded / self._count

    def add(self, inputs: tuple[NumPyArray, ...], errors: NumPyArray) -> None:
        positions = self._interval.position(inputs[self._plotted])
        at = int(errors.argmax())
        if errors[at] > self.worst:
            self.worst, self.worst_position = float(errors[at]), float(positions[at])
            self.worst_inputs = tuple(values[at] for values in inputs)
        self._count += errors.size
        self._sum += float(errors.sum())
        self._misrounded += int(np.count_nonzero(errors > 0.5))
        left, right = self._interval.ends
        bins = ((positions - left) / (right - left or 1) * BINS).astype(int).clip(0, BINS - 1)
        np.fmax.at(self.worst_by_bin, bins, errors)
        # Crowded bins are thinned more, or the many tiny inputs would draw a bar at zero.
        crowds = np.bincount(bins)
        crowding = crowds[bins] * np.count_nonzero(crowds) / errors.size
        kept = self._random.random(errors.size) * crowding < self._share_kept
        self.points.append(np.stack([positions[kept], errors[kept]]))
