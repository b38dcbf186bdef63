"""Compares the gradients of every array function with PyTorch's, or with finite differences."""

import inspect
import math
import subprocess
import sys

import numpy as np
import pytest
from array_draws import Draw
from array_references import CASES, torch
from libraries import quietly
from test_array_operators import TRIALS, as_tuple, in_double, mapped, reference, tensors_in

import foothill as fh
from foothill._front import ArrayFunction
from foothill._gradients import layers

# They take a tensor that requires a gradient, and give only integers or truths.
WHOLE = {
    "all": lambda x: fh.all(x),
    "any": lambda x: fh.any(x),
    "argmax": lambda x: fh.argmax(x),
    "argmin": lambda x: fh.argmin(x, 0),
    "argsort": lambda x: fh.argsort(x),
    "array_equal": lambda x: fh.array_equal(x, x, True),
    "bucketize": lambda x: fh.bucketize(x, x[0]),
    "count_nonzero": lambda x: fh.count_nonzero(x),
    "isin": lambda x: fh.isin(x, x),
    "matrix_rank": lambda x: fh.matrix_rank(x),
    "multinomial": lambda x: fh.multinomial(x, 1, seed=1),
    "nonzero": lambda x: fh.nonzero(x),
    "searchsorted": lambda x: fh.searchsorted(x, x),
}
# They refuse one.
REFUSING = {
    "arange": lambda x: fh.arange(x[0, 0]),
    "bernoulli": lambda x: fh.bernoulli(x),
    "copyto": lambda x: fh.copyto(torch.ones(2, 2), x),
    "fill_diagonal": lambda x: fh.fill_diagonal(x, 1),
    "full": lambda x: fh.full((2, 2), x),
    "histc": lambda x: fh.histc(x),
    "linspace": lambda x: fh.linspace(x[0, 0], 1),
    "logspace": lambda x: fh.logspace(x[0, 0], 1),
    "normal": lambda x: fh.normal(x, 1),
    "uniform": lambda x: fh.uniform(x[0, 0], 1, shape=2),
    "unique": lambda x: fh.unique(x),
    "unique_all": lambda x: fh.unique_all(x),
    "unique_consecutive": lambda x: fh.unique_consecutive(x),
    "unique_counts": lambda x: fh.unique_counts(x),
    "unique_inverse": lambda x: fh.unique_inverse(x),
    "unique_values": lambda x: fh.unique_values(x),
}
WITHOUT_FLOATS = {"eye", "ones", "randint", "randperm", "zeros"}

INDEX = torch.tensor([[2, 0, 2], [1, 1, 0]])
SQUARE, WIDE, TALL, CUBE = (2, 3, 3), (2, 4), (4, 2), (2, 2, 3)
IMAGE = (1, 2, 4, 3)
ZEROS = torch.tensor([[2, 0, -1.5, 3], [0, 0.5, 0, 2]])


def rebuilt(u, s, vh):
    """It does not depend on the vectors' phases."""
    return s, u[:, :2] * torch.tensor([1, 3]) @ vh[:2]


def scattered(how, includes_self):
    return lambda x, y: fh.scatter(x, 1, INDEX, y, how, include_self=includes_self)


def attended(*mask, **options):
    return lambda *x: fh.scaled_dot_product_attention(*x, *mask, enable_gqa=True, **options)


