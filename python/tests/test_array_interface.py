"""How the array functions take their arguments, and what they say of bad ones."""

import enum
import inspect
import pickle
import re

import numpy as np
import pytest
from extras import need
from libraries import for_each_library, library_named, wide
from operator_forms import fh as in_torch

import foothill as fh

X = np.arange(6.0).reshape(2, 3)


def test_numpys_arrays_keep_numpys_floats_and_promotion():
    whole = np.array([2**40 + 1, 2**40 + 2])
    assert fh.mean(whole) == 2**40 + 1.5
    assert fh.concat([whole, np.ones(1, "float32")]).tolist() == [*whole.tolist(), 1]
    assert fh.inv([[2, 0], [0, 4]]).dtype == "float64"
    assert fh.searchsorted(np.array([0.1], "float32"), 0.1, right=True) == np.searchsorted(
        np.float32([0.1]), 0.1, "right"
    )


def test_tensors_keep_pytorchs():
    torch = need("torch")
    assert fh.mean(torch.tensor([1, 2])).dtype == torch.float32
    assert fh.clip(torch.tensor([2049]), torch.tensor(0.0).half(), 3000).item() == 2049
    assert fh.concat([torch.tensor([1]), torch.ones(1).half()]).dtype == torch.float16


def test_tensors_follow_pytorchs_seed_and_default_dtype():
    torch = need("torch")
    whole = torch.tensor([2, 3])

    def draws(seed):
        torch.manual_seed(seed)
        return [fh.normal(whole).tolist(), fh.uniform(shape=2, dtype=torch.float32).tolist()]

    assert draws(1) == draws(1) != draws(2)
    torch.set_default_dtype(torch.float64)
    try:
        for function in (fh.logsumexp, fh.softmax, fh.normal, lambda x: fh.linspace(0, x[0], 3)):
            assert function(whole).dtype == torch.float64
    finally:
        torch.set_default_dtype(torch.float32)


