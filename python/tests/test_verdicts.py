"""One operator with planted mistakes gets one verdict from C, from Python and from its cases."""

import json
import re
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pytest
from test_cases_running import run

import foothill
from foothill._command import main

STRAY = Path(__file__).parents[2] / "tests/operators/Stray"
NCHW, NHWC, ND, NC1HWC0, NZ = 0, 1, 2, 3, 29

# The fault; what is said; whether the call fails; whether its case does.
FAULTS = {
    "no size": (1, "must call GetRawTilingData()->SetDataSize", True, True),
    "no branch": (2, "error[tiling-key]: no branch of the kernel takes tiling key 7", True, True),
    "no blocks": (3, "must give SetBlockDim at least 1", True, True),
    "guard to guard": (4, "error[out-of-bounds]: the kernel writes outside", True, True),
    "raw store into padding": (5, "warning[out-of-bounds]", False, False),
    "half": (6, "warning[unwritten-output]", False, True),
    "before": (7, "bytes [-4, 0) of `y`", True, True),
    "past the workspace": (8, "bytes [32, 36) of `workspace`", True, True),
    "an update of a float": (13, "error[out-of-bounds]: the kernel writes outside", True, True),
    "an update of a half": (14, "bytes [65, 66) of `workspace`", True, True),
    "input": (9, "warning[input-written]: the kernel changes `x`", False, True),
}


@pytest.fixture(scope="module")
def in_c(tmp_path_factory):
    out = tmp_path_factory.mktemp("stray")
    assert main(["build", str(STRAY), "--quiet", "-o", str(out)]) == 0
    linked = [f"-I{out}/include", f"-L{out}/lib", "-lcust_opapi", f"-Wl,-rpath,{out}/lib"]
    driver = Path(foothill.__file__).parent / "bin/foothill-cc"
    subprocess.run([driver, STRAY / "main.cpp", *linked, "-o", out / "app"], check=True)

    def call(fault, format=ND, storage=(2, 5)):
        command = map(str, (out / "app", fault, format, *storage))
        done = subprocess.run(list(command), capture_output=True, text=True)
        return done.returncode != 0, done.stderr + done.stdout

    return call


@pytest.fixture(scope="module")
def stray():
    return foothill.load_op(STRAY)


def in_python(stray, fault, **more):
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            y = stray(np.full((2, 5), 3, np.float32), fault, **more)
        except (ValueError, foothill.KernelError) as error:
            return True, str(error)
    said = "".join(f"{warning.message}\n" for warning in caught)
    return False, f"{said}{y.flat[0]:g} {y.flat[-1]:g}\n"


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    faults = {name: row[0] for name, row in FAULTS.items()} | {"right": 0, "stale workspace": 10}
    x = {"dtype": "float", "shape": [2, 5]}
    rows = [{"name": k, "inputs": {"x": x}, "attributes": {"fault": v}} for k, v in faults.items()]
    content = {"version": 1, "golden": "numpy:positive", "cases": rows}
    (folder / "cases.json").write_text(json.dumps(content))
    return run(folder, STRAY, "--cases", folder / "cases.json").cases


@pytest.mark.parametrize("name", FAULTS)
def test_a_mistake(in_c, stray, cases, name):
    fault, text, call_fails, case_fails = FAULTS[name]
    for failed, said in (in_c(fault), in_python(stray, fault)):
        assert text in said
        assert failed == call_fails
    assert cases[name]["status"] == ("failed" if case_fails else "passed")
    assert text in cases[name]["message"] + "".join(x["text"] for x in cases[name]["reports"])


def test_the_right_kernel_gets_no_report(in_c, stray, cases):
    assert in_c(0) == in_python(stray, 0) == (False, "3 3\n")
    assert (cases["right"]["status"], cases["right"]["reports"]) == ("passed", [])


def test_a_workspace_starts_as_garbage(cases):
    (y,) = cases["stale workspace"]["outputs"]
    assert (y["passed"], y["worst"]["index"], y["worst"]["got"]) == (False, [0, 0], "nan")


def test_a_copy_into_the_padding_is_forgiven(in_c, stray):
    for failed, said in (in_c(12), in_python(stray, 12)):
        assert not failed
        assert re.findall(r"\w+\[[\w-]+\]", said) == ["warning[out-of-bounds]"]
        assert said.endswith("3 1\n")


def test_zeros_in_out_are_meant(stray):
    assert in_python(stray, 6, out=np.zeros((2, 5), np.float32)) == (False, "3 0\n")


def test_an_input_may_be_the_output(stray):
    x = np.ones(4, np.float32)
    with warnings.catch_warnings(action="error"):
        assert stray(x, 9, out=x).tolist() == [1, -5, 1, 1]


def test_tiling_sees_the_format_and_both_shapes(in_c, stray):
    """The first result is the format, the rank of the shape and that of the storage, as digits."""
    assert in_c(11, NCHW) == in_python(stray, 11) == (False, "22 3\n")
    assert in_c(11, ND) == (False, "222 3\n")
    assert in_c(11, NZ, (1, 1, 16, 8)) == (False, "2924 3\n")


@pytest.mark.parametrize(
    ("format", "storage", "name"), [(NHWC, (2, 5), "NHWC"), (NC1HWC0, (2, 1, 1, 1, 8), "NC1HWC0")]
)
def test_a_format_that_is_not_declared_is_refused(in_c, format, storage, name):
    failed, said = in_c(0, format, storage)
    assert failed
    assert f"`x` must have format FRACTAL_NZ or NCHW, but has {name}" in said
