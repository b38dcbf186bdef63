"""What all subcommands share. The other test_command files import the fixture from here."""

import io
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

import foothill
from foothill._command import main, progress

PROGRAM = [sys.executable, "-m", "foothill"]


@pytest.fixture(name="command")
def command_in_empty_folder(capsys, monkeypatch, tmp_path):
    """Runs a line in this process. Anything but success must give a message of one line."""
    paths = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(os.path.abspath, paths)))
    monkeypatch.chdir(tmp_path)

    def command(line, *more, status=0):
        got = main([*line.split(), *more])
        out, err = capsys.readouterr()
        assert got == status, err
        if status:
            assert err.startswith("foothill: ")
            assert err.count("\n") == 1
        return SimpleNamespace(out=out, err=err)

    return command


def test_version(command):
    assert command("--version").out == f"foothill {foothill.__version__}\n"


@pytest.mark.parametrize(
    ("line", "text"),
    [("-h", "ulp"), ("ops -h", "--json"), ("run --help", "--saturate"), ("ulp -h", "erfinv")],
)
def test_help(command, line, text):
    assert text in command(line).out


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("", "COMMAND must be one of ops, run, ulp"),
        ("rnu", "did you mean run?"),
        ("--verison", "did you mean --version?"),
        ("ops --jsno", "did you mean --json?"),
        ("ops POLR", "did you mean polar?"),
        ("ulp arccos", "did you mean acos?"),
        ("run LinalgCros -o o.npy", "did you mean LinalgCross?"),
        ("run sin 1 -o o.npy --threads 0", "--threads: must be an integer from 1 to 1024"),
        ("run sin 1 -o o.npy --engine gpu", "--engine"),
    ],
)
def test_bad_usage(command, line, text):
    assert text in command(line, status=2).err


def test_a_name_cannot_break_the_line(command):
    assert r"a\nb\x1b.npy" in command("run sin -o o.npy", "a\nb\x1b.npy", status=1).err


@pytest.mark.parametrize("line", ["ops polar", "run sin 1 -o -"])
def test_a_closed_pipe_is_quiet(command, line):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PROGRAM, *line.split()], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize("is_terminal", [True, False])
def test_only_a_terminal_gets_a_bar(monkeypatch, is_terminal):
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", stream)
    with progress.progress_bar("sin", 10) as bar:
        bar.update(1)
    assert stream.getvalue().startswith("\rsin:") if is_terminal else stream.getvalue() == ""


def test_env_gives_what_a_compiler_needs_and_keeps_the_rest(command, monkeypatch, tmp_path):
    odd = f"{tmp_path}/it's $(false) here"
    monkeypatch.setenv("CPATH", odd)
    (tmp_path / "app.c").write_text(
        '#include <stdio.h>\n#include "acl/acl.h"\nint main() { puts(aclrtGetSocName()); }'
    )
    script = command("env").out + 'cc app.c -lascendcl && ./a.out && echo "${CPATH##*:}"'
    printed = subprocess.check_output(["bash", "-ec", script], text=True)
    assert printed.splitlines() == ["Ascend910B2", odd]
