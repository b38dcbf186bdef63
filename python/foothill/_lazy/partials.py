"""The partial results of reductions, for a block and for several of them joined.

Each keeps enough beside its value that the way in which an array is cut spoils neither its range
nor its precision. All functions here keep the axes.
"""

import math
from typing import Any

import numpy as np

from .. import _array_functions as fh
from .. import _operators as ops

Axes = tuple[int, ...]
HEADROOM = 64  # Any number of doubles have a finite sum once they lose this many powers of 2.


def records(**fields: Any) -> Any:
    """One array of several, which Dask can join as any other."""
    arrays = np.broadcast_arrays(*fields.values())
    layout = [(name, x.dtype) for name, x in zip(fields, arrays, strict=True)]
    result = np.empty(arrays[0].shape, np.dtype(layout, align=True))
    for name, x in zip(fields, arrays, strict=True):
        result[name] = x
    return result


def _floating(x: Any) -> str:
    return "complex128" if x.dtype.kind == "c" else "float64"


def _count(block: Any, axes: Axes) -> float:
    return float(math.prod(block.shape[axis] for axis in axes))


def _total(x: Any, axes: Axes) -> Any:
    return fh.sum(x, axes, keepdims=True)


def _first(x: Any, axes: Axes) -> Any:
    return x[tuple(slice(1 if i in axes else None) for i in range(x.ndim))]


def scaled(x: Any, exponent: Any) -> Any:
    """`x * 2**exponent`, exactly if that is in range."""
    if x.dtype.kind == "c":
        return ops.complex(scaled(x.real, exponent), scaled(x.imag, exponent))
    with np.errstate(all="ignore"):
        return np.ldexp(x, np.clip(exponent, -9999, 9999).astype(np.intc))


def sums_of(name: str, block: Any, axes: Axes) -> Any:
    """`name` is "sum" or "nansum"."""
    add, dtype = getattr(fh, name), _floating(block)
    total = add(block, axes, dtype, keepdims=True)
    is_finite = np.isfinite(total).all()
    small = (
        scaled(total, -HEADROOM)
        if is_finite
        else add(scaled(block.astype(dtype), -HEADROOM), axes, keepdims=True)
    )
    return records(count=_count(block, axes), total=total, small=small)


def joined_sums(parts: Any, axes: Axes) -> Any:
    return records(**{name: _total(parts[name], axes) for name in parts.dtype.names})


def quotient(takes_mean: bool, sums: Any) -> Any:
    def of(part: Any) -> Any:
        total, small = (
            ops.divide(part(sums[x]), sums["count"] if takes_mean else 1)
            for x in ("total", "small")
        )
        return np.asarray(
            ops.where(
                np.isfinite(total) | np.isnan(small), total, scaled(np.asarray(small), HEADROOM)
            )
        )

    return (
        np.asarray(ops.complex(of(np.real), of(np.imag)))
        if sums["total"].dtype.kind == "c"
        else of(np.real)
    )


def products_of(block: Any, axes: Axes) -> Any:
    """Each factor is scaled by a power of 2, so that the running product stays near 1."""
    kept = [1 if i in axes else size for i, size in enumerate(block.shape)]
    rows = np.moveaxis(block, axes, range(-len(axes), 0)).astype(_floating(block))
    rows = rows.reshape((*kept, int(_count(block, axes))))
    sizes = ops.log2(ops.abs(rows))
    exponents = ops.round(fh.cumsum(ops.where(ops.isfinite(sizes), sizes, 0), -1))
    steps = np.diff(exponents, prepend=0)
    return records(value=fh.prod(scaled(rows, -steps), -1), exponent=fh.sum(steps, -1))


def joined_products(parts: Any, axes: Axes) -> Any:
    whole = products_of(parts["value"], axes)
    whole["exponent"] += _total(parts["exponent"], axes)
    return whole


def _half_distance(x: Any, origin: Any) -> Any:
    """`(x - origin) / 2` in double precision. It neither overflows nor loses an integer's bits."""
    if x.dtype.kind in "iu" and x.dtype.itemsize == 8:
        distance = ops.subtract(ops.maximum(x, origin), ops.minimum(x, origin)).view(np.uint64)
        return ops.multiply(ops.astype(distance, "float64"), ops.where(x < origin, -0.5, 0.5))
    return ops.subtract(*(scaled(y.astype(_floating(y)), -1) for y in (x, origin)))


def spreads_of(name: str, block: Any, axes: Axes) -> Any:
    """`name` is "var" or "std". All but the count are of half the distances from one value."""
    origin = _first(block, axes)
    halves = _half_distance(block, origin)
    mean, spread = (
        function(halves, axes, keepdims=True) for function in (fh.mean, getattr(fh, name))
    )
    return records(count=_count(block, axes), origin=origin, mean=mean, spread=spread)


def joined_spreads(name: str, parts: Any, axes: Axes) -> Any:
    count = _total(parts["count"], axes)
    if parts.size == 0:
        nothing = np.zeros(count.shape, parts.dtype)
        nothing["spread"] = np.nan
        return nothing
    shares, origin = ops.divide(parts["count"], count), _first(parts["origin"], axes)
    means = ops.add(_half_distance(parts["origin"], origin), parts["mean"])
    mean = _total(ops.multiply(means, shares), axes)
    distances = ops.abs(ops.subtract(means, mean))
    if name == "var":
        squares = ops.addcmul(parts["spread"], distances, distances)
        spread = _total(ops.multiply(squares, shares), axes)
    else:
        lengths = ops.multiply(ops.hypot(parts["spread"], distances), ops.sqrt(shares))
        spread = fh.vector_norm(lengths, 2, axes, keepdims=True)
    return records(count=count, origin=origin, mean=mean, spread=spread)
