"""Links lead somewhere, and the two READMEs agree."""

import re

import pytest
from pages import PAGES, ROOT, blocks_of

LINK = re.compile(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)")


def anchors_of(path):
    headings = re.findall(r"(?m)^#+ (.*)", path.read_text())
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, "README.zh.md", "CONTRIBUTING.md", "CHANGELOG.md"])
def test_links_lead_somewhere(page):
    for file, anchor in LINK.findall((ROOT / page).read_text()):
        if file.startswith("reference/"):  # It is generated, and the site's build checks the link.
            continue
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target)


def test_the_readmes_have_the_same_code_links_and_figures():
    def facts(page):
        text = (ROOT / page).read_text()
        code = [re.sub(r"(?m)(# |// ).*", "", block.text) for block in blocks_of(page)]
        return code, LINK.findall(text)[1:], sorted(re.findall(r"\d+(?:\.\d+)?", text))

    assert facts("README.zh.md") == facts("README.md")
