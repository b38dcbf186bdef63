"""`foothill build`, which an installation of the C library has as `foothill-build`."""

import argparse
import os
import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

from .builds import build_operators
from .errors import BuildError

SUMMARY = "build an operator's folder into a shared library and its aclnn header"


def add_flag_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--cxxflags",
        type=shlex.split,
        default=[],
        metavar="FLAGS",
        help="more flags for the compiler, which runs in DIR, as in --cxxflags='-DN=4 -I../common'",
    )


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="it has op_host and op_kernel")
    parser.add_argument(
        "-o", "--output", type=Path, help="gets include and lib (default: DIR/build)"
    )
    parser.add_argument(
        "--name", default="cust_opapi", help="of the library, libNAME.so (default: %(default)s)"
    )
    parser.add_argument("--quiet", action="store_true", help="print only warnings and errors")
    add_flag_options(parser)


def _replace(source: Path, target: Path) -> None:
    """A program that has the old library loaded keeps it, and an unchanged file keeps its time."""
    if target.is_file() and target.read_bytes() == source.read_bytes():
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        Path(shutil.copy(source, folder)).replace(target)


def build(arguments: argparse.Namespace, root: Path) -> None:
    if not re.fullmatch(r"[\w.+-]+", arguments.name):
        raise BuildError(f"--name must be part of a file's name, but is {arguments.name!r}")
    built = build_operators(arguments.folder, root, arguments.cxxflags)
    sys.stderr.write(built.messages)
    output: Path = (arguments.output or arguments.folder / "build").absolute()
    try:
        for header in built.folder.glob("*.h"):
            _replace(header, output / "include" / header.name)
        _replace(built.library, output / "lib" / f"lib{arguments.name}.so")
    except OSError as error:
        raise BuildError(f"the output must be writable, but {error}") from None
    if arguments.quiet:
        return
    names = ", ".join(f"aclnn{op.name}" for op in built.operators)
    lib = output / "lib"
    words = [root / "bin" / "foothill-cc", "app.cc", f"-I{output / 'include'}", f"-L{lib}"]
    words += [f"-l{arguments.name}", f"-Wl,-rpath,{lib}"]
    print(f"Built {names} into {os.path.relpath(output)}. To compile a program with it:")
    print(f"  {shlex.join(map(str, words))}")


def main(words: list[str], root: Path) -> int:
    parser = argparse.ArgumentParser(prog="foothill-build", description=SUMMARY)
    configure(parser)
    try:
        build(parser.parse_args(words), root)
    except BuildError as error:
        print(f"{error.output}foothill-build: {error.message}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
