"""The layers of neural networks whose arguments in PyTorch are not their operators'."""

import math
from typing import Any

import numpy as np

from .. import _array_functions as fh
from .. import _operators as ops
from .._compute import Request, run
from .._dtypes import FLOAT, kind_of, name_of
from .._errors import show
from .._numbers import as_integers, as_number, is_set
from .._operator import ALL_MASK, CAUSAL
from .._typing import Axes, Operand
from .views import array_of, broadcast

FIRST_ONLY = (True, None, None)


def group_norm(
    x: Operand,
    num_groups: int,
    weight: Operand | None = None,
    bias: Operand | None = None,
    eps: float = 1e-5,
    *,
    out: Any = None,
) -> Any:
    """`layer_norm` over each of `num_groups` runs of the channels, which are the second axis.

    `weight` and `bias` have a value for each channel.
    """
    array = array_of(x, "group_norm")
    shape = (*array.shape, 1, 1)
    sizes = (shape[0], shape[1], math.prod(shape[2:]), num_groups)
    return Request("GroupNorm", array, weight, bias, *sizes, eps, out=out, wanted=FIRST_ONLY)


def rms_norm(
    x: Operand,
    normalized_shape: Axes,
    weight: Operand | None = None,
    eps: float | None = None,
    *,
    out: Any = None,
) -> Any:
    """`x / sqrt(mean(x^2) + eps) * weight`, over the last axes, which have `normalized_shape`.

    By default `eps` is the spacing at 1 of float32, or of float64 for that dtype.
    """
    array = array_of(x, "rms_norm")
    shape = as_integers(normalized_shape, "rms_norm: each size of `normalized_shape`")
    if weight is None:
        weight = np.broadcast_to(np.float32(1), [max(size, 0) for size in shape])
    if list((gamma := array_of(weight, "rms_norm", "weight")).shape) != shape:
        raise ValueError(f"rms_norm: `weight` must have shape {shape}, but has {list(gamma.shape)}")
    if eps is None:
        eps = 2.0 ** (-52 if name_of(array.dtype) == "float64" else -23)
    return Request("RmsNorm", array, gamma, eps, out=out, wanted=(True, None))


def avg_pool2d(
    x: Operand,
    kernel_size: Axes,
    stride: Axes | None = None,
    padding: Axes = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
    *,
    out: Any = None,
) -> Any:
    """The mean of each window of the last two axes. By default the windows lie side by side.

    With `ceil_mode`, a last window may hang over the edge.
    """
    if divisor_override == 0:
        raise ValueError("avg_pool2d: `divisor_override` must not be 0")
    window = (kernel_size, () if stride is None else stride, padding, ceil_mode)
    return Request("AvgPool2d", x, *window, count_include_pad, divisor_override or 0, 0, out=out)


def max_pool2d(
    x: Operand,
    kernel_size: Axes,
    stride: Axes | None = None,
    padding: Axes = 0,
    dilation: Axes = 1,
    ceil_mode: bool = False,
    *,
    out: Any = None,
) -> Any:
    """The largest value in each window of the last two axes, or NaN if it has one.

    By default the windows lie side by side. With `ceil_mode`, a last one may hang over the edge.
    """
    strides = () if stride is None else stride
    rounds_up = int(is_set(ceil_mode, "max_pool2d: `ceil_mode`"))
    return Request("MaxPool", x, kernel_size, strides, 0, padding, dilation, rounds_up, out=out)


def _with_four_axes(x: Any, batch: tuple[int, ...]) -> Any:
    """[batch, heads, places, width], with all of `batch` as one axis."""
    inner = (1, 1, 1, *x.shape)[-3:]
    if tuple(x.shape) != (*batch, *inner):
        x = broadcast(x, (*batch, *inner))
    return x if len(batch) == 1 else x.reshape((math.prod(batch), *inner))


