"""Adds the reference to MkDocs's pages, and each file of the repository that a page links to."""

import posixpath
import re
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File, Files

from tools.generate import declarations
from tools.manual import operators, package

ROOT = Path(__file__).resolve().parents[2]
LINK = re.compile(r"(?<=\]\()(?!https?:)[^)#\s]+(?=(?:#[^)\s]*)?\))")
LANGUAGES = {".h": "cpp", ".cc": "cpp", ".cpp": "cpp", ".py": "python", ".yml": "yaml"}


def _in_site(path: str) -> str:
    if path.startswith("docs/"):
        return path.removeprefix("docs/")
    return f"source/{path.removesuffix('.md')}.md"


def _targets(path: str, text: str) -> dict[str, str]:
    """The file in the repository that each link of this file leads to."""
    folder = posixpath.dirname(path)
    return {link: posixpath.normpath(posixpath.join(folder, link)) for link in LINK.findall(text)}


def _linked_within_site(path: str, text: str) -> str:
    targets, folder = _targets(path, text), posixpath.dirname(_in_site(path)) or "."
    return LINK.sub(lambda link: posixpath.relpath(_in_site(targets[link[0]]), folder), text)


def on_config(config: Any) -> None:
    titles = {declarations.family(folder)[0]: folder for folder in declarations.load()}
    families = [{title: f"reference/families/{titles[title]}.md"} for title in sorted(titles)]
    config.nav[-1]["Reference"].insert(1, {"Operators by family": families})


def on_files(files: Files, config: Any) -> None:
    pages = {f"reference/{name}": x for name, x in (operators.pages() | package.pages()).items()}
    pending = [f"docs/{file.src_uri}" for file in files.documentation_pages()]
    for path in pending:
        text = (ROOT / path).read_text(encoding="utf-8")
        if path.endswith(".md"):
            outside = {x for x in _targets(path, text).values() if not x.startswith("docs/")}
            pending += sorted(outside - set(pending))
            pages[_in_site(path)] = _linked_within_site(path, text)
        else:
            language = LANGUAGES.get(posixpath.splitext(path)[1], "text")
            pages[_in_site(path)] = f"# {path}\n\n````{language}\n{text}````\n"
    for name, text in pages.items():
        if (written := files.get_file_from_path(name)) is not None:
            written.content_string = text
        else:
            files.append(File.generated(config, name, content=text))
