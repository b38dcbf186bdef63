"""The distributions, by tests that a right generator fails about once in a million seeds."""

import math
from collections import Counter

import numpy as np
import pytest
from extras import need
from libraries import dtype_name, for_each_library, library_named, wide

import foothill as fh
from foothill import _native

N = 200_000


def assert_distributed(values, cdf):
    """Kolmogorov and Smirnov's test."""
    shares = cdf(np.sort(wide(values), axis=None))
    assert abs(shares - np.linspace(0, 1, shares.size)).max() < 2.7 / math.sqrt(shares.size)


def assert_counts(counts, chances):
    """Pearson's test, with Wilson and Hilferty's approximation."""
    expected = np.multiply(chances, sum(counts) / sum(chances))
    freedom = len(counts) - 1
    statistic = ((np.array(counts) - expected) ** 2 / expected).sum() / freedom
    assert statistic ** (1 / 3) < 1 - 2 / (9 * freedom) + 4.8 * math.sqrt(2 / (9 * freedom))


def normal_cdf(z):
    return np.vectorize(math.erfc)(-z / math.sqrt(2)) / 2


def assert_unrelated(a, b):
    assert abs(np.corrcoef(a, b)[0, 1]) < 5 / math.sqrt(len(a))


def test_the_tests_can_fail():
    with pytest.raises(AssertionError):
        assert_distributed(fh.normal(0, 1.04, N, seed=1), normal_cdf)
    with pytest.raises(AssertionError):
        assert_counts([10_400, 9_600, 10_000], [1, 1, 1])


@pytest.mark.parametrize("dtype", ["float32", "float64", "float16"])
def test_uniform_and_normal(dtype):
    assert_distributed(fh.uniform(-1, 3, N, dtype=dtype, seed=1), lambda x: (x + 1) / 4)
    assert_distributed(fh.normal(1, 2, N, dtype=dtype, seed=1), lambda x: normal_cdf((x - 1) / 2))


def test_normal_has_its_tails():
    size = abs(fh.normal(shape=4_000_000, dtype="float32", seed=2))
    edges = np.array([0, 3, 3.5, 4, math.inf])
    assert_counts(np.histogram(size, edges)[0], np.diff(normal_cdf(edges)))


def test_the_parts_of_a_complex_normal_share_its_variance():
    z = fh.normal(3, 2, N, dtype="complex64", seed=3)
    for part in (z.real - 3, z.imag):
        assert_distributed(part / math.sqrt(2), normal_cdf)


@for_each_library
def test_normal_with_arrays(name):
    library = library_named(name)
    mean, std = library.array([[0], [10]], "float32"), library.array([1, 3] * 20_000, "float32")
    values = fh.normal(mean, std, seed=4)
    assert (type(values), dtype_name(values)) == (type(mean), "float32")
    assert_distributed((values - mean) / std, normal_cdf)


def test_normal_keeps_the_digits_of_its_numbers():
    assert fh.normal(0.1, 0, 3).tolist() == [0.1] * 3


@pytest.mark.parametrize("function", [fh.uniform, fh.normal])
def test_neighbours_seeds_and_offsets_are_unrelated(function):
    x = function(shape=N, seed=5)
    assert (function(shape=N, seed=5) == x).all()
    for lag in (1, 2, 4, 512):
        assert_unrelated(x[lag:], x[:-lag])
        assert_unrelated(x[lag:] ** 2, x[:-lag] ** 2)
    for stream in ({"seed": 6}, {"seed": 5 + 2**32}, {"seed": 5, "offset": 1}):
        other = function(shape=N, **stream)
        assert_unrelated(x, other)
        assert np.intersect1d(x, other).size == 0
    assert function() != function()


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32", "float64"])
def test_uniform_stays_within_its_range(dtype):
    library = library_named("torch")
    step = float(library.torch.finfo(library.dtype(dtype)).eps)
    for low, high in [(0, 1), (-1, 0), (1, 1 + 2 * step), (0.1, 0.11), (-0.11, -0.1)]:
        values = wide(fh.uniform(low, high, N, dtype=library.dtype(dtype), seed=7))
        assert low <= values.min() < values.max() < high
    assert fh.uniform(2, 2, 3, dtype="float32").tolist() == [2] * 3


