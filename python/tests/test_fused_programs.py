"""Fused programs against the same calls one by one, at sizes that reach generated code, reductions
that compute their own input, and slabs of rows."""

import json
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from extras import need

import foothill as fh

SPECIAL = [0.0, -0.0, 1.0, -1.0, 0.5, 2.5, -1.5, np.inf, -np.inf, np.nan, 1e-42, 3e38, 1e-310]


def values(seed, shape, dtype=np.float32, special=False):
    random = np.random.default_rng(seed)
    x = random.uniform(-2, 2, shape)
    if special:
        x = np.where(random.random(shape) < 0.5, random.choice(SPECIAL, shape), x)
    return x.astype(dtype)


def assert_same_bits(got, want):
    for a, b in zip(*(x if isinstance(x, tuple) else (x,) for x in (got, want)), strict=True):
        assert (type(a), a.dtype, a.shape) == (type(b), b.dtype, b.shape)
        assert np.array_equal(a, b, equal_nan=True)
        if a.dtype.kind == "f":
            assert np.array_equal(np.signbit(a) & (a == a), np.signbit(b) & (b == b))


def check(function, *arrays):
    assert_same_bits(fh.fuse(function)(*arrays), function(*arrays))


UNARY = [fh.negative, fh.abs, fh.sqrt, fh.rsqrt, fh.reciprocal, fh.floor, fh.ceil, fh.trunc]
UNARY += [fh.round, fh.relu, fh.square, fh.positive, fh.sin, fh.cos, fh.log]
UNARY += [lambda x: fh.pow(x, 3), lambda x: fh.cos(x) - fh.sin(x)]
UNARY += [lambda x: fh.pow(x, 2), lambda x: fh.clip(x, -0.0, 1.5), lambda x: fh.maximum(0.5, x)]
UNARY += [lambda x: fh.subtract(1.5, x), lambda x: fh.astype(x, "float64")]
BINARY = [fh.add, fh.subtract, fh.rsub, fh.multiply, fh.divide, fh.maximum, fh.minimum, fh.hypot]
BINARY += [lambda a, b, f=f: f(a, b, alpha=-0.3) for f in (fh.add, fh.subtract, fh.rsub)]
BINARY += [lambda a, b: fh.clip(a, b, fh.abs(a)), lambda a, b: fh.add(a, b, alpha=-1)]
RELATIONS = [fh.equal, fh.not_equal, fh.less, fh.less_equal, fh.greater, fh.greater_equal]
LOGIC = [fh.logical_and, fh.logical_or, fh.bitwise_and, fh.bitwise_or]
LOGIC += [lambda a, _: fh.logical_not(a), lambda a, _: fh.bitwise_invert(a)]


def random_program(seed, length):
    def program(mask, *arrays):
        random = np.random.default_rng(seed)
        numbers, masks = list(arrays), [mask]

        def pick(items, recent=None):
            return items[-1 - random.integers(min(len(items), recent or len(items)))]

        reach = pick([2, 4, 40])  # A long one keeps more values alive than there are registers.
        for kind in random.integers(6, size=length):
            a, b = pick(numbers, reach), pick(numbers, reach)
            if kind == 0:
                masks.append(pick(RELATIONS)(a, b))
            elif kind == 1:
                masks.append(pick(LOGIC)(pick(masks, 2), pick(masks)))
                numbers.append(fh.where(masks[-1], a, pick([b, -0.0])))
            else:
                numbers.append(pick(UNARY)(a) if kind == 2 else pick(BINARY)(a, b))
        return fh.positive(masks[-1]), *(fh.positive(x) for x in numbers[::-3][: pick([1, 2, 9])])

    return program


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_generated_code_has_the_bits_of_the_kernels(dtype):
    arrays = [values(i, (3, 701), dtype, special=True) for i in range(3)]
    arrays.append(values(3, (3, 1), dtype))
    mask = (np.arange(701, dtype=np.uint8) % 3 * 127).view(bool)
    for function in UNARY:
        check(lambda a, f=function: fh.negative(f(a)), arrays[0])
    for function in BINARY + RELATIONS:
        check(lambda a, b, f=function: f(fh.negative(a), b), *arrays[:2])
    for seed in range(120):
        check(random_program(seed, [3, 10, 70][seed % 3]), mask, *arrays)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize(
    "program",
    [
        lambda x, _: (fh.sin(x), fh.cos(x)),
        lambda x, _: (fh.cos(x), fh.sin(x)),
        lambda x, y: (fh.sin(x), fh.cos(y), fh.sin(y), fh.tan(x)),
        lambda x, y: fh.cos(fh.sin(x)) * y - fh.cos(x) * fh.sin(fh.sin(x)),
        lambda x, y: fh.sum(fh.sin(x) * y + fh.cos(x)),
    ],
)
def test_the_sine_and_cosine_of_one_angle_keep_their_bits(program, dtype):
    for size, scale in ((7, 1), (5003, 1), (5003, 3e4)):
        x, y = (values(seed, size, dtype) * dtype(scale) for seed in (1, 2))
        check(program, x, y)
        check(program, np.where(y > scale, x.astype(np.float32) * 1e20, x), y)


