"""Every function against its namesakes in NumPy and PyTorch, with their own kinds of arguments.

A call may give the same answer, be refused, or be an entry of ACCEPTED_BEYOND. Values may differ by
rounding, and in the sign of a zero or a NaN.
"""

import collections
import copy
import functools
import inspect
import os
import re

import numpy as np
import pytest
from comparison import agreement
from extras import need
from libraries import dtype_name, quietly, wide
from signatures import IN_NUMPY, IN_TORCH, OUR_NAMES, Draw

import foothill

TRIALS = int(os.environ.get("FOOTHILL_TEST_TRIALS", "80"))
RANDOM = ("bernoulli", "multinomial", "normal", "randint", "randperm", "uniform")
# The order of the roundings decides where an infinite operand gives NaN, as in complex arithmetic.
DEPEND_ON_THE_FORMULA = ("gelu", "lerp", "std_mean", "var_mean")

# Where Foothill accepts more: what the reference says in refusing a call with a clear meaning.
ACCEPTED_BEYOND = {
    "a dtype that it has no code for": [
        r"not implemented|only support|[Uu]nsupported (in|dtype)|not contain a loop",
        r"not support(ed)? (bool|complex|for the input)|Expected a floating|Low precision",
        r"could not infer output dtype|a bool tensor|two bool|no longer supported",
        r"float, double, cfloat or cdouble types",
        r"inputs to be Half|output from dtype\('float64'\) to dtype\('bool'",
    ],
    "mixed dtypes": [
        r"same (dtype|scalar type)|did not match|Promotion for uint|different dtypes",
        r"dtypes must be the same",
        r"[Ee]xpected (object of )?(dtype|scalar type|self.dtype)|Cannot cast scalar",
    ],
    "a bound beyond the dtype": [
        r"to type uint8_t without|value \S+ is outside the repr",
    ],
    "a number for a tensor, None for an axis, one axis for a tuple": [
        r"must be (Tensor|int|float|tuple)|invalid combination of arguments|At least one of",
        r"required positional|positional arguments but|of ArrayType|unsupported keyword",
    ],
    "rank 0 for one element, and ranks that differ": [
        r"of dimension 0|range of \[-1, 0\]|no dimensions|1D tensors expected|to scalar can",
        r"least one-dim|same number of dim|Padding size|values to unpack|single dimension",
        r"with shape \[\] doesn't",
    ],
    "nothing to do": [
        r"empty array|sized dimensions|inconsistent with step|mismatch.*shape \(0,\)",
        r"cannot reshape array of size 0",
    ],
    "a border that is wider than its axis": [
        r"wrapping around more than once",
    ],
    "any strides": [
        r"view size is not compatible",
    ],
}
EXCUSES = re.compile("|".join(text for texts in ACCEPTED_BEYOND.values() for text in texts))


def parts(result):
    if isinstance(result, list | tuple):
        return [type(result) is list, *(part for item in result for part in parts(item))]
    return [result]


def assert_same(got, expected, *, compares_values, has_infinity):
    if not hasattr(expected, "dtype"):
        assert (type(got), got) == (type(expected), expected)
        return
    assert type(got) is type(expected) or (
        np.ndim(expected) == 0 and "torch" not in str(type(expected))
    )
    layouts = [(dtype_name(x), tuple(x.shape)) for x in (got, expected)]
    assert layouts[0] == layouts[1], layouts
    sizes = np.abs(wide(expected).astype(complex))
    scale = sizes[np.isfinite(sizes)].max(initial=1)
    same = agreement(got, expected, ulp=16, scale=scale, signed_zeros=False)
    if has_infinity:
        same |= np.isnan(wide(got)) | np.isnan(wide(expected))
    assert not compares_values or same.all(), (
        f"{wide(got)[~same][:4]}, not {wide(expected)[~same][:4]}"
    )


def outcome(reference, function, args, kwargs):
    theirs, ours = copy.deepcopy((args, kwargs)), copy.deepcopy((args, kwargs))
    try:
        got = function(*ours[0], **ours[1])
    except (TypeError, ValueError) as error:
        got = error
    try:
        with quietly():
            expected = reference(*theirs[0], **theirs[1])
    except Exception as error:
        if isinstance(got, Exception):
            return "both refuse"
        assert EXCUSES.search(str(error)), f"only the reference: {error}"
        return "more is accepted"
    if isinstance(got, Exception):
        assert re.search(r"must|argument", str(got)), got
        return "refused"
    for name in getattr(expected, "_fields", ()):
        assert hasattr(got, name)
    if function.__name__ == "unique_values":  # NumPy leaves the order open.
        expected = np.sort(expected)
    arrays = [
        x
        for x in parts([args, list(kwargs.values())])
        if hasattr(x, "shape") and hasattr(x, "dtype")
    ]
    is_open = function.__name__ in DEPEND_ON_THE_FORMULA or "complex" in str(
        getattr(expected, "dtype", "")
    )
    has_infinity = is_open and not all(
        np.isfinite(wide(x)).all() for x in [*arrays, *parts(expected)[-1:]]
    )
    results = zip(parts([got, ours[0]]), parts([expected, theirs[0]]), strict=True)
    for own, wanted in results:
        assert_same(
            own, wanted, compares_values=function.__name__ not in RANDOM, has_infinity=has_infinity
        )
    return "same"


