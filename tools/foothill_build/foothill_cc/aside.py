"""Compilations that the user has not asked for, from which foothill-cc learns or makes a part."""

import os
import subprocess
from pathlib import Path

from .blamed_lines import mend_file


class CompilerError(Exception):
    """The compiler has failed. Its argument, if any, has messages that are still to be shown."""


class Aside:
    def __init__(self, compiler: list[str], options: list[str], folder: Path, is_clang: bool):
        self.compiler = compiler
        self.is_clang = is_clang
        self._options = options
        self._path = folder / "aside.ii"
        self._assemblies: dict[str, str] = {}

    def compile(self, text: str, options: list[str]) -> subprocess.CompletedProcess[bytes]:
        """`text` is preprocessed."""
        self._path.write_bytes(os.fsencode(text))
        command = [*self.compiler, *self._options, "-w", "-fno-lto", *options]
        command += ["-x", "c++-cpp-output", str(self._path)]
        while True:
            result = subprocess.run(command, capture_output=True, check=False)
            if result.returncode == 0 or not mend_file(self._path, os.fsdecode(result.stderr))[0]:
                return result

    def assembly(self, text: str) -> str:
        """Nothing if the text has mistakes, which the real compilation then reports."""
        if text not in self._assemblies:
            options = ["-S", "-O0", "-g0", "-fno-sanitize=all", "-o", "-"]
            self._assemblies[text] = os.fsdecode(self.compile(text, options).stdout)
        return self._assemblies[text]
