"""Runs foothill-cc and binutils, and notes which files they read."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from . import inputs
from .errors import BuildError
from .foothill_cc import device
from .foothill_cc.command_line import expanded, parse
from .foothill_cc.driver import default_compiler

Item = TypeVar("Item")
Made = TypeVar("Made")

# A kernel's work is done in the library, so optimising it further would only slow the build.
FLAGS = (
    "-O1",
    "-g1",
    "-fPIC",
    "-fvisibility=hidden",
    "-ffp-contract=off",
    "-fmacro-prefix-map=./=",
)

INCLUDE_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH")


class Toolchain:
    """`root` is an installation of Foothill. Commands run in `folder`, and write to `work`."""

    def __init__(self, root: Path, folder: Path, work: Path, flags: Sequence[str]) -> None:
        self.root = root
        self.folder = folder
        self.work = work
        self.flags = [*FLAGS, *flags]
        self.messages: dict[str, None] = {}  # Each once, though every column repeats them.
        self._compiled: set[str] = set()
        self._linked: set[str] = set()
        self._include_options: set[str] = set()
        for program in (default_compiler()[0], "ld", "objcopy"):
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

    def write(self, name: str, text: str) -> Path:
        (path := self.work / name).write_text(text, encoding="utf-8")
        return path

    def cc(self, failure: str, *arguments: str | Path) -> None:
        driver = (sys.executable, "-I", self.root / "bin" / "foothill-cc")
        output = self.run(failure, *driver, *self.flags, *arguments)
        self.messages.update(dict.fromkeys(re.split(rf"(?m)^(.*\[{device.NAME}\].*\n)", output)))

    def compile(self, failure: str, source: str | Path, name: str, *options: str | Path) -> Path:
        target, rules = self.work / f"{name}.o", self.work / f"{name}.d"
        options += tuple(self._no_unique_symbols)
        self.cc(failure, *options, "-MD", "-MF", rules, "-MT", "object", "-c", source, "-o", target)
        self._compiled.update(inputs.compiled_files(os.fsdecode(rules.read_bytes())))
        self._include_options.update(str(word) for word in options if str(word).startswith("-I"))
        return target

    def link(self, failure: str, objects: Iterable[Path], result: Path, *options: str) -> None:
        rules = self.work / "link.d"
        noting = ("-Xlinker", f"--dependency-file={rules}")
        self.cc(failure, *options, *noting, *objects, "-o", result)
        self._linked.update(inputs.linked_files(os.fsdecode(rules.read_bytes())))

    def link_library(self, objects: Iterable[Path], library: Path) -> None:
        # Symbolic, so that two libraries with an operator of one name each keep to their own.
        options = ("-shared", "-Wl,--no-undefined", "-Wl,-Bsymbolic")
        self.link("the library does not link", objects, library, *options)

    def archive(self, objects: Iterable[Path], archive: Path) -> None:
        """It has one member, so that a linker takes the operators' registrations too, and that
        shares only the aclnn functions, so that a program can have two such archives."""
        failure, whole = "the static library does not link", self.work / "whole.o"
        self.run(failure, "ld", "-r", "--force-group-allocation", *objects, "-o", whole)
        self.run(failure, "objcopy", "--wildcard", "--keep-global-symbol=aclnn*", whole)
        self.run(failure, "ar", "rcsD", archive, whole)

    def deciding_files(self) -> set[str] | None:
        """Those that were read, or would be if they existed. None if they cannot be known."""
        compiled, linked = (
            [path for path in map(Path, names) if not path.is_relative_to(self.work)]
            for names in (self._compiled, self._linked)
        )
        installed = [self.root / "include", self.root.resolve() / "include"]
        installed += {*self._include_path(unset=INCLUDE_VARIABLES)} - {Path("/usr/local/include")}
        own = [path for path in compiled if not any(map(path.is_relative_to, installed))]
        probed = {name for path in own for name in inputs.probed_names(self.folder / path)}
        if "" in probed:
            return None
        searched = {*self._include_path(*self.flags, *self._include_options), Path()}
        searched |= {path.parent for path in own}
        # Only a name that the user's own files probe for is looked for in the system's folders.
        names = {name for path in compiled for name in inputs.spellings(path, searched)}
        headers = {folder / name for folder in searched.difference(installed) for name in names}
        headers |= {folder / name for folder in searched for name in probed}
        libraries = inputs.rival_libraries(linked, expanded(self.flags, self.folder))
        return {*map(str, (*compiled, *linked, *headers, *libraries))}

    def _include_path(self, *options: str, unset: Sequence[str] = ()) -> list[Path]:
        command = [
            "env",
            *(f"--unset={name}" for name in unset),
            "LC_ALL=C",
            *default_compiler(),
            *parse(expanded(options, self.folder)).options(),
        ]
        command += ["-isystem", f"{self.root}/include", "-isystem", f"{self.root}/include/ascendc"]
        output = self.run("the compiler does not run", *command, "-E", "-v", "-xc++", os.devnull)
        return inputs.include_path(output)

    def compile_apart(self, failure: str, source: Path, symbol: str, *options: str | Path) -> Path:
        """An object that shares only `symbol`. Each column of a kernel has other code under the
        same names, of which a linker would keep just one."""
        whole = self.compile(failure, source, symbol, *options)
        apart = whole.with_suffix(".apart.o")
        self.run(failure, "ld", "-r", "--force-group-allocation", whole, "-o", apart)
        self.run(failure, "objcopy", f"--keep-global-symbol={symbol}", apart)
        return apart

    @cached_property
    def _no_unique_symbols(self) -> list[str]:
        """objcopy cannot make such a symbol local."""
        version = self.run("the compiler does not run", *default_compiler(), "--version")
        return [] if "clang" in version else ["-fno-gnu-unique"]


def includes(*folders: str | Path) -> list[str]:
    return [f"-I{folder}" for folder in (*folders, ".")]


def in_parallel(function: Callable[[Item], Made], items: Iterable[Item]) -> list[Made]:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(function, items))
