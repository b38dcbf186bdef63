import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from extras import need
from numpy.testing import assert_array_equal

import foothill
from foothill._kit.launches import Detail, recording

OPERATORS = Path(__file__).parents[2] / "tests" / "operators"
X = np.arange(32, dtype=np.float32)

pytestmark = pytest.mark.filterwarnings("error::foothill.KernelWarning")


@pytest.fixture(scope="module")
def blend():
    return foothill.load_op(OPERATORS / "Blend")


@pytest.fixture(scope="module")
def scale():
    return foothill.load_op(str(OPERATORS / "Scale"))


@pytest.mark.parametrize(
    ("dtype", "bias_dtype"), [("float32", "float32"), ("float16", "float32"), ("int32", "int8")]
)
def test_each_column_has_its_own_kernel(blend, dtype, bias_dtype):
    x = X.astype(dtype).reshape(4, 8).T
    y, facts = blend(x, np.full(1, 100, bias_dtype), [x, x[::-1]], 2, shift=1.0)
    assert_array_equal(y, 3 * x + x[::-1] + 101, strict=True)
    assert facts.tolist()[:2] == [np.dtype(bias_dtype).itemsize, dtype == "float16"]


def test_defaults_and_attributes_reach_the_kernel(blend):
    y, facts = blend(X, extras=[], scale=1)
    assert_array_equal(y, X + np.float32(0.1))
    assert facts.tolist()[2:] == [len('a "b"\n'), 48, 3, 0, True]
    y, facts = blend(X, None, [], np.int8(-2), 0, True, "é", np.arange(5), (0.5, 2))
    assert_array_equal(y, 2 * X)
    assert facts.tolist()[2:6] == [2, 48, 10, 10]


def test_tensors_give_tensors_and_never_lose_a_gradient(blend):
    torch = need("torch")
    x = torch.arange(4.0)
    y, facts = blend(x, None, [(1j * x).conj().imag], 3, 0.0)
    assert torch.equal(y, 2 * x)
    assert facts.dtype == torch.int64
    with pytest.raises(ValueError, match="`x` must not require a gradient"):
        blend(x.requires_grad_(), None, [], 1)


def test_out_may_be_any_view_or_the_input(scale):
    out = np.zeros(64, ">f4")[::-2]
    assert scale(X, out=out) is out
    assert_array_equal(out, 3 * X)
    scale(out, 2, out=out)
    assert_array_equal(out, 6 * X)


def test_an_empty_output_launches_nothing(scale):
    with recording(Detail.REPORTS) as launches:
        scale(X[:0], out=X[:0].copy())
    assert launches == []


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (
            {"x": X.astype(int)},
            TypeError,
            "`x` must have dtype float32, float16 or int32, but has int64",
        ),
        ({"extras": [X.astype("f2")]}, TypeError, "`extras` must have dtype float32"),
        ({"extras": X}, TypeError, "`extras` must be a list of arrays"),
        ({"x": None}, TypeError, "`x` must be an array in memory, but is None"),
        ({"scale": 1.5}, TypeError, "`scale` must be of type int, but is 1.5"),
        ({"scale": 2**63}, TypeError, "`scale` must be of type int"),
        ({"sizes": [1, "2"]}, TypeError, "`sizes` must be of type list_int"),
        ({"sizes": [[1], 2]}, TypeError, "`sizes` must be of type list_int"),
        ({"scal": 1}, TypeError, "`scal` is not one"),
        ({"out": X.copy()}, TypeError, "`out` must be a tuple of y, facts"),
        ({"scale": 0}, ValueError, "the tiling function of Blend must succeed"),
        ({"scale": 99}, RuntimeError, "the tiling function of Blend throws: ninety-nine"),
    ],
)
def test_bad_arguments_are_named(blend, arguments, error, message):
    with pytest.raises(error, match=message):
        blend(**{"x": X, "extras": [], "scale": 1} | arguments)


def test_what_an_operator_lacks_is_named(scale):
    with pytest.raises(TypeError, match="`out` must be given, since the operator infers no shapes"):
        scale(X)
    with pytest.raises(ValueError, match="must be one that ASCENDC_TPL_SEL selects"):
        scale(X, 7, out=X.copy())
    with pytest.raises(ValueError, match="`name` must be one of Scale, but is 'Other'"):
        foothill.load_op(OPERATORS / "Scale", "Other")


def test_a_checkers_error_is_an_exception_with_its_report(scale, capfd):
    out = np.zeros_like(X)
    with pytest.raises(foothill.KernelError, match=r"error\[pipe-race\]") as raised:
        scale(X, race=True, out=out)
    report = raised.value.reports[0]
    assert (report.severity, report.name, report.block) == ("error", "pipe-race", 0)
    for party, pipe in zip(report.parties, ("MTE2", "V"), strict=True):
        line = (OPERATORS / "Scale" / party.file).read_text().splitlines()[party.line - 1]
        assert party.pipe == pipe
        assert line.strip().startswith(party.instruction)
    assert not out.any()
    assert capfd.readouterr().err == ""


def test_a_checkers_warning_points_at_the_call(scale):
    with pytest.warns(foothill.KernelWarning, match=r"bytes \[128, 132\) of `y`") as caught:
        scale(np.ones(33, "f4"), out=np.ones(33, "f4"))
    assert caught[0].message.report.name == "unwritten-output"
    assert caught[0].filename == __file__


def test_a_record_has_the_writers_the_lines_and_the_buffers(scale):
    with recording(Detail.TIMELINE) as launches:
        scale(X, out=X.copy())
    [launch] = launches
    assert launch["writers"] == [[[0, 64, 0], [64, 128, 1]]]
    copies = [line for line in launch["lines"] if line["instruction"] == "DataCopy"]
    assert [(x["pipe"], x["count"], x["bytes"]) for x in copies] == [
        ("MTE2", 2, 128),
        ("MTE3", 2, 128),
    ]
    assert [(b["begin"], b["end"]) for b in launch["buffers"]] == [(0, 64)]
    assert len(launch["spans"]) == launch["instructions"]
    assert max(core["microseconds"] for core in launch["cores"]) == launch["microseconds"]


def test_threads_get_their_own_reports(scale):
    def outcome(race):
        try:
            return scale(X, race=race, out=X.copy())[1]
        except foothill.KernelError as error:
            return error.reports[0].name

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(outcome, [False, True] * 20)) == [3, "pipe-race"] * 20


def test_an_edited_operator_lives_beside_the_old_one(scale, tmp_path):
    kernel = shutil.copytree(OPERATORS / "Scale", tmp_path / "Scale") / "op_kernel" / "scale.cpp"
    kernel.write_text(kernel.read_text().replace("Muls(", "Adds("))
    assert_array_equal(foothill.load_op(tmp_path / "Scale")(X, out=X.copy()), X + 3)
    assert_array_equal(scale(X, out=X.copy()), X * 3)