def test_generated_code_writes_in_place_and_past_the_caches():
    a, b = values(0, 1 << 22), values(1, 1 << 22)
    want = a * b + a, a - b, a.copy()
    fused = fh.fuse(lambda a, b: (a * b + a, a - b, +a))
    assert_same_bits(fused(a, b), want)
    assert_same_bits(fused(a[1:], b[1:]), tuple(x[1:] for x in want))
    fused(a, b, out=(b, a, spare := np.empty_like(a)))
    assert_same_bits((b, a, spare), want)


WITHOUT_EXECUTABLE_MEMORY = """
import ctypes, sys, numpy as np, foothill
if ctypes.CDLL(None).prctl(65, *map(ctypes.c_ulong, (1, 0, 0, 0))):  # PR_SET_MDWE
    sys.exit(77)
x = np.arange(5000.0)
squares, total = foothill.fuse(lambda x: (x * x + 1, (x * 2).sum()))(x)
assert np.array_equal(squares, x * x + 1) and total == 5000 * 4999
"""


def test_the_interpreter_serves_where_memory_cannot_be_executable():
    status = subprocess.run(
        [sys.executable, "-c", WITHOUT_EXECUTABLE_MEMORY], check=False
    ).returncode
    if status == 77:
        pytest.skip("this kernel cannot forbid executable memory")
    assert status == 0


REDUCTIONS = [fh.sum, fh.nansum, fh.mean, fh.amax, fh.min, fh.var, fh.std, fh.logsumexp, fh.any]
REDUCTIONS += [fh.vector_norm, lambda x, **how: fh.vector_norm(x, 3, **how)]
SHAPES = [((), [None]), ((0, 3), [-1]), ((5, 7), [0, (), None]), ((9001,), [0])]
SHAPES += [((700, 3), [-1, None]), ((6, 9, 100), [-1, 1, (1, 2), (0, 2), None]), ((3, 4200), [1])]
SHAPES += [((70, 64), [1]), ((9, 1024), [1, None])]  # Generated code leaves nothing of these rows.


@pytest.mark.parametrize("dtype", ["float32", "float64", "float16", "int16", "complex64"])
def test_a_fused_reduction_has_the_bits_of_the_unfused_one(dtype):
    for shape, axes in SHAPES:
        a = (values(0, shape) * 9).astype(dtype)
        others = [a[..., ::-1], a[..., :1], np.asfortranarray(a)] if shape else [a]
        for number, (reduce, axis) in enumerate((f, x) for f in REDUCTIONS for x in axes):
            if dtype == "complex64" and reduce in (fh.amax, fh.min, fh.logsumexp):
                continue

            def program(a, b, reduce=reduce, axis=axis, keepdims=number % 2 == 0):
                return reduce(fh.add(fh.multiply(a, b), a), axis=axis, keepdims=keepdims)

            check(program, np.asarray(a), np.asarray(others[number % len(others)]))


def test_a_fused_sum_of_doubles_overflows_only_if_its_result_does():
    x = np.repeat([1e308, -1e308, 0.5], 5000)
    assert fh.fuse(lambda x: (x * 1.5).mean())(x) == fh.mean(x * 1.5) < np.inf


def normals(u, v):
    n = fh.cross(u, v)
    return fh.divide(n, fh.vector_norm(n, axis=-1, keepdims=True))


def standardised(x, weight):
    centred = fh.subtract(x, fh.mean(x, -1, keepdims=True))
    scale = fh.rsqrt(fh.mean(fh.square(centred), -1)[..., None])
    return fh.multiply(fh.multiply(centred, scale), fh.exp(weight)), scale


