"""The cases of array_references.py for what training needs. A gradient's reference is autograd."""

import math

from array_draws import FLOATS
from array_references import case, entry, torch
from layer_references import (
    WIDE_FLOATS,
    convolved,
    images,
    in_groups,
    maybe,
    numbers,
    standardised,
    with_last_sizes,
)
from layer_references import group_norm as group_norm_reference
from linalg_references import with_addend

F = torch.nn.functional
REDUCTIONS = ("none", "mean", "sum")


def gradients(function, g, *inputs):
    with torch.enable_grad():
        leaves = [x.detach().requires_grad_() for x in inputs]
        return torch.autograd.grad(function(*leaves), leaves, g, materialize_grads=True)


def outputs(count):
    return (True,) * count


def plain(name, draw, theirs, count=1, **options):
    case(name, draw, theirs, entry(name, outs=outputs(count)), **options)


def masked(name, draw, theirs, arrange, **options):
    """The last argument is a mask of the three gradients, as bits."""

    def chosen(items, mask, other=()):
        return [y for i, x in enumerate(items) for y in ([x] if mask >> i & 1 else other)]

    case(
        name,
        lambda d: (*draw(d), d.randint(1, 7)),
        lambda *given: chosen(theirs(*given[:-1]), given[-1]),
        lambda *given: entry(name, arrange, tuple(chosen(outputs(3), given[-1], [None])))(*given),
        **options,
    )


def with_gradient(draw, forward):
    """Puts one for the result first. Arguments that PyTorch refuses get one of rank 0."""

    def both(d):
        given = draw(d)
        try:
            return d.like(given[0], forward(*given).shape, reach=2), *given
        except (RuntimeError, ValueError, IndexError):
            return d.like(given[0], []), *given

    return both


# Activations


def values(*choices, dtypes=FLOATS, **options):
    return lambda d: (d.array(dtypes, reach=20, **options), *map(d.choice, choices))


def backward(name, forward, draw, arrange=None, count=1, **options):
    """The first `count` arguments have gradients."""
    case(
        name,
        with_gradient(draw, forward),
        lambda g, *given: gradients(lambda *x: forward(*x, *given[count:]), g, *given[:count]),
        entry(name, arrange or (lambda *given: given), outputs(count)),
        **options,
    )


def with_slopes(d):
    x = d.array(FLOATS)
    return x, d.like(x, [x.shape[1] if x.ndim > 1 and x.shape[1] and d.flag() else 1])


def elu(x, alpha, scale, rate, _is_result):
    return torch.ops.aten.elu(x, alpha, scale, rate)


def elu_arguments(g, x, *numbers):
    return g, *numbers, elu(x, *numbers) if numbers[-1] else x


def along(d):
    return (x := d.array(WIDE_FLOATS)), d.axis(x)


BOUNDS = ([-1, -0.25], [0.5, 2])
REACH = [0, 0.5, 1]
plain("Celu", values([0.5, 2, -2, 0], special=True), F.celu, ulp=5)
plain("Hardtanh", values(*BOUNDS, special=True), F.hardtanh)
plain("Hardshrink", values(REACH, special=True), F.hardshrink)
plain("Softshrink", values([*REACH, -1], special=True), F.softshrink)
plain("Mish", values(special=True), F.mish, ulp=4)
plain("Prelu", with_slopes, F.prelu)
backward("PreluBackward", F.prelu, with_slopes, count=2, ulp=0.5)
backward("ThresholdBackward", lambda x, at: F.threshold(x, at, 3), values(REACH, special=True))
backward("HardshrinkBackward", F.hardshrink, values(REACH))
backward("SoftshrinkBackward", F.softshrink, values(REACH))
backward("HardtanhBackward", F.hardtanh, values(*BOUNDS))
backward(
    "LeakyReluBackward",
    lambda x, slope, _: F.leaky_relu(x, slope),
    values([0.25, 2], [False, True], special=True),
)
backward(
    "EluBackward",
    elu,
    values([1, 0.5], [1, 2], [1, 0.5], [False, True], dtypes=WIDE_FLOATS),
    elu_arguments,
    ulp=4,
)
backward("GeluBackward", lambda x: F.gelu(x, approximate="tanh"), values(), ulp=8)
backward("HardswishBackward", F.hardswish, values(), ulp=2)
backward("SiluBackward", F.silu, values(), ulp=4)
backward("SoftplusBackward", F.softplus, values([1, 2, -0.5], [1, 20]), ulp=4)
backward(
    "GeluBackwardV2",
    lambda x, form: F.gelu(x, approximate=form),
    values(["none", "tanh", "none", "tanh", "erf"]),
    ulp=8,
)
for name, forward, draw in (
    ("SigmoidBackward", torch.sigmoid, values(dtypes=WIDE_FLOATS)),
    ("TanhBackward", torch.tanh, values(dtypes=WIDE_FLOATS)),
    ("SoftmaxBackward", torch.softmax, along),
    ("LogSoftmaxBackward", torch.log_softmax, along),
):

    def from_result(g, x, *axis, forward=forward):
        return g, forward(x, *(i if i < max(x.ndim, 1) else 0 for i in axis)), *axis

    backward(name, forward, draw, from_result, ulp=8)

