"""One check or more for each row of docs/python-differences.md."""

import math

import numpy as np
import pytest
from comparison import assert_matches, assert_same_bits
from extras import need
from libraries import for_each_library, library_named, quietly

import foothill as fh

INF, NAN = math.inf, math.nan


def array(dtype, *values):
    if dtype == "bfloat16":
        need("ml_dtypes")
    return np.array(values, dtype)


def differs(ours, theirs):
    """Whether `theirs()` is refused or gives something else."""
    try:
        with quietly():
            assert_same_bits(ours, theirs())
    except (AssertionError, TypeError, ValueError, OverflowError, RuntimeError):
        return True
    return False


# A call for either module, and Foothill's result.
NUMPY_RESULTS = {
    "bfloat16 in clip": (lambda m: m.clip(array("bfloat16", 3), 0, 1), "bfloat16", [1]),
    "bfloat16 in where": (lambda m: m.where([1], 2.0, array("bfloat16", 3)), "bfloat16", [2]),
    "bfloat16 in nan_to_num": (lambda m: m.nan_to_num(array("bfloat16", NAN)), "bfloat16", [0]),
    "bfloat16 in sign": (lambda m: m.sign(array("bfloat16", -0.0)), "bfloat16", [0.0]),
    "round": (lambda m: m.round(array("float64", 0.35), 1), "float64", [0.3]),
    "round far": (lambda m: m.round(array("float32", 2.5), 400), "float32", [2.5]),
    "isclose of halves": (
        lambda m: m.isclose(array("float16", 2050), array("float16", 1), 0, 2048.5),
        "bool",
        [False],
    ),
    "isclose of integers": (
        lambda m: m.isclose(array("int64", 2**60), array("int64", 2**60 + 1), 0, 0),
        "bool",
        [False],
    ),
    "real divisor": (
        lambda m: m.divide(array("complex64", 1 + 1j), array("float32", -0.0)),
        "complex64",
        [complex(-INF, -INF)],
    ),
    "float to integer": (
        lambda m: m.astype(array("float64", 300, -1, NAN), "uint8"),
        "uint8",
        [255, 0, 0],
    ),
    "more dtypes": (lambda m: m.sign(array("bool", True)), "bool", [True]),
}


@pytest.mark.parametrize("row", NUMPY_RESULTS)
def test_result_is_not_numpys(row):
    call, dtype, values = NUMPY_RESULTS[row]
    result = call(fh)
    assert_same_bits(result, array(dtype, *values))
    assert differs(result, lambda: call(np))


Z = np.array([1j, 2])
NUMPY_REFUSALS = {
    "order": (lambda m: m.less(Z, Z), TypeError),
    "maximum": (lambda m: m.maximum(Z, Z), TypeError),
    "clip": (lambda m: m.clip(Z, 0, 1), TypeError),
    "where": (lambda m: m.where([True], array("int8", 1), 300), ValueError),
    "65 bits": (lambda m: m.less(array("int8", 1), 2**64), ValueError),
    "lone number": (lambda m: m.negative(2**63), ValueError),
    "larger out": (lambda m: m.add(np.ones(3), 1, out=np.ones((2, 3))), ValueError),
    "out by position": (lambda m: m.sin(np.ones(3), np.ones(3)), TypeError),
    "other keywords": (lambda m: m.sin(np.ones(3), dtype="float32"), TypeError),
    "long double": (lambda m: m.sin(np.ones(3, np.longdouble)), TypeError),
    "rank": (lambda m: m.sin(np.ones((1,) * 9)), ValueError),
    "cross of pairs": (lambda m: m.cross(np.ones(2), np.ones(2)), ValueError),
    "cross of other ranks": (lambda m: m.cross(np.ones(3), np.ones((3, 3)), axis=0), ValueError),
    "linspace": (lambda m: m.linspace([0, 1], 2, 3), TypeError),
    "fill_diagonal": (lambda m: m.fill_diagonal(np.ones((2, 2)), [1, 2]), TypeError),
    "negative tolerance": (lambda m: m.isclose(1.0, 1.0, -1.0), ValueError),
    "bool sequence": (lambda m: m.arange(2, dtype=bool), TypeError),
    "nan_to_num": (lambda m: m.nan_to_num(np.ones(2), nan=np.ones(2)), TypeError),
    "isclose": (lambda m: m.isclose(np.ones(2), 1, atol=np.ones(2)), TypeError),
}


