import ctypes

import numpy as np
import pytest
from extras import need
from numpy.testing import assert_array_equal

import foothill

SOURCE = """
#include "kernel_operator.h"
using namespace AscendC;

struct Line { int32_t slope; float offset; };

extern "C" __global__ __aicore__ void ramp(GM_ADDR out, uint8_t count, Line line, half sign) {
  GlobalTensor<ELEMENT> to;
  to.SetGlobalBuffer(reinterpret_cast<ELEMENT*>(out) + GetBlockIdx() * 16);
  for (int i = 0; i < count; ++i) {
    to.SetValue(i, (GetBlockIdx() * line.slope + line.offset) * float(sign) + TILING_KEY_IS(5));
  }
}

__global__ __aicore__ void first(GM_ADDR tiling, GM_ADDR out, GM_ADDR other) {
  GET_TILING_DATA_WITH_STRUCT(Line, line, tiling);
  reinterpret_cast<int32_t*>(out)[0] = line.slope + (other == nullptr);
  if (other != nullptr) reinterpret_cast<int32_t*>(other)[1] = 9;
}
"""
FLAGS = ["-DELEMENT=float"]
LINE = np.array((10, 0.5), [("slope", "i4"), ("offset", "f4")])


class Line(ctypes.Structure):
    _fields_ = (("slope", ctypes.c_int32), ("offset", ctypes.c_float))


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    (path := tmp_path_factory.mktemp("kernels") / "-a b.asc").write_text(SOURCE)
    return path


@pytest.fixture(scope="module")
def ramp(file):
    return foothill.load_kernel(file, "ramp", flags=FLAGS)


@pytest.mark.parametrize("line", [LINE, LINE[()], LINE.tobytes(), Line(10, 0.5)], ids=type)
def test_a_launch_changes_its_arrays(ramp, line):
    out = np.zeros((16, 3), np.float32).T
    ramp(3, out, 16, line, -1.0)
    assert_array_equal(out, np.broadcast_to([[-0.5], [-10.5], [-20.5]], out.shape))


def test_a_tensor_and_a_tiling_key(ramp):
    out = need("torch").zeros(2)
    ramp(1, out, 1, LINE, 2, tiling_key=5)
    assert out.tolist() == [2, 0]


def test_a_pointer_takes_a_struct_or_none(file):
    out = np.zeros(1, np.int32)
    foothill.load_kernel(file, "first", flags=FLAGS)(1, LINE, out, None)
    assert out[0] == 11


def test_an_error_names_the_argument_and_writes_nothing(ramp):
    out = np.zeros(4, np.float32)
    with pytest.raises(foothill.KernelError, match="of `argument 1`, which has 16 bytes") as raised:
        ramp(1, out, 5, LINE, 1)
    assert raised.value.reports[0].parties[0].file == "-a b.asc"
    assert not out.any()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((0, None, 0, LINE, 1), "`blocks` must be from 1 to 65535, but is 0"),
        ((1, None, 0, LINE), "must get 4 arguments after `blocks`, but gets 3"),
        ((1, None, 256, LINE, 1), "argument 2 must be from -128 to 255, but is 256"),
        ((1, None, 1.0, LINE, 1), "argument 2 must be an integer"),
        ((1, None, 0, b"abc", 1), "argument 3 must be a struct of 8 bytes, but is one of 3"),
        ((1, None, 0, LINE, "1"), "argument 4 must be a real number"),
        ((1, 1234, 0, LINE, 1), "argument 1 must be an array in memory, but is 1234"),
        ((1, np.broadcast_to(np.float32(0), 4), 1, LINE, 1), "argument 1 must be writable"),
    ],
)
def test_bad_arguments_are_named(ramp, arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        ramp(*arguments)


def test_what_cannot_be_loaded_is_named(file, tmp_path):
    with pytest.raises(ValueError, match="`name` must be one of first, ramp, but is None"):
        foothill.load_kernel(file, flags=FLAGS)
    with pytest.raises(TypeError, match="`flags` must be a list of strings"):
        foothill.load_kernel(file, flags="-O2")
    with pytest.raises(foothill.BuildError, match=r"(?s)does not compile.*ELEMENT"):
        foothill.load_kernel(file)
    with pytest.raises(foothill.BuildError, match="must be a file"):
        foothill.load_kernel(tmp_path / "missing.cpp")
    (tmp_path / "empty.cpp").touch()
    with pytest.raises(foothill.BuildError, match="must have a __global__ function"):
        foothill.load_kernel(tmp_path / "empty.cpp")


def test_two_views_of_one_memory_lose_no_write(file):
    first, out = foothill.load_kernel(file, "first", flags=FLAGS), np.zeros(3, np.int32)
    with pytest.raises(ValueError, match=r"argument 2 is written, .* but they overlap"):
        first(1, LINE, out, out[1:])
    first(1, LINE, out, out[:])
    assert out.tolist() == [10, 9, 0]
