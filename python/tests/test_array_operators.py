"""Compares every array operator with PyTorch, on views of its tensors and of NumPy's arrays."""

import os

import index_references  # noqa: F401
import layer_references  # noqa: F401
import linalg_references  # noqa: F401
import numpy as np
import order_references  # noqa: F401
import pytest
import reduction_references  # noqa: F401
import shape_references  # noqa: F401
import training_references  # noqa: F401
from array_draws import Draw
from array_references import CASES, torch
from comparison import agreement
from libraries import dtype_name, library_named, quietly, wide

from foothill import _native
from foothill._declarations import ARRAY_OPERATORS, C_OPERATORS

TRIALS = int(os.environ.get("FOOTHILL_TEST_TRIALS", "80"))


def mapped(function, value):
    if isinstance(value, list | tuple):
        return [mapped(function, item) for item in value]
    return function(value) if torch.is_tensor(value) else value


def tensors_in(arguments):
    found = []
    mapped(found.append, arguments)
    return found


def in_double(x):
    return x.to(
        torch.complex128 if x.is_complex() else torch.float64 if x.is_floating_point() else x.dtype
    )


def as_tuple(result):
    return tuple(result) if isinstance(result, list | tuple) else (result,)


def reference(case, arguments):
    """None if PyTorch refuses the arguments, and nothing if it only lacks the code for them."""
    try:
        with quietly():
            results = as_tuple(case.theirs(*arguments))
            if case.ulp:
                precise = as_tuple(case.theirs(*mapped(in_double, arguments)))
                results = [x.to(like.dtype) for x, like in zip(precise, results, strict=True)]
    except (RuntimeError, IndexError, ValueError, TypeError) as error:
        lacks = isinstance(error, NotImplementedError) or "not implemented" in str(error)
        return () if lacks or "romotion" in str(error) else None
    return results


def viewed(draw, case, arguments):
    """Also says whether the arrays are still PyTorch's."""
    name = draw.choice(["torch", "numpy"]) if case.any_view else "torch"
    library = library_named(name)
    hows = library.writable_views if case.any_view else library.writable_views[:3]

    def view(x):
        own = x if name == "torch" else library.array(wide(x), dtype_name(x))
        return library.view(own, draw.choice(hows))

    return mapped(view, arguments), name == "torch"


def check(got, expected, ulp):
    assert (dtype_name(got), tuple(got.shape)) == (dtype_name(expected), tuple(expected.shape))
    values = abs(wide(expected)) if ulp else np.zeros(0)
    scale = values[np.isfinite(values)].max(initial=1) if ulp > 1 else 0
    agrees = agreement(got, expected, ulp=ulp, scale=scale, signed_zeros=False)
    assert agrees.all(), f"{wide(got)[~agrees][:4]}, not {wide(expected)[~agrees][:4]}"


def run_trial(case, trial):
    """Returns the inputs, if there was a result to compare."""
    draw = Draw(f"{os.environ.get('FOOTHILL_TEST_SEED')} {case.name} {trial}", trial)
    arguments = case.draw(draw)
    expected = reference(case, arguments)
    views, is_torch = viewed(draw, case, arguments)
    try:
        if expected is None and not case.accepts_more:
            with pytest.raises((ValueError, TypeError), match="must"):
                case.ours(*views)
        if not expected:
            return None
        for got, wanted in zip(as_tuple(case.ours(*views)), expected, strict=True):
            assert torch.is_tensor(got) == is_torch
            check(got, wanted, case.ulp)
    except BaseException as error:
        described = mapped(lambda x: f"{dtype_name(x)}{list(x.shape)}", arguments)
        error.add_note(f"trial {trial}: {case.name}{described}")
        raise
    return tensors_in(arguments)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_agrees_with_pytorch(case):
    compared = [inputs for trial in range(TRIALS) if (inputs := run_trial(case, trial))]
    assert len(compared) > TRIALS / 3


def test_every_operator_is_reached(monkeypatch):
    reached = set()
    original = _native.call
    monkeypatch.setattr(_native, "call", lambda name, *x: reached.add(name) or original(name, *x))
    # So that every call on tensors goes through Python.
    monkeypatch.setattr(torch.utils._python_dispatch, "_is_in_torch_dispatch_mode", True)
    for case in CASES:
        for trial in range(20, 44):
            run_trial(case, trial)
    compared = [op for op in (ARRAY_OPERATORS | C_OPERATORS).values() if op.error != "random"]
    names = {name for op in compared for name in (op.name, *op.scalar_forms)}
    # Python cannot pass a list of scalars, so optimizer_test.cc has that one.
    assert reached == names - {"ForeachDivScalarList"}
