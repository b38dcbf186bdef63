"""The gradients of reductions, scans and sorts."""

import math
from typing import Any

from .. import _array_functions as fh
from .. import _operators as ops
from .arithmetic import axes_in, conj, is_nonzero_number, times, total, unreduced, zeros
from .recording import rule


def _length(x: Any, axis: Any) -> int:
    return math.prod(x.shape[i] for i in axes_in(axis, x))


@rule("ReduceSum", reads_inputs=False)
def _sum(g: Any, x: Any, axis: Any, *_: Any) -> Any:
    return unreduced(g, x, axis)


@rule("ReduceNansum")
def _nansum(g: Any, x: Any, axis: Any, *_: Any) -> Any:
    return ops.where(ops.isnan(x), 0, unreduced(g, x, axis))


@rule("Mean", reads_inputs=False)
def _mean(g: Any, x: Any, axis: Any, *_: Any) -> Any:
    return ops.divide(unreduced(g, x, axis), _length(x, axis))


@rule("Sum", reads_inputs=False)
def _add_n(g: Any, terms: Any) -> Any:
    return [g] * len(terms)


def _products_before(x: Any) -> Any:
    return fh.cumprod(fh.pad(x, (1, 0), value=1), -1)[..., :-1]


def products_of_others(x: Any) -> Any:
    """For each element, the product of the rest of its row."""
    return times(_products_before(x), fh.flip(_products_before(fh.flip(x, -1)), -1))


@rule("ProdDim", reads_result=True, widens=True)
def _prod(g: Any, y: Any, x: Any, axis: Any, *_: Any) -> Any:
    g, x = unreduced(g, x, axis), ops.astype(x, y.dtype)
    if x.ndim == 0:
        return g
    if is_nonzero_number(y):
        return times(g, conj(ops.divide(unreduced(y, x, axis), x)))
    return times(g, conj(products_of_others(x.movedim(axis, -1)).movedim(-1, axis)))


@rule("Prod", reads_result=True, widens=True)
def _prod_of_all(g: Any, y: Any, x: Any, _: Any) -> Any:
    return _prod(g, y, x.reshape(-1), 0).reshape(x.shape)


@rule("Max", "Min", "Median", "NanMedian", reads_result=True, widens=True)
def _shared_among_equals(g: Any, y: Any, x: Any, axis: Any = None) -> Any:
    """NaNs count as equal."""
    g, y = unreduced(g, x, axis), unreduced(y, x, axis)
    hits = ops.logical_or(ops.equal(x, y), ops.logical_and(ops.isnan(x), ops.isnan(y)))
    return ops.where(hits, ops.divide(g, fh.sum(hits, axis, True)), 0)


@rule("Amax", "Amin", reads_result=True, widens=True)
def _extreme(g: Any, y: Any, x: Any, axis: Any, *_: Any) -> Any:
    """Nothing equals a result that is NaN, so its whole line gets NaN."""
    hits = ops.equal(x, unreduced(y, x, axis))
    return times(ops.divide(unreduced(g, x, axis), fh.sum(hits, axis, True)), hits)


@rule("Aminmax", reads_result=True, widens=True)
def _aminmax(grads: Any, results: Any, x: Any, axis: Any, _: Any) -> Any:
    pairs = zip(grads, results, strict=True)
    return total(*(_extreme(g, y, x, axis) for g, y in pairs if g is not None))


def _chosen(position: int) -> Any:
    """For results that are values and their indices. The axis is that argument after `x`."""

    def formula(grads: Any, results: Any, x: Any, *others: Any) -> Any:
        axis, g, indices = others[position], grads[0], results[1]
        if g.ndim < x.ndim:
            g, indices = g.unsqueeze(axis), indices.unsqueeze(axis)
        return fh.scatter_add(zeros(x.shape, g.dtype), axis, indices, g)

    return formula


_with_indices = {"reads_inputs": False, "reads_result": True}
rule("MaxDim", "MinDim", "MedianDim", "NanMedianDim", "Cummax", "Cummin", **_with_indices)(
    _chosen(0)
)
rule("Sort", "Topk", "Kthvalue", **_with_indices)(_chosen(1))


@rule("VarCorrection", widens=True)
def _var(g: Any, x: Any, axis: Any, correction: int, *_: Any) -> Any:
    freedom = max(_length(x, axis) - correction, 0)
    factor = ops.divide(unreduced(g, x, axis), freedom / 2)
    return times(ops.subtract(x, fh.mean(x, axis, True)), factor)


