"""The names that NumPy and PyTorch have for our parameters."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar

Plain = TypeVar("Plain", bound=Callable[..., Any])

# Each library's name for a parameter, and ours. A function gets the first of those that it has.
COMMON = {
    "A": ("x1", "x"),
    "a": ("x1", "sequence", "x"),
    **dict.fromkeys(("b", "exponent", "mat2", "other"), ("x2",)),
    "dim": ("axis",),
    "dims": ("axis", "axes", "repeats"),
    "end": ("stop",),
    "indices": ("index",),
    "k": ("diagonal",),
    "keepdim": ("keepdims",),
    "size": ("shape",),
    "steps": ("num",),
    "tensors": ("arrays",),
    "v": ("source", "x"),
    "value": ("constant_values", "src"),
}
OF_FUNCTIONS = {
    **{name: {"tensor1": "x1", "tensor2": "x2"} for name in ("addcdiv", "addcmul")},
    **{name: {"other": "b"} for name in ("cross", "isclose")},
    **{name: {"m": "x"} for name in ("flip", "tril", "triu")},
    **{name: {"val": "z"} for name in ("imag", "real")},
    "array_equal": {"a1": "x1", "a2": "x2"},
    "clip": {"a_min": "min", "a_max": "max"},
    "copyto": {"dst": "out", "src": "x"},
    "dot": {"tensor": "x2"},
    "eye": {"N": "n_rows", "n": "n_rows", "M": "n_cols", "m": "n_cols"},
    "fill_diagonal": {"a": "out", "val": "value"},
    "heaviside": {"values": "x2"},
    "isin": {"element": "x1", "elements": "x1", "test_elements": "x2"},
    "multinomial": {"num_samples": "count"},
    "normal": {"loc": "mean", "scale": "std"},
    "outer": {"vec2": "x2"},
    "pad": {"array": "x", "pad": "widths", "pad_width": "widths"},
    "put": {"ind": "index"},
    "roll": {"shifts": "shift"},
    "searchsorted": {"sorted_sequence": "sequence", "input": "x", "values": "x"},
    "solve": {"B": "x2"},
    "split": {"ary": "x", "tensor": "x", "split_size_or_sections": "sizes"},
    "take_along_axis": {"arr": "x"},
    "tile": {"reps": "repeats"},
    "triangular_solve": {"b": "x"},
    "unique": {"ar": "x"},
    "vecdot": {"x": "x1", "y": "x2"},
    "where": {"input": "x1"},
}


def aliases_of(form: Callable[..., Any]) -> dict[str, str]:
    own = inspect.signature(form).parameters
    wanted = COMMON | {"input": tuple(own)}
    wanted |= {theirs: (ours,) for theirs, ours in OF_FUNCTIONS.get(form.__name__, {}).items()}
    found = {theirs: [x for x in ours if x in own] for theirs, ours in wanted.items()}
    return {theirs: ours[0] for theirs, ours in found.items() if ours and theirs not in own}


def renamed(function: str, kwargs: dict[str, Any], aliases: dict[str, str]) -> dict[str, Any]:
    given_as: dict[str, str] = {}
    for name in sorted(kwargs, key=aliases.__contains__):
        if (first := given_as.setdefault(aliases.get(name, name), name)) != name:
            raise TypeError(f"{function}: `{name}` must not be given with `{first}`")
    return {ours: kwargs[name] for ours, name in given_as.items()}


def with_aliases(function: Plain) -> Plain:
    aliases = aliases_of(function)

    @functools.wraps(function)
    def renaming(*args: Any, **kwargs: Any) -> Any:
        if not aliases.keys().isdisjoint(kwargs):
            kwargs = renamed(function.__name__, kwargs, aliases)
        return function(*args, **kwargs)

    return renaming  # type: ignore[return-value]