def test_bernoulli():
    hits = fh.bernoulli([0, 0.01, 0.5, 1], (N, 4), dtype="int8", seed=8).sum(0, dtype=int)
    assert (hits[0], hits[3]) == (0, N)
    assert_counts([hits[1], N - hits[1]], [1, 99])
    assert_counts([hits[2], N - hits[2]], [1, 1])


def test_randint():
    assert_counts(np.bincount(fh.randint(-3, 4, N, dtype="int8", seed=9) + 3), [1] * 7)
    # A remainder of 64 bits would make the first third of this range twice as likely.
    values = fh.randint(-(2**63), 2**62, N, seed=9)
    assert_distributed(values.astype(float), lambda x: (x + 2.0**63) / (3 * 2.0**62))
    assert_counts(np.bincount(values & 7), [1] * 8)


def test_randperm():
    assert (np.sort(fh.randperm(N, seed=10)) == np.arange(N)).all()
    orders = Counter(tuple(fh.randperm(4, seed=10, offset=i)) for i in range(6000))
    assert_counts(list(orders.values()), [1] * 24)


def test_multinomial():
    weights = np.array([1, 0, 2, 4, 0.5])
    counts = np.bincount(fh.multinomial(weights * 4e307, N, True, seed=11))
    assert counts[1] == 0
    assert_counts(counts[weights > 0], weights[weights > 0])

    pairs = Counter(map(tuple, fh.multinomial(np.tile(weights, (40_000, 1)), 2, seed=11)))
    assert len(pairs) == 12
    chances = [weights[a] * weights[b] / (weights.sum() - weights[a]) for a, b in pairs]
    assert_counts(list(pairs.values()), chances)


def test_a_large_weight_leaves_no_residue():
    assert fh.multinomial([1e-300, 1e300, 0, 1], 3, seed=12).tolist() == [1, 3, 0]


@pytest.mark.parametrize("shape", [(), (0,), (2, 0), (2, 3)])
def test_shapes_and_dtypes_are_pytorchs(shape):
    torch = need("torch")
    x = torch.full(shape, 0.5)
    pairs = [
        (fh.uniform(shape=shape, dtype=torch.float16), torch.rand(shape, dtype=torch.float16)),
        (fh.normal(x, 1), torch.normal(x, 1.0)),
        (fh.normal(x, x.double()), torch.normal(x.double(), x.double())),
        (fh.bernoulli(x), torch.bernoulli(x)),
        (fh.randint(0, 5, shape, dtype=torch.int16), torch.randint(5, shape, dtype=torch.int16)),
        (fh.randperm(x.numel(), dtype=torch.int64), torch.randperm(x.numel())),
    ]
    if shape == (2, 3):
        pairs.append((fh.multinomial(x, 2), torch.multinomial(x, 2)))
    for ours, theirs in pairs:
        assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)


def test_a_view_gets_the_values_in_row_major_order():
    out = np.zeros((3, 4)).T[::-1]
    assert fh.normal(seed=13, out=out) is out
    assert (out == fh.normal(shape=(4, 3), seed=13)).all()


@pytest.mark.parametrize("share", [0, 0.25, 1])
def test_a_dropout_mask_clears_its_share_of_bits(share):
    first, again, other = (
        np.unpackbits(_native.call("DropoutGenMask", ([100, 400], share, 7, offset), (True,)))
        for offset in (0, 0, 1)
    )
    assert len(first) == 313 * 128
    assert np.array_equal(first, again)
    assert np.array_equal(first, other) == (share != 0.25)
    assert first.reshape(-1, 8).mean(0) == pytest.approx(1 - share, abs=0.03 * (share == 0.25))
