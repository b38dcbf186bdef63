"""The files of an operator's folder. Paths are relative to it, and so are those in reports."""

import re
from pathlib import Path

from .description import Operator
from .errors import BuildError

HOST_FOLDERS = ("op_host", "op_graph", "op_proto")
KERNEL_FOLDER = "op_kernel"
SOURCE_SUFFIXES = (".cpp", ".cc", ".cxx", ".asc", ".cce")

# Tests, hand-written entry points, and code for a chip that is not modelled.
LEFT_OUT = {"test", "tests", "op_api", "arch35", "build", "build_out"}
MAX_FILES = 4096

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_INCLUDE = re.compile(r'#\s*include\s*["<]([^">\n]+)')
_ENTRY = re.compile(r"\b__global__\b[^;{(]{0,200}?(\w+)\s*\(")


def _code(path: Path) -> str:
    return _COMMENT.sub(" ", path.read_text(encoding="utf-8", errors="replace"))


def _declares_operators(path: Path) -> bool:
    """Test cases and results lie beside it, and are no part of a build."""
    return path.is_file() and b'"output_desc"' in path.read_bytes().replace(b"\0", b"")


def _loosely(name: str) -> str:
    return name.replace("_", "").lower()


class Project:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        if not folder.is_dir():
            raise BuildError(f"the operator's folder must exist, but {str(folder)!r} is no folder")
        for needed in (HOST_FOLDERS[0], KERNEL_FOLDER):
            if not (folder / needed).is_dir():
                inner = [path.parent.name for path in folder.glob(f"*/{KERNEL_FOLDER}")]
                hint = f"; did you mean {str(folder / inner[0])!r}?" if inner else ""
                raise BuildError(f"{str(folder)!r} must have a folder {needed}, but has none{hint}")
        self.host_files = [path for name in HOST_FOLDERS for path in self._files(name)]
        self.kernel_files = self._files(KERNEL_FOLDER)
        self.json_files = [
            Path(path.name) for path in sorted(folder.glob("*.json")) if _declares_operators(path)
        ]

    def _files(self, name: str) -> list[Path]:
        found = []
        for path in (self.folder / name).rglob("*"):
            relative = path.relative_to(self.folder)
            hidden = any(part.startswith(".") for part in relative.parts)
            if path.is_file() and not hidden and not LEFT_OUT.intersection(relative.parts[:-1]):
                found.append(relative)
            if len(found) > MAX_FILES:
                raise BuildError(f"{name} must have at most {MAX_FILES} files, but has more")
        return sorted(found)

    @property
    def host_sources(self) -> list[Path]:
        return [path for path in self.host_files if path.suffix in SOURCE_SUFFIXES]

    def kernel_mentions(self, word: str) -> bool:
        return any(word in _code(self.folder / path) for path in self.kernel_files)

    def kernel_includes_tiling(self) -> bool:
        """Whether it includes a file that defines tiling structs as a host does."""
        files = self.host_files + self.kernel_files
        names = {p.name for p in files if "BEGIN_TILING_DATA_DEF" in _code(self.folder / p)}
        included = (_INCLUDE.findall(_code(self.folder / path)) for path in self.kernel_files)
        return any(Path(name).name in names for found in included for name in found)

    def kernel_of(self, op: Operator) -> tuple[Path, str]:
        """The file and the name of its entry: the one named as it is, or else the only one."""
        entries = [
            (path, name)
            for path in self.kernel_files
            if path.suffix in SOURCE_SUFFIXES
            for name in dict.fromkeys(_ENTRY.findall(_code(self.folder / path)))
        ]
        named = [entry for entry in entries if _loosely(entry[1]) == _loosely(op.name)] or entries
        in_own_file = [entry for entry in named if _loosely(entry[0].stem) == _loosely(op.name)]
        if len(chosen := in_own_file or named) == 1:
            return chosen[0]
        found = ", ".join(f"{name} in {path}" for path, name in entries) or "none"
        raise BuildError(
            f"{KERNEL_FOLDER} must have one __global__ function {op.snake_name} for {op.name}, but "
            f"has {found}"
        )
