"""`foothill build`, which an installation of the C library has as `foothill-build`."""

import argparse
import os
import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

from . import package
from .builds import Build, build_operators
from .errors import BuildError
from .operator_build import ARCHIVE
from .presets import Presets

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
    parser.add_argument(
        "--package", action="store_true", help="also write an installer, custom_opp_*.run"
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


def _pack(built: Build, files: dict[str, Path], output: Path, name: str) -> None:
    presets = built.project.presets if built.project else Presets()
    package.write(files, output, presets.vendor)
    if presets.packs_libraries:
        for path, source in (
            files | {f"lib/lib{presets.vendor}.a": built.folder / ARCHIVE}
        ).items():
            _replace(source, output / "op_api" / path)
        package.write_cmake_config(output / "op_api", presets.vendor, name)


def build(arguments: argparse.Namespace, root: Path) -> None:
    if not re.fullmatch(r"[\w.+-]+", arguments.name):
        raise BuildError(f"--name must be part of a file's name, but is {arguments.name!r}")
    built = build_operators(arguments.folder, root, arguments.cxxflags)
    sys.stderr.write(built.messages)
    output: Path = (arguments.output or arguments.folder / "build").absolute()
    files = {f"lib/lib{arguments.name}.so": built.library}
    for header in built.folder.glob("*.h"):
        files[f"include/{header.name}"] = header
        if header.name.startswith("aclnn_"):  # Callers also spell it as they do a built-in's.
            files[f"include/aclnnop/{header.name}"] = header
    try:
        for name, source in files.items():
            _replace(source, output / name)
        if arguments.package:
            _pack(built, files, output, arguments.name)
    except OSError as error:
        raise BuildError(f"the output must be writable, but {error}") from None
    if arguments.quiet:
        return
    names = ", ".join(built.functions) or "the solutions"
    lib = output / "lib"
    words = [root / "bin" / "foothill-cc", "app.cc", f"-I{output / 'include'}", f"-L{lib}"]
    words += [] if built.project else ["-Wl,--no-as-needed"]  # No program calls a solution by name.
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
