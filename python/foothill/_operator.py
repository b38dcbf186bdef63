"""What the package knows of an operator. The table of them is generated."""

from dataclasses import dataclass

SCATTER_REDUCTIONS = (None, "sum", "prod", "amax", "amin", "mean")  # As the operators number them.
ALL_MASK, CAUSAL = 1, 2  # Values of attention's `sparseMode`.


@dataclass(frozen=True)
class Parameter:
    role: str
    name: str
    c_name: str
    optional: bool


@dataclass(frozen=True)
class Operator:
    name: str  # Of its first entry point, without "aclnn".
    function: str  # Empty if only C has it.
    parameters: tuple[Parameter, ...]  # Without the output.
    scalar_forms: dict[str, tuple[str, ...]]
    choices: dict[str, int]  # The words that stand for its last parameter's values.
    dtypes: tuple[str, ...]
    promotion: str
    result: str
    fuses: bool
    max_ulp: dict[str, float]
    aicore_max_ulp: dict[str, float]
    ulp_of: str
    error: str  # The bound of an array operator, in words.
    outputs: int  # That are neither a list nor an input too.
