"""Ctrl-C ends a call that would take hours or never end, and the package still works afterwards."""

import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import foothill

STRAY = str(Path(__file__).parents[2] / "tests/operators/Stray")
KERNELS = """
#include <vector>
#include "kernel_operator.h"
using namespace AscendC;
std::vector<int> kept;
extern "C" __global__ __aicore__ void hang(GM_ADDR z, int32_t how) {
  GlobalTensor<int32_t> to;
  to.SetGlobalBuffer((__gm__ int32_t*)z);
  for (uint32_t i = 0; how == 1; ++i) to.SetValue(0, i);
  if (how == 3 && GetBlockIdx() == 0) SyncAll();
  while (how == 4) std::vector<int>(5000).swap(kept);
  for (volatile bool spins = how >= 2; spins;) {}
  to.SetValue(0, 7);
}
"""
PROGRAM = """
import signal, numpy as np, foothill
signal.signal(signal.SIGINT, signal.default_int_handler)
hang, z = foothill.load_kernel({file!r}), np.zeros(8, np.int32)
stray = foothill.load_op({stray!r})
endless = np.broadcast_to(np.float32(1), (1 << 18, 1 << 22))
for _ in range(2):
    try:
        print("started", flush=True)
        {call}
    except KeyboardInterrupt:
        print("interrupted", z[0], flush=True)
hang(1, z, 0)
print(z[0], int(foothill.sum(endless[:2])))
"""


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    (path := tmp_path_factory.mktemp("hang") / "hang.cpp").write_text(KERNELS)
    return str(path)


@pytest.mark.parametrize(
    "call",
    [
        pytest.param("hang(1, z, 1)", id="in the model"),
        pytest.param("hang(4, z, 2)", id="in its own code"),
        pytest.param("hang(2, z, 3)", id="on another thread"),
        pytest.param("hang(2, z, 4)", id="in the C library"),
        pytest.param("stray(np.ones(8, 'f'), fault=15)", id="in tiling"),
        pytest.param("foothill.sum(endless, 1)", id="a long call"),
    ],
)
def test_ctrl_c(file, call):
    command = [sys.executable, "-c", PROGRAM.format(file=file, stray=STRAY, call=call)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        (deadline := threading.Timer(120, process.kill)).start()
        try:
            for _ in range(2):
                assert process.stdout.readline() == "started\n"
                with pytest.raises(subprocess.TimeoutExpired):
                    process.wait(0.3)
                process.send_signal(signal.SIGINT)
                assert process.stdout.readline() == "interrupted 0\n"
            assert process.stdout.readline() == "7 8388608\n"
        finally:
            deadline.cancel()
            process.kill()


@pytest.mark.parametrize("order", "CF")
def test_a_product_that_is_cut_into_bands_has_every_row(order):
    rows, size = 4100, 4096
    a = np.zeros((rows, size), np.float32, order)
    a[:, 0], a[:, -1] = np.arange(rows), 1
    b = np.zeros((size, size), np.float32)
    b[0], b[-1] = 1, np.arange(size) / 2
    expected = np.arange(rows)[:, None] + np.arange(size) / 2
    np.testing.assert_array_equal(foothill.matmul(a, b), expected)
