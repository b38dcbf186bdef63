"""The steps from an operator's folder to its library and headers."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from operator import call
from pathlib import Path

from . import description, emit, op_json
from .description import Description, Operator
from .errors import BuildError
from .project import HEADER_SUFFIXES, HOST_FOLDERS, KERNEL_FOLDER, Kernel, Project
from .toolchain import Toolchain, in_parallel, includes

LIBRARY = "library.so"
ARCHIVE = "library.a"
DESCRIPTION = "description.json"
DESCRIBE_SECONDS = 60
TEST_BUILD = "__CCE_KT_TEST__"

Job = Callable[[], Path]


class OperatorBuild:
    def __init__(self, project: Project, tools: Toolchain, result: Path) -> None:
        self._project, self._tools, self._result = project, tools, result
        self._objects: list[Path] = []
        self._found = Description()
        self._host_options = includes(*project.searched(HOST_FOLDERS[0], KERNEL_FOLDER))

    def run(self) -> None:
        project, tools = self._project, self._tools
        self._build_host()
        operators = self._found.operators
        kernels = {}
        for op in operators:
            kernel = project.kernel_of(op, tools.flags, len(operators))
            description.check(op, has_kernel=kernel is not None)
            if kernel is not None:
                kernels[op.name] = kernel
            elif not project.own_functions:
                tools.messages[f"warning: {op.name} has no kernel here, and is left out\n"] = None
        functions = self._write_headers([op for op in operators if op.name in kernels])
        source = tools.write("entry_points.cc", emit.entry_points(operators, kernels, functions))
        jobs = [job for op in operators for job in self._columns(op, kernels.get(op.name))]
        jobs += self._own_api()
        failure = "the entry points do not compile"
        jobs.append(partial(tools.compile, failure, source, "entry_points"))
        objects = self._objects + in_parallel(call, jobs)
        tools.link_library(objects, self._result / LIBRARY)
        if project.presets.packs_libraries:
            tools.archive(objects, self._result / ARCHIVE)

    def _compile_host(self, sources: list[Path]) -> list[Path]:
        def compile_one(numbered: tuple[int, Path]) -> Path:
            index, source = numbered
            name = f"{source.name[:100]}.{index}"  # For the linker's messages.
            options = ("-DFOOTHILL_DESCRIBE", *self._host_options)
            return self._tools.compile(f"{source} does not compile", source, name, *options)

        return in_parallel(compile_one, enumerate(sources, len(self._objects)))

    def _describe(self) -> list[str]:
        """Gives the operators that have no parameters yet."""
        tools, file = self._tools, self._result / DESCRIPTION
        program = tools.work / "describe"
        start = "-Wl,--defsym=main=foothill_describe"
        tools.link("the host code does not link", self._objects, program, start)
        failure = "the host code fails while it declares its operators"
        tools.run(failure, program, file, timeout=DESCRIBE_SECONDS)
        self._found = description.parse(file.read_text(encoding="utf-8"))
        return [op.name for op in self._found.operators if not op.inputs + op.outputs]

    def _build_host(self) -> None:
        project, tools = self._project, self._tools
        sources = [*project.host_sources, tools.write("shared.cc", emit.SHARED)]
        self._objects = self._compile_host(sources)
        undeclared = self._describe()
        if undeclared and (headers := project.prototype_headers(undeclared)):
            given = [word for header in headers for word in ("-include", header)]
            source = tools.write("prototypes.cc", "")
            failure = f"{headers[0]} does not compile"
            self._objects.append(
                tools.compile(failure, source, "proto", *self._host_options, *given)
            )
            undeclared = self._describe()
        if undeclared:
            paths = [project.folder / path for path in project.json_files]
            source = tools.write("from_json.cc", op_json.definitions(paths, undeclared))
            self._objects += self._compile_host([source])
            undeclared = self._describe()
        if undeclared:
            raise BuildError(
                f"{undeclared[0]} must have inputs or outputs, in an OpDef, a REG_OP or a JSON "
                "file, but has none"
            )
        if not self._found.operators and not project.own_functions:
            raise BuildError(
                f"{HOST_FOLDERS[0]} must define an operator with OP_ADD, but defines none"
                + project.other_chip_hint
            )

    def _write_headers(self, operators: list[Operator]) -> dict[str, Operator]:
        """Gives the functions to generate: those that op_api does not define, or that it wraps."""
        project, result = self._project, self._result
        own = [function.name for function in project.own_functions]
        functions = {}
        for op in operators:
            for inner in ("", "Inner"):
                name = inner + op.name
                if name in own or (inner and f"aclnn{name}" not in project.api_code):
                    continue
                functions[name] = op
                path = result / f"aclnn{inner}_{op.snake_name}.h"
                path.write_text(emit.header(op, name), encoding="utf-8")
        for path in project.api_files:
            if path.name.startswith("aclnn") and path.suffix in HEADER_SUFFIXES:
                shutil.copyfile(project.folder / path, result / path.name)
        replaced = emit.replacements(dict.fromkeys([*own, *functions]))
        (result / emit.REPLACED).write_text(replaced, encoding="utf-8")
        return functions

    def _own_api(self) -> Iterator[Job]:
        sources = self._project.api_sources
        # Many leave their functions unmarked, and count on all being exported.
        options = ["-fvisibility=default", *includes(*dict.fromkeys(x.parent for x in sources))]
        options += [*self._host_options, f"-I{self._result}"]
        for index, source in enumerate(sources):
            failure, name = f"{source} does not compile", f"{source.name[:100]}.api{index}"
            yield partial(self._tools.compile, failure, source, name, *options)

    def _columns(self, op: Operator, kernel: Kernel | None) -> Iterator[Job]:
        if kernel is not None:
            for index in range(len(op.columns)):
                for struct in dict.fromkeys([None, *kernel.structs_by_key(op).values()]):
                    yield partial(self._compile_column, op, kernel, index, struct)

    def _compile_column(self, op: Operator, kernel: Kernel, index: int, struct: str | None) -> Path:
        tools, column = self._tools, op.columns[index]
        symbol = emit.column_symbol(op, index, struct)
        tiled = replace(op, tiling_struct=struct or op.tiling_struct)
        prelude = emit.kernel_prelude(tiled, self._found, with_structs=not kernel.has_hosts_structs)
        source = emit.column_source(op, index, kernel.entry, struct, kernel.structs_by_key(op))
        compile_it = partial(
            tools.compile_apart,
            f"{kernel.path} does not compile for {', '.join(column)}"
            + f" with {struct}" * bool(struct),
            tools.write(f"{symbol}.cc", source),
            symbol,
            *includes(*self._project.searched(KERNEL_FOLDER, HOST_FOLDERS[0])),
            *self._project.kernel_options(op),
            *emit.column_macros(op, column, with_codes=kernel.compares_dtypes),
            *("-include", tools.write(f"{symbol}.h", prelude), "-include", kernel.path),
        )
        try:
            return compile_it()
        except BuildError as error:
            # A launcher that is kept from test builds is kept from an operator's too, and may rot.
            if TEST_BUILD not in kernel.code:
                raise
            try:
                return compile_it(f"-D{TEST_BUILD}")
            except BuildError:
                raise error from None
