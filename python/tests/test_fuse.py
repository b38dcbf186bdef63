import collections
import enum
import functools
import math

import numpy as np
import pytest
from extras import need
from libraries import for_each_library, library_named
from numpy.testing import assert_allclose, assert_array_equal

import foothill

X = np.linspace(-1, 1, 12, dtype=np.float32).reshape(3, 4)


def assert_same(got, expected):
    assert got.dtype == expected.dtype
    assert_allclose(got, expected, rtol=8 * np.finfo(np.result_type(got, np.float16)).eps)


def test_a_haversine_distance_is_one_pass(profiled):
    def haversine(lat1, lon1, lat2, lon2):
        across = np.cos(lat1) * foothill.cos(lat2) * np.sin((lon2 - lon1) / 2) ** 2
        return 12742 * np.arcsin(np.sqrt(np.sin((lat2 - lat1) / 2) ** 2 + across))

    points = np.random.default_rng(0).uniform(-1, 1, (4, 1000))
    with profiled() as calls:
        got = foothill.fuse(haversine)(*points)
    assert calls == [("Fused", "cpu")]
    assert_allclose(got, haversine(*points), rtol=1e-13)


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"{a} {sign} {b}"
            for sign in (
                "+",
                "-",
                "*",
                "/",
                "//",
                "%",
                "**",
                "&",
                "|",
                "^",
                "<<",
                ">>",
                "==",
                "!=",
                "<",
                "<=",
                ">",
                ">=",
            )
            for a, b in ("ij", "i2", "3j", "kj", "ik")
        ),
        *("-i", "+i", "abs(-i)", "~i", "i.real", "i.astype('f4').imag", "i.clip(2, 3)"),
        *("np.where(i - 2, x, 7)", "np.clip(x, 0, 0.5)", "np.round(x, 1)", "np.sinc(i)"),
        *("np.float64(2) * x", "np.arange(4) + x", "x * [1, 2, 3, 4]", "np.sqrt(k) * x"),
        *("(x > 0) ** 2", "(x > 0) ** 3"),
        *("np.nan_to_num(np.log(x))", "np.isclose(x, 1)", "np.angle(x * 1j)"),
    ],
)
def test_an_expression_means_what_it_does_in_numpy(text):
    function = eval(f"lambda i, j, k, x: {text}")
    arguments = (np.int16([1, 2, 3, 5]), np.uint8([[1], [2]]), 3, X)
    with np.errstate(all="ignore"):
        expected = function(*arguments)
    got = foothill.fuse(function)(*arguments)
    assert got.dtype == expected.dtype
    assert_allclose(got, expected, rtol=1e-6, atol=1e-15)


UFUNCS = sorted({f for f in vars(np).values() if isinstance(f, np.ufunc)}, key=str)
LACKING = "bitwise_count divmod float_power frexp isnat lcm ldexp matmul matvec modf"
LACKING += " spacing vecdot vecmat"


@pytest.mark.parametrize("ufunc", UFUNCS, ids=lambda ufunc: ufunc.__name__)
def test_a_ufunc_keeps_its_meaning_or_is_refused(ufunc):
    fused = foothill.fuse(lambda *arrays: ufunc(*arrays))
    floats = np.float32([np.nan, -np.inf, -2.5, -0.5, 0, 0.25, 1, 3])
    takes_floats = any(loop[0] in "fd" for loop in ufunc.types)
    for values in [floats] * takes_floats + [np.int16([1, 2, 3, 7])]:
        arrays = (values[:, None], values)[: ufunc.nin]
        if ufunc.__name__ in LACKING.split():
            with pytest.raises(TypeError, match=ufunc.__name__):
                fused(*arrays)
            continue
        with np.errstate(all="ignore"):
            expected = ufunc(*arrays)
        got = fused(*arrays)
        assert got.dtype == expected.dtype
        assert_allclose(got, expected, rtol=2e-6, atol=1e-7)


def test_shapes_layouts_and_numbers_need_no_new_trace():
    fused = foothill.fuse(lambda x, k: k * np.cos(x))
    for x, k in ((X, 2.0), (X.T, 2.0), (X[0, ::-1], -1.5), (X[None], 0.0), (X, 2.0)):
        assert_same(fused(x, k), k * np.cos(x))
    assert_same(fused(X.astype(float), 2.0), 2 * np.cos(X.astype(float)))
    assert_same(fused(X, 2j), 2j * np.cos(X))
    assert len(fused._replays) == 1


