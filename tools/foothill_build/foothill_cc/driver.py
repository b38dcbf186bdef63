"""Preprocesses each source, rewrites those that need it, and runs the real compiler."""

import functools
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from . import device, launch_bounds, plain_accesses, repairs, tasks, twins
from .aside import Aside, CompilerError
from .blamed_lines import mend_file, without_colour
from .command_line import CommandLine, Source, UsageError, parse
from .constants import with_constants
from .rewrite import KERNEL_MARK, OLD_KEYWORD, rewrite

USAGE = """\
usage: foothill-cc [compiler arguments]

Compiles and links C++ with Ascend C kernels, for Foothill's model of the AI Core:

  foothill-cc -g main.cpp kernel.cpp -o app

It adds Foothill's headers and library, accepts kernel<<<blocks, nullptr, stream>>>(...), and makes
each aclrtlaunch_<kernel>.h. Files that end in .asc or .cce are C++ too, and C++17 is the least.

  --npu-arch=dav-3510   build for the Ascend 950, as FOOTHILL_SOC=ascend950 does
  --cce-auto-sync=off   check the kernels as if the vendor's compiler added no barriers
  -DASCENDC_CPU_DEBUG   what programs test to choose tikicpulib.h and ICPU_RUN_KF
  -Wno-device-compiler  do not look for what the vendor's compiler would refuse
  -fsanitize=address    also catches mistakes made through raw pointers

The compiler is $FOOTHILL_CXX, or else $CXX, or else g++. All other arguments are its own.
"""

STUB_HEADER = """\
#pragma once
#include <acl/acl_base.h>
#include <ascendc/model/launch.h>
FOOTHILL_DECLARE_STUB({kernel})
"""


def default_compiler() -> list[str]:
    for variable in ("FOOTHILL_CXX", "CXX"):
        words = shlex.split(os.environ.get(variable, ""))
        if words and not any(Path(word).name in ("foothill-cc", "bisheng") for word in words):
            return words
    return ["g++"]


@functools.cache
def _standard_input() -> bytes:
    return sys.stdin.buffer.read()


