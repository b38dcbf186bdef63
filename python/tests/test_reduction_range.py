"""Reductions and scans of values whose partial results leave the range of a double.

The references are exact fractions, or mpmath's numbers, which have no limit on the exponent.
"""

import itertools
import math
import operator
from fractions import Fraction

import numpy as np
import pytest
from extras import need
from numpy.testing import assert_allclose, assert_array_equal
from operator_forms import fh

mp = need("mpmath").mp.clone()
mp.prec = 2400  # Any sum of doubles is exact.
HUGE = 1.5e308

pytestmark = pytest.mark.usefixtures("one_and_three_threads")


def exact(line):
    return [mp.mpmathify(x) for x in line.tolist()]


def rounded(x):
    if isinstance(x, mp.mpc):
        return complex(rounded(x.real), rounded(x.imag))
    if abs(x) >= mp.mpf(2) ** 1024:
        return math.copysign(math.inf, mp.sign(x))
    return 0.0 if abs(x) < mp.mpf(2) ** -1080 else float(Fraction(int(x * 2**1200), 2**1200))


def in_every_layout(function, line):
    """The result for `line`, which is the same along a row, down a column and at a stride."""
    table = np.ones((len(line), 20), line.dtype)
    table[:, 3] = line
    result = function(line, 0)
    assert_array_equal(function(table, 0)[..., 3], result)
    assert_array_equal(function(table.T.copy(), 1)[3], result)
    assert_array_equal(function(table[:, 3], 0), result)
    return result


