"""A program written against an earlier release keeps working. The .txt files only grow."""

import pytest
from interface import PARTS, recorded


@pytest.mark.parametrize("part", PARTS)
def test_the_interface_is_as_recorded(part):
    present = set(PARTS[part]())
    gone, new = sorted(recorded(part) - present), sorted(present - recorded(part))
    assert not gone, "these have changed or disappeared, which breaks their users"
    assert not new, "record these with tests/compatibility/interface.py"