def softmax_by_hand(x, _):
    powers = fh.exp(fh.subtract(x, fh.amax(x, -1, keepdims=True)))
    return fh.divide(powers, fh.sum(powers, -1, keepdims=True)), fh.argmax(powers, -1)


def components(u, v):
    w = fh.subtract(u, v)
    return fh.stack([fh.hypot(w[..., 0], w[..., -1]), fh.prod(w[..., 1:], -1)], -1)


def across_rows(x, _):
    """Each row needs others, so none may be finished before those are."""
    doubled, totals = fh.multiply(x, 2), fh.sum(fh.sin(x), -1)
    return fh.add(doubled[::-1], doubled), fh.add(x, totals), fh.subtract(totals[1:], totals[:-1])


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    ("program", "shape", "other"),
    [
        (normals, (100_003, 3), (100_003, 3)),
        (normals, (2, 50_001, 3), (3,)),
        (standardised, (601, 777), (777,)),
        (standardised, (3, 5, 7, 4500), (5, 1, 4500)),
        (softmax_by_hand, (3, 301, 500), ()),
        (components, (200_001, 3), (200_001, 1)),
        (across_rows, (700, 700), ()),
        (lambda x, y: fh.log_softmax(fh.multiply(x, y), 1), (300, 40, 50), (50,)),
    ],
)
def test_programs_of_rows(program, shape, other, threads):
    before = fh.get_num_threads()
    fh.set_num_threads(threads)
    try:
        check(program, values(0, shape), values(1, other))
        check(program, values(0, shape[::-1]).T, values(1, other))
    finally:
        fh.set_num_threads(before)


def random_rows(seed):
    """Every value broadcasts to the first, which is a cube, so that axes are easily confused."""

    def program(*arrays):
        random = np.random.default_rng(seed)
        known = list(arrays)

        def pick(items):
            return items[-1 - int(random.integers(len(items)) * random.random() ** 2)]

        for kind in random.integers(8, size=random.integers(2, 12)):
            a, b = pick(known), pick(known)
            axis = pick(range(-a.ndim, 0)) if a.ndim else None
            if kind < 3 or axis is None:
                known.append(pick([fh.hypot, fh.maximum, fh.subtract, fh.add])(a, b))
            elif kind < 6:
                reduce = pick([fh.var, fh.logsumexp, fh.amax, fh.vector_norm, fh.mean])
                known.append(reduce(a, axis=axis, keepdims=bool(random.integers(2))))
            else:
                item = pick([-1, 0, slice(None, None, -1), slice(-1, None)])
                known.append(fh.positive(a[(..., item, *[slice(None)] * ~axis)]))
        return fh.positive(known[-1]), fh.add(pick(known), known[-1])

    return program


def test_random_programs_of_rows():
    arrays = [values(i, shape) for i, shape in enumerate([(70,), (70, 1, 70), (70, 70, 70)])]
    for seed in range(150):
        check(random_rows(seed), *arrays)


def test_rows_may_be_written_over_their_input():
    x, weight = values(0, (601, 777)), values(1, 777)
    want = standardised(x, weight)[0]
    assert_same_bits(fh.fuse(lambda x, w: standardised(x, w)[0])(x, weight, out=x), want)


