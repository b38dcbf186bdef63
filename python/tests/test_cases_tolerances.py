"""The default tolerance. NumPy stands in for kernels, right ones and wrong ones."""

import json

import numpy as np
import pytest

from foothill import _cases
from foothill._cases.judging import judge
from foothill._cases.targets import Target

GOLDEN = """
import numpy as np

def softmax(x):
    powers = np.exp(x - x.max())
    return powers / powers.sum()

def golden(x1, x2):
    x, y = x1.astype(float), x2.astype(float)
    return {}
"""


@pytest.fixture
def passes(tmp_path, monkeypatch):
    def verdicts(formula, kernel, dtype, shape, *, seeds=1, tolerance=None, **source):
        (tmp_path / "golden.py").write_text(GOLDEN.format(formula))
        tensor = {"dtype": dtype, "shape": shape, **source}
        case = {"inputs": {"x1": tensor, "x2": tensor}}
        case |= {"tolerance": tolerance} if tolerance else {}
        cases = [case | {"seed": 100 * seed} for seed in range(seeds)]
        content = {"version": 1, "operator": "add", "golden": "golden.py:golden", "cases": cases}
        (tmp_path / "cases.json").write_text(json.dumps(content))
        monkeypatch.setattr(
            Target,
            "call",
            lambda _, inputs, *rest: [[np.asarray(kernel(inputs[0][0], inputs[1][0]), dtype)]],
        )
        suite = _cases.load(tmp_path)
        results = [judge(suite.target, case, lambda who: None) for case in suite.cases]
        assert {result.fault for result in results} <= {None, "mismatch"}
        return {result.fault is None for result in results}

    return verdicts


def softmax(x, extra=0):
    powers = np.exp(x - x.max())
    return powers / (powers.sum(dtype=x.dtype) + extra)


@pytest.mark.parametrize(
    ("formula", "kernel", "dtype", "shape", "source"),
    [
        ("softmax(x)", lambda x, y: softmax(np.float32(x)), "float16", [32000], {}),
        ("softmax(x)", lambda x, y: softmax(x), "float16", [500], {"range": [-9, 9]}),
        ("x * x - 1", lambda x, y: x * x - 1, "float16", [5000], {"range": [0.99, 1.01]}),
        ("x * 0.3 + y", lambda x, y: x * x.dtype.type(0.3) + y, "float16", [1], {}),
        ("x * x - y", lambda x, y: x * x - y, "float16", [5000], {"range": [0.999, 1.001]}),
        ("x.mean(0)", lambda x, y: np.cumsum(x, 0)[-1] / 64, "float16", [64, 100], {}),
        ("np.log1p(x * x)", lambda x, y: np.log(1 + x * x), "float32", [1], {}),
        ("x.sum()", lambda x, y: np.cumsum(x)[-1], "float32", [10000], {}),
        ("0 * x", lambda x, y: (x + y) - y - x, "float32", [100], {}),
        ("x * y - 1", lambda x, y: x * y - 1, "float32", [1], {"values": [1.0003]}),
    ],
)
def test_a_right_kernel_passes(passes, formula, kernel, dtype, shape, source):
    assert passes(formula, kernel, dtype, shape, seeds=40, **source) == {True}


@pytest.mark.parametrize(
    ("formula", "kernel", "dtype", "shape", "source"),
    [
        ("softmax(x)", lambda x, y: 0 * x, "float16", [4096], {}),
        ("softmax(x)", lambda x, y: softmax(0 * x), "float16", [4096], {}),
        ("softmax(x)", lambda x, y: softmax(np.float32(x), 6), "float16", [4001], {}),
        ("softmax(x)", lambda x, y: softmax(x) * 1.1, "float16", [999], {"range": [200, 202]}),
        ("softmax(x)", lambda x, y: softmax(x) / 2, "float16", [999], {"range": [2000, 2004]}),
        ("x - y", lambda x, y: x - y + 0.4, "float16", [999], {"range": [512, 1000]}),
        ("x * y", lambda x, y: 0 * x, "float32", [100], {"range": [-1e-4, 1e-4]}),
        ("x * y", lambda x, y: x * y * 1.01, "float64", [1], {"range": [1e-9, 2e-9]}),
        ("np.exp(x)", lambda x, y: np.exp(x) * (x > 0), "float32", [999], {"range": [-9, 30]}),
        ("np.exp(x)", lambda x, y: 0 * x, "float32", [100], {"range": [-50, -40]}),
        ("np.floor(x) / 4096", lambda x, y: 0 * x, "float16", [2], {"values": [1, 0.5]}),
    ],
)
def test_a_wrong_kernel_fails(passes, formula, kernel, dtype, shape, source):
    assert passes(formula, kernel, dtype, shape, seeds=5, **source) == {False}


def test_a_stated_tolerance_is_taken_at_its_word(passes):
    wide, none = {"absolute": 1e-3, "relative": 1e-3}, {"absolute": 0}
    assert passes("softmax(x)", lambda x, y: 0 * x, "float16", [4096], tolerance=wide) == {True}
    assert passes("softmax(x)", lambda x, y: softmax(x), "float16", [99], tolerance=none) == {False}
