"""The two builds: of an operator's folder, and of one file of kernels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from . import cache, description, emit, op_json
from .description import Description, Operator
from .errors import BuildError
from .project import HOST_FOLDERS, KERNEL_FOLDER, Project
from .toolchain import Toolchain, in_parallel

LIBRARY = "library.so"
DESCRIPTION = "description.json"
DESCRIBE_SECONDS = 60


@dataclass(frozen=True)
class Build:
    folder: Path  # In the cache.

    @property
    def library(self) -> Path:
        return self.folder / LIBRARY

    @property
    def messages(self) -> str:
        """The compiler's warnings."""
        return (self.folder / cache.MESSAGES).read_text(encoding="utf-8")

    @property
    def operators(self) -> list[Operator]:
        return description.parse((self.folder / DESCRIPTION).read_text(encoding="utf-8")).operators

    @property
    def kernels(self) -> list[str]:
        names = re.findall(rb"\0foothill_stub_(\w+)(?=\0)", self.library.read_bytes())
        return sorted({name.decode() for name in names})


def _write(tools: Toolchain, name: str, text: str) -> Path:
    (path := tools.work / name).write_text(text, encoding="utf-8")
    return path


def _includes(*folders: str) -> list[str]:
    return [f"-I{folder}" for folder in (*folders, ".")]


def _describe(tools: Toolchain, objects: list[Path], result: Path) -> Description:
    program = tools.work / "describe"
    tools.link("the host code does not link", objects, program)
    failure = "the host code fails while it declares its operators"
    tools.run(failure, program, result / DESCRIPTION, timeout=DESCRIBE_SECONDS)
    return description.parse((result / DESCRIPTION).read_text(encoding="utf-8"))


def _build_host(project: Project, tools: Toolchain, result: Path) -> tuple[list[Path], Description]:
    def compile_one(numbered: tuple[int, Path]) -> Path:
        index, source = numbered
        name = f"{source.name[:100]}.{index}"  # For the linker's messages.
        options = ("-DFOOTHILL_DESCRIBE", *_includes(HOST_FOLDERS[0], KERNEL_FOLDER))
        return tools.compile(f"{source} does not compile", source, name, *options)

    sources = [*project.host_sources, _write(tools, "describe.cc", emit.DESCRIBER)]
    *objects, describer = in_parallel(compile_one, enumerate(sources))
    found = _describe(tools, [*objects, describer], result)
    if undeclared := [op.name for op in found.operators if not op.outputs]:
        paths = [project.folder / path for path in project.json_files]
        source = _write(tools, "from_json.cc", op_json.definitions(paths, undeclared))
        objects.append(compile_one((len(sources), source)))
        found = _describe(tools, [*objects, describer], result)
    if not found.operators:
        raise BuildError(f"{HOST_FOLDERS[0]} must define an operator with OP_ADD, but defines none")
    for op in found.operators:
        if not op.outputs:
            raise BuildError(
                f"{op.name} must have an output, in an OpDef, a REG_OP or a JSON file, but has none"
            )
        description.check(op)
    return objects, found


def _make_operators(project: Project, tools: Toolchain, result: Path) -> None:
    objects, found = _build_host(project, tools, result)
    is_alone = len(found.operators) == 1
    kernels = {
        op.name: project.kernel_of(op, tools.flags, is_alone=is_alone) for op in found.operators
    }
    by_key = {op.name: kernels[op.name].structs_by_key(op) for op in found.operators}

    def compile_column(job: tuple[Operator, int, str | None] | None) -> Path:
        if job is None:
            source = _write(tools, "entry_points.cc", emit.entry_points(found.operators))
            return tools.compile("the entry points do not compile", source, "entry_points")
        op, index, struct = job
        column, symbol = op.columns[index], emit.column_symbol(op, index, struct)
        kernel = kernels[op.name]
        tiled = replace(op, tiling_struct=struct or op.tiling_struct)
        prelude = emit.kernel_prelude(tiled, found, with_structs=not kernel.has_hosts_structs)
        call = emit.column_source(op, index, kernel.entry, struct, by_key[op.name])
        return tools.compile_apart(
            f"{kernel.path} does not compile for {', '.join(column)}"
            + f" with {struct}" * bool(struct),
            _write(tools, f"{symbol}.cc", call),
            symbol,
            *_includes(KERNEL_FOLDER, HOST_FOLDERS[0]),
            *emit.column_macros(op, column, with_codes=kernel.compares_dtypes),
            *("-include", _write(tools, f"{symbol}.h", prelude), "-include", kernel.path),
        )

    jobs = [
        (op, index, struct)
        for op in found.operators
        for index in range(len(op.columns))
        for struct in dict.fromkeys([None, *by_key[op.name].values()])
    ]
    tools.link_library(objects + in_parallel(compile_column, [*jobs, None]), result / LIBRARY)
    for op in found.operators:
        (result / f"aclnn_{op.snake_name}.h").write_text(emit.header(op), encoding="utf-8")


def build_operators(folder: Path, root: Path, flags: Sequence[str] = ()) -> Build:
    """`root` is the installation of Foothill. `flags` are the compiler's, for use in `folder`."""
    project = Project(folder.absolute())
    sources = project.host_files + project.kernel_files + project.json_files
    make = partial(_make_operators, project)
    return Build(cache.cached(root, project.folder, sources, flags, make))


def build_kernels(file: Path, root: Path, flags: Sequence[str] = ()) -> Build:
    if not file.is_file():
        raise BuildError(f"the kernel's source must be a file, but {str(file)!r} is none")

    def make(tools: Toolchain, result: Path) -> None:
        source = f"./{file.name}"  # So that no name is taken for an option.
        kernels = tools.compile(f"{file.name} does not compile", source, "kernels", "-x", "c++")
        tools.link_library([kernels], result / LIBRARY)

    return Build(cache.cached(root, file.absolute().parent, [Path(file.name)], flags, make))
