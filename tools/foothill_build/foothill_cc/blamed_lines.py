"""Mends lines that have an error here and none on a device. The text is preprocessed."""

import os
import re
from pathlib import Path

from .rewrite import ASSERT, after_group
from .scanning import only_code

_MARKER = re.compile(r'^# (\d+) "((?:[^"\\]|\\.)*)".*\n', re.MULTILINE)
_MIXED_CONDITIONAL = (
    r"(?:operands to .\?:. have different|conditional expression is ambig).*(?:half|bfloat16_t)"
)


def without_colour(messages: str) -> str:
    return re.sub(r"\x1b\[[\d;]*[mK]", "", messages)


def _place(text: str, at: int) -> tuple[str, int]:
    """The file and the line that a position in preprocessed text came from."""
    start = at
    while start > 0:
        start = max(text.rfind("\n# ", 0, start), 0)
        if marker := _MARKER.match(text, start + (start > 0)):
            line = int(marker[1]) + text.count("\n", marker.end(), at)
            return re.sub(r"\\(.)", r"\1", marker[2]), line
    return "", 0


def _blamed(messages: str, error: str = "") -> set[tuple[str, int]]:
    found = re.findall(rf"(?m)^(.+?):(\d+):(?:\d+:)? error: {error}", without_colour(messages))
    return {(file, int(line)) for file, line in found}


def _colon_of(code: str, question: int) -> int:
    depth = 0
    for token in re.compile(r"::|[?:;]").finditer(code, question):
        depth += {"?": 1, ":": -1}.get(token[0], 0)
        if depth == 0 or token[0] == ";":
            return token.end()
    return len(code)


def widen_conditionals(text: str, messages: str) -> str:
    """On a device `c ? h : 0.0f` is a float. Our half is a class, which converts both ways."""
    if not (blamed := _blamed(messages, _MIXED_CONDITIONAL)):
        return text
    code = only_code(text)
    starts = [
        x.start() for x in re.finditer(r"\?(?!\+ )", code) if _place(text, x.start()) in blamed
    ]
    for at in sorted({x for start in starts for x in (start + 1, _colon_of(code, start))})[::-1]:
        text = f"{text[:at]}+ {text[at:]}"
    return text


def drop_asserts(text: str, messages: str) -> tuple[str, list[str]]:
    """A device build drops their conditions, so kernels have some that do not compile. Gives the
    new text, and a warning for each."""
    blamed = _blamed(messages)
    code = only_code(text)
    warnings = []
    for found in reversed(list(re.finditer(re.escape(ASSERT), code))):
        start, end = found.start(), after_group(code, found.end() - 1)
        (file, first), (_, last) = _place(text, start), _place(text, end - 1)
        if any((file, line) in blamed for line in range(first, last + 1)):
            lines = re.findall(r"\n(?:# \d.*)?", text[start:end])
            text = f"{text[:start]}void(){''.join(lines)}{text[end:]}"
            warnings.append(
                f"{file}:{first}: warning: this ASSERT does not compile, so it is left out, as on "
                "a device\n"
            )
    return text, warnings[::-1]


def mend_file(path: Path, messages: str) -> tuple[bool, str]:
    """Whether the source has changed, and the warnings about that."""
    before = os.fsdecode(path.read_bytes())
    text, warnings = drop_asserts(widen_conditionals(before, messages), messages)
    path.write_bytes(os.fsencode(text))
    return text != before, "".join(warnings)
