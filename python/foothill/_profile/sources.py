"""The text of the user's source lines."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from .._builder.project import HOST_FOLDERS
from .launch import Site

MAX_FILE_BYTES = 8 << 20
MAX_CHARACTERS = 200
SETS_BLOCKS = re.compile(rb"\bSetBlock(Dim|Num)\b")
FULL_BARRIER = re.compile(rb"\bPIPE_ALL\b")


class Sources:
    """A built-in operator has no folder, since its sources are not installed."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._files: dict[str, list[bytes]] = {}

    def _lines(self, file: str) -> list[bytes]:
        if self._folder is not None and file not in self._files:
            path = self._folder / file
            with suppress(OSError, ValueError):  # After #line, the name may be anything.
                if path.is_file() and path.stat().st_size <= MAX_FILE_BYTES:
                    self._files[file] = path.read_bytes().splitlines()
        return self._files.setdefault(file, [])

    def text(self, site: Site) -> str:
        """Empty if it cannot be read."""
        lines = self._lines(site.file)
        if not 1 <= site.line <= len(lines):
            return ""
        text = lines[site.line - 1].replace(b"\t", b" ").strip().decode(errors="backslashreplace")
        return text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS] + "..."

    def _matching(self, pattern: re.Pattern[bytes], files: Iterable[str]) -> list[Site]:
        return [
            Site(file, number)
            for file in sorted(set(files))
            for number, line in enumerate(self._lines(file), 1)
            if pattern.search(line.partition(b"//")[0])
        ]

    def block_count_sites(self) -> list[Site]:
        """Where the host code chooses the number of blocks."""
        if (folder := self._folder) is None:
            return []
        paths = (path for name in HOST_FOLDERS for path in (folder / name).rglob("*.[ch]*"))
        return self._matching(SETS_BLOCKS, (str(path.relative_to(folder)) for path in paths))

    def full_barrier_sites(self, files: Iterable[str]) -> list[Site]:
        """By their text, since a launch's record has no waits."""
        return self._matching(FULL_BARRIER, files)