def _distinct_mask(mask: Any, scores: tuple[int, ...]) -> Any:
    """With the rank of the scores, and size 1 where it only repeats."""
    subject = "scaled_dot_product_attention: `attn_mask`"
    pairs = zip(mask.shape[::-1], scores[::-1], strict=False)
    if mask.ndim > len(scores) or any(own not in (1, size) for own, size in pairs):
        raise ValueError(f"{subject} must broadcast to {list(scores)}, but has {list(mask.shape)}")
    if (dtype := name_of(mask.dtype)) != "bool" and kind_of(dtype) != FLOAT:
        raise TypeError(f"{subject} must have a bool or floating dtype, but has {dtype}")
    strides = mask.strides if isinstance(mask, np.ndarray) else mask.stride()
    new_axes = [None] * (len(scores) - mask.ndim)
    return mask[(*new_axes, *(slice(None if stride else 1) for stride in strides))]


def _attend(q: Any, k: Any, v: Any, mask: Any, scale: float, mode: int) -> Any:
    """The arrays have one rank. Gives a Request if that is 4."""
    batch, shape = tuple(q.shape[:-3]), (*q.shape[:-1], v.shape[-1])
    terms = [None, None]  # What is added to the scores, and which of them are hidden.
    if mask is not None:
        # The operator has one batch axis, and to merge several would write this mask out again.
        if 1 < math.prod(mask.shape[:-3]) < math.prod(batch) and 1 not in mask.shape[-2:]:
            items = ([x[i % len(x)] for x in (q, k, v, mask)] for i in range(batch[0]))
            parts = (_attend(a, b, c, d, scale, mode) for a, b, c, d in items)
            return fh.stack([run(x) if isinstance(x, Request) else x for x in parts])
        is_bool = name_of(mask.dtype) == "bool"
        terms[is_bool] = _with_four_axes(ops.logical_not(mask) if is_bool else mask, batch)
    q, k, v = (_with_four_axes(x, batch) for x in (q, k, v))
    numbers = (q.shape[1], scale, 0, 0, "BNSD", k.shape[1], mode, 0, 0, 0, False, 0, 0)
    arguments = (q, [k], [v], *terms, *[None] * 19, *numbers)
    request = Request("FusedInferAttentionScoreV2", *arguments, wanted=(True, None))
    return request if len(shape) == 4 else run(request).reshape(shape)


def scaled_dot_product_attention(
    query: Operand,
    key: Operand,
    value: Operand,
    attn_mask: Operand | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Any:
    """`softmax(scale * query @ key.mT + attn_mask) @ value`, without holding all of the scores.

    A bool mask is true for the keys that a query sees, and with `is_causal` it sees none after its
    own place. With `enable_gqa`, runs of query heads share a head of `key` and `value`.
    """
    name = "scaled_dot_product_attention"
    given = {"query": query, "key": key, "value": value}
    q, k, v = (array_of(x, name, word) for word, x in given.items())
    if dropout_p != 0:
        raise ValueError(f"{name}: `dropout_p` must be 0, but is {show(dropout_p)}")
    if (is_causal := is_set(is_causal, f"{name}: `is_causal`")) and attn_mask is not None:
        raise ValueError(f"{name}: `attn_mask` must be None, since `is_causal` is set")
    shapes = [list(x.shape) for x in (q, k, v)]
    if min(map(len, shapes)) < 2 or len(set(map(len, shapes))) > 1:
        raise ValueError(f"{name}: the arrays must have one rank, of 2 or more, but have {shapes}")
    heads, key_heads = ((1, *x.shape)[-3] for x in (q, k))
    if key_heads not in (1, heads) and not is_set(enable_gqa, f"{name}: `enable_gqa`"):
        raise ValueError(f"{name}: `key` must have {heads} heads or 1, but has {key_heads}")
    batch = tuple(q.shape[:-3])
    if any(own not in (1, size) for x in shapes for own, size in zip(x, batch, strict=False)):
        raise ValueError(f"{name}: the batches must broadcast to that of `query`, but are {shapes}")
    mask = None
    if attn_mask is not None:
        mask = _distinct_mask(array_of(attn_mask, name, "attn_mask"), (*q.shape[:-1], k.shape[-2]))
    if scale is None:
        scale = 1 / math.sqrt(q.shape[-1] or 1)
    factor = as_number(scale, f"{name}: `scale`", FLOAT)
    return _attend(q, k, v, mask, factor, CAUSAL if is_causal else ALL_MASK)
