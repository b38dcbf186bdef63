"""The files of an operator's folder. Paths are relative to it, and so are those in reports."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import cmake_options, own_api, presets
from .description import Operator
from .errors import BuildError
from .foothill_cc import architectures
from .foothill_cc.architectures import A2, ASCEND_950, Architecture
from .foothill_cc.command_line import UsageError, expanded, parse
from .foothill_cc.scanning import only_code, without_comments

HOST_FOLDERS = ("op_host", "op_graph", "op_proto")
KERNEL_FOLDER = "op_kernel"
SOURCE_SUFFIXES = (".cpp", ".cc", ".cxx", ".asc", ".cce")
HEADER_SUFFIXES = (".h", ".hpp")

LEFT_OUT = {"test", "tests", "build", "build_out"}
API_FOLDER = "op_api"
MAX_FILES = 4096

_INCLUDE = re.compile(r'#\s*include\s*["<]([^">\n]+)')
_ATTRIBUTE = re.compile(r"__attribute__\s*\(\((?:[^()]|\([^()]*\))*\)\)")
_ENTRY = re.compile(r"\b__global__\b[^;{(]{0,200}?(\w+)\s*\(")
_REGISTRATION = re.compile(r"\b(OP_ADD|IMPL_OP\w*)\s*\(\s*(\w+)")
_HOST_CODE = re.compile(r"\b(?:OP_ADD|REG_OP|IMPL_OP\w*|BEGIN_TILING_DATA_DEF|gert)\b")


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _code(path: Path) -> str:
    return only_code(_text(path))


def _declares_operators(path: Path) -> bool:
    """Test cases and results lie beside it, and are no part of a build."""
    return path.is_file() and b'"output_desc"' in path.read_bytes().replace(b"\0", b"")


def _loosely(name: str) -> str:
    return name.replace("_", "").lower()


def is_source(path: Path) -> bool:
    return path.suffix.lower() in SOURCE_SUFFIXES


@dataclass(frozen=True)
class Kernel:
    path: Path
    entry: str
    code: str  # With the project's headers that it includes, wherever they are. No literals.

    @property
    def has_hosts_structs(self) -> bool:
        return "BEGIN_TILING_DATA_DEF" in self.code

    @property
    def compares_dtypes(self) -> bool:
        return "ORIG_DTYPE_" in self.code

    def structs_by_key(self, op: Operator) -> dict[int, str]:
        """Those that GET_TILING_DATA gives. A kernel that names one asks for it by itself."""
        words = set(re.findall(r"\w+", self.code))
        return {
            key: name
            for key, name in op.keyed_structs.items()
            if "GET_TILING_DATA" in words and name not in words and name != op.tiling_struct
        }


def _has_parts(folder: Path) -> bool:
    return any((folder / name).is_dir() for name in (HOST_FOLDERS[0], KERNEL_FOLDER, API_FOLDER))


def solution_sources(folder: Path) -> list[Path]:
    """Those of a folder of acltensor solutions, or else none."""
    file = folder / cmake_options.FILE_NAME
    inner = (
        None if _has_parts(folder) or not file.is_file() else cmake_options.solution_folders(file)
    )
    places = [] if inner is None else [folder, *(folder / name for name in inner)]
    paths = (path for place in places for path in sorted(place.glob("[!.]*")))
    return [Path(os.path.relpath(path, folder)) for path in paths if is_source(path)]


def files_in(folder: Path, name: str, chip: Architecture | None = None) -> list[Path]:
    """All that lie under `name`, relative to `folder`, but for those of other chips."""
    own = (chip or architectures.of_environment()).folders
    left_out = LEFT_OUT | {*A2.folders, *ASCEND_950.folders}.difference(own)
    found: list[Path] = []
    seen: set[Path] = set()
    for top, folders, files in os.walk(folder / name, followlinks=True):
        if Path(top).resolve() in seen:  # A link has led back here.
            folders.clear()
            continue
        seen.add(Path(top).resolve())
        folders[:] = [x for x in sorted(folders) if x not in left_out and x[0] != "."]
        paths = (Path(top, x) for x in files if x[0] != ".")
        found += [path.relative_to(folder) for path in paths if path.is_file()]
        if len(found) + len(seen) > MAX_FILES:
            raise BuildError(f"{name} must have at most {MAX_FILES} files, but has more")
    return sorted(found)


def _without_replaced(folder: Path, paths: list[Path], chip: Architecture) -> list[Path]:
    """A source in the chip's own subfolder takes the place of one outside that has its name,
    registers the same operator, or has the same kernel."""

    def marks(path: Path) -> set[object]:
        code = _ATTRIBUTE.sub(" ", _code(folder / path))
        return {path.name, *_REGISTRATION.findall(code), *_ENTRY.findall(code)}

    own = [path for path in filter(is_source, paths) if {*chip.folders} & {*path.parts}]
    taken = {mark for path in own for mark in marks(path)}
    return [x for x in paths if x in own or not (taken and is_source(x) and marks(x) & taken)]


def with_includes(folder: Path, source: Path, flags: Sequence[str]) -> str:
    """The code of `source` and of the project's files that it includes, without literals."""
    searched = [Path(flag[2:]) for flag in flags if flag.startswith("-I")]
    searched += [Path(KERNEL_FOLDER), Path(HOST_FOLDERS[0]), Path()]
    code: dict[Path, str] = {}
    waiting = [folder / source]
    while waiting:
        if (path := waiting.pop()).resolve() in code:
            continue
        code[path.resolve()] = only_code(text := _text(path))
        for name in _INCLUDE.findall(without_comments(text)):
            places = [path.parent / name, *(folder / place / name for place in searched)]
            waiting += [place for place in places if os.path.isfile(place)][:1]  # noqa: PTH113
    return "\n".join(code.values())