@pytest.mark.parametrize(
    "function",
    [
        lambda x, k: x * k if k > 2 else x,
        lambda x, k: x * math.sqrt(k),
        lambda x, k: x * (1 - k) + divmod(7, k)[1],
        lambda x, k: sum((x for _ in range(k)), x),
        lambda x, k: x * {1: 5, 3: 7}[k],
        lambda x, k: x * len(f"{k:b}") * k.bit_length() * int(str(k)),
        lambda x, k: x * np.float32(k) * isinstance(k, int),
        lambda x, k: x * float(foothill.exp2(k)),
        lambda x, k: x * k / x.shape[-1] + x.ndim + x.size + len(x),
    ],
)
def test_a_function_that_reads_a_number_or_a_shape_is_never_stale(function):
    fused = foothill.fuse(function)
    for _ in range(2):
        for x, k in ((X, 1), (X, 3), (X[0, :2], 3)):
            assert_same(fused(x, k), function(x, k))


def test_flags_words_and_dtypes_are_constants():
    @foothill.fuse
    def function(x, flip=False, *, mode="sin", dtype=None):
        y = getattr(np, mode)(-x if flip else x)
        return y if dtype is None else y.astype(dtype)

    assert_same(function(X), np.sin(X))
    assert_same(function(X, True), -np.sin(X))
    assert_same(function(mode="exp", x=X), np.exp(X))
    assert function(X, dtype=np.float16).dtype == np.float16
    assert function(X, dtype=np.dtype(float)).dtype == float


def test_many_signatures_and_layouts_stay_right():
    fused = foothill.fuse(lambda x, word, k: x * len(word) + int(k))
    for i in [*range(300), 0]:
        assert fused(np.ones(1), "x" * i, 0) == i
        assert fused(np.ones(i + 1), "x", 2**70 + i << 20)[i] == float(2**70 + i << 20)


def test_several_results_may_differ_and_go_to_out():
    fused = foothill.fuse(lambda x, row: (x + row, row > 0, x, 2))
    total, positive, copy, two = fused(X, X[1])
    assert_array_equal(total, X + X[1])
    assert_array_equal(positive, X[1] > 0, strict=True)
    assert_array_equal(copy, X)
    assert not np.shares_memory(copy, X)
    assert two == 2

    swap = foothill.fuse(lambda a, b: (b * 2, a * 2))
    a, b = X.copy(), X + 1
    assert swap(a, b, out=(a, b))[1] is b
    assert_array_equal([a, b], [2 * (X + 1), 2 * X])
    with pytest.raises(ValueError, match="`out` must have 2 arrays"):
        swap(a, b, out=a)
    with pytest.raises(ValueError, match="must not share memory"):
        swap(a, b, out=(a, a))


def test_a_captured_array_is_read_at_each_call():
    weights = np.ones(4, np.float32)
    fused = foothill.fuse(lambda x: x * weights)
    assert_array_equal(fused(X), X)
    weights[:] = 3
    assert_array_equal(fused(X), 3 * X)


def test_fused_functions_nest():
    double = foothill.fuse(lambda x: 2 * x)
    assert_array_equal(foothill.fuse(lambda x: double(x) + double(X[0]))(X), 2 * X + 2 * X[0])


def test_changing_an_intermediate_changes_its_aliases_and_keeps_its_dtype():
    def function(x, wide):
        y = x + 1
        alias = y
        y *= wide
        np.negative(y, out=y)
        return alias

    assert_same(foothill.fuse(function)(X, np.arange(4.0)), function(X, np.arange(4.0)))


def sum_or_itself(x):
    try:
        return np.cumsum(x)
    except TypeError:
        return x


