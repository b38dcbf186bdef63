"""The gradients of the layers of neural networks.

They come from the library's backward operators, which have none themselves. So where a second
gradient may follow, a layer is differentiated as a formula of other functions.
"""

import functools
import math
from typing import Any

import torch

from .. import _array_functions as fh
from .. import _fills, _native, _sequences
from .. import _operators as ops
from .._compute import Request, run
from .._operator import CAUSAL
from .arithmetic import times, total, zeros
from .recording import replayed, rule

MOST_SCORES = 1 << 22  # That are held at once.


def _call(name: str, *arguments: Any, outs: Any = (True,)) -> Any:
    """A mask of outputs is given as bits."""
    given = (x.clone() if torch.is_tensor(x) and x._is_zerotensor() else x for x in arguments)
    plain = (x.resolve_neg() if torch.is_tensor(x) else x for x in given)
    return _native.call(name, tuple(plain), outs, True)


def _chosen(name: str, tensors: Any, *arguments: Any, more: Any = ()) -> Any:
    """The gradients of those three `tensors` that require one. `more` follows the mask."""
    wanted = [x is not None and x.requires_grad for x in tensors]
    mask = sum(flag << i for i, flag in enumerate(wanted))
    found = _call(name, *arguments, mask, *more, outs=tuple(flag or None for flag in wanted))
    rest = iter([found] if sum(wanted) == 1 else found)
    return [next(rest) if flag else None for flag in wanted]


def _again() -> bool:
    return bool(torch.is_grad_enabled())


@rule("Softmax", reads_inputs=False, reads_result=True)
def _softmax(g: Any, y: Any, _: Any, axis: int) -> Any:
    if _again():
        return times(y, ops.subtract(g, fh.sum(times(g, y), axis, True)))
    return _call("SoftmaxBackward", g, y, axis)


@rule("LogSoftmax", reads_inputs=False, reads_result=True)
def _log_softmax(g: Any, y: Any, _: Any, axis: int) -> Any:
    if _again():
        return ops.subtract(g, times(ops.exp(y), fh.sum(g, axis, True)))
    return _call("LogSoftmaxBackward", g, y, axis)


@rule("SoftmaxCrossEntropyWithLogits")
def _softmax_cross_entropy(grads: Any, *inputs: Any) -> Any:
    def formula(x: Any, labels: Any) -> Any:
        loss = ops.negative(fh.sum(times(labels, fh.log_softmax(x, 1)), 1))
        return loss, ops.subtract(fh.softmax(x, 1), labels)

    return replayed(formula, grads, *inputs)


