"""HTML in which a plain string is always text."""

import html
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

from .._support.errors import printable
from .launch import Site
from .sources import Sources

VOID = ("input", "meta")
MAX_PLACE = 80


@dataclass(frozen=True)
class Markup:
    source: str


Content: TypeAlias = Markup | str | Iterable["Content"] | None


def _source(content: Content) -> str:
    if isinstance(content, Markup):
        return content.source
    if isinstance(content, str):
        return html.escape(printable(content))
    return "".join(map(_source, content or ()))


def tag(selector: str, /, *content: Content, **attributes: str | None) -> Markup:
    """`selector` is the element with its classes, as in "div.lane". It is never the user's."""
    name, *classes = selector.split(".")
    named = {"class": " ".join(classes) or None} | attributes
    opening = name + "".join(
        f' {key.replace("_", "-")}="{_source(value)}"'
        for key, value in named.items()
        if value is not None
    )
    return Markup(f"<{opening}>" if name in VOID else f"<{opening}>{_source(content)}</{name}>")


def percent(part: float, whole: float) -> str:
    return f"{100 * part / whole if whole else 0:.4f}".rstrip("0").removesuffix(".") + "%"


def placed(start: float, end: float, whole: float) -> str:
    """The style of a box on a horizontal scale."""
    return f"left:{percent(start, whole)};width:{percent(end - start, whole)}"


def source_line(site: Site, sources: Sources) -> Markup:
    text, place = sources.text(site), str(site)
    shortened = place if len(place) <= MAX_PLACE else "..." + place[-MAX_PLACE:]
    return tag("div.source", tag("code", text) if text else None, tag("span.place", shortened))


def section(title: str, remark: str, *content: Content) -> Markup:
    return tag("section", tag("h3", title), tag("p.remark", remark) if remark else None, content)