class Build:
    def __init__(self, compiler: list[str], line: CommandLine, folder: Path, root: Path | None):
        """With no `root`, the command line has Foothill's headers and library already."""
        self.line = line
        self.folder = folder
        self.stubs = folder / "stubs"
        self.stubs.mkdir()
        version = subprocess.run([*compiler, "--version"], capture_output=True, check=False).stdout
        self.is_clang = b"clang" in version
        # Before the user's arguments, so that those win.
        self.compiler = [*compiler, "-std=gnu++17"] if line.sources() else [*compiler]
        self.compiler += [f"-DFOOTHILL_ARCHITECTURE={line.architecture.number}"]
        self.compiler += ["-Qunused-arguments"] if self.is_clang else []
        self.headers = ["-idirafter", str(self.stubs)]
        self.libraries = []
        self.last_options: list[str] = []
        self.copies: list[Path] = []
        self.aside = Aside(self.compiler, line.options(), folder, self.is_clang)
        self.twins = twins.Twins(self.aside)
        self.messages = ""
        self.analyses: list[device.Analysis] = []
        if root is not None:
            self.headers += ["-isystem", f"{root}/include", "-isystem", f"{root}/include/ascendc"]
            lib = f"{root}/lib64"
            self.libraries = ["-L", lib, "-Xlinker", "-rpath", "-Xlinker", lib, "-lfoothill"]

    def run(self) -> int:
        only_preprocesses = bool({"-E", "-M", "-MM"} & set(self.line.stage))
        command = [*self.compiler, *self.line.stage]
        for index, item in enumerate(self.line.items):
            if isinstance(item, Source):
                command += self._prepared(item, self.folder / str(index), only_preprocesses)
            else:
                command += item
        command += self.headers + self.last_options
        if only_preprocesses or not self.line.sources():
            command += [word for words in self.line.dependencies.values() for word in words]
        if self.line.output is not None:
            command += ["-o", self.line.output]
        if self.line.has_inputs and not self.line.stage:
            command += [word for twin in self.twins.objects() for word in ("-x", "none", twin)]
            command += self.libraries
        status = self._run_mending(command, self.copies)
        if status == 0 and "-c" in self.line.stage:
            self.twins.join_outputs(self.line.output)
        return status

    def _run_mending(self, command: list[str], copies: list[Path]) -> int:
        colour = ["-fdiagnostics-color"] if sys.stderr.isatty() else []
        command = [*self.compiler, *colour, *command[len(self.compiler) :]]
        while True:
            result = subprocess.run(command, stderr=subprocess.PIPE, check=False)
            if result.returncode == 0 or not self._mend_all(copies, os.fsdecode(result.stderr)):
                self.messages += os.fsdecode(result.stderr)
                return result.returncode

    def _mend_all(self, copies: list[Path], messages: str) -> bool:
        """Whether a source has changed."""
        has_changed = False
        for path in copies:
            is_mended, warnings = mend_file(path, messages)
            self.messages += warnings
            has_changed |= is_mended
        return has_changed

    def _prepared(self, source: Source, folder: Path, as_it_is: bool) -> list[str]:
        """The arguments that compile `source`."""
        folder.mkdir()
        path = source.path
        if path == "-":
            path = str(folder / "stdin.cc")
            Path(path).write_bytes(_standard_input())
        own = os.fsdecode(Path(path).read_bytes()) if Path(path).is_file() else ""
        macros = [*self.line.architecture.macros] * ("kernel_operator.h" in own)
        respelt = repairs.for_source(own)
        dependencies = [] if as_it_is else self._dependency_options(path)
        preprocessed = self._preprocessed(path, macros + respelt, dependencies)
        text = preprocessed.stdout.decode("utf-8", "surrogateescape")
        if (
            self.line.judges_device_code
            and not as_it_is
            and "class TPipe" in text
            and device.tool()
        ):
            pairs = map(list, zip(self.headers[::2], self.headers[1::2], strict=True))
            options = [*self.line.option_items(), *pairs, *([macro] for macro in macros)]
            if OLD_KEYWORD in text:
                self.messages += device.left_out(path, "it defines __aicore__ itself")
            else:
                self.analyses.append(device.Analysis(path, options, folder / "findings"))
        has_threads = plain_accesses.can_be_shown(text, self.line)
        if as_it_is or ((rewritten := rewrite(text)) == text and not has_threads):
            # The compiler's messages are better with the macros.
            return [*respelt, "-x", "c++", path]
        self.messages += os.fsdecode(preprocessed.stderr)
        sources = tasks.own_sources(text)
        whole = with_constants(text, sources)
        if twins.is_needed(sources.values()):
            heard = self.messages
            try:
                second = self._preprocessed(path, macros + respelt + twins.MACROS, [])
                for_cube = with_constants(os.fsdecode(second.stdout), sources)
                whole = self.twins.add(path, whole, for_cube, folder)
            except CompilerError:
                if not twins.may_be_left_out(own, text):
                    raise
                self.messages = heard + twins.LEFT_OUT.format(path)
        elif tasks.mentions(text):
            whole = tasks.with_task_types(whole, whole, self.aside.assembly)
        if whole != text:
            rewritten = rewrite(whole)
        copy = folder / f"{Path(path).stem}.ii"  # The name decides that of the object file.
        copy.write_bytes(rewritten.encode("utf-8", "surrogateescape"))
        self.last_options = ["-Wno-implicit-fallthrough"]  # The comments that allow it are gone.
        if self.is_clang:  # It spares a comparison in parentheses only if it sees the macro.
            self.last_options += ["-Wno-parentheses-equality"]
        if has_threads:
            return self._assembled(copy)
        self.copies.append(copy)
        return ["-x", "c++-cpp-output", str(copy)]

    def _assembled(self, copy: Path) -> list[str]:
        """The arguments for a source with threads, which is compiled to assembly here."""
        target = copy.with_suffix(".s")
        command = [*self.compiler, *self.line.options(), *self.last_options]
        command += [*plain_accesses.options(self.is_clang), "-o", str(target)]
        if self._run_mending([*command, "-x", "c++-cpp-output", str(copy)], [copy]) != 0:
            raise CompilerError
        target.write_bytes(os.fsencode(plain_accesses.shown(os.fsdecode(target.read_bytes()))))
        return ["-x", "assembler", str(target)]

    def _preprocessed(
        self, path: str, macros: list[str], dependencies: list[str]
    ) -> subprocess.CompletedProcess[bytes]:
        command = [*self.compiler, *self.line.options(), *self.headers, *dependencies]
        command += [*macros, f"-D__global__={KERNEL_MARK}", launch_bounds.OPTION]
        command += ["-E", "-x", "c++", path]
        while (result := subprocess.run(command, capture_output=True, check=False)).returncode != 0:
            named = {name.decode() for name in re.findall(rb"aclrtlaunch_(\w+)\.h", result.stderr)}
            headers = {kernel: self.stubs / f"aclrtlaunch_{kernel}.h" for kernel in named}
            if all(header.exists() for header in headers.values()):
                raise CompilerError(os.fsdecode(result.stderr))
            for kernel, header in headers.items():
                header.write_text(STUB_HEADER.format(kernel=kernel))
        if "-MF" in dependencies:
            self._forget_stubs(Path(dependencies[dependencies.index("-MF") + 1]))
        result.stdout = os.fsencode(launch_bounds.with_checks(os.fsdecode(result.stdout)))
        return result

    def _dependency_options(self, path: str) -> list[str]:
        """What the compiler would have assumed, had it also written the object file."""
        given = self.line.dependencies
        if not {"-MD", "-MMD"} & given.keys():
            return []
        target = Path(self.line.output or f"{Path(path).stem}.o")
        options = {"-MF": ["-MF", str(target.with_suffix(".d"))]}
        if not {"-MT", "-MQ"} & given.keys():
            options["-MQ"] = ["-MQ", str(target)]
        return [word for words in (options | given).values() for word in words]

    def _forget_stubs(self, rules: Path) -> None:
        """They are about to vanish, and a build tool would take that for a change."""
        if rules.is_file():
            stub = rb"(?:\\ |\S)*" + self.folder.name.encode() + rb"/stubs/\w+\.h:?"
            rules.write_bytes(re.sub(stub, b"", rules.read_bytes()))


