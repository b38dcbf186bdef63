"""Runs foothill-cc and binutils, and notes which files they read."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from .errors import BuildError

Item = TypeVar("Item")

# A kernel's work is done in the library, so optimising it further would only slow the build.
FLAGS = (
    "-O1",
    "-g1",
    "-fPIC",
    "-fvisibility=hidden",
    "-ffp-contract=off",
    "-fmacro-prefix-map=./=",
)


def compiler_command() -> list[str]:
    """As foothill-cc chooses it, whose code the Python package cannot import."""
    for variable in ("FOOTHILL_CXX", "CXX"):
        words = shlex.split(os.environ.get(variable, ""))
        if words and not any(Path(word).name == "foothill-cc" for word in words):
            return words
    return ["g++"]


class Toolchain:
    """`root` is an installation of Foothill. Commands run in `folder`, and write to `work`."""

    def __init__(self, root: Path, folder: Path, work: Path, flags: Sequence[str]) -> None:
        self.root = root
        self.folder = folder
        self.work = work
        self.flags = [*FLAGS, *flags]
        self.messages: dict[str, None] = {}  # Each once, though every column repeats them.
        self.dependencies: set[str] = set()
        for program in (compiler_command()[0], "ld", "objcopy"):
            if shutil.which(program) is None:
                raise BuildError(
                    f"building needs the program {program!r}, which was not found; on Debian, run: "
                    "sudo apt-get install g++"
                )

    def run(self, failure: str, *command: str | Path, timeout: float | None = None) -> str:
        try:
            result = subprocess.run(
                command,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=timeout,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise BuildError(f"{failure}: it has not ended after {timeout:g} s") from None
        output = result.stdout.decode(errors="replace").replace(f"{self.work}/", "")
        if result.returncode != 0:
            signal = f": signal {-result.returncode}" if result.returncode < 0 else ""
            raise BuildError(failure + signal, output)
        return output

    def cc(self, failure: str, *arguments: str | Path) -> None:
        driver = (sys.executable, "-I", self.root / "bin" / "foothill-cc")
        self.messages[self.run(failure, *driver, *self.flags, *arguments)] = None

    def compile(self, failure: str, source: str | Path, name: str, *options: str | Path) -> Path:
        target, rules = self.work / f"{name}.o", self.work / f"{name}.d"
        self.cc(failure, *options, "-MD", "-MF", rules, "-MT", "object", "-c", source, "-o", target)
        text = os.fsdecode(rules.read_bytes()).replace("\\\n", " ").replace("$$", "$")
        for word in re.findall(r"(?:\\[ #]|\S)+", text)[1:]:
            path = re.sub(r"\\([ #])", r"\1", word)
            if not Path(path).is_relative_to(self.work):
                self.dependencies.add(path)
        return target

    def inputs(self) -> set[str]:
        """The files that were read, and those that would be read in their place if they existed."""
        own = [path for path in map(Path, self.dependencies) if not self._is_installed(path)]
        folders = {path.parent for path in own}
        return self.dependencies | {str(folder / path.name) for folder in folders for path in own}

    def _is_installed(self, path: Path) -> bool:
        return any(map(path.is_relative_to, (Path("/usr"), self.root, self.root.resolve())))

    def compile_apart(self, failure: str, source: Path, symbol: str, *options: str | Path) -> Path:
        """An object that shares only `symbol`. Each column of a kernel has other code under the
        same names, of which a linker would keep just one."""
        whole = self.compile(failure, source, symbol, *options, *self._no_unique_symbols)
        apart = whole.with_suffix(".apart.o")
        self.run(failure, "ld", "-r", "--force-group-allocation", whole, "-o", apart)
        self.run(failure, "objcopy", f"--keep-global-symbol={symbol}", apart)
        return apart

    def link(self, objects: Iterable[Path], library: Path) -> None:
        # Symbolic, so that two libraries with an operator of one name each keep to their own.
        options = ("-shared", "-Wl,--no-undefined", "-Wl,-Bsymbolic")
        self.cc("the library does not link", *options, *objects, "-o", library)

    @cached_property
    def _no_unique_symbols(self) -> list[str]:
        version = self.run("the compiler does not run", *compiler_command(), "--version")
        return [] if "clang" in version else ["-fno-gnu-unique"]


def in_parallel(function: Callable[[Item], Path], items: Iterable[Item]) -> list[Path]:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(function, items))
