"""A JSON block is a cases file. It must fit the schema, and pass.

One that names no built-in is for the operator that `foothill new` writes.
"""

import json
import os
import sys
from pathlib import Path

import jsonschema
import pytest
from pages import treated_as


@pytest.mark.parametrize("block", treated_as("cases"), ids=str)
def test_a_cases_file_passes(block, work, run):
    folders = filter(None, os.getenv("PYTHONPATH", "").split(":"))
    modules = ":".join(str(Path(folder).resolve()) for folder in folders)

    def foothill(*words):
        return run(sys.executable, "-m", "foothill", *words, PYTHONPATH=modules)

    content = json.loads(block.text)
    jsonschema.validate(content, json.loads(foothill("test", "--schema")))
    if "operator" in content:
        (work / "MyOp").mkdir()
    else:
        foothill("new", "MyOp")
    (work / "MyOp/cases.json").write_text(block.text)
    assert json.loads(foothill("test", "MyOp", "--json", "-"))["passed"] == len(content["cases"])