HEADS = [(1, 2, 3, 2), (1, 1, 2, 2), (1, 1, 2, 1)]
# For finite differences, to the second order: a name, a call, and its tensors or their shapes.
OF_COMPLEX = [
    ("cholesky", lambda x: fh.cholesky(x @ x.mH + torch.eye(3), upper=True), SQUARE),
    ("cumprod", lambda x: fh.cumprod(x, 1), ZEROS),
    ("cumsum", lambda x: fh.cumsum(x, 1, x.dtype, exclusive=True), WIDE),
    ("cumulative_prod", lambda x: fh.cumulative_prod(x, axis=0, include_initial=True), WIDE),
    ("cumulative_sum", lambda x: fh.cumulative_sum(x, axis=1, include_initial=True), WIDE),
    ("det", fh.det, SQUARE),
    ("diff", lambda x, y: fh.diff(x, 2, prepend=y), WIDE, ()),
    ("einsum", lambda x, y: fh.einsum("...ii,jk->...ik", x, y), SQUARE, WIDE),
    ("index_put", lambda x, y: fh.index_put(x, (None, INDEX[0]), y), WIDE, (3,)),
    ("index_put", lambda x, y: fh.index_put(x, (None, INDEX[0]), y, True), WIDE, (3,)),
    ("inv", fh.inv, SQUARE),
    ("matmul", fh.matmul, (2, 1, 2, 3), (3, 3, 1)),
    ("matrix_norm", lambda x: [fh.matrix_norm(x, p) for p in ("fro", "nuc", 2, -1)], TALL),
    ("matrix_power", lambda x: fh.matrix_power(x, -3), (2, 2)),
    ("outer", fh.outer, (2,), (3,)),
    ("pad", lambda x: fh.pad(x, (2, 1), "reflect"), WIDE),
    ("pinv", fh.pinv, WIDE),
    ("pinv", fh.pinv, TALL),
    ("pinv", fh.pinv, torch.eye(2)),
    ("prod", lambda x, y: (fh.prod(x), fh.prod(y, 1)), WIDE, ZEROS),
    ("qr", fh.qr, WIDE),
    ("qr", lambda x: (*fh.qr(x), fh.qr(x, "r").R, fh.qr(x, "complete").R), TALL),
    ("repeat", lambda x: fh.repeat(x, INDEX[0], 2), CUBE),
    ("scatter", lambda x, y: fh.scatter(x, 1, INDEX, y), WIDE, WIDE),
    ("scatter", scattered("prod", True), ZEROS, ZEROS),
    ("scatter", scattered("prod", False), ZEROS, ZEROS),
    ("slogdet", fh.slogdet, SQUARE),
    ("solve", fh.solve, SQUARE, (3,)),
    ("std_mean", lambda x: fh.std_mean(x, 1), WIDE),
    ("svd", lambda x: rebuilt(*fh.svd(x)), WIDE),
    ("svd", lambda x: rebuilt(*fh.svd(x, False)), TALL),
    ("svdvals", fh.svdvals, CUBE),
    ("take_along_axis", lambda x: fh.take_along_axis(x, -INDEX), (1, 4)),
    ("tensordot", lambda x, y: fh.tensordot(x, y, ([0], [1])), CUBE, TALL),
    ("triangular_solve", lambda x, a: fh.triangular_solve(x, a, False, True), WIDE, (2, 2)),
    ("var", lambda x: fh.var(x, 1, correction=0.5), WIDE),
    ("vecdot", fh.vecdot, CUBE, (3,)),
    ("vector_norm", lambda x: [fh.vector_norm(x, p, 1) for p in (1, 2, 3, math.inf)], WIDE),
]
OF_REAL = [
    ("add_rms_norm", fh.add_rms_norm, WIDE, WIDE, (4,)),
    ("avg_pool2d", lambda x: fh.avg_pool2d(x, 2, 1, 1), IMAGE),
    ("bincount", lambda x: fh.bincount(INDEX[0], x), (3,)),
    ("convolution", lambda *x: fh.convolution(*x, 2, 1), IMAGE, (1, 2, 2, 2), (1,)),
    ("convolution", lambda *x: fh.convolution(*x, None, 1, 0, 2, True, 1), CUBE, (2, 1, 2)),
    ("geglu", fh.geglu, WIDE),
    ("group_norm", lambda x, *affine: fh.group_norm(x, 1, *affine), CUBE, (2,), (2,)),
    ("layer_norm", lambda x, *affine: fh.layer_norm(x, 4, *affine), WIDE, (4,), (4,)),
    ("log_softmax", fh.log_softmax, WIDE),
    ("logsumexp", lambda x: fh.logsumexp(x, 1), WIDE),
    ("max_pool2d", lambda x: fh.max_pool2d(x, 2, 1), IMAGE),
    ("rms_norm", lambda x, weight: fh.rms_norm(x, 4, weight), WIDE, (4,)),
    ("rotary_embedding", fh.rotary_embedding, WIDE, (4,), (4,)),
    ("scaled_dot_product_attention", attended(is_causal=True), *HEADS),
    ("scaled_dot_product_attention", attended(INDEX.T > 1), *HEADS),
    ("scaled_dot_product_attention", attended(), *HEADS, (3, 2)),
    ("softmax", fh.softmax, WIDE),
    ("softmax_cross_entropy", fh.softmax_cross_entropy, WIDE, WIDE),
    ("swiglu", fh.swiglu, WIDE),
]
COMPARED = [
    case
    for case in CASES
    if case.name.islower() and case.name.split()[0] not in WHOLE.keys() | REFUSING.keys()
    if case.name != "bincount"  # PyTorch has no gradient for it.
]


