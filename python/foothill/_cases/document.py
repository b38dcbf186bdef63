"""JSON in which every value knows its place, for messages."""

import json
import math
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NoReturn

from .._errors import show
from .._support.errors import CommandError, file_errors_reported, suggestion

MOST_BYTES = 1 << 22
MOST_DEPTH = 32
WORDS = {"true": True, "false": False, "null": None}
NOT_FINITE = re.compile(r"[+-]?(inf|infinity|nan)", re.IGNORECASE)

_SPACE = re.compile(r"[ \t\n]*")
_STRING = re.compile(r'"(?:[^"\\\n]|\\.)*+"')
_WORD = re.compile(r'[^ \t\n,:\[\]{}"]+')
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,99})(?P<real>(\.[0-9]+)?([eE][+-]?[0-9]+)?)")


@dataclass(frozen=True)
class Source:
    name: str
    text: str


@dataclass(frozen=True)
class Node:
    source: Source
    offset: int
    path: str
    value: Any = None  # A scalar, a list of nodes, or a tuple of (key, value) pairs of nodes.

    @property
    def place(self) -> str:
        text = self.source.text
        line = text.count("\n", 0, self.offset) + 1
        column = self.offset - text.rfind("\n", 0, self.offset)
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


class _Parser:
    def __init__(self, source: Source) -> None:
        self._source, self._text, self._at = source, source.text, 0

    def _here(self, path: str) -> Node:
        if space := _SPACE.match(self._text, self._at):
            self._at = space.end()
        return Node(self._source, self._at, path)

    def _expected(self, what: str, path: str) -> NoReturn:
        here = self._here(path)
        rest = self._text[self._at : self._at + 20].partition("\n")[0]
        hint = ""
        if rest.startswith(("//", "/*", "#")):
            hint = '; JSON has no comments, but a case may have a "comment"'
        elif rest.startswith(("]", "}")) and self._text[: self._at].rstrip().endswith(","):
            hint = "; remove the comma before it"
        here.fail(f"expected {what}, but found {repr(rest) if rest else 'the end'}{hint}")

    def _take(self, mark: str) -> bool:
        self._here("")
        is_there = self._text.startswith(mark, self._at)
        self._at += is_there
        return is_there

    def _string(self, what: str, path: str) -> Node:
        here = self._here(path)
        if not (found := _STRING.match(self._text, self._at)):
            self._expected(what, path)
        self._at = found.end()
        try:
            return replace(here, value=json.loads(found[0]))
        except json.JSONDecodeError as error:
            replace(here, offset=here.offset + error.pos).fail(
                r"a string must have \\ for a backslash and \t for a tab, but is " + show(found[0])
            )

    def _scalar(self, path: str) -> Any:
        here, found = self._here(path), _WORD.match(self._text, self._at)
        word = found[0] if found else ""
        number = _NUMBER.fullmatch(word)
        if not (number or word.lower() in WORDS or NOT_FINITE.fullmatch(word)):
            return self._string("a JSON value", path).value
        self._at += len(word)
        if word.lower() in WORDS:
            return WORDS[word.lower()]
        if number and math.isinf(float(word)):
            here.fail(f"must be within the range of float64, but is {show(word)}")
        return int(word) if number and not number["real"] else float(word)

    def _member(self, path: str, depth: int) -> tuple[Node, Node]:
        key = self._string("a key in double quotes", path)
        inner = f"{path}.{key.value}" if path else key.value
        if not self._take(":"):
            self._expected("a colon", inner)
        return replace(key, path=inner), self._value(inner, depth)

    def _value(self, path: str, depth: int) -> Node:
        here = self._here(path)
        if depth > MOST_DEPTH:
            here.fail(f"must be nested at most {MOST_DEPTH} deep, but is deeper")
        closing = "}" if self._take("{") else "]" if self._take("[") else None
        if closing is None:
            return Node(self._source, here.offset, path, self._scalar(path))
        parts: list[Any] = []
        while not self._take(closing):
            if parts and not self._take(","):
                self._expected(f"a comma or {closing}", path)
            if closing == "}":
                parts.append(self._member(path, depth + 1))
            else:
                parts.append(self._value(f"{path}[{len(parts)}]", depth + 1))
        return replace(here, value=tuple(parts) if closing == "}" else parts)

    def document(self) -> Node:
        root = self._value("", 0)
        if self._here("").offset < len(self._text):
            self._expected("the end of the file", "")
        return root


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
    return _Parser(_source(str(path), text)).document()