def add_in_place(x):
    x += 1
    return x


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x: x if x > 0 else -x, "cannot branch on the values.*foothill.where"),
        (lambda x: max(x, 0), "cannot branch"),
        (lambda x: 0 < x < 1, "cannot branch"),
        (math.sin, "cannot read the values"),
        (lambda x: np.asarray(x), "cannot read the values"),
        (lambda x: [*x], "or iterate over one"),
        (lambda x: x.cumsum(), "can fuse, but uses `.cumsum`"),
        (lambda x: np.sort(x), "but calls numpy.sort"),
        (lambda x: np.add.reduce(x), "numpy.add.reduce"),
        (lambda x: np.sin(x, where=x > 0), "no keyword but `out`"),
        (lambda x: np.sin(x, out=X), "writes to an outside one"),
        (lambda x: foothill.matmul(x, x), "matmul does not fuse"),
        (add_in_place, "must not change its arguments"),
        (lambda x: x * hasattr(x, "reshape"), "uses `.reshape`"),
        (sum_or_itself, "but calls numpy.cumsum"),
        (lambda x: {"x": x}, "its result must be an array, a number or a tuple"),
        (lambda x: foothill.fuse(lambda y: x + y)(X), "must be from this call"),
    ],
)
def test_what_cannot_be_fused_is_named(function, message):
    with pytest.raises((TypeError, AttributeError), match=message):
        foothill.fuse(function)(X)


def test_a_traced_value_does_not_outlive_its_call():
    kept = []
    foothill.fuse(lambda x: kept.append(x) or x)(X)
    with pytest.raises(TypeError, match="after that has returned"):
        kept[0] + 1


def test_bad_shapes_for_a_known_signature_name_the_operator_and_write_nothing():
    fused = foothill.fuse(lambda a, b: np.sin(a) * b)
    out = fused(X, X)
    before = out.copy()
    with pytest.raises(
        ValueError, match=r"multiply: `x1` of shape \[3, 4\] and `x2` of shape \[3\]"
    ):
        fused(X, X[:, 0], out=out)
    assert_array_equal(out, before)


def test_a_function_past_the_limit_is_refused():
    def long(x):
        for _ in range(17_000):
            x = -x
        return x

    with pytest.raises(ValueError, match="at most 16384 steps"):
        foothill.fuse(long)(X)


def test_fuse_refuses_what_it_cannot_wrap():
    with pytest.raises(TypeError, match="must be callable, but is 3"):
        foothill.fuse(3)
    with pytest.raises(TypeError, match="no parameter `out`"):
        foothill.fuse(lambda x, out: x)


def test_tensors_promote_as_in_pytorch():
    torch = need("torch")

    def function(x, count):
        return (x * count).sin().clamp(min=0) + x.to(torch.float16) / 2

    arguments = torch.from_numpy(X), torch.arange(4)
    torch.testing.assert_close(foothill.fuse(function)(*arguments), function(*arguments))


def test_whatever_the_function_reads_counts_at_every_call():
    class Model:
        def __init__(self):
            self.gain, self.weights, self.step, self.is_on = 2, np.ones(4), np.sin, True

        @foothill.fuse
        def apply(self, x):
            return self.step(x * self.weights + 2 * self.weights) * self.gain if self.is_on else -x

    model = Model()
    for name, value in {"gain": 0.5, "weights": X[1], "step": np.cos, "is_on": False}.items():
        model.apply(X)
        setattr(model, name, value)
        assert_same(model.apply(X), Model.apply.__wrapped__(model, X))


def test_random_values_are_drawn_at_every_call():
    noisy = foothill.fuse(lambda x: x + foothill.normal(shape=x.shape))
    assert not np.array_equal(noisy(X), noisy(X))


@for_each_library
def test_an_outside_array_counts_with_the_values_that_it_had_then(name):
    library = library_named(name)
    buffer, x = library.array([0, 0], "float32"), library.array([1, 2], "float32")

    def function(x):
        buffer[:] = 3
        y = x * buffer
        buffer[:] = 5
        return y + buffer

    fused = foothill.fuse(function)
    assert fused(x).tolist() == [8, 11]
    buffer[:] = 0
    with pytest.raises(TypeError, match="must not change its arguments, under any name"):
        fused(buffer)


