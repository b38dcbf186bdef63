"""JSON in which every value knows its place, for messages."""

import json
import math
import re
from bisect import bisect
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

from .._errors import show
from .._support.errors import CommandError, file_errors_reported, suggestion

MOST_BYTES = 1 << 22
MOST_DEPTH = 32
TOO_DEEP = f"must be nested at most {MOST_DEPTH} deep, but is deeper"
WORDS = {"true", "false", "null"}
NOT_FINITE = re.compile(r"[+-]?(inf|infinity|nan)", re.IGNORECASE | re.ASCII)
HINTS = (
    (r"/[/*]|#", '; JSON has no comments, but a case may have a "comment"'),
    (r"(,\s*)?[\]}]", "; no comma may follow the last item"),
    (r"[\\\t]", r"; a string has \\ for a backslash and \t for a tab"),
)

_TOKEN = re.compile(r'"(?:[^"\\]|\\.?)*+"?|[\[{]|[^\s,:\[\]{}"]+')


@dataclass(frozen=True)
class Source:
    name: str
    text: str

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]


@dataclass(frozen=True)
class Node:
    source: Source
    offset: int
    path: str
    value: Any = None  # A scalar, a list of nodes, or a tuple of (key, value) pairs of nodes.

    @property
    def place(self) -> str:
        line = bisect(self.source.line_starts, self.offset)
        column = self.offset - self.source.line_starts[line - 1] + 1
        return f"{self.source.name}:{line}:{column}" + (f": {self.path}" if self.path else "")

    @property
    def plain(self) -> Any:
        if isinstance(self.value, tuple):
            return {key.value: value.plain for key, value in self.value}
        return [item.plain for item in self.value] if isinstance(self.value, list) else self.value

    def fail(self, message: str) -> NoReturn:
        raise CommandError(f"{self.place}: {message}")

    def must(self, rule: str, hint: str = "") -> NoReturn:
        is_word = self.value is None or isinstance(self.value, bool)
        given = json.dumps(self.value) if is_word else show(self.plain)
        self.fail(f"must be {rule}, but is {given}{hint}")

    def one_of(self, known: Collection[str], noun: str) -> str:
        """In any letter case, unless that leaves a choice."""
        word = self.text()
        alike = [word] if word in known else [k for k in known if k.lower() == word.lower()]
        if len(alike) != 1:
            self.must(f"{noun} ({', '.join(known) or 'there is none'})", suggestion(word, known))
        return alike[0]

    def members(
        self, known: Collection[str], noun: str = "a known key", required: Collection[str] = ()
    ) -> dict[str, "Node"]:
        if not isinstance(self.value, tuple):
            self.must("an object")
        found: dict[str, Node] = {}
        for key, value in self.value:
            if (name := key.one_of(known, noun)) in found:
                key.fail(f"`{name}` must be given once, but is also at {found[name].place}")
            found[name] = value
        for name in required:
            if name not in found:
                self.fail(f"must have `{name}`, but does not")
        return found

    def items(self, rule: str = "a list", length: int | None = None) -> list["Node"]:
        if not isinstance(self.value, list) or length not in (None, len(self.value)):
            self.must(rule)
        return self.value

    def text(self) -> str:
        if not isinstance(self.value, str) or "\0" in self.value:
            self.must("a string without NUL" if isinstance(self.value, str) else "a string")
        return self.value

    def flag(self) -> bool:
        if not isinstance(self.value, bool):
            self.must("true or false")
        return self.value

    def integer(self, lowest: int, highest: int) -> int:
        value = self.value
        is_whole = type(value) is int or (type(value) is float and value.is_integer())
        if not (is_whole and lowest <= value <= highest):
            self.must(f"an integer from {lowest} to {highest}")
        return int(value)

    def real(self, lowest: float, highest: float = math.inf) -> float:
        value = self.value
        if type(value) not in (int, float) or not lowest <= value <= highest or math.isinf(value):
            end = "up" if highest == math.inf else f"to {highest:g}"
            self.must(f"a finite number from {lowest:g} {end}")
        return float(value)

    def any_real(self) -> float:
        """JSON has no NaN or infinity, so they may be strings."""
        is_named = isinstance(self.value, str) and NOT_FINITE.fullmatch(self.value)
        if not is_named and type(self.value) not in (int, float):
            self.must('a number, "nan", "inf" or "-inf"')
        return float(self.value)


def _spelt_as_json(token: re.Match[str]) -> str:
    """Version 1 has words in any case, and NaN without quotes. No place may move."""
    word = token[0]
    if word.lower() in WORDS:
        return word.lower()
    return "0".ljust(len(word)) if NOT_FINITE.fullmatch(word) else word


def _parsed(source: Source) -> Any:
    """An object is a tuple of pairs, so that a repeated key shows. Every number is a float."""
    text = _TOKEN.sub(_spelt_as_json, source.text)
    try:
        return json.loads(text, object_pairs_hook=tuple, parse_int=float)
    except RecursionError:
        Node(source, 0, "").fail(TOO_DEEP)
    except json.JSONDecodeError as error:
        rest = source.text[error.pos : error.pos + 20].partition("\n")[0]
        hint = next((hint for start, hint in HINTS if re.match(start, rest)), "")
        Node(source, error.pos, "").fail(
            f"the file must be JSON, but has {repr(rest) if rest else 'nothing'} here "
            f"({error.msg.removesuffix(' at')}){hint}"
        )


def _placed(
    value: Any, source: Source, tokens: Iterator[re.Match[str]], path: str, depth: int
) -> Node:
    """Each key and each value starts at the next token."""
    token = next(tokens)
    here = Node(source, token.start(), path)
    if depth > MOST_DEPTH:
        here.fail(TOO_DEEP)
    if isinstance(value, tuple):
        members = []
        for key, item in value:
            inner = f"{path}.{key}" if path else key
            name = Node(source, next(tokens).start(), inner, key)
            members.append((name, _placed(item, source, tokens, inner, depth + 1)))
        value = tuple(members)
    elif isinstance(value, list):
        value = [_placed(x, source, tokens, f"{path}[{i}]", depth + 1) for i, x in enumerate(value)]
    elif NOT_FINITE.fullmatch(token[0]):
        value = float(token[0])
    elif isinstance(value, float):
        if math.isinf(value):
            here.fail(f"must be within the range of float64, but is {show(token[0])}")
        value = int(token[0]) if token[0].lstrip("-").isdigit() else value
    return Node(source, here.offset, path, value)


def _source(name: str, text: str) -> Source:
    return Source(name, re.sub(r"\r\n?", "\n", text))


def read(path: Path) -> Node:
    with file_errors_reported("read", str(path)), path.open("rb") as file:
        data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise CommandError(
            f"{path} must have at most {MOST_BYTES:,} bytes, but has more; data can go in files"
        )
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        start = _source(str(path), error.object[: error.start].decode(error.encoding, "replace"))
        Node(start, len(start.text), "").fail(
            f"the file must be saved as UTF-8, but has the byte {error.object[error.start]:#04x}"
        )
    source = _source(str(path), text)
    return _placed(_parsed(source), source, _TOKEN.finditer(source.text), "", 0)
