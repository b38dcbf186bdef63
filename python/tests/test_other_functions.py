"""The fills, and the functions that the table of references cannot describe."""

import itertools

import numpy as np
import pytest
from comparison import assert_matches, assert_same_bits
from hypothesis import given, settings
from hypothesis import strategies as st
from libraries import dtype_name, for_each_library, library_named, quietly, wide
from strategies import NUMBERS, Array, arrays, build, seeds, shapes

import foothill

few = settings(max_examples=60)
quarters = st.integers(-40, 40).map(lambda n: n / 4)
ends = st.one_of(st.integers(-9, 9), quarters, st.sampled_from([0.1, -7.3]))


def module_of(library):
    return np if library.name == "numpy" else library.torch


def check_fill(library, function, arguments, expected, options=None, **tolerance):
    """As a new array, and into each view."""
    function, options = getattr(foothill, function), options or {}
    result = function(*arguments, **options, dtype=expected.dtype)
    assert type(result) is type(expected)
    assert_matches(result, expected, **tolerance)
    for view in library.writable_views:
        out = library.view(Array(dtype_name(expected), tuple(expected.shape)).plain(library), view)
        assert function(*arguments, **options, out=out) is out
        assert_matches(out, result)


@for_each_library
@pytest.mark.parametrize("function", ["zeros", "ones"])
def test_zeros_and_ones(name, function):
    library = library_named(name)
    for dtype, shape in itertools.product(library.dtypes, [(), (5,), (2, 0), [2, 3]]):
        with quietly():
            expected = getattr(module_of(library), function)(shape, dtype=library.dtype(dtype))
        check_fill(library, function, [shape], expected)


@for_each_library
def test_full(name):
    library = library_named(name)

    @few
    @given(shapes, st.sampled_from(library.dtypes), st.sampled_from([True, 0, 3, 2.5, 0.1, 100]))
    def check(shape, dtype, value):
        with quietly():
            expected = module_of(library).full(shape, value, dtype=library.dtype(dtype))
        check_fill(library, "full", [shape, value], expected)

    check()


@for_each_library
def test_full_of_an_array(name):
    library = library_named(name)

    @few
    @given(arrays(library, st.sampled_from([(), (1,), (3,), (2, 1), (1, 2, 3)])))
    def check(value):
        (plain,), (view,) = build(library, [value])
        expected = library.array(np.full((2, 3), wide(plain)), value.dtype)
        result = foothill.full((2, 3), view)
        assert type(result) is type(expected)
        assert_same_bits(result, expected)

    check()


@for_each_library
def test_eye(name):
    library = library_named(name)

    @few
    @given(st.integers(0, 5), st.none() | st.integers(0, 5), st.integers(-6, 6), arrays(library))
    def check(rows, columns, k, model):
        for options in ({}, {"k": k}):
            expected = library.array(np.eye(rows, columns, **options), model.dtype)
            check_fill(library, "eye", [rows, columns], expected, options)

    check()


@for_each_library
def test_arange(name):
    library = library_named(name)

    @few
    @given(ends, ends, st.sampled_from([1, 2, -1, -3, 0.25, -0.5, 0.3]), st.booleans())
    def check(start, stop, step, endpoint):
        values = np.arange(start, stop, step)
        if endpoint and start + len(values) * step == stop:
            values = np.append(values, stop)
        elif endpoint and np.isclose(start + len(values) * step, stop):
            return
        is_whole = values.dtype.kind == "i"
        for dtype in ("float64", "float32", *["int16"] * is_whole):
            expected = library.array(values, dtype)
            options = {"endpoint": endpoint}
            tolerance = {"ulp": 4, "scale": 10 * len(values), "signed_zeros": False}
            check_fill(library, "arange", [start, stop, step], expected, options, **tolerance)

    check()


