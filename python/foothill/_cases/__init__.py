"""Test cases for an operator, in the format of docs/cases.md.

    suite = load("MyOp")  # A folder, a cases file, or a built-in's name. It builds the operator.
    case = suite.named("large")  # Or any of `suite.cases`.
    call = prepare(suite, case)  # It makes the inputs.
    with recording(Detail.TIMELINE) as launches:
        outputs = call()  # In this process: a list of arrays for each output.

`suite.target` has the operator's `name`, and the `folder` to which its reports' paths are relative
(None for a built-in). `load` and `prepare` raise CommandError or BuildError. `call` raises
KernelError, or TypeError, ValueError or RuntimeError if the operator refuses its arguments.

This package uses the command's helpers, so a subcommand imports it as `from .. import _cases`.
"""

from .calling import prepare
from .loading import load
from .model import Case, Suite

__all__ = ["Case", "Suite", "load", "prepare"]
