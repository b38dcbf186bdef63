"""Shows the model what the Ascend 950's threads load and store through plain pointers.

The compiler's address sanitizer can put a call before each access. In the assembly, those calls are
given to the model, so no sanitizer is linked. See SeeAccess in model/threads.h.
"""

import re

from .architectures import ASCEND_950
from .command_line import CommandLine
from .tasks import mentions

_THREAD_CALL = re.compile(r"\b(VF_CALL|asc_vf_call)\b")

#: These instrument the code in their own way, or name a second file after the compiler's output.
_RIVAL = re.compile(
    r"-fsanitize=.*(address|thread|memory)|-{1,2}coverage|-ftest-coverage|-fprofile-|-gsplit-dwarf"
)
_SETTINGS = ("instrumentation-with-call-threshold=0", "stack=0", "globals=0")
_ACCESS = re.compile(r"\b__asan_(load|store)(\d+|N)_noabort\b")
_OTHER = re.compile(r"\b__asan_(handle_no_return|(before|after)_dynamic_init)\b")

#: Clang gives one to only some files of a preprocessed text, which its assembler warns of.
_CHECKSUM = re.compile(r"(?m)^(\s*\.file\s.*) md5 0x\w+")


def can_be_shown(text: str, line: CommandLine) -> bool:
    return (
        line.architecture == ASCEND_950
        and line.stage in ([], ["-c"])
        and not any(map(_RIVAL.match, line.options()))
        and mentions(text, _THREAD_CALL)
    )


def options(is_clang: bool) -> list[str]:
    """Those that make the assembly for `shown`."""
    prefix = ("-mllvm", "-asan-") if is_clang else ("--param", "asan-")
    settings = [word for setting in _SETTINGS for word in (prefix[0], prefix[1] + setting)]
    return ["-S", "-fno-lto", "-fsanitize=kernel-address", *settings]


def _model_function(access: re.Match[str]) -> str:
    size = 0 if access[2] == "N" else access[2]
    return f"_ZN8foothill5model9SeeAccessILi{size}ELb{access[1] == 'store':d}EEEvPKvm"


def shown(assembly: str) -> str:
    assembly = _ACCESS.sub(_model_function, _CHECKSUM.sub(r"\1", assembly))
    return _OTHER.sub("_ZN8foothill5model10SeeNothingEv", assembly)