def has_sources(folder: Path) -> bool:
    """Whether it is meant as an operator's folder, be it one that builds or not."""
    if _has_parts(folder) or solution_sources(folder):
        return True
    return any(
        p.is_file() and _HOST_CODE.search(_code(p)) for p in filter(is_source, folder.glob("*"))
    )


class Project:
    def __init__(self, folder: Path, flags: Sequence[str] = ()) -> None:
        """`flags` are the compiler's, and may choose the chip."""
        self.folder = folder
        try:
            self.chip = parse(expanded(flags, folder)).architecture
        except UsageError as error:
            raise BuildError(str(error)) from None
        if not folder.is_dir():
            raise BuildError(f"the operator's folder must exist, but {str(folder)!r} is no folder")
        host, self.kernel_files = self._side_by_side() or self._in_folders()
        self.host_files = [path for path in host if API_FOLDER not in path.parts]
        self.api_files = self._files_in(API_FOLDER) + sorted({*host} - {*self.host_files})
        self.api_code = "\n".join(_code(folder / path) for path in self.api_sources)
        self.own_functions = own_api.functions_in(self.api_code)
        lists = (Path(x, cmake_options.FILE_NAME) for x in (".", HOST_FOLDERS[0], KERNEL_FOLDER))
        self.cmake_files = [path for path in lists if (folder / path).is_file()]
        self.presets = presets.read(folder)
        self.json_files = [
            Path(path.name) for path in sorted(folder.glob("*.json")) if _declares_operators(path)
        ]

    def _in_folders(self) -> tuple[list[Path], list[Path]]:
        folder = self.folder
        # Hand-written aclnn functions may be made of other operators alone.
        for needed in () if (folder / API_FOLDER).is_dir() else (HOST_FOLDERS[0], KERNEL_FOLDER):
            if not (folder / needed).is_dir():
                inner = [path.parent.name for path in folder.glob(f"*/{KERNEL_FOLDER}")]
                hint = f"; did you mean {str(folder / inner[0])!r}?" if inner else ""
                raise BuildError(f"{str(folder)!r} must have a folder {needed}, but has none{hint}")
        host = [path for name in HOST_FOLDERS for path in self._files_in(name)]
        return host, self._files_in(KERNEL_FOLDER)

    def _files_in(self, name: str) -> list[Path]:
        return _without_replaced(self.folder, files_in(self.folder, name, self.chip), self.chip)

    def searched(self, *names: str) -> list[Path]:
        """The folders `names`, each after its subfolders for the chip."""
        places = (Path(name, inner) for name in names for inner in (*self.chip.folders, ""))
        return [x for x in places if len(x.parts) == 1 or (self.folder / x).is_dir()]

    @property
    def other_chip_hint(self) -> str:
        """For the end of a message about something that is missing."""
        places = (Path(x, y) for x in (HOST_FOLDERS[0], KERNEL_FOLDER) for y in ASCEND_950.folders)
        found = [x for x in places if self.chip != ASCEND_950 and (self.folder / x).is_dir()]
        return f"; {found[0]} is built only with FOOTHILL_SOC=ascend950" if found else ""

    def _side_by_side(self) -> tuple[list[Path], list[Path]] | None:
        """A small project may have no folders. Its files are told apart by what they hold."""
        if _has_parts(self.folder):
            return None
        suffixes = (*SOURCE_SUFFIXES, *HEADER_SUFFIXES)
        paths = [p for p in sorted(self.folder.glob("[!.]*")) if p.suffix.lower() in suffixes]
        if len(paths) > MAX_FILES:
            raise BuildError(f"the folder must have at most {MAX_FILES} sources, but has more")
        code = {Path(path.name): _code(path) for path in paths if path.is_file()}
        host = [path for path, text in code.items() if _HOST_CODE.search(text)]
        kernel = [path for path in code if path not in host]
        has_entry = any(_ENTRY.search(code[path]) for path in kernel)
        return (host, kernel) if host and has_entry else None

    @property
    def host_sources(self) -> list[Path]:
        return list(filter(is_source, self.host_files))

    @property
    def api_sources(self) -> list[Path]:
        return list(filter(is_source, self.api_files))

    @property
    def files(self) -> list[Path]:
        parts = self.host_files, self.kernel_files, self.api_files, self.json_files
        settings = [Path(presets.FILE_NAME)] * self.presets.packs_libraries
        return [path for part in (*parts, self.cmake_files, settings) for path in part]

    def prototype_headers(self, names: Sequence[str]) -> list[Path]:
        """Those with the REG_OP of one of the operators `names`."""
        pattern = re.compile(rf"\bREG_OP\s*\(\s*({'|'.join(map(re.escape, names))})\s*\)")
        headers = (path for path in self.host_files if path.suffix.lower() in HEADER_SUFFIXES)
        return [path for path in headers if pattern.search(_code(self.folder / path))]

    @property
    def include_options(self) -> list[str]:
        each = (cmake_options.include_options(self.folder, file) for file in self.cmake_files)
        return [option for options in each for option in options]

    def kernel_options(self, op: Operator) -> list[str]:
        each = (cmake_options.kernel_options(self.folder, x, op.name) for x in self.cmake_files)
        return [option for options in each for option in options]

    def kernel_of(self, op: Operator, flags: Sequence[str], count: int) -> Kernel | None:
        """The entry of its name. If the `count` of operators is 1, any entry will do. None if
        op_api may do without, or if each of the folder's kernels is another operator's."""
        flags = [*flags, *self.include_options, *self.kernel_options(op)]
        flags += [f"-I{x}" for x in self.searched(KERNEL_FOLDER, HOST_FOLDERS[0])]
        entries = [
            Kernel(path, name, code)
            for path in filter(is_source, self.kernel_files)
            for code in [with_includes(self.folder, path, flags)]
            for name in dict.fromkeys(_ENTRY.findall(_ATTRIBUTE.sub(" ", code)))
        ]
        named = [kernel for kernel in entries if _loosely(kernel.entry) == _loosely(op.name)]
        named = named or entries * (count == 1)
        # Beside a kernel for all chips, the Ascend 950's is by custom in <name>_apt.cpp.
        for_950 = [x for x in named if self.chip == ASCEND_950 and x.path.stem.endswith("_apt")]
        named = for_950 or named
        in_own_file = [
            kernel for kernel in named if _loosely(kernel.path.stem) == _loosely(op.name)
        ]
        if len(chosen := in_own_file or named) == 1:
            return chosen[0]
        if not chosen and (self.own_functions or 0 < len(entries) < count):
            return None
        found = ", ".join(f"{kernel.entry} in {kernel.path}" for kernel in entries) or "none"
        raise BuildError(
            f"{KERNEL_FOLDER} must have one __global__ function {op.snake_name} for {op.name}, but "
            f"has {found}{self.other_chip_hint}"
        )
