"""What the last release documented is still there, and the files of its users still open."""

import json
from pathlib import Path

import pytest
from interface import PARTS, recorded

from foothill._command import main

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("part", PARTS)
def test_the_documented_names_stay(part):
    gone = sorted(recorded(part) - set(PARTS[part]()))
    assert recorded(part)
    assert not gone, "each breaks its users, and needs an upgrade step in CHANGELOG.md"


def assert_contains(new, old, path="report"):
    """A report may gain keys. Its words and times may change, but not their types."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_contains(new[key], value, f"{path}.{key}")
    elif isinstance(old, list):
        for item, value in zip(new, old, strict=True):
            assert_contains(item, value, path)
    elif path.endswith((".seconds", ".message", ".note")):
        assert type(new) is type(old), path
    else:
        assert new == old, path


def test_stored_cases_give_the_stored_report(tmp_path):
    assert main(["test", str(STORED / "cases.json"), "--json", str(tmp_path / "report.json")]) == 1
    new, old = (json.loads((folder / "report.json").read_text()) for folder in (tmp_path, STORED))
    assert_contains(new, old)