@for_each_library
@pytest.mark.parametrize("function", ["linspace", "logspace"])
def test_linspace_and_logspace(name, function):
    library = library_named(name)
    dtypes = st.sampled_from(["float64", "float32", "complex128"])

    @few
    @given(ends, ends, st.sampled_from([0, 1, 2, 7, 50]), dtypes, st.booleans(), st.booleans())
    def check(start, stop, count, dtype, endpoint, has_base):
        options = {"base": 1.5} if has_base and function == "logspace" else {}
        stop += 0.5j if dtype == "complex128" else 0
        reference = getattr(module_of(library), function)
        if name == "numpy":
            options["endpoint"] = endpoint
        expected = reference(start, stop, count, **options, dtype=library.dtype(dtype))
        # An error of the exponent grows by its size.
        tolerance = {"ulp": 100} if function == "logspace" else {"ulp": 4, "scale": 10}
        arguments = [start, stop, count]
        check_fill(library, function, arguments, expected, options, signed_zeros=False, **tolerance)

    check()


NUMPY_CALLS = [
    ("zeros", 3),
    ("zeros", np.array([2, 3])),
    ("ones", (np.int8(2), 1)),
    ("ones", 2, int),
    ("ones", 2, "f4"),
    *(("full", 2, value) for value in (*NUMBERS, 2**63, np.float32(2), np.int8(3), [1, 2])),
    ("eye", 3),
    ("eye", 2, 4, 1),
    ("arange", 5),
    ("arange", -5),
    ("arange", 2.5),
    ("arange", 2, 5),
    ("arange", np.int8(2), np.float32(5)),
    ("arange", 2**62, 2**62 + 3),
    ("linspace", 0, 49),
    ("linspace", 0, 4j, 5),
    ("linspace", np.float32(0), 4, 5),
    ("linspace", np.float16(0), np.int16(4), 5),
    ("linspace", np.int8(0), np.int8(4), 5),
    ("logspace", 0, 3, 4),
    ("logspace", np.float32(0), 3, 4),
]


@pytest.mark.parametrize("call", NUMPY_CALLS, ids=str)
def test_defaults_are_numpys(call):
    function, *arguments = call
    result = getattr(foothill, function)(*arguments)
    assert type(result) is np.ndarray
    assert_matches(result, getattr(np, function)(*arguments), ulp=2)


@pytest.mark.parametrize(
    ("function", "arguments", "error", "parameter"),
    [
        ("zeros", [-1], ValueError, "shape"),
        ("zeros", [(2, 1.5)], TypeError, "shape"),
        ("zeros", [np.array(1.5)], TypeError, "shape"),
        ("zeros", [(1,) * 40], ValueError, "shape"),
        ("zeros", [(2**62, 2**62)], ValueError, "shape"),
        ("ones", [2, "text"], TypeError, "dtype"),
        ("full", [2, "text"], TypeError, "fill_value"),
        ("full", [2, None], TypeError, "fill_value"),
        ("full", [2, [1, 2, 3]], ValueError, "fill_value"),
        ("full", [2, 2**64], ValueError, "fill_value"),
        ("eye", [2, 2, 0.5], TypeError, "k"),
        ("arange", [0, 5, 0], ValueError, "step"),
        ("arange", [np.inf], ValueError, "stop"),
        ("arange", [1j], TypeError, "stop"),
        ("linspace", [0, 1, -1], ValueError, "num"),
        ("linspace", [0, 10**400, 2], ValueError, "stop"),
        ("copyto", [np.zeros(2), np.zeros(3)], ValueError, "x"),
        ("multiply_each", [3, 1], TypeError, "arrays"),
        ("copyto", [[0.0], 1], TypeError, "out"),
        ("fill_diagonal", [np.zeros(2), 1], ValueError, "out"),
    ],
)
def test_refusals_name_the_parameter(function, arguments, error, parameter):
    with pytest.raises(error, match=f"^{function}: .*`{parameter}`"):
        getattr(foothill, function)(*arguments)


def converted(library, x, dtype):
    with quietly():
        return x.astype(dtype) if library.name == "numpy" else x.to(library.dtype(dtype))


def undefined_conversions(x, dtype):
    """Neither library says what a float gives that an integer dtype cannot hold."""
    if "int" not in dtype or wide(x).dtype.kind not in "fc":
        return False
    return ~((wide(x).real >= np.iinfo(dtype).min) & (wide(x).real <= np.iinfo(dtype).max))