def test_a_fused_reduction_stores_no_copy_of_its_input():
    a, b = (np.broadcast_to(np.arange(4096, dtype=np.float32), (1 << 15, 4096)) for _ in range(2))

    def resident():
        lines = Path("/proc/self/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) << 10

    Path("/proc/self/clear_refs").write_text("5")
    before = resident()
    total, spreads = fh.fuse(lambda a, b: (((a + b) ** 2).sum(), (a - 2 * b).var(-1)))(a, b)
    assert resident() - before < 32 << 20  # Each input would take 512 MiB.
    assert total == pytest.approx(4 * (1 << 15) * sum(i * i for i in range(4096)))
    assert spreads == pytest.approx(np.full(1 << 15, (4096**2 - 1) / 12))


KEYS = [0, -1, (..., 1), (slice(1, None), None, -2), (None, ..., slice(None, None, -2)), ...]
KEYS += [(1, 2, 3), slice(9, 99), (slice(None), slice(-99, 2, 3)), (..., None), slice(2, -9, -1)]


@pytest.mark.parametrize("key", KEYS, ids=str)
def test_views_are_numpys(key):
    x = values(0, (3, 4, 5))

    def program(x):
        part = (x * 2)[key]
        return x[key] + part * part.ndim + sum(part.shape)

    check(program, x)


@pytest.mark.parametrize(
    "program",
    [
        lambda x: x.sum(0) + np.mean(x, axis=0) * x.max() - x.std(ddof=1) + np.var(x, (0,)),
        lambda x: np.linalg.norm(x, axis=-1) + np.linalg.norm(x) + np.linalg.norm(x[0], 1),
        lambda x: np.cross(x, x[::-1]) + np.expand_dims(x.prod(1), -1) + x.argmin(0),
        lambda x: np.stack([x[0] > 0, x.all(0)], axis=1).sum(dtype="int8"),
        lambda x: np.var(x, np.int64(0), ddof=1.5) + np.std(x, ddof=0.5),
        lambda x: x / x.sum(-1).shape[0] + x.mean(0, keepdims=True).ndim,
    ],
)
def test_numpys_spellings(program):
    x = values(0, (4, 3), np.float64)
    got, want = fh.fuse(program)(x), program(x)
    assert got.dtype == want.dtype
    np.testing.assert_allclose(got, want, rtol=1e-13)


@pytest.mark.parametrize(
    ("program", "error", "message"),
    [
        (lambda x: x[4], IndexError, "index 4 is out of bounds"),
        (lambda x: x[0, :, 1], IndexError, "too many indices"),
        (lambda x: x[[0, 1]], TypeError, "only with integers, slices"),
        (lambda x: x[x > 0], TypeError, "only with integers, slices"),
        (lambda x: x.sum(2), ValueError, "`axis`.*but .* 2"),
        (lambda x: x.sum(0, out=x[0] * 0), TypeError, "`out` must be None"),
        (lambda x: x.sum(where=x > 0), TypeError, "where"),
        (lambda x: x.argmax(), TypeError, "`axis` must be one axis"),
        (lambda x: x[:0].max(), ValueError, "amax"),
        (lambda x: np.linalg.norm(x, 2), TypeError, "must be of vectors"),
        (lambda x: fh.sort(x), TypeError, "fused function"),
        (lambda x: fh.sin(x, out=(x * 2)[:]), TypeError, "shares its memory"),
    ],
)
def test_refusals(program, error, message):
    with pytest.raises(error, match=message):
        fh.fuse(program)(values(0, (4, 3)))


def test_a_graph_holds_for_other_shapes_and_refuses_those_that_do_not_fit():
    fused = fh.fuse(lambda x: x[..., 2] + x.mean(-1))
    for shape in ((4, 3), (2, 5), (3,), (2, 2, 4)):
        x = values(0, shape)
        assert_same_bits(fused(x), x[..., 2] + fh.mean(x, -1))
    with pytest.raises(IndexError):
        fused(values(0, (4, 2)))


def with_gradients(torch):
    functional = torch.nn.functional
    return [
        lambda x, w: (x * w).sum() + x.sum((0, 2), keepdim=True) + x.nansum(-1)[..., None],
        lambda x, w: x.mean(1).unsqueeze(1) * x.amax(0) - torch.amin(x * w, (1, 2), True) + x.max(),
        lambda x, w: x.var(-1, keepdim=True) * w + torch.std(x, 0, unbiased=False) + x.std(),
        lambda x, w: x.prod(1) * w + x[0].prod() + torch.logsumexp(x, 1),
        lambda x, w: functional.softmax(x * w, dim=1) + x.log_softmax(-1),
        lambda x, w: x.norm(dim=-1) + x.norm(1) + torch.linalg.vector_norm(x * w, 3.5, 2),
        lambda x, w: torch.linalg.norm(x, torch.inf, 1) * torch.linalg.vector_norm(w, -1),
        lambda x, w: torch.linalg.cross(x, x * w)[:, ::2] + torch.cross(x, x.sin(), dim=2)[:, 1:3],
        lambda x, w: torch.stack([*x.unbind(-1), x[..., 0] * w[1]], 1)[-1],
    ]


@pytest.mark.parametrize("number", range(9))
def test_gradients_of_reductions_and_views(number):
    torch = need("torch")
    program = with_gradients(torch)[number]
    inputs = [
        torch.from_numpy(values(i, shape, float)).requires_grad_()
        for i, shape in enumerate([(2, 4, 3), (3,)])
    ]
    fused = fh.fuse(program)
    torch.testing.assert_close(fused(*inputs), program(*inputs))
    assert torch.autograd.gradcheck(fused, inputs, check_batched_grad=True)
    assert torch.autograd.gradgradcheck(fused, inputs, fast_mode=True)


@pytest.mark.parametrize("name", ["amax", "prod", "std", "norm", "nansum"])
@pytest.mark.parametrize("row", [[0, 0, 0], [2, 2, 1], [0, 2, 3], [0, 0, 3], [1, 1, 1]])
def test_ties_and_zeros_have_pytorchs_gradients(name, row):
    torch = need("torch")
    x = torch.tensor(row, dtype=torch.float64, requires_grad=True)

    def program(x):
        return getattr(x, name)(dim=0)

    torch.testing.assert_close(*(torch.autograd.grad(f(x), x) for f in (fh.fuse(program), program)))


def test_the_largest_complex_magnitude_gets_the_gradient():
    torch = need("torch")
    z = torch.from_numpy(values(0, (100, 6)).view(np.complex64)).requires_grad_()

    def program(z):
        return z.norm(torch.inf, -1).sum()

    torch.testing.assert_close(*(torch.autograd.grad(f(z), z) for f in (fh.fuse(program), program)))


@pytest.mark.parametrize("key", [slice(None), ..., (), 0])
def test_a_view_under_no_grad_stops_the_gradient(key):
    torch = need("torch")

    def program(x):
        with torch.no_grad():
            view = x[key]
        return (view * x).sum()

    x = torch.tensor([2.0, 3.0], requires_grad=True)
    torch.testing.assert_close(*(torch.autograd.grad(f(x), x) for f in (fh.fuse(program), program)))


def test_a_backward_pass_may_be_larger_than_its_forward_pass():
    torch = need("torch")
    inputs = [torch.tensor(i / 4, requires_grad=True) for i in range(300)]
    fh.fuse(lambda *terms: sum(x * x for x in terms))(*inputs).backward()
    assert [x.grad.item() for x in inputs] == [i / 2 for i in range(300)]

    def chain(x):
        for _ in range(1200):
            x = fh.gelu(x, approximate="tanh")
        return x

    x = torch.tensor(20.0, requires_grad=True)
    assert torch.autograd.grad(fh.fuse(chain)(x), x)[0] == 1


def test_a_fused_reduction_follows_the_default_dtype():
    torch = need("torch")
    fused, x = fh.fuse(lambda x: x.logsumexp(0)), torch.arange(3)
    assert fused(x).dtype == torch.float32
    torch.set_default_dtype(torch.float64)
    try:
        assert fused(x).dtype == torch.float64
    finally:
        torch.set_default_dtype(torch.float32)


def test_the_backward_pass_is_one_call_and_follows_shapes_and_numbers(tmp_path):
    torch = need("torch")
    fused = fh.fuse(lambda x, y, n: x.sin() * y**n)
    for sizes, n in [((3, 3), 2), ((5, 5), 2), ((5, 1), 2), ((1, 4), 3), ((5, 5), 2.5)]:
        inputs = [torch.linspace(1, 2, size).requires_grad_() for size in sizes]
        result, plain = fused(*inputs, n), fused.__wrapped__(*inputs, n)
        weights = torch.rand(result.shape, generator=torch.Generator().manual_seed(0))
        with fh.profile(tmp_path / "trace.json"):
            got = torch.autograd.grad(result, inputs, weights)
        events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
        calls = [event["name"] for event in events if event["ph"] == "X"]
        assert calls == ["Fused"] if sizes[0] == sizes[1] else "Fused" in calls
        torch.testing.assert_close(got, torch.autograd.grad(plain, inputs, weights))


def test_mesh_example(capsys):
    torch = need("torch")
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples/mesh.py"))
    vertices, *mesh = example["sheet"](3)
    vertices = vertices + torch.from_numpy(values(0, (9, 3), float)) / 20
    assert torch.autograd.gradcheck(lambda x: example["loss"](x, *mesh), vertices.requires_grad_())
    folded = torch.tensor([[[0.0, 0, 1], [0, 1, 0]]])
    assert example["dihedral_angles"](folded).item() == pytest.approx(np.pi / 2)
    example["main"]()
    before, after = (float(line.split()[-1]) for line in capsys.readouterr().out.splitlines())
    assert after < before / 10