def test_every_function_has_a_gradient_or_is_listed():
    """test_gradients.py has the element-wise ones."""
    public = {
        name
        for name, x in vars(fh).items()
        if isinstance(x, ArrayFunction) or name in (*fh._fills.__all__, *fh._random.__all__)
        if name[0] != "_" and not inspect.ismodule(x)
    }
    checked = {case.name.split()[0] for case in COMPARED} | {row[0] for row in OF_COMPLEX + OF_REAL}
    assert public == checked | WHOLE.keys() | REFUSING.keys() | WITHOUT_FLOATS


def leaf(*values, dtype=torch.float64):
    return torch.tensor(values, dtype=dtype, requires_grad=True)


@pytest.mark.parametrize("name", WHOLE)
def test_whole_results_do_not_mind_a_gradient(name):
    x = leaf([0.25, 0.5], [0.125, 1])
    torch.testing.assert_close(WHOLE[name](x), WHOLE[name](x.detach()))


@pytest.mark.parametrize("name", REFUSING)
def test_a_gradient_is_refused_rather_than_lost(name):
    with pytest.raises(ValueError, match="must not require a gradient"):
        REFUSING[name](leaf([0.25, 0.5], [0.125, 1]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: fh.sum(x, out=torch.ones(())), "sum: `out` must be None, since an input"),
        (lambda x: fh.put(y := torch.ones(2), [0, 1], x, out=y), "put: `out` must be None"),
        (lambda x: fh.pad(x, (1, 1), value=x[0]), "pad: `value` must not require a gradient"),
        (lambda x: fh.addr(x, x, x, beta=x[0]), "addr: `beta` must not require a gradient"),
        (lambda x: fh.sum([x[0], x[1]]), "sum: `x` must be convertible"),
        (lambda x: fh.svd(x[:, None]).U.sum().backward(), "svd: a gradient must reach only"),
        (lambda x: fh.qr(x[:, None], "complete").Q.sum().backward(), "qr: a gradient must reach"),
    ],
)
def test_what_would_lose_a_gradient_is_refused(call, message):
    with pytest.raises((ValueError, RuntimeError), match=message):
        call(leaf(1, 2))


def gradients_of(function, arguments, weights=None):
    """Of a weighted sum of the results. Also gives the weights."""
    leaves = mapped(lambda x: x.clone().requires_grad_(is_inexact(x)), arguments)
    results = as_tuple(function(*leaves))
    if weights is None:
        draw = Draw(len(results), 20)
        weights = [draw.like(y, reach=4) if y.requires_grad else None for y in results]
    pairs = [(y, g.to(y.dtype)) for y, g in zip(results, weights, strict=True) if g is not None]
    inputs = [x for x in tensors_in(leaves) if x.requires_grad]
    ys, gs = zip(*pairs, strict=True)
    return torch.autograd.grad(ys, inputs, gs, materialize_grads=True), weights


def is_inexact(x):
    return x.is_floating_point() or x.is_complex()


def is_comparable(case, arguments):
    """Not where the gradient is a matter of choice, or does not exist."""
    name, x = case.name.split()[0], tensors_in(arguments)[0]
    if name == "svd":
        values = torch.nn.functional.pad(torch.linalg.svdvals(x), (0, 1))
        are_distinct = x.numel() > 0 and values.diff().max() < -1e-3
        return are_distinct and not (arguments[1] and x.shape[-1] != x.shape[-2])
    if name.startswith(("var", "std")) and x.numel() <= arguments[-1]:
        return False
    if (
        name in ("index_add", "index_copy") and arguments[2].numel() == 0
    ):  # PyTorch fails on an empty index.
        return False
    if case.name == "sum as":
        return is_inexact(x) and arguments[-1] == torch.float64
    return is_inexact(x) and (name != "qr" or arguments[1] == "reduced")