@pytest.mark.parametrize(
    ("library", "path"),
    [*(("numpy", path) for path in IN_NUMPY), *(("torch", path) for path in IN_TORCH)],
)
def test_a_call_means_what_it_does_in_the_reference(library, path):
    reference = functools.reduce(getattr, path.split("."), need(library))
    name = path.rpartition(".")[2]
    function = getattr(foothill, OUR_NAMES[library].get(name, name))
    signature = (IN_NUMPY if library == "numpy" else IN_TORCH)[path]
    outcomes = collections.Counter()
    for trial in range(TRIALS):
        seed = f"{os.environ.get('FOOTHILL_TEST_SEED')} {path} {trial}"
        args, kwargs = Draw(seed, library).call(signature)
        try:
            outcomes[outcome(reference, function, args, kwargs)] += 1
        except Exception as error:
            error.add_note(f"{path}{tuple(args)} {kwargs}")
            raise
    assert outcomes["same"] > max(outcomes["refused"], TRIALS / 25), outcomes


def positional_names(reference):
    """Those that may be given by name too. PyTorch's built-in functions have them in their text."""
    try:
        parameters = inspect.signature(reference).parameters.values()
    except ValueError:
        listed = re.search(r"\w+\((.*?)\)", reference.__doc__ or "f()", re.DOTALL)[1]
        return re.findall(r"(?:^|, )(\w+)", listed.partition("*")[0])
    return [p.name for p in parameters if p.kind == p.POSITIONAL_OR_KEYWORD]


@pytest.mark.parametrize("library", ["numpy", "torch"])
def test_arguments_may_have_the_references_names(library):
    compared = 0
    for path, signature in (IN_NUMPY if library == "numpy" else IN_TORCH).items():
        reference = functools.reduce(getattr, path.split("."), need(library))
        name = path.rpartition(".")[2]
        function = getattr(foothill, OUR_NAMES[library].get(name, name))
        for trial in range(6):
            args, kwargs = Draw(f"{path} {trial}", library).call(signature)
            names = positional_names(reference)[: len(args)]
            if isinstance(reference, np.ufunc) or len(names) < len(args) or kwargs.keys() & names:
                continue
            if name == "arange" and len(args) == 1:  # Its only argument goes by position.
                continue
            named = dict(zip(names, args, strict=True)) | kwargs
            try:
                if outcome(reference, function, args, kwargs) != "same":
                    continue
                with quietly():
                    reference(**copy.deepcopy(named))
            except (TypeError, RuntimeError):
                continue
            assert outcome(reference, function, (), named) == "same", (path, names)
            compared += 1
    assert compared > 150


def test_two_names_for_one_parameter_are_refused():
    with pytest.raises(TypeError, match="eye: `n` must not be given with `N`"):
        foothill.eye(N=2, n=3)
    with pytest.raises(TypeError, match="normal: `size` must not be given with `shape`"):
        foothill.normal(size=2, shape=3)


@pytest.mark.parametrize("dtype", ["bool", "uint8", "float16", "float32", "complex64"])
@pytest.mark.parametrize("number", [True, 2, 0.1, 1j, np.float64(2)], ids=repr)
def test_a_number_among_arrays_has_numpys_dtype(dtype, number):
    x = np.ones(2, dtype)
    for name, args, kwargs in [
        ("concat", ([x, number],), {"axis": None}),
        ("concat", ([number, x[0], 3],), {"axis": None}),
        ("concat", ([number, 3],), {"axis": None}),
        ("concat", ([x, number], None, np.zeros(3, complex)), {}),
        ("stack", ([x[0], number],), {}),
        ("diff", (x,), {"prepend": number}),
        ("dot", (x, number), {}),
        ("outer", (x, number), {}),
        ("tensordot", (x, number, 0), {}),
        ("einsum", ("i,", x, number), {}),
    ]:
        assert outcome(getattr(np, name), getattr(foothill, name), args, kwargs) == "same", name
    with pytest.raises(ValueError, match="`arrays` must fit in uint8, but is 300"):
        foothill.concat([np.uint8(1), 300], None)