@pytest.mark.parametrize("row", NUMPY_REFUSALS)
def test_refused_though_numpy_accepts(row):
    call, error = NUMPY_REFUSALS[row]
    with quietly():
        call(np)
    with pytest.raises(error):
        call(fh)


def test_number_that_does_not_fit_is_a_value_error():
    with pytest.raises(OverflowError):
        np.add(array("int8", 1), 300)
    with pytest.raises(ValueError, match="`x2` must fit in int8, but is 300"):
        fh.add(array("int8", 1), 300)


def test_rounded_integers_keep_their_dtype():
    assert_matches(fh.round(array("uint32", 2**32 - 1, 25), -1), array("uint32", 4, 20))
    assert_matches(fh.round(array("int64", 2**60 + 1), 1), array("int64", 2**60 + 1))


def test_a_result_of_rank_0_is_a_scalar():
    assert type(fh.where(True, 1.0, 2.0)) is np.float64


def test_floating_point_errors_are_silent():
    with np.errstate(all="raise"):
        assert_matches(fh.divide(array("float32", 1, 0), 0), array("float32", INF, NAN))


@for_each_library
def test_results_are_never_views(name):
    library = library_named(name)
    x = library.array([1, 2], "float32")
    for result in (fh.real(x), fh.conj(x), fh.positive(x), fh.astype(x, x.dtype), fh.clip(x)):
        result[0] = 5
        assert x[0] == 1


@for_each_library
def test_first_of_two_zeros_is_kept(name):
    library = library_named(name)
    zeros, others = library.array([0.0, -0.0], "float32"), library.array([-0.0, 0.0], "float32")
    for function in (fh.maximum, fh.minimum, fh.clamp_min, fh.clamp_max, fh.clip):
        assert_same_bits(function(zeros, others), zeros)


@for_each_library
def test_real_factor_scales_each_part(name):
    library = library_named(name)
    result = fh.add(library.array([1j], "complex64"), INF, alpha=2)
    assert_same_bits(result, library.array([complex(INF, 1)], "complex64"))


@for_each_library
def test_factor_does_not_promote(name):
    x = library_named(name).array([1], "int32")
    with pytest.raises(TypeError, match="`alpha` must be an integer"):
        fh.add(x, x, alpha=0.5)


def test_sinc_is_zero_at_whole_numbers():
    assert_matches(fh.sinc(array("float64", 1, 3)), array("float64", 0, 0), signed_zeros=False)
    assert np.sinc(1.0) != 0


def tensor(dtype, values):
    return library_named("torch").array(values, dtype)


TORCH_RESULTS = {
    "polar": (
        lambda m: m.polar(tensor("bfloat16", [2]), tensor("bfloat16", [0])),
        "complex64",
        [2],
    ),
    "round": (lambda m: m.round(tensor("int8", [26]), decimals=-1), "int8", [30]),
    "number anywhere": (lambda m: m.atan2(0, tensor("float64", [1])), "float64", [0]),
}


@pytest.mark.parametrize("row", TORCH_RESULTS)
def test_result_is_not_pytorchs(row):
    call, dtype, values = TORCH_RESULTS[row]
    result = call(fh)
    assert_same_bits(result, tensor(dtype, values))
    assert differs(result, lambda: call(need("torch")))


def test_equal_of_tensors_is_element_wise():
    x, y = tensor("int8", [1, 2]), tensor("int8", [1, 3])
    assert need("torch").equal(x, y) is False
    assert_matches(fh.equal(x, y), tensor("bool", [True, False]))


TORCH_REFUSALS = {
    "empty out": lambda m: m.sin(tensor("float32", [1, 2]), out=tensor("float32", [])),
    "masked_fill": lambda m: m.masked_fill(tensor("float32", [1]), tensor("bool", [1, 0]), 2),
}


@pytest.mark.parametrize("row", TORCH_REFUSALS)
def test_refused_though_pytorch_accepts(row):
    assert TORCH_REFUSALS[row](need("torch")).shape == (2,)
    with pytest.raises(ValueError, match="shape"):
        TORCH_REFUSALS[row](fh)


def test_fills_have_numpys_default_dtypes():
    assert fh.zeros(2).dtype == fh.linspace(0, 1, 2).dtype == np.float64
    assert fh.zeros(2, need("torch").float32).dtype == need("torch").float32