def their_function(case):
    """PyTorch has no gradient for a scatter's source that is larger than its index."""
    if not case.name.startswith("scatter"):
        return case.theirs
    return lambda x, axis, index, source, *others: case.theirs(
        x, axis, index, source[tuple(map(slice, index.shape))], *others
    )


def distinct(x):
    return torch.randperm(x.numel(), generator=torch.manual_seed(1)).reshape(x.shape).to(x.dtype)


@pytest.mark.parametrize("case", COMPARED, ids=lambda case: case.name)
def test_agrees_with_autograd(case):
    compared = 0
    for trial in range(0, TRIALS, 2):
        arguments = case.draw(Draw(f"{case.name} {trial}", trial))
        if case.name in ("kthvalue", "median", "nanmedian"):  # Of equal values, any may be chosen.
            arguments = mapped(lambda x: distinct(in_double(x)), arguments)
        elif case.name == "scatter reducing" and not arguments[-1] and is_inexact(arguments[0]):
            # PyTorch would give a share of an extreme to an equal value that is left out.
            arguments[0].add_(0.125)
        elif case.name != "scaled_dot_product_attention":
            arguments = mapped(lambda x: x.nan_to_num(0.5, 1, -1), arguments)
        if not is_comparable(case, arguments) or not reference(case, arguments):
            continue
        with quietly():
            expected, weights = gradients_of(their_function(case), mapped(in_double, arguments))
        if not all(
            (x.abs() < torch.finfo(tensors_in(arguments)[0].dtype).max).all() for x in expected
        ):
            continue
        found, _ = gradients_of(case.ours, arguments, weights)
        for got, wanted in zip(found, expected, strict=True):
            error = {1: 8, 2: 300}[min(got.element_size() // 2, 2)] * torch.finfo(got.dtype).eps
            scale = wanted.abs().max().clamp_min(1).item() if wanted.numel() else 1
            described = mapped(lambda x: f"{x.dtype}{list(x.shape)}", arguments)
            torch.testing.assert_close(
                got,
                wanted.to(got.dtype),
                rtol=0,
                atol=error * scale,
                msg=lambda text, trial=trial, given=described: f"trial {trial}: {given}: {text}",
            )
        compared += 1
    assert compared >= 5


@pytest.mark.parametrize(
    ("row", "dtype"),
    [(row, torch.complex128) for row in OF_COMPLEX]
    + [(row, torch.float64) for row in OF_COMPLEX + OF_REAL],
    ids=lambda x: x[0] if isinstance(x, tuple) else str(x),
)
def test_agrees_with_finite_differences(row, dtype):
    _, function, *shapes = row
    torch.manual_seed(0)
    drawn = (x.to(dtype) if torch.is_tensor(x) else torch.randn(x, dtype=dtype) for x in shapes)
    inputs = [x.requires_grad_() for x in drawn]
    assert torch.autograd.gradcheck(function, inputs, fast_mode=True)
    assert torch.autograd.gradgradcheck(function, inputs, fast_mode=True)


def test_a_singular_matrix_has_its_cofactors_as_the_determinants_gradient():
    x = leaf([1, 2], [3, 6])
    fh.det(x).backward()
    torch.testing.assert_close(x.grad, leaf([6, -3], [-2, 1]))


def test_a_result_may_be_changed_in_place_unless_its_gradient_reads_it():
    x = leaf([1, 2], [3, 4])
    fh.matmul(x, np.eye(2)).add_(1).sum().backward()
    assert x.grad.tolist() == [[1, 1], [1, 1]]
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        fh.softmax(x).add_(1).sum().backward()


def test_an_input_that_no_gradient_reads_is_not_kept():
    x, saved = leaf(1, 2), []
    with torch.autograd.graph.saved_tensors_hooks(lambda y: saved.append(y) or y, lambda y: y):
        fh.mean(fh.concat([x, x])).backward()
    assert (saved, x.grad.tolist()) == ([], [0.5, 0.5])


def test_a_tensor_after_a_numpy_array_has_its_gradient_too():
    x = leaf(1, 2)
    fh.matmul(np.float64([3, 4]), x).backward()
    fh.bincount(np.array([1, 1]), x)[1].backward()
    assert x.grad.tolist() == [4, 5]


def test_a_matrix_to_the_power_0_has_a_gradient_of_0():
    x = leaf([1, math.nan], [3, 4])
    (y := fh.matrix_power(x, 0)).sum().backward()
    assert (y.tolist(), x.grad.tolist()) == ([[1, 0], [0, 1]], [[0, 0], [0, 0]])


def test_a_later_change_of_a_numpy_array_changes_no_gradient():
    x, factors, index = leaf(1, 2), np.array([3.0, 4.0]), np.array([1])
    y = fh.dot(x, factors) + fh.take(x, index)
    factors[:], index[:] = 0, 0
    y.backward()
    assert x.grad.tolist() == [3, 5]


@pytest.mark.parametrize("axis", [0, 1])
def test_weights_of_four_bits_pass_a_gradient(axis):
    levels = torch.arange(128).reshape(8, 16) * 5 % 16 - 8
    nibbles = (levels & 15).movedim(axis, -1).unflatten(-1, (-1, 8)) << torch.arange(0, 32, 4)
    packed = nibbles.sum(-1).int().movedim(-1, axis)
    x = torch.ones(1, 8, requires_grad=True)
    fh.quantized_matmul(x, packed, torch.full((16,), 0.5)).sum().backward()
    assert x.grad.tolist() == [(levels.sum(1) / 2).tolist()]


@pytest.mark.parametrize("shift", [(5, 4), (1, 4), None])
def test_attention_is_differentiated_for_a_few_queries_at_a_time(shift, monkeypatch):
    monkeypatch.setattr(layers, "MOST_SCORES", 16)
    torch.manual_seed(0)
    shapes = [(1, 2, 5, 3), (1, 2, 4, 3), (1, 2, 4, 3), *[shift] * bool(shift)]
    inputs = [torch.randn(shape, dtype=torch.float64, requires_grad=True) for shape in shapes]
    ours, theirs = (
        torch.autograd.grad(
            module.scaled_dot_product_attention(*inputs, is_causal=not shift).square().sum(),
            inputs,
            create_graph=not shift,
        )
        for module in (fh, torch.nn.functional)
    )
    torch.testing.assert_close(ours, theirs)


def test_a_hidden_key_that_is_nan_changes_no_gradient():
    torch.manual_seed(0)
    q, k, v = (torch.randn(3, 2, requires_grad=True) for _ in range(3))
    spoilt = (torch.cat([x, torch.full((1, 2), math.nan)]) for x in (k, v))
    y = fh.scaled_dot_product_attention(q, *spoilt, torch.arange(4) < 3)
    expected = torch.nn.functional.scaled_dot_product_attention(q, k, v)
    torch.testing.assert_close(*(torch.autograd.grad(z.sum(), (q, k, v)) for z in (y, expected)))


@pytest.mark.usefixtures("one_and_three_threads")
@pytest.mark.parametrize(("shape", "channels"), [((5, 1, 45, 45), 3), ((3, 40, 9, 11), 50)])
def test_a_weights_gradient_adds_up_over_blocks_and_images(shape, channels):
    draw = Draw(channels, 20)
    inputs = [
        draw.array("float32", size).requires_grad_() for size in (shape, (channels, shape[1], 3, 3))
    ]
    g = draw.array("float32", (shape[0], channels, *shape[2:]), reach=2)
    results = fh.convolution(*inputs, padding=1), torch.conv2d(*map(in_double, inputs), padding=1)
    ours, theirs = (torch.autograd.grad(y, inputs, g.to(y.dtype)) for y in results)
    torch.testing.assert_close(ours, theirs, rtol=0, atol=0)


GROWTH = """
import resource, torch, foothill as fh
def run(n):
    q, image = torch.ones(1, 1, 64 * n, 2), torch.ones(1, 1, 8 * n, 8 * n)
    q, image, weight = (x.requires_grad_() for x in (q, image, torch.ones(1, 1, 9, 9)))
    fh.scaled_dot_product_attention(q, q, q).sum().backward()
    fh.convolution(image, weight).sum().backward()
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(-run(2) + run(128))
"""


def test_attention_and_convolution_hold_neither_all_scores_nor_all_windows():
    """Either would take 256 MiB or more."""
    kibibytes = subprocess.run([sys.executable, "-c", GROWTH], capture_output=True, check=True)
    assert int(kibibytes.stdout) < 100 << 10
