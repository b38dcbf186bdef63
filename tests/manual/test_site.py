"""The site builds with no warning, such as one of a broken link, and its reference is whole."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from pages import ROOT


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    modules = ":".join(str(Path(x).resolve()) for x in os.environ["PYTHONPATH"].split(":") if x)
    command = [sys.executable, "-B", "-m", "mkdocs", "build", "--strict", "--site-dir", folder]
    subprocess.run(command, cwd=ROOT, env=os.environ | {"PYTHONPATH": modules}, check=True)
    return folder


@pytest.fixture(scope="module")
def searched(site):
    index = json.loads((site / "search/search_index.json").read_text())
    places = [entry["location"] for entry in index["docs"]]
    assert len(places) == len(set(places)), "two pages have one address"
    return {entry["location"]: entry["text"] for entry in index["docs"]}


def test_a_search_finds_every_entry_point_that_the_library_exports(searched, build):
    symbols = subprocess.check_output(["nm", "-Dj", build / "lib64/libfoothill.so"], text=True)
    suffix = "GetWorkspaceSize"
    pairs = [
        x.removesuffix(suffix) for x in symbols.split() if x.startswith("aclnn") and suffix in x
    ]
    text = " ".join(x for place, x in searched.items() if place.startswith("reference/families/"))
    assert len(pairs) > 400
    assert [name for name in pairs if f"<code>{name}</code>" not in text] == []


def test_an_operator_has_its_signature_dtypes_rules_bound_and_python_name(searched):
    text = searched["reference/families/polar/#polar"]
    for fact in (
        "const aclTensor* angle",
        "DOUBLE",
        "negative length",
        "float 2.5",
        "foothill.polar",
    ):
        assert fact in text


def test_a_linked_example_is_a_page(site):
    assert (
        "aclnnPolarGetWorkspaceSize" in (site / "source/examples/polar.cc/index.html").read_text()
    )
