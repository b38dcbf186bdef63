"""Lines long enough to be counted, or worked through in pieces, against NumPy."""

import itertools

import numpy as np
import pytest
from extras import need
from numpy.testing import assert_allclose, assert_array_equal
from operator_forms import fh

LENGTH = 2**19 + 77
DTYPES = ["bool", "int8", "uint8", "int16", "uint16", "float16", "bfloat16"]
DTYPES += ["int32", "uint64", "float32", "float64"]

pytestmark = pytest.mark.usefixtures("one_and_three_threads")


@pytest.fixture(params=DTYPES)
def line(request):
    """With many ties, at a stride. Floats have both zeros, and NaNs of both signs."""
    values = np.random.default_rng(0).integers(-20_000, 20_000, LENGTH)
    if "float" in request.param:
        values = values / 8
        for i, special in enumerate([np.nan, -np.nan, -0.0, 0.0, np.inf, -np.inf]):
            values[i::50_001] = special
    dtype = need("ml_dtypes").bfloat16 if request.param == "bfloat16" else request.param
    return (values > 0 if dtype == "bool" else values).astype(dtype)[::-1]


def numbers(x):
    return x.astype("float32") if x.dtype.name in ("float16", "bfloat16") else x


def assert_taken_from(line, results, order):
    values, indices = results
    assert_array_equal(indices, order)
    assert_array_equal(numbers(values), numbers(line[order]))
    is_zero = numbers(values) == 0
    assert_array_equal(
        np.signbit(numbers(values)) & is_zero, np.signbit(numbers(line[order])) & is_zero
    )


def test_orders(line):
    order = np.argsort(numbers(line), stable=True)
    descending = (LENGTH - 1 - np.argsort(numbers(line)[::-1], stable=True))[::-1]
    assert_taken_from(line, fh.sort(line), order)
    for k in (1, 100, 20_000):
        assert_taken_from(line, fh.topk(line, k), descending[:k])
    for k in (3, LENGTH // 2, LENGTH - 5, LENGTH):
        assert_taken_from(line, fh.kthvalue(line, k), order[k - 1])
    count = np.count_nonzero(~np.isnan(numbers(line)))
    middle = order[(count - 1) // 2]
    assert_taken_from(line, fh.nanmedian(line, 0), middle)
    assert_taken_from(line, fh.median(line, 0), middle if count == LENGTH else order[count])
    assert fh.nanmedian(line.reshape(5, -1).T) == line[middle]


def test_orders_of_several_lines(line):
    for shape in ((2**18, 2), (64, 2**13)):
        table = line[: 2**19].reshape(shape)
        order = np.argsort(numbers(table), 0, stable=True)
        assert_array_equal(fh.argsort(table, 0), order)
        assert_array_equal(fh.kthvalue(table, len(table) // 2, 0)[1], order[len(table) // 2 - 1])


def test_distinct_values(line):
    table = line.reshape(5, -1).T
    values, inverse, counts = fh.unique(table, True, True, True)
    expected = np.unique(numbers(table), return_counts=True, equal_nan=False)
    assert_array_equal(numbers(values), expected[0])
    assert_array_equal(counts, expected[1])
    assert_array_equal(numbers(values[inverse]), numbers(table))
    assert_array_equal(np.bincount(inverse.ravel()), counts)
    flat = numbers(table).ravel()
    starts = np.append(True, flat[1:] != flat[:-1])
    assert_array_equal(numbers(fh.unique_consecutive(table)), flat[starts])


@pytest.mark.parametrize("shape", [(100_003,), (2, 50_001), (301, 300), (7, 33, 401)], ids=str)
@pytest.mark.parametrize("dtype", ["int8", "int32", "float16", "float64", "complex64"])
def test_running_totals_through_buffers(shape, dtype):
    """The values are whole, so the totals are exact before their one rounding."""
    whole = np.random.default_rng(1).integers(-1, 2, shape)
    for order, axis in itertools.product("CF", range(whole.ndim)):
        x = whole.astype(dtype, order)
        sums = whole.cumsum(axis).astype(dtype)
        assert_array_equal(fh.cumsum(x, axis, dtype), sums)
        assert_array_equal(fh.cumsum(x, axis, out=np.empty_like(x)), sums)
        backwards = np.flip(fh.cumsum(np.flip(x, axis), axis, dtype, reverse=True), axis)
        assert_array_equal(backwards, sums)
        assert_array_equal(
            fh.cumsum(x, axis, dtype, exclusive=True), (whole.cumsum(axis) - whole).astype(dtype)
        )
        assert_array_equal(fh.cumprod(whole | 1, axis, dtype), (whole | 1).cumprod(axis))


@pytest.mark.parametrize(
    ("shape", "axes"),
    [
        ((1201, 703), None),
        ((1301, 9, 75), (0, 2)),
        ((3, 1400, 150), (1, 2)),
        ((1, 900, 31, 33), None),
    ],
    ids=str,
)
def test_reductions_across_the_order_in_memory(shape, axes):
    x = np.random.default_rng(4).normal(size=shape)
    turned = np.asfortranarray(x)
    assert_allclose(fh.sum(turned, axes), x.sum(axes), 0, 1e-10)
    for function in (fh.sum, fh.var, fh.amax, fh.logsumexp):
        assert_array_equal(function(turned, axes), function(x, axes))


def test_softmax_of_half_values_is_that_of_floats_rounded():
    x = np.random.default_rng(2).normal(0, 4, (600, 500)).astype("float16")
    for values, axis in ((x, 0), (x.ravel(), 0)):
        shares = fh.softmax(values, axis)
        assert_array_equal(shares, fh.softmax(values.astype("float32"), axis).astype("float16"))
        powers = np.exp(values.astype(float))
        assert_allclose(shares, powers / powers.sum(axis), 2**-10, 2**-24)


def test_sums_of_lists_and_of_weights():
    random = np.random.default_rng(3)
    small, row = random.integers(0, 256, (300, 401), "uint8"), np.arange(401, dtype="int32") + 2**24
    total = fh.add_n([small, row, np.float32(0.5)])
    assert total.dtype == "float64"
    assert_array_equal(total, small + row + 0.5)
    bins = small.ravel()
    assert_array_equal(fh.bincount(bins, bins[::-1]), np.bincount(bins, bins[::-1]))
