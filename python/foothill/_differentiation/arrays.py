"""The derivatives of the reductions and views that fuse. Rules are as in elementwise.py."""

import functools
import math
from typing import Any

from .. import _operators as ops
from .._apply import array_step
from .elementwise import Rule, conjugate, direction, is_zero, only, unless

step = functools.partial(array_step, "a gradient")


class Over:
    """The axes of `x` that a call reduces."""

    def __init__(self, x: Any, axes: list[int] | None, keepdims: bool) -> None:
        shape = x.value.shape
        self.axes = sorted(axis % len(shape) for axis in axes or range(len(shape))) if shape else []
        self.count = math.prod(shape[axis] for axis in self.axes)
        self._keepdims = keepdims

    def kept(self, result: Any) -> Any:
        """As with `keepdims`."""
        for axis in () if self._keepdims else self.axes:
            result = step("Unsqueeze", result, axis)
        return result

    def total(self, x: Any, name: str = "ReduceSum") -> Any:
        return step(name, x, self.axes, True, None)

    def shared(self, g: Any, mask: Any) -> Any:
        """Evenly, among the places where `mask` is set."""
        return only(mask, g / self.total(ops.astype(mask, g.value.dtype)))


def _reducing(rule: Rule) -> Rule:
    """For an operator whose parameters start with `x`, the axes and `keepdims`."""

    def with_axes(g: Any, y: Any, x: Any, axes: Any, keepdims: bool, *others: Any) -> Any:
        over = Over(x, axes, keepdims)
        return rule(over.kept(g), over.kept(y), x, over, *others)

    return with_axes


def _extreme(g: Any, y: Any, x: Any, axes: Any, keepdims: bool) -> Any:
    """NaNs share the gradient of `max` and `min`, which have no axes. In `amax` all get NaN."""
    over = Over(x, axes, keepdims)
    g, hits = over.kept(g), ops.equal(x, over.kept(y))
    if axes is None:
        return over.shared(g, hits | ops.isnan(x))
    weights = ops.astype(hits, g.value.dtype)
    return g / over.total(weights) * weights


@_reducing
def _product(g: Any, y: Any, x: Any, over: Over, _dtype: Any) -> Any:
    zero = is_zero(x)
    zeros, safe = over.total(ops.astype(zero, "int64")), ops.where(zero, 1, x)
    others = safe
    for axis in over.axes:
        others = step("ProdDim", others, axis, True, None)
    # Beside one other zero, the slope is 0 but has a slope of its own.
    other_zero = only(ops.equal(zeros, 2), over.total(only(zero, x)) - x)
    at_zero = others * ops.where(ops.equal(zeros, 1), 1, other_zero)
    return g * conjugate(ops.where(zero, at_zero, y / safe))


@_reducing
def _variance(g: Any, _y: Any, x: Any, over: Over, correction: int) -> Any:
    freedom = over.count - correction
    return (x - over.total(x, "Mean")) * (g * (2 / freedom if freedom > 0 else math.inf))


def _deviation(g: Any, y: Any, x: Any, axes: Any, correction: int, keepdims: bool) -> Any:
    of_variance = unless(is_zero(y), g / (ops.where(is_zero(y), 1, y) * 2))
    return _variance(of_variance, y, x, axes, keepdims, correction)


@_reducing
def _norm(g: Any, y: Any, x: Any, over: Over, order: float) -> Any:
    if order in (0, 1):
        return g * direction(x) if order else None
    if math.isinf(order):
        sizes = ops.abs(x)  # Those of complex values may round otherwise than `y`.
        extreme = step("Amax" if order > 0 else "Amin", sizes, over.axes, True)
        return direction(x) * over.shared(g, ops.equal(sizes, extreme) | ops.isnan(x))
    safe = ops.where(is_zero(y), 1, y)
    if order == 2:
        return x / safe * unless(is_zero(y), g)
    ratio = ops.where(is_zero(x), 1, ops.abs(x) / safe)
    return direction(x) * ops.pow(ratio, order - 1) * unless(is_zero(y), g)


def _softmax(g: Any, y: Any, x: Any, axis: int) -> Any:
    return y * (g - Over(x, [axis], keepdims=True).total(g * y))


def _log_softmax(g: Any, y: Any, x: Any, axis: int) -> Any:
    return g - ops.exp(y) * Over(x, [axis], keepdims=True).total(g)


def _slice(g: Any, _y: Any, x: Any, axis: int, *bounds: Any) -> Any:
    return step("Embed", g, axis, *bounds, x.value.shape[axis])


def _select(g: Any, y: Any, x: Any, axis: int, index: int) -> Any:
    index %= x.value.shape[axis]
    return _slice(step("Unsqueeze", g, axis), y, x, axis, index, index + 1, 1)


RULES: dict[str, Rule] = {
    "Amax": _extreme,
    "Amin": _extreme,
    "Embed": lambda g, _, _x, *bounds: step("Slice", g, *bounds[:-1]),
    "Expand": lambda g, *_: g,
    "LinalgVectorNorm": lambda g, y, x, order, axes, keep, _: _norm(g, y, x, axes, keep, order),
    "LogSoftmax": _log_softmax,
    "LogSumExp": _reducing(lambda g, y, x, _: g * ops.exp(x - y)),
    "Mean": _reducing(lambda g, _y, _x, over, _: g / over.count),
    "Prod": lambda g, y, x, dtype: _product(g, y, x, None, False, dtype),
    "ProdDim": lambda g, y, x, axis, *others: _product(g, y, x, [axis], *others),
    "ReduceNansum": _reducing(lambda g, _y, x, *_: unless(ops.isnan(x), g)),
    "ReduceSum": _reducing(lambda g, *_: g),
    "Select": _select,
    "Slice": _slice,
    "Softmax": _softmax,
    "Stack": lambda g, _, parts, axis: tuple(step("Select", g, axis, i) for i in range(len(parts))),
    "Std": _deviation,
    "Unsqueeze": lambda g, _, _x, axis: step("Select", g, axis, 0),
    "VarCorrection": lambda g, y, x, axes, less, keep: _variance(g, y, x, axes, keep, less),
}