@pytest.mark.parametrize(
    "function",
    [
        lambda x: x + isinstance(x, np.ndarray) + 2 * isinstance(x * 2, np.ndarray),
        lambda x: x + np.isscalar(x * 2) + 2 * hasattr(x, "mask"),
        lambda x: np.zeros_like(x) + np.ones_like(x) * hasattr(x, "__array_namespace__"),
        lambda x: x + isinstance(x.copy(), np.ndarray) * (x.astype(x.dtype, copy=False) is x),
        functools.partial(lambda k, x: x + k * (type(x) is np.ndarray), 2),
        lambda x: x + (type(x) is np.ndarray),
        lambda x: x + ((x > 0).dtype == bool) + (x + X).ndim * np.iscomplexobj(x * 1j),
    ],
)
def test_tests_of_a_type_have_their_usual_answer(function):
    for x in (X, np.array(0.5), np.float32(2)):
        assert_same(foothill.fuse(function)(x), function(x))


@pytest.mark.parametrize("key", [(0, 1), (0, 1, ...), (..., 0, 1), (0, ..., 1)], ids=str)
def test_a_value_of_rank_0_is_an_array_where_numpys_is(key):
    def classes(x):
        y = x[key]
        made = [y, y[...], y[()], y.real, y.imag, y.conj(), y.copy(), np.copy(y), y.astype("D")]
        made += [y + 1, y.round(), np.where(y, y, y), np.zeros_like(y), y.sum()]
        made += [foothill.where(y != 0, y, y), foothill.astype(y, "D"), foothill.real(y)]
        return [isinstance(item, np.ndarray) for item in made]

    for x in (X, X * 1j, X.astype(int)):
        assert foothill.fuse(classes)(x) == classes(x)


@pytest.mark.parametrize("key", [(0, 1), (0, 1, ...)], ids=str)
def test_a_result_of_rank_0_is_an_array_where_numpys_is(key):
    assert type(foothill.fuse(lambda x: x[key])(X)) is type(X[key])
    pair = foothill.fuse(lambda x: (x[key], x[key] * 2))(X)
    assert [*map(type, pair)] == [type(X[key]), np.float32]


def test_a_view_of_rank_0_is_not_changed_as_if_it_were_a_scalar():
    def raise_one(x, key):
        doubled = x * 2
        corner = doubled[key]
        corner += 1
        return doubled

    assert_same(foothill.fuse(raise_one)(X, (0, 0)), raise_one(X, (0, 0)))
    with pytest.raises(TypeError, match="shares its memory"):
        foothill.fuse(raise_one)(X, (0, 0, ...))


def test_any_element_that_a_store_changes_is_seen():
    state = np.ones(1000)

    def function(x):
        doubled = x * 2
        state[1] = 0
        return doubled

    with pytest.raises(TypeError, match="must not change its arguments"):
        foothill.fuse(function)(state)


def test_a_tensors_identity_and_attributes_show():
    torch = need("torch")
    x = torch.nn.Parameter(torch.ones(1))
    x.scale = 5

    def function(a, b):
        return torch.add(a * a.scale * (a is b), other=isinstance(a, torch.nn.Parameter))

    assert foothill.fuse(function)(x, x).item() == 6


def test_other_arguments_and_results_are_left_as_they_are():
    mode, pair = enum.Enum("Mode", "A").A, collections.namedtuple("Pair", "array rest")
    result = foothill.fuse(lambda x, f, k, m: pair(f(x) * k[1], m.name))(X, np.sin, [1, 2], mode)
    assert_same(result.array, np.sin(X) * 2)
    assert result.rest == "A"


def test_in_place_arithmetic_refuses_a_shape_whatever_came_before():
    @foothill.fuse
    def function(a, b):
        y = a * 2
        y += b
        return y

    function(X[0], X[0])
    with pytest.raises(ValueError, match="must have the shape of what overwrites it"):
        function(X[0], X)


def test_what_would_silently_mean_something_else_is_refused():
    def through_a_view(x):
        y = x * 2
        view = y.real
        view += 1
        return y

    def with_engine(x):
        with foothill.engine("aicore"):
            return x

    for function, message in [(through_a_view, "shares its memory"), (with_engine, "not inside")]:
        with pytest.raises(TypeError, match=message):
            foothill.fuse(function)(X)


