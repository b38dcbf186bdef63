"""`out=` gets what the call without it returns, converted by NumPy or PyTorch."""

import numpy as np
import pytest
import strategies
from comparison import assert_matches, assert_same_bits
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from libraries import dtype_name, for_each_library, library_named, wide
from references import CASES
from strategies import Array, build

import foothill

WIDER = {"b": ["int8", "float32"], "i": ["int64", "float64"], "u": ["uint64", "complex128"]}
WIDER |= {"f": ["float32", "float64", "complex128"], "c": ["complex64", "complex128"]}


def _fresh_result(case, operands):
    try:
        return case.call(operands)
    except (TypeError, ValueError):
        assume(False)


@for_each_library
@pytest.mark.parametrize("case", CASES, ids=str)
def test_every_function_takes_out(name, case):
    library = library_named(name)
    dtype = "int32" if case.function.startswith(("bitwise", "gcd")) else "float32"
    operands = [Array(dtype, (5,), seed=place) for place in range(case.arity)]
    if case.condition is not None:
        operands[case.condition], operands[-1] = Array("bool", (5,)), 2
    _, operands = build(library, operands)
    expected = case.call(operands)
    for view in library.writable_views:
        out = library.view(library.array([7] * 5, dtype_name(expected)), view)
        assert case.call(operands, out=out) is out
        assert_same_bits(out, expected)


@for_each_library
def test_out_of_any_view_and_dtype(name):
    library = library_named(name)

    @settings(max_examples=500)
    @given(st.data(), st.sampled_from(CASES), st.sampled_from(library.writable_views))
    def check(data, case, view):
        _, operands = build(library, data.draw(strategies.operands(library, case)))
        result = _fresh_result(case, operands)
        dtype = data.draw(st.sampled_from([dtype_name(result), *WIDER[wide(result).dtype.kind]]))
        out = library.view(Array(dtype, tuple(result.shape)).plain(library), view)
        assert case.call(operands, out=out) is out
        assert_matches(out, library.array(wide(result), dtype))

    check()


@for_each_library
def test_out_that_overlaps_an_input(name):
    library = library_named(name)
    cases = [case for case in CASES if case.condition is None]

    @settings(max_examples=300)
    @given(
        st.sampled_from(cases),
        st.sampled_from(["float32", "float64", "int16", "complex64", "float16"]),
        st.sampled_from(library.writable_views),
        st.sampled_from([0, 0, 1, -1, 20]),
        st.integers(0, 2),
    )
    def check(case, dtype, view, shift, place):
        memory = library.view(Array(dtype, (150,), seed=3).plain(library), view)
        operands = [Array(dtype, (100,), seed=seed).plain(library) for seed in range(case.arity)]
        operands[place % case.arity] = memory[20:120]
        result = _fresh_result(case, operands)
        assume("complex" in dtype or "complex" not in dtype_name(result))
        assume("int" not in dtype or "float" not in dtype_name(result))
        expected = wide(memory)
        expected[20 + shift : 120 + shift] = wide(library.array(wide(result), dtype))
        case.call(operands, out=memory[20 + shift : 120 + shift])
        assert_matches(wide(memory), expected)

    check()


@for_each_library
@pytest.mark.parametrize(
    ("shape", "dtype", "error"),
    [((4,), "float32", ValueError), ((2, 3), "float32", ValueError), ((3,), "int64", TypeError)],
)
def test_refused_out_is_not_written(name, shape, dtype, error):
    library = library_named(name)
    before = Array(dtype, shape).plain(library)
    for view in library.writable_views:
        out = library.view(before, view)
        with pytest.raises(error, match=r"^sin: .*`out`"):
            foothill.sin(library.array([1, 2, 3], "float32"), out=out)
        assert_same_bits(out, before)


def test_an_out_that_would_be_copied_is_refused():
    class Copying:
        def __dlpack_device__(self):
            return 1, 0

        def __dlpack__(self, *, copy=None, **options):
            if copy is False:
                raise BufferError("it has no memory to share")
            return np.zeros(3).__dlpack__(**options)

        def __array__(self, dtype=None, copy=None):
            return np.zeros(3)

    for call in (
        lambda out: foothill.sin(np.ones(3), out=out),
        lambda out: foothill.put(out, 0, 1),
    ):
        with pytest.raises(TypeError, match="must share its memory"):
            call(Copying())
