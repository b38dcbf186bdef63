"""No block of the manual escapes the other tests."""

from pages import BLOCKS, FIXTURES, treated_as


def test_every_block_is_handled():
    unhandled = [f"{block} (```{block.language})" for block in BLOCKS if not block.treatment]
    assert not unhandled, "each needs a harness in fixtures/, or a treatment in pages.py"


def test_every_harness_has_its_block():
    assert set(FIXTURES.glob("*.in")) == {block.harness for block in treated_as("fragment")}
