"""Names, docstrings and type stubs."""

import ast
import inspect
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import foothill
from foothill import _native

PACKAGE = Path(foothill.__file__).parent
PUBLIC = [name for name, value in vars(foothill).items() if name[0] != "_" and callable(value)]

# The element-wise functions of the array API standard, 2024.12, but for copysign and nextafter.
STANDARD = """abs acos acosh add asin asinh atan atan2 atanh bitwise_and bitwise_left_shift
bitwise_invert bitwise_or bitwise_right_shift bitwise_xor ceil clip conj cos cosh divide
equal exp expm1 floor floor_divide greater greater_equal hypot imag isfinite isinf isnan less
less_equal log log1p log2 log10 logaddexp logical_and logical_not logical_or logical_xor maximum
minimum multiply negative not_equal positive pow real reciprocal remainder round sign
signbit sin sinh square sqrt subtract tan tanh trunc"""


def test_the_standards_names_are_there():
    assert set(STANDARD.split()) <= set(PUBLIC)


def test_signatures():
    assert str(inspect.signature(foothill.polar)) == "(abs, angle, *, out=None)"
    assert str(inspect.signature(foothill.cross)) == "(a, b, axis=-1, *, out=None)"
    assert str(inspect.signature(foothill.real)) == "(z, *, out=None)"
    assert str(inspect.signature(foothill.acos)) == "(x, saturate=False, *, out=None)"


@pytest.mark.parametrize("name", PUBLIC)
def test_a_docstring_is_in_pythons_terms(name):
    text = getattr(foothill, name).__doc__
    assert text
    assert not [word for word in ("`self", "FLOAT", "BOOL", "null", "Tensor") if word in text]


def test_the_stubs_have_the_functions_parameters():
    def functions(stub):
        tree = ast.parse((PACKAGE / stub).read_text())
        return [node for node in tree.body if isinstance(node, ast.FunctionDef)]

    for stub in functions("_operators.pyi"):
        names = [argument.arg for argument in stub.args.args + stub.args.kwonlyargs]
        assert names == list(inspect.signature(getattr(foothill, stub.name)).parameters)
    native = {n for n, v in vars(_native).items() if callable(v) and not isinstance(v, type)}
    assert {stub.name for stub in functions("_native.pyi")} == native


def test_a_type_checker_follows_a_program(tmp_path):
    (tmp_path / "program.py").write_text(
        "import foothill, numpy\n"
        "reveal_type(foothill.polar(1.0, numpy.ones(3)))\n"
        "foothill.acos([0.5], saturate=True, out=foothill.zeros(1))\n"
        "foothill.cross([1], [2], axis='last')\n"
        "foothill.polr(1, 2)\n"
    )
    (tmp_path / "foothill").symlink_to(PACKAGE)
    (tmp_path / "mypy.ini").write_text(
        "[mypy]\nfollow_imports = silent\n"
        "[mypy-torch.*,dask.*]\nfollow_imports = skip\nfollow_imports_for_stubs = true\n"
    )
    command = [sys.executable, "-m", "mypy", "program.py"]
    lines = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True
    ).stdout.splitlines()
    assert 'Revealed type is "numpy.ndarray' in lines[0]
    assert [line.split(":")[1] for line in lines if ": error:" in line] == ["4", "5"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: foothill.divide(1, 2, rounding_mode=""), "`rounding_mode` must be 'trunc'"),
        (lambda: foothill.round(0.5, None), "`decimals` must be an integer, but is None"),
        (lambda: foothill.round(0.5, 10**30), "`decimals` must fit in int64"),
        (lambda: foothill.acos(2, saturate="no"), "`saturate` must be a bool, but is 'no'"),
        (lambda: foothill.acos(2, [True, False]), "`saturate` must be a bool"),
    ],
)
def test_an_argument_that_selects_the_operator_is_checked(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_a_flag_may_be_numpys():
    assert foothill.acos(2.0, saturate=np.True_) == 0


def test_masked_fill_keeps_its_shape_whatever_the_rank_of_its_one_value():
    assert foothill.masked_fill([1, 2], [True, False], [[[7]]]).tolist() == [7, 2]