def swinging(length, dtype, seed=0):
    """Factors whose running product goes far out of range both ways, and comes back."""
    random = np.random.default_rng(seed)
    reach = np.finfo(dtype).maxexp - 30
    powers = random.integers(reach // 2, reach, length // 4)
    signs = np.exp(2j * np.pi * random.random(length // 4 * 4))
    signs = signs if np.dtype(dtype).kind == "c" else np.sign(signs.real)
    factors = 2.0 ** np.concat([powers, -powers, -powers, powers]) * signs
    return (factors * random.uniform(0.99, 1.01, len(factors))).astype(dtype)


@pytest.mark.parametrize("dtype", ["float32", "float64", "complex64", "complex128"])
@pytest.mark.parametrize("length", [4, 28, 100, 9000])
def test_products_that_come_back_into_range(dtype, length):
    line = swinging(length, dtype)
    with mp.workprec(100):
        running = list(itertools.accumulate(exact(line), operator.mul))
    with np.errstate(over="ignore"):
        expected = np.array([rounded(x) for x in running]).astype(dtype)
    limits = np.finfo(dtype)
    bound = limits.eps + 3 * length * 2.0**-53
    assert_allclose(in_every_layout(fh.prod, line), expected[-1], bound)
    got = in_every_layout(fh.cumprod, line)
    finite = np.isfinite(expected)
    assert_array_equal(got[~finite].view(limits.dtype), expected[~finite].view(limits.dtype))
    assert_allclose(got[finite], expected[finite], bound, 2 * limits.smallest_subnormal)
    assert_array_equal(fh.cumprod(line, out=line), got)


def test_products_with_special_factors():
    for factors, product in [
        ([1e200, 1e200, 0], 0),
        ([1e-200, 1e-200, np.inf], np.inf),
        ([1e200, 1e200, 0, np.inf], np.nan),
        ([1e-200, 1e-200, np.nan], np.nan),
        ([5e-324, 5e-324, 2.0**1000, 2.0**1000], 2.0**-148),
        ([3 * 2.0**-540, 2.0**-535, 2.0**1000], 3 * 2.0**-75),
        ([3 * 2.0**-540, 2.0**-535], 2 * 5e-324),
        ([1e200 + 0j, 1e200, 0], 0),
    ]:
        assert_array_equal(in_every_layout(fh.prod, np.array(factors)), product)
        assert_array_equal(fh.cumprod(factors)[-1], product)
    assert np.signbit(fh.prod([-1e200, 1e200, 0]))
    assert fh.prod(np.arange(400, dtype="float16")) == 0


@pytest.mark.parametrize("dtype", [float, complex])
def test_a_line_out_of_range_changes_no_bit_of_the_others(dtype):
    re, im = np.random.default_rng(1).uniform(0.5, 0.9, (2, 40, 4100))
    calm = re + 1j * im if dtype is complex else re + im / 2.5
    calm /= np.exp(np.log(abs(calm)).mean())
    calm[1] *= 1e-150
    wild = calm.copy()
    wild[0] = HUGE
    for function in (fh.sum, fh.mean, fh.prod, fh.var, fh.std, fh.cumsum, fh.cumprod):
        assert_array_equal(function(wild, 1)[1:], function(calm[1:], 1))
        assert_array_equal(function(wild.T.copy(), 0).T[2:], function(calm[2:].T.copy(), 0).T)


@pytest.mark.parametrize("unit", [2.0**1022, 2.0**1022 - 2.0**1021 * 1j])
@pytest.mark.parametrize("length", [5, 70, 5000, 70_000])
def test_sums_whose_partial_sums_overflow(unit, length):
    counts = np.array([3] * length + [-3] * length + [1])
    line = counts * unit
    assert in_every_layout(fh.sum, line) == unit
    assert fh.nansum(np.append(line, np.nan)) == unit
    assert_allclose(in_every_layout(fh.mean, line), unit / len(line), 1e-15)
    assert in_every_layout(fh.mean, line[:length]) == 3 * unit
    with np.errstate(over="ignore"):
        parts = np.array([unit]).view(float)
        running = (counts.cumsum()[:, None] * parts).ravel().view(line.dtype)
    assert_array_equal(in_every_layout(fh.cumsum, line), running)
    assert_array_equal(fh.cumsum(line[::-1], reverse=True)[::-1], running)
    assert_array_equal(fh.cumsum(line, exclusive=True)[1:], running[:-1])
    assert_array_equal(fh.cumsum(line, out=line), running)


def test_other_sums_of_huge_values():
    assert fh.sum([HUGE, HUGE, -np.inf]) == -np.inf
    assert fh.sum([HUGE, HUGE]) == np.inf
    assert fh.mean(np.full(77, np.finfo(float).max)) == pytest.approx(np.finfo(float).max)
    terms = [np.array([x, 5e-324]) for x in (HUGE, HUGE, -HUGE)]
    assert fh.add_n(terms).tolist() == [HUGE, 1.5e-323]
    assert fh.bincount([0, 0, 0, 1], [HUGE, HUGE, -HUGE, 5e-324]).tolist() == [HUGE, 5e-324]


SPREAD_LINES = [
    *(np.random.default_rng(2).uniform(-1, 1, 300) * x for x in (HUGE, 1e154, 1e-160, 1e-300)),
    np.array([1e300, -1e300]),
    np.array([HUGE, HUGE, HUGE, -HUGE]),
    np.array([1.3e154, -1.3e154] * 2500),
    np.full(50, HUGE),
    np.array([2.0**53, 2.0**53 + 2]),
    np.array([1.0, 1.0, 1 + 2**-52]),
    np.array([1e-320, 3e-320]),
    np.array([1e300 + 1e-300j, 1e300 - 1e-300j]),
    np.array([1e300 + 1e300j, -1e300 + 0j, 5]),
]


@pytest.mark.parametrize("line", SPREAD_LINES, ids=lambda line: f"{line[0]:.3g}")
def test_spreads_of_huge_and_tiny_values(line):
    values = exact(line)
    mean = mp.fsum(values) / len(line)
    variance = mp.fsum(abs(x - mean) ** 2 for x in values) / (len(line) - 1)
    assert_allclose(in_every_layout(fh.var, line), rounded(variance), 1e-14, 5e-324)
    assert_allclose(in_every_layout(fh.std, line), rounded(mp.sqrt(variance)), 1e-14, 5e-324)
    assert_allclose(fh.std_mean(line)[1], rounded(mean), 0, 1e-15 * abs(line).max())


def test_spreads_with_no_degrees_of_freedom_are_pytorchs():
    """Each part is divided by 0, so a constant one makes NaN."""
    for function in (fh.var, fh.std):
        assert np.isnan(function([1 + 0j, 2 + 0j], correction=2))
        assert np.isnan(function([1 + 1j]))
        assert function([1 + 1j, 2 + 3j], correction=2) == np.inf
        assert function([1e-300, 2e-300], correction=2) == np.inf


@pytest.mark.parametrize("order", [-np.inf, -3, -1, -0.3, 0.01, 0.3, 1, 2, 3, 50, np.inf])
def test_norms_of_huge_and_tiny_values(order):
    noise = np.random.default_rng(3).uniform(0.1, 1, 40)
    lines = [noise * 1e305, noise * 1e-305, np.array([1e300, 1e-300, 5e-324])]
    lines += [x * (1 + 2j) for x in lines[:2]] + [np.full(3, HUGE + HUGE * 1j)]
    for line in lines:
        with mp.workprec(100):
            sizes = [abs(x) for x in exact(line)]
            extreme = max(sizes) if order > 0 else min(sizes)
            root = 1 / mp.mpf(order)
            norm = extreme if np.isinf(order) else mp.fsum(x**order for x in sizes) ** root
        got = in_every_layout(lambda x, axis: fh.vector_norm(x, order, axis), line)
        assert_allclose(got, rounded(norm), 2e-15 / min(abs(order), 1), 5e-324)


def test_the_norm_of_one_value_is_its_magnitude():
    assert [fh.vector_norm([-5.0], order) for order in (1e-20, -1e-20, 0.3)] == [5, 5, 5]


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_logsumexp_keeps_small_terms(dtype):
    for values in ([0, -40], [-60] * 5000 + [1e-25], [0, 0, -40], [-80, 0, -np.inf], [0]):
        line = np.array(values, dtype)
        with mp.workprec(300):
            expected = float(mp.log(mp.fsum(map(mp.exp, exact(line)))))
        assert_allclose(in_every_layout(fh.logsumexp, line), expected, 8 * np.finfo(dtype).eps)
    assert fh.logsumexp([-np.inf] * 2) == fh.logsumexp([]) == -np.inf


def test_softmax_of_integers_that_a_float_cannot_tell_apart():
    shares = fh.softmax(np.int32([2**24, 2**24 + 1]), out=np.empty(2, "float32"))
    assert_allclose(shares, [1 / (1 + math.e), 1 / (1 + 1 / math.e)], 1e-7)


def test_means_of_integers_in_any_output():
    whole = np.array([2**40 + 1, 2**40 + 2])
    for dtype in (float, complex):
        assert fh.mean(whole, out=np.empty((), dtype)) == 2**40 + 1.5
    assert [type(x) for x in fh.var_mean(whole)] == [np.float64] * 2
    assert fh.mean(whole, dtype="float32").dtype == "float32"


@pytest.mark.parametrize(
    ("dtype", "start"), [("int64", -(2**63)), ("int64", 2**53 - 3), ("uint64", 2**64 - 9)]
)
def test_histograms_of_large_integers(dtype, start):
    values = np.array([start + i for i in range(9)], dtype)
    assert fh.histc(values, 4).tolist() == [2, 2, 2, 3]
    assert fh.histc(values, 2, start + 1, start + 5).tolist() == [2, 3]
    with pytest.raises(ValueError, match=f"in order, but are {start + 1} and {start}"):
        fh.histc(values, 2, start + 1, start)


def test_histograms_of_extreme_ranges():
    assert fh.histc([-HUGE, -1e307, 1e307, HUGE], 4).tolist() == [1, 1, 1, 1]
    assert fh.histc(np.arange(5) * 5e-324, 4).tolist() == [1, 1, 1, 2]
    assert fh.histc(np.float32([0, 0]), 3, 0, 1e-60).tolist() == [2, 0, 0]


@pytest.mark.parametrize("spare", [0, 1000])
@pytest.mark.parametrize(
    ("reduce", "dtype", "values", "expected"),
    [
        ("prod", "f8", [1e200, 1e200, 0], 0),
        ("prod", "f4", [2.0**-100, 2.0**-100, 2.0**120], 2.0**-80),
        ("prod", "c16", [2.0**700 * 1j, 2.0**700, 2.0**-900], 2.0**500 * 1j),
        ("mean", "f4", [3e38, 3e38], 3e38),
        ("mean", "f8", [HUGE, HUGE], HUGE),
        ("mean", "i1", [100, 101], 100),
        ("mean", "i8", [-(2**63), 1 - 2**63], -(2**63)),
        ("mean", "u8", [2**64 - 1, 2**64 - 3], 2**64 - 2),
    ],
)
def test_scattered_products_and_means(reduce, dtype, values, expected, spare):
    table, index = np.full(2 + spare, 7, dtype), np.zeros(len(values), int)
    result = fh.scatter(table, 0, index, np.array(values, dtype), reduce=reduce, include_self=False)
    assert_array_equal(result, np.array([expected, *table[1:]], dtype))


@pytest.mark.parametrize(
    ("dtype", "start"),
    [("i8", 17 * 10**17), ("i8", -(2**63)), ("i8", 2**63 - 4), ("u8", 2**64 - 4)],
)
def test_variances_of_large_integers(dtype, start):
    line = np.array([start, start + 1, start + 3], dtype)
    assert_allclose(in_every_layout(fh.var, line), 7 / 3, 1e-15)


@pytest.mark.parametrize(("dtype", "huge"), [("f4", 1e30), ("f8", 1e300), ("c8", 1e30j)])
def test_a_dot_product_whose_terms_overflow(dtype, huge):
    assert fh.dot(np.array([huge, huge, 3], dtype), np.array([2**40, -(2**40), 2], dtype)) == 6


def test_long_products_of_halves_have_every_term():
    random = np.random.default_rng(0)
    a, b = random.integers(-1, 2, (3, 10**6)), random.integers(-1, 2, (10**6, 2))
    assert_array_equal(fh.matmul(a.astype("f2"), b.astype("f2")), (a @ b).astype("f2"))