# Embeddings, and others that are made of one or two operators


def rows_of(d):
    weight = d.array(FLOATS, [d.size(), d.size(0)])
    return weight, d.indices(len(weight), d.shape(0, 3))


def embedded(weight, indices, padding=-1, scales=False):
    return F.embedding(indices, weight, None if padding < 0 else padding, scale_grad_by_freq=scales)


def gemm_arguments(c, a, b, beta, alpha, turns_a, turns_b):
    return a.T if turns_a else a, b.T if turns_b else b, c, alpha, beta, turns_a, turns_b, 0


def dropped(x, mask, share):
    places = torch.arange(x.numel()).reshape(x.shape)
    return torch.where(mask.long()[places // 8] >> places % 8 & 1 == 1, x / (1 - share), 0)


def mean_or_self(x, axes, keeps, skips):
    return x if skips and axes is None else x.mean(axes, keeps)


plain(
    "MeanV2", lambda d: (x := d.array(FLOATS), d.axes(x), d.flag(), d.flag()), mean_or_self, ulp=1
)
plain("Embedding", rows_of, embedded, accepts_more=True)
backward(
    "EmbeddingDenseBackward",
    embedded,
    lambda d: (*rows_of(d), d.choice([-1, 0]), d.flag()),
    lambda g, weight, indices, *others: (g, indices, len(weight), *others),
    ulp=8,
    accepts_more=True,
)

case(
    "OneHot",
    lambda d: (x := d.array("int32"), d.size(), d.array(FLOATS, [1]), d.axis(x, 1)),
    lambda x, count, on, axis: torch.where(x[..., None] == torch.arange(count), on, -on).movedim(
        -1, axis
    ),
    entry("OneHot", lambda x, count, on, axis: (x, count, on, -on, axis)),
)
case(
    "Gemm",
    lambda d: (*with_addend(2, 2)(d), d.flag(), d.flag()),
    lambda c, a, b, beta, alpha, *_: torch.addmm(c, a, b, beta=beta, alpha=alpha),
    entry("Gemm", gemm_arguments),
    ulp=0.5,
)
plain(
    "DropoutDoMask",
    lambda d: (
        x := d.array(FLOATS),
        d.array("uint8", [x.numel() // 8 + 1], reach=255),
        d.choice([0, 0.75]),
    ),
    dropped,
)

# Losses


def loss(function):
    return lambda *given: function(*given[:-1], reduction=REDUCTIONS[given[-1]])


def with_targets(d):
    return (x := d.array(FLOATS)), d.like(x), d.randrange(3)


def chances(d):
    x = d.array(FLOATS, reach=4).abs()
    return x, d.like(x, reach=4).abs(), maybe(d, x, d.smaller(x.shape)), d.randrange(3)


def logits(d):
    x, target, *others = chances(d)
    return d.like(x, reach=400), target, maybe(d, x, x.shape[-1:]), *others


def with_logits(x, target, weight, positive, reduction):
    return F.binary_cross_entropy_with_logits(
        x, target, weight, reduction=REDUCTIONS[reduction], pos_weight=positive
    )


def classes(d):
    x = d.array(FLOATS, [*d.shape(0, 1), d.size()])
    weight = d.like(x, x.shape[-1:]).abs() + 0.25
    target = d.indices(x.shape[-1], x.shape[:-1])
    ignored = d.choice([-100, 0])
    return (
        x,
        target.masked_fill(d.array("bool", target.shape), ignored),
        weight,
        d.randrange(3),
        ignored,
    )


def nll_loss(x, target, weight, reduction, ignored):
    return F.nll_loss(x, target, weight, reduction=REDUCTIONS[reduction], ignore_index=ignored)


def total_weight(_x, target, weight, _reduction, ignored):
    return weight[target[target != ignored] % len(weight)].sum()


plain("MseLoss", with_targets, loss(F.mse_loss), ulp=1)
backward("MseLossBackward", loss(F.mse_loss), with_targets, ulp=2)
plain("BinaryCrossEntropy", chances, loss(F.binary_cross_entropy), ulp=16)
backward("BinaryCrossEntropyBackward", loss(F.binary_cross_entropy), chances, ulp=3)
plain("BinaryCrossEntropyWithLogits", logits, with_logits, ulp=64)
plain("NLLLoss", classes, lambda *x: (nll_loss(*x), total_weight(*x)), 2, ulp=1)
backward("NLLLossBackward", nll_loss, classes, lambda g, *x: (g, *x, total_weight(*x)), ulp=2)

# Norms


def or_neutral(x, shape, weight, bias):
    return (x.new_ones(shape) if weight is None else weight), (
        x.new_zeros(shape) if bias is None else bias
    )


def batches(dtypes):
    def draw(d):
        x = d.array(dtypes, [max(size, 2) for size in d.shape(2, 5)])
        weight, bias = (maybe(d, x, x.shape[1:2]) for _ in range(2))
        running = d.like(x, x.shape[1:2]), d.like(x, x.shape[1:2]).abs()
        return x, weight, bias, *running, d.flag()

    return draw


def batch_statistics(x):
    return torch.var_mean(x, [0, *range(2, x.ndim)], correction=0)[::-1]


def batch_norm(x, weight, bias, mean, variance, is_training):
    running = mean.clone(), variance.clone()
    y = F.batch_norm(x, *running, weight, bias, is_training, 0.25, 0.5)
    saved = batch_statistics(x.double()) if is_training else (mean, variance)
    return *running, y, *(z.to(torch.promote_types(x.dtype, torch.float)) for z in saved)


def our_batch_norm(x, weight, bias, mean, variance, is_training):
    saved = (x.new_empty(mean.shape, dtype=torch.promote_types(x.dtype, torch.float)) for _ in "mv")
    outs = (mean.clone(), variance.clone(), x.new_empty(x.shape), *saved)
    entry("BatchNorm", outs=outs)(x, weight, bias, is_training, 0.25, 0.5)
    return outs


def first_is_gradient(draw):
    return lambda d: (d.like((given := draw(d))[0]), *given)


def layer_norm_arguments(g, x, sizes, weight, bias, eps, mask):
    kept = (*x.shape[: -len(sizes)], *[1] * len(sizes))
    _, *statistics = standardised(x, x.flatten(-len(sizes)), eps)
    return g, x, sizes, *(y.reshape(kept) for y in statistics), weight, bias, mask


def group_norm_arguments(g, x, groups, weight, bias, eps, mask):
    _, *statistics = group_norm_reference(x, groups, weight, bias, eps)
    return g, x, *statistics, weight, *x.shape[:2], math.prod(x.shape[2:]), groups, mask


def nonempty(draw):
    def again(d):
        d.trial += 12 * (8 <= d.trial < 20)
        return draw(d)

    return again


case("BatchNorm", batches(FLOATS), batch_norm, our_batch_norm, ulp=6)
case(
    "BatchNorm of the batch alone",
    lambda d: batches(FLOATS)(d)[:3],
    lambda x, *affine: F.batch_norm(x, None, None, *affine, True, 0.25, 0.5),
    entry("BatchNorm", lambda *given: (*given, True, 0.25, 0.5), (None, None, True, None, None)),
    ulp=6,
)
masked(
    "BatchNormBackward",
    first_is_gradient(batches(WIDE_FLOATS)),
    lambda g, x, w, b, *others: gradients(
        lambda *y: batch_norm(*y, *others)[2], g, x, *or_neutral(x, x.shape[1], w, b)
    ),
    lambda g, x, w, _, *rest: (g, x, w, *rest[:2], *batch_statistics(x), rest[2], 0.5, rest[3]),
    ulp=64,
)
masked(
    "LayerNormBackward",
    first_is_gradient(with_last_sizes(WIDE_FLOATS)),
    lambda g, x, sizes, w, b, eps: gradients(
        lambda y, *affine: F.layer_norm(y, sizes, *affine, eps), g, x, *or_neutral(x, sizes, w, b)
    ),
    layer_norm_arguments,
    ulp=512,  # With a small `eps`, the reference's terms cancel.
)
masked(
    "GroupNormBackward",
    first_is_gradient(nonempty(in_groups(WIDE_FLOATS))),
    lambda g, x, groups, w, b, eps: gradients(
        lambda y, *affine: group_norm_reference(y, groups, *affine, eps)[0],
        *(g, x, *or_neutral(x, x.shape[1], w, b)),
    ),
    group_norm_arguments,
    ulp=32,
)
backward(
    "RmsNormGrad",
    lambda x, gamma: F.rms_norm(x, gamma.shape, gamma, 0.5),
    lambda d: (x := d.array(WIDE_FLOATS, d.shape(1)), d.like(x, x.shape[d.randrange(x.ndim) :])),
    lambda g, x, gamma: (g, x, (x.flatten(-gamma.ndim).square().mean(-1) + 0.5).rsqrt(), gamma),
    count=2,
    ulp=32,
)

# Windows


def convolution_gradients(g, x, weight, bias, *window):
    channels = weight.shape[1] * window[-1] if window[3] else len(weight)
    bias = x.new_zeros(channels) if bias is None else bias
    return gradients(lambda *y: torch.convolution(*y, *window), g, x, weight, bias)


def windows(d):
    kernel = numbers(d, 2, 1, 4)
    return (
        images(d),
        kernel,
        d.choice([[], numbers(d, 2, 1, 3)]),
        [d.randint(0, n // 2) for n in kernel],
    )


def maxima(d, **options):
    _, kernel, stride, padding = windows(d)
    return images(d, **options), kernel, stride, padding, numbers(d, 2, 1, 2), d.flag()


def max_pool_arguments(g, x, *window):
    try:
        return g, x, torch.ops.aten.max_pool2d_with_indices(x, *window)[1].int(), *window
    except RuntimeError:
        return g, x, g.int(), *window


def resized(d):
    return images(d), numbers(d, 2, 1, 11)


masked(
    "ConvolutionBackward",
    with_gradient(convolved, torch.convolution),
    convolution_gradients,
    lambda g, x, weight, _, *others: (g, x, weight, None, *others, 0),
    ulp=0.5,
)
backward(
    "AvgPool2dBackward",
    lambda *given: F.avg_pool2d(*given[:-1], given[-1] or None),
    lambda d: (*windows(d), d.flag(), d.flag(), d.choice([0, 0, 3])),
    lambda *given: (*given, 0),
    ulp=2,
)
plain("AdaptiveAvgPool2d", resized, F.adaptive_avg_pool2d, ulp=2)
backward("AdaptiveAvgPool2dBackward", F.adaptive_avg_pool2d, resized, lambda g, x, _: (g, x), ulp=4)
plain(
    "MaxPool2dWithIndices",
    lambda d: maxima(d, special=True),
    torch.ops.aten.max_pool2d_with_indices,
    2,
)
backward("MaxPool2dWithIndicesBackward", F.max_pool2d, maxima, max_pool_arguments)

# Attention

LAYOUTS = {
    "BNSD": lambda x: x,
    "BSND": lambda x: x.transpose(1, 2),
    "BSH": lambda x: x.transpose(1, 2).flatten(2),
}


def attention_inputs(d):
    """Now and then there are several blocks of queries and of keys."""
    queries, keys = (d.randint(130, 300), 270) if d.trial % 20 == 19 else (d.size(), d.size())
    batch, heads, shares, depth, width = numbers(d, 5, 1, 2 if keys == 270 else 3)
    q = d.array(WIDE_FLOATS, [batch, heads * shares, queries, depth], reach=4)
    k, v = (d.like(q, [batch, heads, keys, size], reach=4) for size in (depth, width))
    mask = d.choice([None, d.array("bool", [d.choice([1, batch]), 1, queries, keys])])
    band = d.choice([[65536, 65536], numbers(d, 2, 0, 3), [140, 0]])
    return q, k, v, mask, *band, d.choice(list(LAYOUTS)), d.randrange(5)


def attention(q, k, v, mask, before, after, _layout, mode):
    """Gives each query's largest score and its total too."""
    k, v = (x.repeat_interleave(q.shape[1] // x.shape[1], 1) for x in (k, v))
    queries, keys = q.shape[2], k.shape[2]
    ahead = torch.arange(keys) - torch.arange(queries)[:, None] - (keys - queries) * (mode > 2)
    hidden = (
        mask
        if mask is not None and mode < 2
        else ahead > 0
        if mode in (2, 3)
        else ahead > keys + queries
    )
    if mode == 4 or (mode == 0 and mask is not None):
        hidden = hidden | (ahead > after) | (ahead < -before)
    scores = (q @ k.mT * 0.5).masked_fill(hidden, -math.inf)
    largest = scores.detach().amax(-1, True)
    powers = (scores - largest.nan_to_num(neginf=0)).exp()
    totals = powers.sum(-1, True)
    return *(x.expand(-1, -1, -1, 8) for x in (largest, totals)), powers / totals.masked_fill(
        totals == 0, 1
    ) @ v


def attention_arguments(q, k, v, mask, before, after, layout, mode):
    tensors = *map(LAYOUTS[layout], (q, k, v)), None, None, None, mask
    return *tensors, None, 0.5, 1.0, before, after, q.shape[1], layout, 0, mode


def attention_gradient_arguments(g, *given):
    *statistics, y = attention(*given)
    q, k, v, *others = attention_arguments(*given)
    arranged = LAYOUTS[given[-2]]
    return q, k, v, arranged(g), *others[:4], *statistics, None, arranged(y), *others[4:]


case(
    "FlashAttentionScore",
    attention_inputs,
    lambda *given: (*(found := attention(*given))[:2], LAYOUTS[given[-2]](found[2])),
    entry("FlashAttentionScore", attention_arguments, (True, True, None, True)),
    ulp=16,
)
case(
    "FlashAttentionScoreGrad",
    with_gradient(attention_inputs, lambda *given: attention(*given)[2]),
    lambda g, *given: [
        LAYOUTS[given[-2]](x)
        for x in gradients(lambda *y: attention(*y, *given[3:])[2], g, *given[:3])
    ],
    entry("FlashAttentionScoreGrad", attention_gradient_arguments, (*outputs(3), None)),
    ulp=32,
)

# Lists


def each(name, count, theirs, *choices, arrange=lambda *given: given, **options):
    """The first `count` arguments are lists of three tensors."""

    def draw(d):
        first = [d.array(FLOATS) for _ in range(3)]
        others = ([d.like(x).abs() + 0.25 for x in first] for _ in range(count - 1))
        return first, *others, *map(d.choice, choices)

    name = f"Foreach{name}"
    case(name, draw, theirs, entry(name, arrange, outputs(3)), **options)


each("AddScalarV2", 1, torch._foreach_add, [2, -0.5], ulp=0.5)
each("MulScalarV2", 1, torch._foreach_mul, [2, -0.75], ulp=0.5)
each("MaximumScalarV2", 1, torch._foreach_maximum, [1, -0.5])
each("MinimumScalarV2", 1, torch._foreach_minimum, [1, -0.5])
each("MulList", 2, torch._foreach_mul, ulp=0.5)
each("Sqrt", 1, torch._foreach_sqrt, ulp=1)
each("LerpScalar", 2, torch._foreach_lerp, [0.25, 0.75], ulp=0.5)
each("AddcmulScalarV2", 3, torch._foreach_addcmul, [2, -0.25], ulp=0.5)
each(
    "AddcdivScalarList",
    3,
    torch._foreach_addcdiv,
    [[2.0, -0.25, 0.5]],
    arrange=lambda *given: (*given[:3], torch.tensor(given[3])),
    ulp=2,
)
each("Norm", 1, lambda x, p: [torch.linalg.vector_norm(y, p) for y in x], [1, 2], ulp=4)
