"""Every element-wise function against NumPy and against PyTorch."""

import itertools

import differences
import numpy as np
import pytest
import strategies
from comparison import assert_matches, assert_same_bits
from hypothesis import given, settings
from hypothesis import strategies as st
from libraries import HALVES, dtype_name, for_each_library, library_named, quietly, wide
from references import CASES, is_number
from strategies import Array, build

import foothill

CORRECTLY_ROUNDED = ("add", "divide", "fmod", "multiply", "remainder", "sqrt", "square", "subtract")

for_each_case = pytest.mark.parametrize("case", CASES, ids=str)


def allowed_ulp(library, case, dtype):
    if case.exact:
        return 0
    if "complex" in dtype:
        return 8
    if library.name == "numpy" and case.function in CORRECTLY_ROUNDED and not case.attributes:
        return 0
    return 2 if dtype in HALVES else 4


def result_and_reference(library, case, plain, operands):
    """Both None if there is nothing to compare. A refusal is a TypeError or a ValueError."""
    expected = library.expected(case, plain)
    if differences.is_another_function(library, case, plain):
        expected = None
    try:
        result = case.call(operands)
    except (TypeError, ValueError):
        if expected is None or differences.may_refuse(library, case, plain, expected):
            return None, None
        raise
    return (None, None) if expected is None else (result, expected)


def compare(library, case, operands):
    plain, views = build(library, operands, special_complex=case.exact)
    result, expected = result_and_reference(library, case, plain, views)
    if expected is None:
        return
    dtype = dtype_name(expected)
    assert type(result) is library.result_type(expected.shape, expected.dtype)
    with quietly():
        scale = case.scale(*(wide(x) * 1.0 for x in plain)) if case.scale else 0
        ignored = differences.ignored_elements(library, case, plain, expected)
    assert_matches(
        result,
        expected,
        operands=plain,
        ignored=ignored,
        ulp=allowed_ulp(library, case, dtype),
        scale=np.nan_to_num(scale, posinf=0),
        signed_zeros=differences.has_signed_zeros(library, case, dtype),
    )
    for before, after in zip(plain, views, strict=True):
        if hasattr(before, "dtype") and hasattr(after, "dtype"):
            assert_matches(after, before)


@for_each_library
@for_each_case
def test_any_operands(name, case):
    library = library_named(name)

    @settings(max_examples=12 * case.arity)
    @given(strategies.operands(library, case))
    def check(operands):
        compare(library, case, operands)

    check()


@for_each_library
@for_each_case
def test_values_of_each_dtype(name, case):
    library = library_named(name)
    for dtype in library.dtypes:
        operands = [Array(dtype, (67,), seed=place) for place in range(case.arity)]
        if case.condition is not None:
            operands[case.condition] = Array("bool", (67,))
        if case.function == "masked_fill":
            operands[-1] = Array(dtype, ())
        compare(library, case, operands)


@for_each_library
@pytest.mark.parametrize("case", [c for c in CASES if c.arity > 1 and c.condition is None], ids=str)
def test_numbers_that_the_dtype_does_not_hold(name, case):
    pairs = [("float16", 0.1), ("float32", 0.1), ("uint8", -3), ("int8", 1000)]
    for (dtype, number), place in itertools.product(pairs, range(case.arity)):
        operands = [Array(dtype, (67,), seed=seed) for seed in range(case.arity)]
        operands[place] = number
        compare(library_named(name), case, operands)


def _dtype_combinations(library, case):
    """Every pair of dtypes and kinds of number. Of three operands, two are alike."""
    arrays = [library.array([1], dtype) for dtype in library.dtypes]
    weak = [True, 2, 2.0, 2j]
    weak += [library.array(1, dtype) for dtype in ("int64", "float16", "float64", "complex128")]
    if case.function == "masked_fill":
        return [(x, library.array([1], "bool"), y) for x in arrays for y in weak]
    if case.arity == 1:
        return [(x,) for x in arrays + weak]
    pairs = list(itertools.product(arrays + weak, repeat=2))
    if case.arity == 2:
        return pairs
    return [(library.array([1], "bool") if case.condition == 0 else y, x, y) for x, y in pairs]


@for_each_library
@for_each_case
def test_result_dtypes(name, case):
    library = library_named(name)
    compared, wrong = 0, []
    for operands in _dtype_combinations(library, case):
        if name == "torch" and all(map(is_number, operands)):
            continue
        result, expected = result_and_reference(library, case, operands, operands)
        if expected is not None:
            compared += 1
            if result.dtype != expected.dtype:
                wrong.append((operands, result.dtype, expected.dtype))
    assert not wrong
    assert compared or (name, str(case)) == ("torch", "clip1")


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
@pytest.mark.parametrize(
    "function",
    [
        "abs",
        "acos",
        "acosh",
        "angle",
        "asin",
        "asinh",
        "atan",
        "atanh",
        "cos",
        "cosh",
        "exp",
        "log",
        "sign",
        "sin",
        "sinh",
        "sqrt",
        "tan",
        "tanh",
    ],
)
def test_complex_special_values(function, dtype):
    parts = [0.0, -0.0, 0.5, -3.0, np.inf, -np.inf, np.nan]
    z = np.array([complex(*pair) for pair in itertools.product(parts, repeat=2)], dtype)
    with quietly():
        expected = getattr(np, function)(z)
    result = getattr(foothill, function)(z)
    for part in (np.real, np.imag):
        # C leaves the sign of a part open where the other one is NaN.
        got, want = (
            np.where(np.isnan(expected), abs(part(x)), part(x)) for x in (result, expected)
        )
        open_sign = np.isnan(z) | np.isinf(z)
        got, want = (np.where(open_sign & (x == 0), 0, x) for x in (got, want))
        assert_matches(got, want, operands=[z], ulp=8, signed_zeros=function != "sign")


@pytest.fixture(params=["float64", "float16", "bfloat16"])
def default_dtype(request):
    torch = library_named("torch").torch
    yield lambda: torch.set_default_dtype(getattr(torch, request.param))
    torch.set_default_dtype(torch.float32)


def test_default_dtype_of_torch(default_dtype):
    library = library_named("torch")
    whole, mask = library.array([1, 2], "int32"), library.array([1, 0], "bool")
    calls = []
    for case in CASES:
        if case.condition is not None:
            calls += [(case, (mask, 1.5, 2)), (case, (mask, whole, 0.5))] * (case.condition == 0)
        else:
            lasts = [whole] if case.arity == 1 else [whole, 0.5, 1j]
            calls += [(case, (*[whole] * (case.arity - 1), last)) for last in lasts]
    for change in (lambda: None, default_dtype):  # What was traced before must not be reused.
        change()
        for case, operands in calls:
            result, expected = result_and_reference(library, case, operands, operands)
            if expected is not None:
                assert result.dtype == expected.dtype, (case, operands)
                assert_matches(result, expected, ulp=8, scale=1, signed_zeros=False)


@for_each_library
def test_fused_call_has_the_same_bits(name):
    library = library_named(name)

    @settings(max_examples=5 * len(CASES))
    @given(st.data(), st.sampled_from(CASES))
    def check(data, case):
        _, operands = build(library, data.draw(strategies.operands(library, case)))
        fused = foothill.fuse(lambda *symbols: case.call(symbols))
        try:
            eager = case.call(operands)
        except (TypeError, ValueError) as error:
            with pytest.raises(type(error)):
                fused(*operands)
        else:
            result = fused(*operands)
            assert type(result) is type(eager)
            assert_same_bits(result, eager)

    check()