@pytest.mark.parametrize(
    "text",
    [
        *(f"F.{name}(x)" for name in ("relu", "gelu", "sigmoid", "tanh")),
        *(f"torch.{name}(x)" for name in ("special.erf", "special.expit", "arccos", "neg", "fix")),
        *(
            f"torch.{name}(x, w)"
            for name in ("mul", "sub", "true_divide", "lt", "eq", "max", "fmin")
        ),
        *("x.where(x > 0, w)", "(x * 2).add_(w).clamp_(max=1)", "F.relu(x - w, inplace=True)"),
        *(
            "w - x",
            "w ** x",
            "x.type_as(w.double()).to('cpu')",
            "x * (x + w).dim()",
            "np.sqrt(2) * x",
        ),
        *("x + isinstance(x * 2, torch.Tensor) + torch.is_tensor(x)", "x * x.is_floating_point()"),
    ],
)
def test_pytorchs_spellings(text):
    torch = need("torch")
    names = {"torch": torch, "F": torch.nn.functional, "w": torch.tensor([0.25, 2]), "np": np}
    function, x = eval(f"lambda x: {text}", names), torch.tensor([0.5, -0.75])
    torch.testing.assert_close(foothill.fuse(function)(x), function(x))


def test_grad_mode_is_the_callers_unless_the_function_sets_it():
    torch = need("torch")
    x = torch.ones(2, requires_grad=True)
    asking = foothill.fuse(lambda x: x * (2 + torch.is_grad_enabled()))
    setting = foothill.fuse(torch.enable_grad()(lambda x: x * 2))
    assert asking(x).tolist() == [3, 3]
    with torch.no_grad():
        assert (asking(x).tolist(), asking(x).requires_grad) == ([2, 2], False)
        assert setting(x).requires_grad


def test_what_pytorch_would_do_behind_the_stand_ins_is_refused():
    torch = need("torch")
    total, x = torch.zeros(2), torch.ones(2, requires_grad=True)

    class Reversed(torch.autograd.Function):
        forward = staticmethod(lambda _, x: x * 1)
        backward = staticmethod(lambda _, gradient: -gradient)

    for function, message in [
        (lambda x: total.__iadd__(x), "writes to an outside one"),
        (lambda x: Reversed.apply(x) * 2, "autograd.Function"),
        (lambda x: Reversed.apply(x), "autograd.Function"),
        (lambda x: torch.nn.functional.dropout(x), "torch.dropout"),
        (lambda x: torch.no_grad()(torch.Tensor.round_)(x * 3), "under no_grad"),
        (lambda x: x * torch.equal(x, x), "torch.equal"),
    ]:
        with pytest.raises(TypeError, match=message):
            foothill.fuse(function)(x)
    assert total.tolist() == [0, 0]


def test_pytorchs_functions_and_stopped_gradients_keep_their_meaning():
    torch = need("torch")
    weight = torch.tensor(3.0)

    def function(x):
        with torch.no_grad():
            square = x * x
        y = torch.where(x > 0, torch.sin(x), weight - x).double()
        return weight * y * square * x.size(0) + x * x.detach()

    results = []
    for form in (function, foothill.fuse(function)):
        x = torch.tensor([-1.0, 2.0], requires_grad=True)
        (y := form(x)).sum().backward()
        results.append((y, x.grad))
    torch.testing.assert_close(*results, rtol=1e-6, atol=0)
    with pytest.raises(TypeError, match=r"but calls torch\.sort"):
        foothill.fuse(lambda x: torch.sort(x))(x)


def test_a_frozen_parameter_is_not_baked_in():
    torch = need("torch")
    weight = torch.nn.Parameter(torch.ones(1), requires_grad=False)
    fused, x = foothill.fuse(lambda x: weight.square() * x), torch.full((1,), 5.0)
    fused(x)
    weight += 2
    weight.requires_grad_()
    fused(x).backward()
    assert weight.grad == 30


@pytest.mark.parametrize("other", [lambda x: x + 1, foothill.fuse(lambda x: x + 1)])
def test_functools_wraps_does_not_change_what_a_fused_function_computes(other):
    fused = functools.wraps(other)(foothill.fuse(lambda x: x * 100))
    assert fused(np.ones(2)).tolist() == fused(x=np.ones(2)).tolist() == [100, 100]
