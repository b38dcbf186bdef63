"""The files that decide a build: those that were read, and those that would be if they existed."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from .foothill_cc.scanning import without_comments

_PROBE = re.compile(r'__has_include(?:_next)?\s*\(\s*(?:["<]([^">\n]+))?')
_SEARCHED = re.compile(r'^ignoring nonexistent directory "(.*)"$|^ (\S.*)$', re.MULTILINE)


def compiled_files(rules: str) -> list[str]:
    """From the compiler's rule for make."""
    words = re.findall(r"(?:\\[ #]|\S)+", rules.replace("\\\n", " ").replace("$$", "$"))
    return [re.sub(r"\\([ #])", r"\1", word) for word in words[1:]]


def linked_files(rules: str) -> list[str]:
    """From the linker's, which has a line for each. Only some linkers escape the names."""
    names = re.findall(r"^(\S.*):$", rules, re.MULTILINE)
    return names + [re.sub(r"\\([ #])", r"\1", name).replace("$$", "$") for name in names]


def include_path(messages: str) -> list[Path]:
    """From what the preprocessor prints under -v. A missing folder may yet be made."""
    skipped, _, rest = messages.partition('#include "..." search starts here:')
    lines = [line for line in skipped.splitlines() if line.startswith("ignoring")]
    text = "\n".join(lines) + rest.partition("End of search list.")[0]
    return [Path(missing or present) for missing, present in _SEARCHED.findall(text)]


def probed_names(file: Path) -> list[str]:
    """What a source asks __has_include about. A name that a macro makes is empty."""
    text = os.fsdecode(file.read_bytes())
    return _PROBE.findall(without_comments(text)) if "__has_include" in text else []


def spellings(header: Path, searched: set[Path]) -> list[Path]:
    """The names by which it may have been included."""
    return [header.relative_to(folder) for folder in header.parents if folder in searched]


def _library_path(flags: Sequence[str]) -> Iterator[str]:
    words = [part for flag in flags for part in (flag.split(",") if flag[:3] == "-Wl" else [flag])]
    for word, following in pairwise([*(word for word in words if word != "-Xlinker"), ""]):
        if word.startswith("-L"):
            yield word[2:] or following
    yield from filter(None, os.environ.get("LIBRARY_PATH", "").split(":"))


def rival_libraries(read: Iterable[Path], flags: Sequence[str]) -> set[Path]:
    stems = {path.name.partition(".so")[0].removesuffix(".a") for path in read}
    names = [stem + suffix for stem in stems for suffix in (".so", ".a", "")]
    return {Path(folder, name) for folder in _library_path(flags) for name in names}
