import re
import sys
from pathlib import Path

import numpy as np
import pytest
from extras import need
from test_command import command_in_empty_folder  # noqa: F401

from foothill._command.references import REFERENCES
from foothill._support import catalog
from foothill._support.measuring import ulp_errors
from foothill._support.sampling import Interval


def worst_of(report, library="Foothill"):
    """The error, and its input."""
    row = re.search(rf"(?m)^{library} \S+ +(\S+) .*\((\S+)\)$", report)
    return float(row[1]), float.fromhex(row[2])


@pytest.mark.parametrize(
    ("result", "exact", "error"),
    [
        (1, 1 + 2**-12, 0.25),
        (1, 1 - 2**-12, 0.5),  # The spacing is that at the exact result.
        (2**-24, 0, 1),
        (0, 3 * 2**-26, 0.75),
        (np.inf, 65520, 0.5),
        (np.inf, 1e9, 0),
        (-np.inf, -np.inf, 0),
        (65504, 65504 + 320, 10),
        (np.nan, np.nan, 0),
        (np.nan, 1, np.inf),
        (1, np.nan, np.inf),
        (1 + 1j, 1 + (1 + 2**-9) * 1j, 2),
    ],
)
def test_errors_in_float16(result, exact, error):
    with np.errstate(all="ignore"):
        got = ulp_errors(np.array([result]), np.array([exact]) * 1.0, np.dtype("float16"))
    assert got.tolist() == [error]


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("function", REFERENCES)
def test_references_agree_with_the_library_over_all_values(command, function, dtype):
    report = command(f"ulp {function} --dtype {dtype} --range -inf inf --samples 2e3").out
    assert float(re.search(r"Foothill \(\w+\) +(\S+)", report)[1]) <= 4


@pytest.mark.parametrize("function", ["acos", "erfc", "erfinv", "logit", "sinc"])
@pytest.mark.parametrize(("dtype", "bits"), [("float32", 24), ("float64", 53)])
def test_the_worst_error_is_what_mpmath_finds_there(command, function, dtype, bits):
    mp = need("mpmath")
    error, x = worst_of(command(f"ulp {function} --dtype {dtype} --samples 5000").out)
    own = {"logit": lambda p: mp.log(p / (1 - p)), "sinc": mp.sincpi}
    with mp.workprec(200):
        exact = (own.get(function) or getattr(mp, function))(mp.mpf(x))
        result = float(catalog.FUNCTIONS[function](np.array([x], dtype))[0])
        expected = float(mp.ldexp(abs(result - exact), bits - mp.frexp(exact)[1]))
    assert expected > 0.49
    assert error == pytest.approx(expected, abs=0.003)


def test_a_wrong_result_is_found_and_fails(command, monkeypatch):
    monkeypatch.setitem(catalog.FUNCTIONS, "sqrt", lambda x: np.sqrt(x) + (x == 9) * np.float16(1))
    monkeypatch.setattr(catalog, "parameters_of", lambda _, real=catalog.parameters_of: real("exp"))
    done = command("ulp sqrt --dtype float16 --range 1 16", status=1)
    assert "all 4,097 values in [1, 16]" in done.out
    assert worst_of(done.out) == (512, 9)
    assert worst_of(done.out, "NumPy")[0] <= 0.5
    assert "must be within 0.501 ULP, but is off by 512" in done.err


def test_the_bound_is_that_of_the_engine(command):
    report = command("ulp acos --engine aicore --samples 1000").out
    assert "Foothill (aicore)" in report
    assert "stated bound: 2 ULP" in report


@pytest.mark.parametrize(("low", "high"), [(-0.1, 0.3), (1e-30, 1e9), (-1e9, -1), (-1e30, 1e5)])
def test_samples_stay_in_the_range_and_fill_the_axis(low, high):
    interval = Interval(np.dtype("float32"), low, high)
    ((x,),) = interval.samples(4000, 1, seed=0)
    assert low <= float(x.min()) < float(x.max()) <= high
    assert np.histogram(interval.position(x), 10, interval.ends)[0].min() > 200


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("gcd", "has no reference"),
        ("sin --dtype int8", "float16, float32, float64, but is 'int8'"),
        ("polar --dtype float16", "one of float32, float64"),
        ("sin --range 2 1", "the lower first"),
        ("sin --range nan 1", "the lower first"),
        ("sin --range 0.1 0.1", "must hold a finite float32"),
        ("sin --range 1e39 inf", "must hold a finite float32"),
        ("sin --samples 1e10", "from 1 to 4294967296"),
        ("sin --plot sin.doc", ".png, .svg or .pdf"),
    ],
)
def test_bad_usage(command, line, text):
    assert text in command(f"ulp {line}", status=2).err


def test_the_plot_has_a_panel_for_each_library(command):
    need("matplotlib")
    command("ulp acos --samples 5000 --plot acos.png")
    red, _, blue, _ = need("matplotlib.image").imread("acos.png").T
    middle = len(red) // 2
    assert (blue - red > 0.1)[:middle].sum() > 5000 > (red - blue > 0.1)[:middle].sum()
    assert (red - blue > 0.1)[middle:].sum() > 5000 > (blue - red > 0.1)[middle:].sum()
    assert list(Path().iterdir()) == [Path("acos.png")]


def test_without_matplotlib(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    assert "pip install 'foothill[plot]'" in command("ulp sin --plot sin.png", status=1).err
    assert not list(Path().iterdir())
