"""A YAML block is a workflow that uses this repository's action."""

import pytest
import yaml
from pages import ROOT, treated_as


@pytest.mark.parametrize("block", treated_as("workflow"), ids=str)
def test_a_workflow_gives_the_action_its_inputs(block):
    inputs = yaml.safe_load((ROOT / "action.yml").read_text())["inputs"]
    required = {name for name, rules in inputs.items() if rules.get("required")}
    jobs = yaml.safe_load(block.text)["jobs"].values()
    (step,) = (step for job in jobs for step in job["steps"] if "/foothill@" in step["uses"])
    assert required <= step["with"].keys() <= inputs.keys()
