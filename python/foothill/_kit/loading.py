"""The arguments that `load_op` and `load_kernel` share."""

from collections.abc import Sequence

from .._errors import show


def compiler_flags(flags: Sequence[str], function: str) -> list[str]:
    if not isinstance(flags, list | tuple) or not all(isinstance(flag, str) for flag in flags):
        raise TypeError(f"{function}: `flags` must be a list of strings, but is {show(flags)}")
    return list(flags)


def choose(name: str | None, names: list[str], function: str) -> str:
    if name is None and len(names) == 1:
        return names[0]
    if name is None or name not in names:
        raise ValueError(
            f"{function}: `name` must be one of {', '.join(names)}, but is {show(name)}"
        )
    return name