def _halves(x: Any, axis: int) -> Any:
    return x.unflatten(axis, (2, x.shape[axis] // 2)).unbind(axis % x.ndim)


@rule("SwiGlu", widens=True)
def _swiglu(g: Any, x: Any, axis: int) -> Any:
    a, b = _halves(x, axis)
    if _again():
        return fh.concat(replayed(lambda a, b: times(ops.silu(a), b), g, a, b), axis)
    return fh.concat([_call("SiluBackward", times(g, b), a), times(g, ops.silu(a))], axis)


@rule("GeGluV3", widens=True)
def _geglu(g: Any, x: Any, axis: int, is_exact: int, is_left: bool) -> Any:
    order = 1 if is_left else -1
    a, b = _halves(x, axis)[::order]
    form: Any = "none" if is_exact else "tanh"
    if _again():
        parts = replayed(lambda a, b: times(ops.gelu(a, approximate=form), b), g, a, b)
    else:
        gate = ops.gelu(a, approximate=form)
        parts = [_call("GeluBackwardV2", times(g, b), a, form), times(g, gate)]
    return fh.concat(parts[::order], axis)


@rule("RotaryPositionEmbedding", widens=True)
def _rotary_embedding(g: Any, x: Any, cos: Any, sin: Any, mode: int) -> Any:
    def turned(y: Any) -> Any:
        return run(Request("RotaryPositionEmbedding", y, zeros((), y.dtype), one, mode))

    one = _fills.ones((), dtype=g.dtype)
    return (
        lambda: ops.subtract(times(g, cos), turned(times(g, sin))),
        lambda: times(g, x),
        lambda: times(g, turned(x)),
    )


def _rstd(x: Any, axes: Any, eps: float) -> Any:
    return ops.rsqrt(ops.add(fh.mean(times(x, x), axes, True), eps))


def _standardised(x: Any, axes: Any, eps: float) -> Any:
    centred = ops.subtract(x, fh.mean(x, axes, True))
    return times(centred, _rstd(centred, axes, eps))


def _affine(x: Any, weight: Any, bias: Any) -> Any:
    return total(x if weight is None else times(x, weight), bias)


@rule("LayerNorm")
def _layer_norm(g: Any, x: Any, shape: Any, weight: Any, bias: Any, eps: float) -> Any:
    def formula(x: Any, weight: Any, bias: Any) -> Any:
        return _affine(_standardised(x, list(range(-len(shape), 0)), eps), weight, bias)

    if _again():
        return replayed(formula, g, x, weight, bias)
    _, mean, rstd = _call("LayerNorm", x, shape, None, None, eps, outs=(True,) * 3)
    return _chosen("LayerNormBackward", (x, weight, bias), g, x, shape, mean, rstd, weight, bias)


@rule("GroupNorm")
def _group_norm(g: Any, x: Any, weight: Any, bias: Any, *numbers: Any) -> Any:
    *sizes, eps = numbers
    items, channels, area, groups = sizes

    def formula(x: Any, *affine: Any) -> Any:
        rows = _standardised(x.reshape(items, groups, channels // groups * area), -1, eps)
        columns = (None if y is None else y[:, None] for y in affine)
        return _affine(rows.reshape(items, channels, area), *columns).reshape(x.shape)

    if _again():
        return replayed(formula, g, x, weight, bias)
    _, mean, rstd = _call("GroupNorm", x, None, None, *numbers, outs=(True,) * 3)
    return _chosen("GroupNormBackward", (x, weight, bias), g, x, mean, rstd, weight, *sizes)


@rule("RmsNorm")
def _rms_norm(g: Any, x: Any, weight: Any, eps: float) -> Any:
    if _again():
        axes = list(range(-weight.ndim, 0))
        return replayed(lambda x, weight: times(x, _rstd(x, axes, eps), weight), g, x, weight)
    _, rstd = _call("RmsNorm", x, weight, eps, outs=(True, True))
    return _call("RmsNormGrad", g, x, rstd, weight, outs=(True, True))


@rule("AddRmsNorm")
def _add_rms_norm(grads: Any, x1: Any, x2: Any, weight: Any, eps: float) -> Any:
    def formula(x1: Any, x2: Any, weight: Any) -> Any:
        x = ops.add(x1, x2)
        rstd = _rstd(x, list(range(-weight.ndim, 0)), eps)
        return fh.rms_norm(x, weight.shape, weight, eps), rstd, x

    return replayed(formula, grads, x1, x2, weight)


class Bilinear(torch.autograd.Function):
    """One gradient of `f(a, b)`, which is linear in each, from the other operand and from `g`.

    `forms` are `f(a, b)` itself, `(g, b) -> a` and `(g, a) -> b`. Their gradients are each other.
    """

    @staticmethod
    def forward(ctx: Any, forms: Any, place: int, first: Any, second: Any) -> Any:
        ctx.forms, ctx.place = forms, place
        ctx.save_for_backward(first, second)
        return forms[place](first, second)

    @staticmethod
    def backward(ctx: Any, grad: Any) -> Any:
        corners = list(ctx.saved_tensors)
        corners.insert(ctx.place, grad)
        found = (
            Bilinear.apply(ctx.forms, i, *corners[:i], *corners[i + 1 :])
            for i in range(3)
            if i != ctx.place
        )
        return None, None, *found


@rule("Convolution")
def _convolution(g: Any, x: Any, weight: Any, bias: Any, *numbers: Any) -> Any:
    *window, math_type = numbers
    if not _again():
        return _chosen(
            "ConvolutionBackward", (x, weight, bias), g, x, weight, None, *window, more=[math_type]
        )
    shaped = [zeros(y.shape, y.dtype) for y in (x, weight)]

    def backward(g: Any, x: Any, weight: Any, mask: int) -> Any:
        outs = (True, None, None) if mask == 1 else (None, True, None)
        return _call("ConvolutionBackward", g, x, weight, None, *window, mask, math_type, outs=outs)

    forms = (
        lambda x, weight: _call("Convolution", x, weight, None, *numbers),
        lambda g, weight: backward(g, shaped[0], weight, 1),
        lambda g, x: backward(g, x, shaped[1], 2),
    )
    return (
        lambda: Bilinear.apply(forms, 1, g, weight),
        lambda: Bilinear.apply(forms, 2, g, x),
        lambda: fh.sum(g, [0, *range(2, g.ndim)]),
    )


class Linear(torch.autograd.Function):
    """The first of two linear `forms` that are each other's adjoint."""

    @staticmethod
    def forward(ctx: Any, forms: Any, x: Any) -> Any:
        ctx.forms = forms
        return forms[0](x)

    @staticmethod
    def backward(ctx: Any, grad: Any) -> Any:
        return None, Linear.apply(ctx.forms[::-1], grad)


@rule("AvgPool2d", reads_inputs=False)
def _avg_pool2d(g: Any, x: Any, *numbers: Any) -> Any:
    forms = (
        lambda g: _call("AvgPool2dBackward", g, zeros(x.shape, x.dtype), *numbers),
        lambda y: _call("AvgPool2d", y, *numbers),
    )
    return Linear.apply(forms, g)


@rule("MaxPool")
def _max_pool2d(g: Any, x: Any, kernel: Any, strides: Any, _: Any, *numbers: Any) -> Any:
    padding, dilation, rounds_up = numbers
    if len(padding) == 4:
        raise RuntimeError("max_pool2d: for a gradient, `padding` must be the same on both sides")
    window = (kernel, strides, padding or [0], dilation or [1], bool(rounds_up))
    _, places = _call("MaxPool2dWithIndices", x.detach(), *window, outs=(True, True))
    forms = (
        lambda g: _call("MaxPool2dWithIndicesBackward", g, x, places, *window),
        lambda y: fh.gather(y.flatten(-2), -1, places.flatten(-2)).reshape(places.shape),
    )
    return Linear.apply(forms, g)


def _attended(q: Any, k: Any, v: Any, shift: Any, hidden: Any, scale: float) -> Any:
    """As a formula, which holds all of the scores."""
    split = (k.shape[1], q.shape[1] // k.shape[1])
    scores = times(fh.matmul(q.unflatten(1, split), k[:, :, None].mT).flatten(1, 2), scale)
    if shift is not None:
        scores, unseen = ops.add(scores, shift), ops.isneginf(shift)
        hidden = unseen if hidden is None else ops.logical_or(hidden, unseen)
    if hidden is None:
        weights = fh.softmax(scores)
    else:  # A query that sees no key gives 0.
        fill = ops.where(fh.all(hidden, -1, True), 0.0, -math.inf)
        weights = ops.where(hidden, 0, fh.softmax(ops.where(hidden, fill, scores)))
    return fh.matmul(weights.unflatten(1, split), v[:, :, None]).flatten(1, 2)


def _attention_in_bands(g: Any, inputs: Any, hidden: Any, scale: float, mode: int) -> Any:
    """The gradients of `q`, `k`, `v` and the shift, for a few queries at a time."""
    q, k, v, shift = inputs
    queries, keys = q.shape[2], k.shape[2]
    step = max(MOST_SCORES // max(q.shape[0] * q.shape[1] * keys, 1), 1)
    by_band: list[list[Any]] = [[], [], [], []]
    adds_up = (False, True, True, shift is not None and shift.shape[2] == 1)
    for start in range(0, max(queries, 1), step):
        rows = slice(start, start + step)
        with torch.inference_mode(False), torch.enable_grad():
            band, own, unseen = (
                x if x is None or x.shape[2] == 1 else x[:, :, rows] for x in (q, shift, hidden)
            )
        if mode == CAUSAL:
            places = _sequences.arange(max(queries, keys), dtype=torch.int64)
            unseen = ops.greater(places[:keys], places[:queries][rows, None])
        formula = functools.partial(_attended, hidden=unseen, scale=scale)
        found = replayed(formula, g[:, :, rows], band, k, v, own)
        for parts, part, adds in zip(by_band, found, adds_up, strict=True):
            if part is not None:
                parts.append(total(parts.pop(), part) if adds and parts else part)
    return [fh.concat(parts, 2) if parts else None for parts in by_band]


@rule("FusedInferAttentionScoreV2")
def _attention(g: Any, q: Any, keys: Any, values: Any, *others: Any) -> Any:
    (k,), (v,), (shift, hidden) = keys, values, others[:2]
    heads, scale, _, _, layout, _, mode = others[21:28]
    absent = [None] * 13  # For the operator's other tensors.
    if _again() or shift is not None:
        return *_attention_in_bands(g, (q, k, v, shift), hidden, scale, mode), *absent
    numbers = (None, scale, 1.0, 0, 0, heads, layout, 0, mode)
    masks = (None, None, None, hidden)
    *statistics, y = _call(
        "FlashAttentionScore", q, k, v, *masks, *numbers, outs=(True, True, None, True)
    )
    given = (q, k, v, g, *masks, *statistics, None, y, *numbers)
    return *_call("FlashAttentionScoreGrad", *given, outs=(True, True, True, None)), None, *absent
