"""`index` and `index_put` with masks and empty indices, against NumPy."""

import re

import numpy as np
import pytest
from libraries import for_each_library, library_named, wide
from numpy.testing import assert_array_equal

import foothill as fh

# An empty array of the first three is a valid index, and of the others is not.
DTYPES = ["int64", "int32", "bool", "uint8", "float16", "float32", "complex128"]


def key_of(indices):
    return tuple(slice(None) if item is None else item for item in indices)


def draw_indices(random, shape):
    """Masks of any rank, integers and whole axes, which broadcast more often than not."""
    indices, axis, count = [], 0, random.integers(4)
    while random.random() < 0.85:
        kind = random.choice(["whole", "integers", "mask", "mask"])
        rank = random.integers(3) if kind == "mask" else 1
        if axis + rank > len(shape):
            break
        if kind == "mask":
            mask = np.zeros(shape[axis : axis + rank], bool)
            mask.flat[random.permutation(mask.size)[: random.choice([count, count, 1])]] = True
            indices.append(mask)
        elif kind == "integers" and shape[axis]:
            own = [(count,), (1,), (2, 1), (2, count), ()][random.integers(5)]
            values = random.integers(-shape[axis], shape[axis], own)
            indices.append(np.asarray(values, random.choice(["int32", "int64"])))
        else:
            indices.append(None)
        axis += rank
    return indices


@pytest.mark.parametrize("dtype", DTYPES)
def test_any_mixture_of_indices(dtype):
    random = np.random.default_rng(len(dtype))
    masked = empty = refused = 0
    for _ in range(400):
        shape = random.choice(5, random.integers(5), p=[0.04, 0.16, 0.2, 0.3, 0.3])
        x = np.asarray(random.integers(0, 2 if dtype == "bool" else 9, shape), dtype)
        indices = draw_indices(random, x.shape)
        try:
            expected = x[key_of(indices)]
        except IndexError:
            refused += 1
            with pytest.raises(ValueError, match="must"):
                fh.index(x, indices)
            with pytest.raises(ValueError, match="must"):
                fh.index_put(x, indices, 1)
            continue
        masked += any(item is not None and item.dtype == bool for item in indices)
        empty += expected.size == 0 < x.size
        assert_array_equal(fh.index(x, indices), expected, strict=True)
        out = np.empty_like(np.asarray(expected))
        assert_array_equal(fh.index(x, indices, out=out), expected, strict=True)
        for values in (np.ones((), dtype), random.integers(0, 3, expected.shape).astype(dtype)):
            written, added = x.copy(), x.copy()
            written[key_of(indices)] = values
            np.add.at(added, key_of(indices), values)
            assert_array_equal(fh.index_put(x, indices, values), written, strict=True)
            assert_array_equal(fh.index_put(x, indices, values, True), added, strict=True)
    assert masked > 100
    assert empty > 20
    assert refused > 0


@for_each_library
@pytest.mark.parametrize("dtype", DTYPES)
def test_an_empty_index_is_never_a_whole_axis(name, dtype):
    library = library_named(name)
    x = library.array([[0, 0, 0], [0, 0, 0]], dtype)
    for nothing in ([], *(library.array([], own) for own in DTYPES)):
        for indices, shape in (
            ([nothing], (0, 3)),
            ([None, nothing], (2, 0)),
            ([nothing, 1], (0,)),
        ):
            assert tuple(fh.index(x, indices).shape) == shape
            assert not wide(fh.index_put(x, indices, 1, out=x)).any()
    assert wide(fh.index_put(x, [None, [1]], 1)).tolist() == [[0, 1, 0], [0, 1, 0]]


def test_a_mask_may_be_a_list_or_the_array_itself():
    assert fh.index([1, 2, 3], [[True, False, True]]).tolist() == [1, 3]
    x = np.arange(50_000) % 3 == 0
    assert not fh.index_put(x, [x], False, out=x).any()


@pytest.mark.parametrize(
    ("indices", "values", "message"),
    [
        ([[True, False, True]], 1, "`indices[0]` must have shape [2], that of `x` of shape [2, 3]"),
        ([None, np.ones((3, 1), bool)], 1, "must cover at most the 2 axes of `x`"),
        ([[0, 1], [True] * 3], 1, "`indices[1]` must select 1 or 2 elements"),
        ([np.eye(2, 3, dtype=bool)], [1, 2, 3], "`values` must broadcast to shape [2]"),
        ([[]], np.ones((2, 3)), "`values` must broadcast to shape [0, 3]"),
    ],
)
def test_what_does_not_fit_is_refused_and_writes_nothing(indices, values, message):
    x = np.zeros((2, 3))
    with pytest.raises(ValueError, match=re.escape(message)):
        fh.index_put(x, indices, values, out=x)
    assert not x.any()