@rule("Std", reads_result=True, widens=True)
def _std(g: Any, y: Any, x: Any, axis: Any, correction: int, *_: Any) -> Any:
    flat = ops.equal(y, 0)
    return _var(
        ops.where(flat, 0, ops.divide(g, times(ops.where(flat, 1, y), 2))), x, axis, correction
    )


@rule("VarMean", widens=True)
def _var_mean(grads: Any, x: Any, axis: Any, correction: int, _: Any) -> Any:
    of_spread = None if grads[0] is None else _var(grads[0], x, axis, correction)
    return total(of_spread, None if grads[1] is None else _mean(grads[1], x, axis))


@rule("StdMeanCorrection", reads_result=True, widens=True)
def _std_mean(grads: Any, results: Any, x: Any, axis: Any, correction: int, _: Any) -> Any:
    of_spread = None if grads[0] is None else _std(grads[0], results[0], x, axis, correction)
    return total(of_spread, None if grads[1] is None else _mean(grads[1], x, axis))


@rule("LinalgVectorNorm", reads_result=True, widens=True)
def _vector_norm(g: Any, y: Any, x: Any, order: float, axis: Any, *_: Any) -> Any:
    """Where a magnitude is 0, and so has no slope, the gradient is 0."""
    g, y = unreduced(g, x, axis), unreduced(y, x, axis)
    if order == 0:
        return zeros((), g.dtype)
    divisor = ops.where(ops.equal(y, 0), math.inf, y)
    if order == 2:
        return times(ops.divide(x, divisor), g)
    size = ops.abs(x)
    is_zero = ops.equal(size, 0)
    direction = ops.divide(x, ops.where(is_zero, 1, size)) if x.is_complex() else ops.sign(x)
    if order == 1:
        return times(direction, g)
    if math.isinf(order):
        extreme = (fh.amax if order > 0 else fh.amin)(size, axis, True)
        return times(direction, _shared_among_equals(g, extreme, size, axis))
    is_flat = ops.logical_or(is_zero, ops.equal(y, 0))
    share = ops.pow(ops.where(is_flat, 1, ops.divide(size, divisor)), order - 1)
    return ops.where(is_flat, 0, times(direction, share, g))


@rule("LogSumExp", reads_result=True, widens=True)
def _logsumexp(g: Any, y: Any, x: Any, axis: Any, _: Any) -> Any:
    # The shares are made to add up to 1 again, since `y` is rounded at its own magnitude.
    shares = ops.exp(ops.subtract(x, unreduced(y, x, axis)))
    whole = conj(fh.sum(shares, axis, True))
    whole = ops.where(ops.isnan(whole), 1, whole)  # Beside an infinity, a finite value gets 0.
    return times(conj(shares), ops.divide(unreduced(g, x, axis), whole))


@rule("Bincount", reads_inputs=False)
def _bincount(g: Any, x: Any, *_: Any) -> Any:
    return None, fh.take(g, ops.astype(x, "int64"))


@rule("Cumsum", reads_inputs=False)
def _cumsum(g: Any, _x: Any, axis: int, _: Any) -> Any:
    return fh.cumsum(g, axis, reverse=True)


@rule("CumsumV2", reads_inputs=False)
def _cumsum_either_way(g: Any, _: Any, axis: int, exclusive: bool, reverse: bool) -> Any:
    return fh.cumsum(g, axis, exclusive=exclusive, reverse=not reverse)


@rule("Cumprod", reads_result=True, widens=True)
def _cumprod(g: Any, y: Any, x: Any, axis: int, _: Any) -> Any:
    x = conj(ops.astype(x, y.dtype))
    if x.ndim == 0:
        return g
    if is_nonzero_number(y):
        return ops.divide(fh.cumsum(times(g, conj(y)), axis, reverse=True), x)
    # With no division: s[i] = g[i] + x[i + 1] s[i + 1], solved by doubling the reach.
    x, sums = x.movedim(axis, -1), g.movedim(axis, -1)
    links, reach = x[..., 1:], 1
    while reach < x.shape[-1]:
        sums = ops.add(sums, fh.pad(times(links, sums[..., reach:]), (0, reach)))
        links, reach = times(links[..., :-reach], links[..., reach:]), 2 * reach
    return times(_products_before(x), sums).movedim(-1, axis)
