"""Infers a kernel's task type from the kinds of core that the code it can reach is for.

Files share headers with kernels of other kinds, so the text cannot tell. The compiler can: without
optimisation, its assembly names every function that another one calls.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from .rewrite import Edit, edited, kernel_bodies, rewrite
from .scanning import only_code

CUBE_NAMES = re.compile(r"\b(Mmad|Matmul|MatmulImpl|RegisterMatmuls)\b")
_LINE_MARKER = re.compile(r'^# \d+ "(.*)"(.*)$', re.MULTILINE)
_LABEL = re.compile(r"^([A-Za-z_][\w.$]*):", re.MULTILINE)

_HASH = "::foothill::model::HashOf(__PRETTY_FUNCTION__)"
_DECLARATION = " ::foothill::model::DeclareTask({}, ::foothill::model::TaskSource::kInferred);"

#: Parts of mangled names. Every vector instruction takes Lanes.
_CUBE_SIGN = re.compile("UsesCubeCores")
_VECTOR_SIGN = re.compile("UsesVectorCores|5Lanes")
_STARTS_PROGRAM = re.compile("__static_initialization|__cxx_global_var_init|_GLOBAL__sub_I")


def own_parts(text: str) -> list[tuple[str, str]]:
    """The files of a preprocessed kernel and their code, without Foothill's or the system's."""
    pieces = _LINE_MARKER.split(text)
    parts = list(zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True))
    ours = tuple(
        name.removesuffix("model/cube.h") for name, *_ in parts if name.endswith("model/cube.h")
    )
    # The flag of a system header also stands where one of its macros is used.
    own = {name for name, flags, _ in parts if "3" not in flags and not name.startswith(ours)}
    return [(name, code) for name, _, code in parts if name in own and ours]


def own_sources(text: str) -> dict[str, str]:
    """The same files, as they are written."""
    paths = {name: Path(name) for name, _ in own_parts(text)}
    return {name: os.fsdecode(path.read_bytes()) for name, path in paths.items() if path.is_file()}


def mentions(text: str, names: re.Pattern[str] = CUBE_NAMES) -> bool:
    return any(names.search(code) and names.search(only_code(code)) for _, code in own_parts(text))


def _callers(assembly: str) -> dict[str, set[str]]:
    pieces = _LABEL.split(assembly.partition("\t.addrsig")[0])  # Clang ends with a list of all.
    callers = defaultdict(set)
    for name, body in zip(pieces[1::2], pieces[2::2], strict=True):
        # What follows a function's size announces the next one.
        for used in re.findall(r"[A-Za-z_]\w*", body.partition("\t.size")[0]):
            callers[used].add(name)
    for alias, name in re.findall(r"^\s*\.set\s+(\w+),\s*(\w+)", assembly, re.MULTILINE):
        callers[name].add(alias)
    return callers


def _reaching(callers: dict[str, set[str]], sign: re.Pattern[str]) -> set[str]:
    found = {name for name in callers if sign.search(name)}
    pending = list(found)
    while pending:
        new = callers.get(pending.pop(), set()) - found
        found |= new
        pending += new
    return found


def _kernels_that_use(sign: re.Pattern[str], assembly: str) -> set[str]:
    callers = _callers(assembly)
    users = _reaching(callers, sign)
    probes = ((re.search(r"StartsKernelILm(\d+)E", name), by) for name, by in callers.items())
    return {probe[1] for probe, by in probes if probe and by & users}


def _at_starts(text: str, statement: str) -> str:
    return edited(text, (Edit(x.start, x.start, statement) for x in kernel_bodies(text)))


def _probed(text: str) -> str:
    return rewrite(_at_starts(text, f" ::foothill::model::StartsKernel<{_HASH}>();"))


def kernels_need_constructors(text: str, assemble: Callable[[str], str]) -> bool:
    """Whether one can reach a static object that gets its value only when the program starts."""
    assembly = assemble(_probed(text))
    callers = _callers(assembly)
    objects = set(re.findall(r"(?m)^\s*\.(?:type\s+(?=\w+,\s*[@%]object)|comm\s+)(\w+)", assembly))
    made = [name for name in objects if any(map(_STARTS_PROGRAM.search, callers.get(name, ())))]
    sign = re.compile(f"^({'|'.join(made)})$")
    return bool(made and _kernels_that_use(sign, assembly))


def with_task_types(text: str, for_cube: str, assemble: Callable[[str], str]) -> str:
    """Declares each kernel's type in `text`. `for_cube` is the same source as cube cores see it."""
    cube = _kernels_that_use(_CUBE_SIGN, assemble(_probed(for_cube)))
    vector = _kernels_that_use(_VECTOR_SIGN, assemble(_probed(text)))
    types = {name: "MIX_AIC_1_2" if name in vector else "AIC_ONLY" for name in cube}
    choices = (f"{_HASH} == {name}UL ? KERNEL_TYPE_{types[name]} : " for name in sorted(types))
    return _at_starts(text, _DECLARATION.format("".join(choices) + "KERNEL_TYPE_AIV_ONLY"))
