"""Tells C++ code from its comments and literals. Blanked text keeps its length and its lines."""

import re

_NOT_CODE = re.compile(
    r"""(?P<number>(?<![\w.])\d[\w.]*(?:'\w[\w.]*)+)
      | //[^\n]* | /\*.*?(?:\*/|\Z) | ^\#(?:[ ]\d|pragma)[^\n]*
      | R"(?P<fence>[^\s()\\"]{0,16})\(.*?(?:\)(?P=fence)"|\Z)
      | "(?:[^"\\\n]|\\.)*"? | '(?:[^'\\\n]|\\.)*'?""",
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)


def blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def only_code(text: str) -> str:
    """With spaces for comments, literals and line markers."""
    return _NOT_CODE.sub(lambda match: match["number"] or blank(match[0]), text)


def without_comments(text: str) -> str:
    return _NOT_CODE.sub(lambda match: blank(match[0]) if match[0][0] == "/" else match[0], text)
