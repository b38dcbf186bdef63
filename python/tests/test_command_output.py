"""An output appears whole or not at all."""

import io
import os
import resource
import signal
import stat
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from test_command import PROGRAM, command_in_empty_folder  # noqa: F401

X = np.arange(1 << 14, dtype=np.float32)

# The real command, which waits for a signal once it has written its first slab.
PAUSING = """
import runpy, time
from foothill._command import progress, slabs
slabs.SLAB_ELEMENTS = 1 << 12
progress.tqdm.update = lambda *_: (print("written", flush=True), time.sleep(60))
runpy.run_module("foothill", run_name="__main__")
"""


@pytest.fixture(autouse=True)
def files(command):
    np.save("x.npy", X)
    Path("old.npy").write_bytes(b"old")


def assert_untouched():
    assert sorted(map(str, Path().iterdir())) == ["old.npy", "x.npy"]
    assert Path("old.npy").read_bytes() == b"old"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_in_the_middle_of_a_write(number):
    with subprocess.Popen(
        [sys.executable, "-c", PAUSING, "run", "negative", "x.npy", "-o", "old.npy"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert process.stdout.readline() == b"written\n"
            (partial,) = Path().glob(".foothill-*.part")
            written = np.load(partial)
            assert (written[1], written[-1]) == (-1, 0)
        finally:
            process.send_signal(number)
        assert process.communicate() == (b"", b"")
    assert process.returncode == -number
    if number == signal.SIGKILL:
        partial.unlink()
    assert_untouched()


def test_no_room_is_a_message():
    done = subprocess.run(
        [*PROGRAM, "run", "sin", "x.npy", "-o", "old.npy"],
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert done.returncode == 1
    assert done.stderr == b"foothill: cannot write old.npy: File too large\n"
    assert_untouched()


def test_more_than_the_disk_holds_is_refused_at_once(command):
    line = "run add sparse.bin:float64:-1x1 sparse.bin:uint8 -o old.npy"
    with Path("sparse.bin").open("wb") as file:
        file.truncate(1 << 28)
    assert "are free" in command(line, status=1).err
    Path("sparse.bin").unlink()
    assert_untouched()


@pytest.mark.parametrize(
    ("path", "status", "text"),
    [
        (".", 1, "names a folder"),
        ("new/", 1, "names a folder"),
        ("absent/o.npy", 1, "cannot write absent/o.npy: No such file"),
        ("o.mat", 2, "--format"),
    ],
)
def test_bad_paths(command, path, status, text):
    assert text in command(f"run sin x.npy -o {path}", status=status).err
    assert_untouched()


def test_the_output_may_be_an_input(command):
    command("run add x.npy x.npy -o x.npy")
    assert np.array_equal(np.load("x.npy"), 2 * X)


def test_permissions(command):
    Path("old.npy").chmod(0o664)
    previous = os.umask(0o027)
    try:
        command("run sin x.npy -o new.npy")
        command("run sin x.npy -o old.npy")
    finally:
        os.umask(previous)
    assert stat.S_IMODE(Path("new.npy").stat().st_mode) == 0o640
    assert stat.S_IMODE(Path("old.npy").stat().st_mode) == 0o664


@pytest.mark.parametrize("target", ["old.npy", "absent.npy"])
def test_a_link_is_followed(command, target):
    Path("link.npy").symlink_to(target)
    command("run negative x.npy -o link.npy")
    assert Path("link.npy").is_symlink()
    assert np.array_equal(np.load(target), -X)


def test_a_pipe_is_written_and_not_replaced(command):
    os.mkfifo("fifo")
    reader = os.open("fifo", os.O_RDONLY | os.O_NONBLOCK)
    command("run negative 2.5 --format raw -o fifo")
    assert os.read(reader, 100) == np.float64(-2.5).tobytes()
    os.close(reader)
    assert Path("fifo").is_fifo()


def test_stdout_has_only_the_array():
    done = subprocess.run([*PROGRAM, "run", "negative", "x.npy", "-o", "-"], capture_output=True)
    expected = io.BytesIO()
    np.save(expected, -X)
    assert (done.stdout, done.stderr) == (expected.getvalue(), b"")