@for_each_library
def test_astype_and_copyto(name):
    library = library_named(name)
    views = itertools.cycle(library.views)
    out_views = itertools.cycle(library.writable_views)
    for seed, (source, dtype) in enumerate(itertools.product(library.dtypes, repeat=2)):
        (plain,), (view,) = build(library, [Array(source, (4, 9), next(views), seed)])
        expected = converted(library, plain, dtype)
        # The references reach the half dtypes by way of float32, and so may round twice.
        ulp = int(dtype in ("bfloat16", "float16", "complex32"))
        tolerance = {"ignored": undefined_conversions(plain, dtype), "ulp": ulp}
        if "complex" in source and dtype == "bool":
            expected = (
                plain != 0 if source != "complex32" else library.array(wide(plain) != 0, dtype)
            )
        result = foothill.astype(view, library.dtype(dtype))
        assert_matches(result, expected, operands=[plain], **tolerance)
        out = library.view(Array(dtype, (2, 4, 9)).plain(library), next(out_views))
        foothill.copyto(out, view, "unsafe")
        assert_matches(out[0], result)
        assert_matches(out[1], result)


@for_each_library
def test_fill_diagonal(name):
    library = library_named(name)
    matrices = st.sampled_from([(3, 3), (2, 5), (8, 3), (7, 2), (3, 3, 3), (0, 2)])

    @few
    @given(arrays(library, matrices, views=library.writable_views), st.booleans())
    def check(matrix, wrap):
        (plain,), (view,) = build(library, [matrix])
        expected = wide(plain)
        np.fill_diagonal(expected, 1, wrap)
        foothill.fill_diagonal(view, 1, wrap)
        assert_matches(wide(view), expected)

    check()


@for_each_library
def test_cross(name):
    library = library_named(name)
    layouts = [((3,), (3,), -1), ((4, 3), (3,), -1), ((3,), (4, 3), -1), ((4, 1, 3), (5, 3), -1)]
    layouts += [((3, 4), (3, 1), 0), ((3, 1), (3, 4), -2), ((0, 3), (1, 3), 1), ((3, 3), (3, 3), 0)]
    layouts += [((3, 4), (2, 3, 1), -2)]
    dtypes = st.sampled_from(["float32", "float64", "int8", "int32", "uint8", "complex64"])
    views = st.sampled_from(library.views)

    @settings(max_examples=150)
    @given(st.sampled_from(layouts), st.tuples(dtypes, dtypes), st.tuples(views, views), seeds)
    def check(layout, dtypes, views, seed):
        *shapes, axis = layout
        described = map(Array, dtypes, shapes, views, (seed, seed + 1))
        plain, operands = build(library, list(described))
        with quietly():
            if name == "numpy":
                expected = np.cross(*plain, axis=axis)
            else:
                dtype = library.torch.result_type(*plain)
                a, b = library.torch.broadcast_tensors(*(x.to(dtype) for x in plain))
                expected = library.torch.linalg.cross(a, b, dim=axis)
            sizes = [np.nan_to_num(abs(wide(x) * 1.0), posinf=0).max(initial=0) for x in plain]
        tolerance = {"ulp": 4, "scale": sizes[0] * sizes[1], "signed_zeros": False}
        result = foothill.cross(*operands, axis=axis)
        assert type(result) is type(expected)
        assert_matches(result, expected, ignored=~np.isfinite(wide(expected)), **tolerance)
        for dtype, view in zip(
            (dtype_name(result), "complex128"), library.writable_views[-2:], strict=True
        ):
            out = library.view(Array(dtype, tuple(result.shape)).plain(library), view)
            assert foothill.cross(*operands, axis=axis, out=out) is out
            assert_matches(out, library.array(wide(result), dtype))

    check()


@for_each_library
def test_multiply_each(name):
    library = library_named(name)
    dtypes = ["float32", "float64", "int16", "bool"]

    @few
    @given(st.lists(arrays(library, dtypes=dtypes), max_size=4), st.sampled_from([3, 0.1, True]))
    def check(described, factor):
        plain, views = build(library, described)
        with quietly():
            expected = [x * factor for x in plain]
        outs = [Array(dtype_name(x), tuple(x.shape)).plain(library) for x in expected]
        foothill.multiply_each(views, factor, out=outs)
        for results in (foothill.multiply_each(views, factor), outs):
            for result, product in zip(results, expected, strict=True):
                assert_same_bits(result, product)

    check()
