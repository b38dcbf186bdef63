"""Operators that convert an operand a block at a time: their values across the blocks' borders,
against NumPy, and the memory that they take."""

import itertools
import subprocess
import sys

import ml_dtypes
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from operator_forms import fh


@pytest.fixture(params=[1, 3])
def random(request):
    """The test runs on that many threads."""
    before = fh.get_num_threads()
    fh.set_num_threads(request.param)
    yield np.random.default_rng(request.param)
    fh.set_num_threads(before)


def along(index, axis):
    key = list(np.indices(index.shape, sparse=True))
    key[axis] = index
    return tuple(key)


def test_indices_that_are_narrow_negative_or_several(random):
    x = random.normal(size=(301, 7, 203)).astype("float32")[::-1, :, ::2]
    flat = random.integers(-x.size, x.size, (3, 60_001), "int32").T
    assert_array_equal(fh.take(x, flat), x.take(flat))
    rows, cols = random.integers(-101, 101, (2, 40_001))
    assert_array_equal(fh.take(x[:, :2], cols, 2), x[:, :2].take(cols, 2))
    assert_array_equal(fh.take(x[:, :, :3], rows, 0), x[:, :, :3].take(rows, 0))
    assert_array_equal(fh.index(x, [rows, None, cols]), x[rows, :, cols])
    values, expected = random.normal(size=flat.shape), x.copy()
    expected.put(flat, values)
    assert_array_equal(fh.put(x, flat, values, out=x), expected)
    for axis in range(3):
        index = random.integers(0, x.shape[axis], x.shape, "int32")
        assert_array_equal(fh.gather(x, axis, index), np.take_along_axis(x, index, axis))


def test_the_first_bad_index_is_the_one_named(random):
    index = random.integers(-5, 5, 300_000, "int32")
    index[[70_001, 299_999]] = 5, -6
    with pytest.raises(ValueError, match=r"but has 5 at \[70001\]"):
        fh.take(np.ones(5), index)


def test_masks(random):
    x = random.integers(0, 99, (3, 500, 211)).astype("float16").transpose(0, 2, 1)
    mask = np.asfortranarray(random.random(x.shape[1:]) < 0.4)
    mask[50:150] = False
    assert_array_equal(fh.index(x, [None, mask]), x[:, mask])
    assert_array_equal(fh.masked_select(x, mask), x[:, mask].ravel())
    assert_array_equal(fh.nonzero(x * mask), np.argwhere(x * mask))
    values, expected = random.integers(0, 99, x[:, mask].shape[::-1]).T, x.copy()
    expected[:, mask] = values
    assert_array_equal(fh.index_put(x, [None, mask], values), expected)
    assert_array_equal(fh.masked_scatter(x, mask, values), expected)
    expected[:, mask] += x[:, mask]
    assert_array_equal(fh.index_put(x, [None, mask], values, True), expected)


def test_repeats_and_rolls(random):
    x = random.normal(size=(101, 3, 211)).T
    counts = random.integers(0, 5, x.size, "int32")
    counts[9] = 300_000
    assert_array_equal(fh.repeat_interleave(x, counts), x.repeat(counts))
    assert_array_equal(
        fh.repeat_interleave(x[:2, :, :2], counts[8:11], 1), x[:2, :, :2].repeat(counts[8:11], 1)
    )
    assert_array_equal(fh.roll(x, 12_345), np.roll(x, 12_345))


