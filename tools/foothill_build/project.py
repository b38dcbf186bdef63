"""The files of an operator's folder. Paths are relative to it, and so are those in reports."""

import re
from pathlib import Path

from .description import Operator
from .errors import BuildError

HOST_FOLDERS = ("op_host", "op_graph", "op_proto")
KERNEL_FOLDER = "op_kernel"
SOURCE_SUFFIXES = (".cpp", ".cc", ".cxx", ".asc", ".cce")
HEADER_SUFFIXES = (".h", ".hpp")

# Tests, hand-written entry points, and code for a chip that is not modelled.
LEFT_OUT = {"test", "tests", "op_api", "arch35", "build", "build_out"}
MAX_FILES = 4096

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_INCLUDE = re.compile(r'#\s*include\s*["<]([^">\n]+)')
_ENTRY = re.compile(r"\b__global__\b[^;{(]{0,200}?(\w+)\s*\(")
_HOST_CODE = re.compile(r"\b(?:OP_ADD|REG_OP|IMPL_OP\w*|BEGIN_TILING_DATA_DEF|gert)\b")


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
        self.host_files, self.kernel_files = self._side_by_side() or self._in_folders()
        self.json_files = [
            Path(path.name) for path in sorted(folder.glob("*.json")) if _declares_operators(path)
        ]

    def _in_folders(self) -> tuple[list[Path], list[Path]]:
        folder = self.folder
        for needed in (HOST_FOLDERS[0], KERNEL_FOLDER):
            if not (folder / needed).is_dir():
                inner = [path.parent.name for path in folder.glob(f"*/{KERNEL_FOLDER}")]
                hint = f"; did you mean {str(folder / inner[0])!r}?" if inner else ""
                raise BuildError(f"{str(folder)!r} must have a folder {needed}, but has none{hint}")
        host = [path for name in HOST_FOLDERS for path in self._files(name)]
        return host, self._files(KERNEL_FOLDER)

    def _side_by_side(self) -> tuple[list[Path], list[Path]] | None:
        """A small project may have no folders. Its files are told apart by what they hold."""
        if any((self.folder / name).is_dir() for name in (HOST_FOLDERS[0], KERNEL_FOLDER)):
            return None
        suffixes = (*SOURCE_SUFFIXES, *HEADER_SUFFIXES)
        paths = [p for p in sorted(self.folder.glob("[!.]*")) if p.suffix in suffixes]
        if len(paths) > MAX_FILES:
            raise BuildError(f"the folder must have at most {MAX_FILES} sources, but has more")
        code = {Path(path.name): _code(path) for path in paths if path.is_file()}
        host = [path for path, text in code.items() if _HOST_CODE.search(text)]
        kernel = [path for path in code if path not in host]
        has_entry = any(_ENTRY.search(code[path]) for path in kernel)
        return (host, kernel) if host and has_entry else None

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

    def structs_by_key(self, op: Operator) -> dict[int, str]:
        """Those that GET_TILING_DATA gives. A kernel that names one asks for it by itself."""
        code = "\n".join(_code(self.folder / path) for path in self.kernel_files)
        words = set(re.findall(r"\w+", code))
        return {
            key: name
            for key, name in op.keyed_structs.items()
            if "GET_TILING_DATA" in words and name not in words and name != op.tiling_struct
        }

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
