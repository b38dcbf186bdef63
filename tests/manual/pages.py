"""The fenced blocks of the README and the manual, and the way in which each is tested."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = Path(__file__).resolve().parent / "fixtures"

# Pages whose code is quoted from files that the build compiles and tests.
QUOTED_FROM = {"docs/adding-an-operator.md": ("src/ops/*/*.*", "python/tests/*.py")}

TUTORIAL = "docs/tutorial.md"

OPENING = re.compile(r"(?P<margin>[\s>]*(?:[-*+] +|\d+\. +)?)(?P<fence>`{3,}|~{3,})([^`]*)")


@dataclass(frozen=True)
class Block:
    page: str
    line: int  # Of the opening fence.
    language: str
    ordinal: int  # Among the page's blocks in this language.
    text: str

    def __str__(self):
        return f"{self.page}:{self.line}"

    @property
    def harness(self):
        return FIXTURES / f"{Path(self.page).stem}-{self.ordinal}.{self.language}.in"

    @property
    def treatment(self):
        if self.language == "text":
            return "output"
        if self.language in ("console", "diff") and self.page == TUTORIAL:
            return "step"
        if self.language in ("cpp", "toml", "python") and self.page in QUOTED_FROM:
            return "excerpt"
        if self.language in ("python", "sh"):
            return "script"
        if self.language == "yaml":
            return "workflow"
        if self.language == "json":
            return "cases"
        if self.language in ("c", "cpp", "cmake") and self.harness.exists():
            return "fragment"
        return None


def blocks_of(page):
    blocks = []
    lines = enumerate((ROOT / page).read_text().splitlines(), 1)
    for number, line in lines:
        if opening := OPENING.fullmatch(line):
            language, text = opening[3].strip(), ""
            for _, inner in lines:
                if re.fullmatch(rf"[\s>]*{opening['fence']}+\s*", inner):
                    break
                text += inner[len(opening["margin"]) :] + "\n"
            else:
                raise ValueError(f"{page}:{number}: the block is never closed")
            ordinal = 1 + sum(block.language == language for block in blocks)
            blocks.append(Block(page, number, language, ordinal, text))
    return blocks


PAGES = ["README.md", *sorted(str(path.relative_to(ROOT)) for path in ROOT.glob("docs/**/*.md"))]
BLOCKS = [block for page in PAGES for block in blocks_of(page)]


def treated_as(treatment):
    return [block for block in BLOCKS if block.treatment == treatment]