# The table's shape, the axis, and how many indices each line has: fewer than its elements or more.
UPDATES = [
    ((400_000,), 0, 3000),
    ((50,), 0, 200_000),
    ((9000, 70), 0, 40),
    ((9000, 70), 0, 4400),
    ((9000, 70), 0, 9000),
    ((70, 9000), 1, 40),
    ((70, 9000), 1, 5000),
    ((5, 3000, 7), 1, 100),
    ((3, 14_000, 7), 1, 14_000),
]


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
@pytest.mark.parametrize(("shape", "axis", "count"), UPDATES, ids=str)
def test_half_types_add_in_single_precision_and_round_once(random, dtype, shape, axis, count):
    x = random.normal(size=shape).astype(dtype)
    values = random.normal(size=(*shape[:axis], count, *shape[axis + 1 :])).astype(dtype)
    places = random.integers(0, shape[axis], count // 3)  # So that most are hit several times.
    listed, each = random.choice(places, count), random.choice(places, values.shape)
    slices = (slice(None),) * axis + (listed,)
    for key, factor, call in (
        (slices, 0.3, lambda y: fh.index_add(y, axis, listed, values, 0.3, out=y)),
        (slices, 1, lambda y: fh.index_put(y, [*[None] * axis, listed], values, True, out=y)),
        (along(each, axis), 1, lambda y: fh.scatter_add(y, axis, each, values, out=y)),
    ):
        sums = x.astype("float32")
        np.add.at(sums, key, np.float32(factor) * values.astype("float32"))
        assert_array_equal(call(x.copy()).view("uint16"), sums.astype(dtype).view("uint16"))


def test_rows_of_half_types_that_several_indices_name(random):
    x = random.normal(size=(90, 70, 80)).astype("float16")[::-1]
    first, last = random.integers(-80, 80, (2, 60, 150))
    first[:30] = last[:30] = 7  # One row takes more values than a block has.
    values, sums = random.normal(size=(150, 70)).astype("float16"), x.astype("float32")
    np.add.at(sums, (first, slice(None), last), values)
    fh.index_put(x, [first, None, last.astype("int32")], values, True, out=x)
    assert_array_equal(x, sums.astype("float16"))


@pytest.mark.parametrize("dtype", ["float16", "int32"])
@pytest.mark.parametrize(("shape", "axis", "count"), [UPDATES[i] for i in (2, 5, 8)], ids=str)
def test_means_and_extremes(random, dtype, shape, axis, count):
    x = random.integers(-99, 99, shape).astype(dtype, "F")
    values = random.integers(-99, 99, (*shape[:axis], count, *shape[axis + 1 :])).astype(dtype)
    for reach, own in itertools.product((9, shape[axis]), (True, False)):
        index = random.integers(0, reach, values.shape, "int32")
        if reach > 9:  # The same for every line, as for a sum over the edges of a graph.
            first = tuple(slice(None if i == axis else 1) for i in range(x.ndim))
            index = np.broadcast_to(index[first], values.shape)
        counts, sums, most = np.full(shape, int(own)), own * x.astype(float), np.where(own, x, -99)
        np.add.at(counts, along(index, axis), 1)
        np.add.at(sums, along(index, axis), values)
        np.maximum.at(most, along(index, axis), values)
        means = sums / np.maximum(counts, 1)
        means = np.floor(means) if dtype == "int32" else means.astype("float32")
        for reduce, reached in (("mean", means), ("amax", most)):
            result = fh.scatter(x, axis, index, values, reduce, include_self=own)
            assert_array_equal(result, np.where(counts > 0, reached, x).astype(dtype))


def test_random_values_depend_only_on_their_position(random):
    shape = (211, 307)
    chances = random.random(shape).astype("float32", "F")
    fractions, standard = fh.uniform(shape=shape, seed=1), fh.normal(shape=shape, seed=1)
    assert np.unique(fractions).size == fractions.size
    assert_array_equal(fh.uniform(out=np.empty(shape, order="F"), seed=1), fractions)
    assert_array_equal(
        fh.uniform(shape=(211, 153), dtype=complex, seed=1).view(float).ravel(),
        fractions.ravel()[: 211 * 306],
    )
    assert_array_equal(fh.bernoulli(chances, seed=1), fractions < chances)
    moved = fh.normal(chances, chances[0], dtype=float, seed=1)
    assert_allclose(moved, chances + chances[0] * standard, atol=1e-14)
    small = fh.randint(-9, 9, out=np.empty(shape, "int8", "F"), seed=1)
    assert_array_equal(small, fh.randint(-9, 9, shape, seed=1))
    assert_array_equal(fh.randperm(70_000, dtype="int32", seed=1), fh.randperm(70_000, seed=1))
    certain = random.integers(0, 307, 211)
    assert_array_equal(
        fh.multinomial(np.eye(307, dtype="float16")[certain], 1, seed=1)[:, 0], certain
    )


def test_batches_of_factors(random):
    x = random.normal(size=(3, 700, 16, 16)) + 20 * np.eye(16)
    assert_allclose(fh.inv(x), np.linalg.inv(x), atol=1e-14)
    assert_allclose(fh.slogdet(x), np.linalg.slogdet(x))
    assert_allclose(fh.qr(x), np.linalg.qr(x), atol=1e-12)
    x[1, 500] = x[2, 699] = 0
    before = x.copy()
    with pytest.raises(ValueError, match="matrix 1201 of 2100 is singular"):
        fh.inv(x, out=x)
    assert_array_equal(x, before)


def test_joins_of_mixed_dtypes_promote_as_numpy_does():
    dtypes = [np.dtype(code) for code in "?bhilBHILefdFD"]
    for a, b, c in itertools.combinations_with_replacement(dtypes, 3):
        parts = [
            np.array([2**40 + 2**20 + 1, -3]).astype(d) if d != "e" else np.ones(2, d)
            for d in (b, c, a)
        ]
        assert_array_equal(fh.concat(parts), np.concat(parts), strict=True)
        assert_array_equal(fh.stack(parts), np.stack(parts), strict=True)


# Each call has a process of its own, since the library keeps freed memory for the next.
MEMORY_SCRIPT = """
import os, sys, numpy as np, foothill as fh
fh.set_num_threads(1)
fh.matmul(*np.ones((2, 99, 99)))
half, single = np.ones((8192, 1024), "float16"), np.ones((8192, 1024), "float32")
index = np.arange(half.size, dtype="int32").reshape(half.shape) % 1024
mask, source, few, square = index > 0, half.copy(), index[0, :9], single[:99, :99]

def kilobytes(key):
    return next(int(x.split()[1]) for x in open("/proc/self/status") if x.startswith(key))

for call in sys.argv[1:]:
    if os.fork() == 0:
        before = kilobytes("VmRSS")
        eval(call)
        print((kilobytes("VmHWM") - before) // 1024, flush=True)
        os._exit(0)
    os.wait()
"""
LEAN_CALLS = [
    "fh.index_put(half, [few], source[:9], True, out=half)",
    "fh.index_put(single, [mask], 0, out=single)",
    "fh.index_add(half, 0, index[:, 0], source, 2, out=half)",
    "fh.put(half, few, source[0, :9], accumulate=True)",
    "fh.scatter_add(half, 1, index, source, out=half)",
    "fh.scatter(single, 0, index[:2], source, 'mean', out=single)",
    "fh.masked_scatter(half, mask, single.T, out=half)",
    "fh.gather(source, 1, index, out=half)",
    "fh.index(source, [index, index], out=half)",
    "fh.normal(single, single, out=half, seed=1)",
    "fh.bernoulli(single, out=half, seed=1)",
    "fh.randint(0, 9, out=index, seed=1)",
    "fh.multinomial(half, 1, seed=1)",
    "fh.slogdet(half.reshape(-1, 16, 16))",
    "fh.einsum('ij,kl,jk->il', square, square, square)",
]


def test_no_operand_is_widened_whole():
    """Any such copy would take 32 MB or more."""
    output = subprocess.check_output([sys.executable, "-c", MEMORY_SCRIPT, *LEAN_CALLS], text=True)
    megabytes = dict(zip(LEAN_CALLS, map(int, output.split()), strict=True))
    assert {call: used for call, used in megabytes.items() if used > 20} == {}