def test_a_tensors_whole_division_by_zero_writes_nothing():
    torch = need("torch")
    x, out = torch.arange(6).reshape(2, 3), torch.full((3, 2), 7)
    fused = fh.fuse(lambda a, b: a // (b - 4))
    assert fused(x, x + 5).tolist() == (x // (x + 1)).tolist()
    for function in (fh.floor_divide, fh.remainder, fh.fmod, fused):
        with pytest.raises(ValueError, match="must not be zero, but has 0"):
            function(x.T, x.T, out=out)
    assert (out == 7).all()


def test_a_swapped_array_keeps_its_byte_order_where_it_does_in_numpy():
    x = X.astype(">f4")
    for call in (
        "sort(x)",
        "flip(x)",
        "tile(x, 2)",
        "pad(x, 1)",
        "unique(x)",
        "real(x)",
        "sum(x, 0)",
    ):
        assert eval(f"fh.{call}.tobytes() == np.{call}.tobytes()", globals() | {"x": x}), call


@for_each_library
def test_a_total_is_formed_in_a_wider_out(name):
    library = library_named(name)
    halves, whole = library.array([6e4, 6e4], "float16"), library.array([2**40] * 2, "int64")
    for function, x, expected in [
        (fh.sum, halves, 12e4),
        (fh.prod, whole, 2.0**80),
        (fh.cumsum, halves, [6e4, 12e4]),
        (fh.mean, library.array([2048, 2050], "float16"), 2049),
    ]:
        out = library.array(np.zeros_like(expected), "float32")
        assert function(x, out=out).tolist() == expected


def test_numpys_products_and_spreads_are_too():
    small = np.int8([100])
    assert fh.einsum("i,i", small, small, out=np.zeros((), int)) == 10000
    assert fh.var(np.float16([-300, 300]), out=np.zeros((), "f4")) == 90000


def test_put_stores_large_integers_exactly():
    fh.put(x := np.zeros(2, "uint64"), [0, 1], [2**63 + 1, 1])
    assert x.tolist() == [2**63 + 1, 1]


def test_an_enum_has_a_dtype_in_numpy():
    step = enum.IntEnum("Step", {"LARGE": 100}).LARGE
    np.testing.assert_array_equal(fh.add(np.uint8([200]), step), np.int64([300]), strict=True)
    assert fh.add(np.uint8([1]), 1, alpha=step).dtype == np.uint8


def test_array_functions_pickle_and_show_both_forms():
    assert pickle.loads(pickle.dumps(fh.var)) is fh.var
    assert "ddof" in inspect.signature(fh.var).parameters
    assert "unbiased" in fh.var.__doc__


def test_a_sum_of_uint64_stays_unsigned():
    assert fh.sum(np.array([2**63, 1], "uint64")) == 2**63 + 1


def test_histc_counts_its_bounds_and_a_single_large_value():
    assert fh.histc(np.float32([0.7, 0.8, 0.9]), 2, 0.7, 0.9).tolist() == [1, 2]
    assert fh.histc([1e17, 1e17], 4).tolist() == [0, 0, 2, 0]


def test_long_sums_of_floats_in_products_stay_accurate():
    x = np.full(2**22, 0.1, "float32")
    assert fh.einsum("i->", x) == x[0] * 2**22
    for factor in (1, 1j):
        exact = factor * float(x[0]) ** 2 * 2**22
        assert fh.dot(x * factor, x) == pytest.approx(exact, rel=2e-5)
    assert fh.einsum("i->", np.array([complex(np.inf, 0), 1])) == complex(np.inf, 0)


@pytest.mark.parametrize(
    ("values", "order", "norm"),
    [
        ([1e-300] * 3, 0.001, 3**1000 / 10**300),
        ([1e300, 1e-300], 0.01, 1e300 * (1 + 1e-6) ** 100),
        ([1e-320], 100, 1e-320),
        ([49.0, 1.0], 1e19, 49),
        ([1e-320, 1.0], -3, 1e-320),
    ],
)
def test_norms_of_unusual_orders(values, order, norm):
    assert fh.vector_norm(values, order) == pytest.approx(norm, rel=1e-11, abs=0)


def test_an_extreme_is_the_value_at_its_index():
    line = np.float32([-1, -0.0, 0.0] + [-1] * 29 + [0.0] * 70)
    for x, axis in ((line, 0), (np.tile(line[:, None], 16), 0)):
        values, indices = in_torch.max(x, axis)
        assert np.all(indices == 1)
        assert np.signbit(values).all()


def test_complex_normal_values_with_any_parameters():
    standard = fh.normal(shape=5, dtype="complex128", seed=1)
    moved = fh.normal(0.3, 0.1, 5, dtype="complex128", seed=1)
    np.testing.assert_allclose(moved, 0.3 + 0.1 * standard, rtol=1e-15)


def test_lists_numbers_and_numpys_integers():
    assert type(fh.sum([[1, 2], [3, 4]])) is np.int64
    assert fh.max(2.5) == 2.5
    assert fh.sum(X, np.int8(1), keepdims=np.True_).tolist() == [[3], [12]]
    assert fh.take(X, np.array([5, 0], "uint8")).tolist() == [5, 0]
    assert fh.take(X, []).shape == (0,)
    assert fh.stack(row for row in X).tolist() == X.tolist()
    assert fh.scatter(X, 1, [[2], [0]], -1).tolist() == [[0, 1, -1], [-1, 4, 5]]


def test_keepdims_without_an_axis():
    for function in (fh.prod, fh.max, fh.argmax, fh.argmin, fh.sum):
        assert function(X, keepdims=True).tolist() == [[function(X)]]


def test_scans_without_an_axis():
    assert fh.cumsum(X.T).tolist() == X.T.cumsum().tolist()
    assert fh.cumprod(X + 1).tolist() == (X + 1).cumprod().tolist()
    assert fh.cumsum([200, 100], dtype="uint8", reverse=True).tolist() == [44, 100]


@for_each_library
def test_out_may_be_any_view(name):
    library = library_named(name)
    x = library.array([[3, 1, 2], [0, 5, 4]], "float32")
    for how in library.writable_views:
        values = library.view(library.array(0 * X, "float64"), how)
        indices = library.view(library.array(0 * X, "int32"), how)
        results = in_torch.sort(x, out=(values, indices))
        assert results[0] is values
        assert wide(values).tolist() == [[1, 2, 3], [0, 4, 5]]
        assert wide(indices).tolist() == [[1, 2, 0], [0, 2, 1]]


def test_updates_are_in_place_only_if_out_is_x():
    x, out = np.zeros(3), np.ones(3)
    assert fh.index_put(x, ([1],), 7).tolist() == fh.put(x, [1], [7], out=out).tolist() == [0, 7, 0]
    with pytest.raises(ValueError, match=r"but has 3 at \[1\]"):
        fh.put(x, [0, 3], [1, 1], out=out)
    assert (x.tolist(), out.tolist()) == ([0, 0, 0], [0, 7, 0])
    assert fh.index_put(x, ([2],), 5, out=x) is x
    assert x.tolist() == [0, 0, 5]


def test_autograd_notices_a_write():
    torch = need("torch")
    x, weight = torch.ones(3), torch.ones(3, requires_grad=True)
    loss = (x * weight).sum()
    fh.cumsum(x, out=x)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (
            lambda: fh.sum(X, 2),
            ValueError,
            "sum: `axis` must be in [-2, 1] for `x` of shape [2, 3], but is 2",
        ),
        (lambda: fh.sum(X, 1.0), TypeError, "each item of `axis` must be an integer, but is 1.0"),
        (lambda: fh.sum(X, 2**70), ValueError, "`axis` must fit in int64"),
        (lambda: fh.sum(X, dtype="text"), TypeError, "`dtype` must be one of"),
        (lambda: fh.sum("text"), TypeError, "sum: `x` must be"),
        (lambda: fh.sum(None), TypeError, "sum: `x` must be"),
        (
            lambda: fh.sum(X, 0, keepdims="yes"),
            TypeError,
            "`keepdims` must be a bool, but is 'yes'",
        ),
        (
            lambda: fh.sum(X, 0, out=np.ones(2)),
            ValueError,
            "`out` must have shape [3], but has [2]",
        ),
        (lambda: fh.sum(X, 0, out=np.ones(3, int)), TypeError, "of the kind of float64"),
        (lambda: fh.argmax(X[:, :0]), ValueError, "along axis 1, but its shape is [2, 0]"),
        (lambda: fh.argmin(X[:0, :0], keepdims=True), ValueError, "but its shape is [0, 0]"),
        (lambda: fh.topk(X, 1, out=X), TypeError, "`out` must be a tuple of 2 arrays"),
        (lambda: fh.sort(X * 1j), TypeError, "sort: `x` must have dtype"),
        (lambda: fh.take(X, [0.5]), TypeError, "`index` must have dtype int32 or int64"),
        (lambda: fh.concat(3), TypeError, "concat: `arrays` must be iterable, but is 3"),
        (
            lambda: fh.concat([X, X.T]),
            ValueError,
            "`arrays[1]` of shape [3, 2] must match `arrays[0]`",
        ),
        (lambda: fh.tile(X, [2**40, 2**40]), ValueError, "must hold at most 2^56 bytes"),
        (lambda: fh.split(np.broadcast_to(0, 2**40), 2**40), ValueError, "from 1 to 2^20"),
        (lambda: fh.bincount([-1]), ValueError, "`x` must have values in [0, 2^53), but has -1"),
        (lambda: fh.bincount([2**63 - 1]), ValueError, "`x` must have values in"),
        (lambda: fh.repeat_interleave(X, [2**62] * 2, 0), ValueError, "`repeats` must add up to"),
        (
            lambda: fh.repeat_interleave(X, [np.nan, 2], 0),
            TypeError,
            "`repeats` must have an integer",
        ),
        (lambda: fh.histc(X, 2**50), MemoryError, "histc: the size of an array in bytes must fit"),
        (lambda: fh.index_put(X, ([],), "text"), TypeError, "index_put: `values` must be"),
        (lambda: fh.index_select(X[:0], 1, [7]), ValueError, "in [0, 3), but has 7 at [0]"),
        (lambda: fh.take(X[:, :0], [7], 0), ValueError, "in [-2, 2), but has 7 at [0]"),
        (lambda: fh.gather_nd(X[:, :0], [[7]]), ValueError, "but has 7 at [0], in column 0"),
        (lambda: fh.index(X[:, :0], ([7],)), ValueError, "in [-2, 2), but has 7 at [0]"),
        (lambda: fh.repeat_interleave([1, 2], [1, -1]), ValueError, "0 or more, but has -1"),
        (lambda: fh.scatter(X, 0, [[0]], 1, "plus"), ValueError, "`reduce` must be one of"),
        (lambda: fh.full(1, 300, "int8"), ValueError, "`fill_value` must fit in int8, but is 300"),
        (lambda: fh.pad(X.astype("u1"), 1, constant_values=-1), ValueError, "fit in uint8"),
        (lambda: fh.put(np.ones(2, "i1"), 0, [300]), ValueError, "`source` must fit in int8"),
        (lambda: fh.index_put(X > 0, ([0],), X[0]), TypeError, "of the kind of bool or a lower"),
        (lambda: fh.copyto(np.ones(3, int), X[0]), TypeError, "by the rule 'same_kind'"),
        (lambda: fh.add([-3], 1, out=np.ones(1, "u8")), TypeError, "a dtype with a sign"),
        (lambda: fh.concat([[-1]], out=np.ones(1, "u1")), TypeError, "a dtype with a sign"),
        (lambda: fh.pow([2, 2], [1, -3]), ValueError, "must not be negative, but has -3"),
        (lambda: fh.ones(1, ">f4"), TypeError, "the machine's byte order"),
        (lambda: fh.cumsum(X.view(np.matrix)), TypeError, "but is a matrix"),
        (lambda: fh.sum(X, axis=0, dim=0), TypeError, "`dim` must not be given with `axis`"),
        (lambda: fh.inv(0 * np.eye(2)), np.linalg.LinAlgError, "must have an inverse"),
        (lambda: fh.qr(X, "raw"), ValueError, "`mode` must be 'reduced', 'complete' or 'r'"),
        (lambda: fh.qr(X, 1), ValueError, "`mode` must be 'reduced', 'complete' or 'r'"),
        (lambda: fh.einsum(X, X), TypeError, "`equation` must be text"),
        (lambda: fh.inv(np.ones((2, 2))), ValueError, "inv: `x` must have an inverse"),
        (lambda: fh.uniform(1, 0), ValueError, "`low` and `high` must be in order"),
        (lambda: fh.uniform(dtype=int), TypeError, "uniform: `out` must have dtype"),
        (lambda: fh.normal(seed=2**64), ValueError, "`seed` must fit in 64 bits"),
        (lambda: fh.normal(X, X.T), ValueError, "`mean` and `std` must broadcast"),
        (lambda: fh.bernoulli(2), ValueError, "`p` must be in [0, 1], but is 2"),
        (lambda: fh.fuse(lambda x: fh.cumsum(x))(X), TypeError, "fuse"),
        (lambda: fh.fuse(lambda x: fh.argmax(x))(X), TypeError, "must be one axis"),
        (lambda: fh.fuse(lambda x: fh.arange(x))(X), TypeError, "an array of a fused function"),
    ],
)
def test_refusals(call, kind, message):
    with pytest.raises(kind, match=re.escape(message)):
        call()