def _compile(compiler: list[str], arguments: list[str], root: Path | None) -> int:
    """Only the last attempt is heard."""
    while True:
        with tempfile.TemporaryDirectory(prefix="foothill_cc_") as folder:
            build = Build(compiler, parse(arguments), Path(folder), root)
            try:
                status = build.run()
                findings = "".join(x.warnings() for x in build.analyses if status == 0)
            except CompilerError as error:
                build.messages += str(error)
                status, findings = 1, ""
            finally:
                for analysis in build.analyses:
                    analysis.stop()
        more = repairs.after_failure(without_colour(build.messages), arguments) if status else []
        if not more:
            sys.stderr.buffer.write(os.fsencode(build.messages + findings))
            return status
        arguments = [*arguments, *more]


def main(arguments: list[str], root: Path) -> int:
    """`root` is the installation. After `--launcher`, as CMake calls it, comes a whole command."""
    if not arguments or arguments == ["--help"]:
        print(USAGE, end="", file=sys.stdout if arguments else sys.stderr)
        return 0 if arguments else 2
    launcher = arguments[0] == "--launcher" and len(arguments) > 1
    try:
        compiler = arguments[1:2] if launcher else default_compiler()
        return _compile(compiler, arguments[2 * launcher :], None if launcher else root)
    except (UsageError, OSError, ValueError) as error:
        print(f"foothill-cc: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
