"""A source that asks the preprocessor which kind of core it is for is compiled once for each.

The second object keeps all its names to itself. Each kernel in it is the twin of one in the first,
which hands over to it on a cube core. See model/twins.h.
"""

import hashlib
import os
import re
import shutil
import subprocess
from collections.abc import Collection
from pathlib import Path

from . import tasks
from .aside import Aside, CompilerError
from .command_line import UsageError
from .rewrite import Edit, edited, kernel_bodies, rewrite
from .scanning import only_code

CUBE_MACRO = "__DAV_C220_CUBE__"
VECTOR_MACRO = "__DAV_C220_VEC__"
MACROS = [f"-U{VECTOR_MACRO}", f"-D{CUBE_MACRO}="]
LEFT_OUT = (
    f"{{}}: warning[unsupported]: its code under {CUBE_MACRO} does not compile, so it is built for "
    "vector cores alone\n"
)

_CUBE_SIGNS = (tasks.CUBE_NAMES, re.compile(r"\bKERNEL_TYPE_(MIX_)?AIC"))
_NAME = " static const char* Name() { return __PRETTY_FUNCTION__; }"
_DECORATION = re.compile(
    r"__attribute__\s*\(\(.*?\)\)+|\[\[.*?\]\]|\b(const|volatile|__restrict\w*)\b"
)
_NAMED = re.compile(r".*[\w>][\s*&.]+(?!(?:int|long|short|char)$)(\w+)\s*(\[.*\])?")
_UNNAMED = re.compile(r"[\w:<>,\s*]+")


def is_needed(sources: Collection[str]) -> bool:
    """Many vector kernels test the vector cores' macro, and never meet a cube core."""
    if not any(CUBE_MACRO in source or VECTOR_MACRO in source for source in sources):
        return False
    code = "".join(map(only_code, sources))
    return CUBE_MACRO in code or any(names.search(code) for names in _CUBE_SIGNS)


def may_be_left_out(source: str, text: str) -> bool:
    """A vector kernel may share a header with cube kernels that we cannot build."""
    return CUBE_MACRO not in source and not any(tasks.mentions(text, x) for x in _CUBE_SIGNS)


def _argument(parameter: str) -> str:
    plain = _DECORATION.sub(" ", parameter).strip()
    if named := _NAMED.fullmatch(plain):
        return named[1] + "..." * ("..." in plain)
    if _UNNAMED.fullmatch(plain):
        return "{}"
    raise UsageError(
        f"a kernel for both kinds of core must have plain parameters, but has {parameter!r}"
    )


def _arguments(parameters: str) -> tuple[str, str]:
    """The parameters without their defaults, and what passes them on."""
    parts, depth = [""], 0
    for character in parameters:
        depth += (character in "<([{") - (character in ">)]}")
        if character == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    parts = [part.partition("=")[0].strip() for part in parts if part.strip() not in ("", "void")]
    return ", ".join(parts), ", ".join(map(_argument, parts))


def _paired(text: str, for_cube: str) -> tuple[str, str]:
    twins = f"foothill_twins_{hashlib.sha256(os.fsencode(text + for_cube)).hexdigest()[:16]}"
    declaration = f'extern "C" {{ __attribute__((weak, visibility("hidden"))) void* {twins}; }} '
    handing, taking = [], []
    for body in kernel_bodies(text):
        parameters, arguments = _arguments(body.parameters)
        find = f"::foothill::model::FindTwin<void({parameters})>(::{twins}, FoothillTwin::Name())"
        call = f" if (auto* foothill_twin = {find}) return foothill_twin({arguments});"
        handing.append(Edit(body.start, body.start, f" struct FoothillTwin {{{_NAME} }};{call}"))
    for body in kernel_bodies(for_cube):
        run = f"static void Run({_arguments(body.parameters)[0]}) {{"
        listed = f"::foothill::model::listed_twin<FoothillTwin, &::{twins}>"
        taking.append(Edit(body.start, body.start, f" struct FoothillTwin {{{_NAME} {run}"))
        taking.append(Edit(body.end, body.end, f"}} }}; static_cast<void>(&{listed});"))
    # After the first line, from which the compiler learns the file's name.
    first, second = edited(text, handing), edited(for_cube, taking)
    return (
        first.replace("\n", f"\n{declaration}\n", 1),
        second.replace("\n", f'\nextern "C" void* {twins};\n', 1),
    )


class Twins:
    """The objects for cube cores of one command."""

    def __init__(self, aside: Aside):
        self._aside = aside
        self._objects: dict[str, Path] = {}  # By their sources.

    def objects(self) -> list[str]:
        return [str(path) for path in self._objects.values()]

    def add(self, source: str, text: str, for_cube: str, folder: Path) -> str:
        """Compiles the text for cube cores, and gives that for vector cores."""
        aside = self._aside
        first, second = _paired(tasks.with_task_types(text, for_cube, aside.assembly), for_cube)
        plain, hidden = folder / "cube.o", folder / "twin.o"
        options = ["-c", "-o", str(plain), *(() if aside.is_clang else ["-fno-gnu-unique"])]
        if (result := aside.compile(rewrite(second), options)).returncode != 0:
            raise CompilerError(os.fsdecode(result.stderr))
        self._join([str(plain)], hidden, "-Wl,--force-group-allocation")
        objcopy = subprocess.check_output([*aside.compiler, "-print-prog-name=objcopy"]).strip()
        changes = ["--keep-global-symbol=foothill_none"]
        if not tasks.kernels_need_constructors(for_cube, aside.assembly):
            # They are the host's, and the first object runs them.
            changes += ["--remove-section=.init_array", "--remove-section=.fini_array"]
        if subprocess.call([objcopy, *changes, hidden]):
            raise CompilerError
        self._objects[source] = hidden
        return first

    def join_outputs(self, output: str | None) -> None:
        """After `-c`, puts each into the object of its source."""
        for source, twin in self._objects.items():
            target, both = output or f"{Path(source).stem}.o", twin.with_name("both.o")
            self._join([target, str(twin)], both)
            shutil.copyfile(both, target)

    def _join(self, objects: list[str], result: Path, *options: str) -> None:
        command = [*self._aside.compiler, "-r", "-nostdlib", *options, *objects]
        if subprocess.call([*command, "-o", str(result)]):
            raise CompilerError
