"""A case with other shapes."""

import math
from dataclasses import dataclass, replace

import numpy as np

from .._support.array_files import Shape
from .model import Case, Input

Axis = tuple[int, int]
"""A position from the end, and a size. Inputs that agree in both are resized together."""


def axes_of(shape: Shape) -> list[Axis]:
    return list(zip(range(-len(shape), 0), shape, strict=True))


def can_resize(case: Case) -> bool:
    has_files = any(x.expected for items in case.outputs.values() for x in items)
    return case.sweep and not has_files and any(tensor.shape for tensor in case.tensors)


def resized(case: Case, sizes: dict[Axis, int]) -> Case:
    def one(tensor: Input) -> Input:
        return replace(tensor, shape=tuple(sizes.get(a, a[1]) for a in axes_of(tensor.shape)))

    inputs = {name: tuple(map(one, items)) for name, items in case.inputs.items()}
    return replace(case, inputs=inputs, is_resized=True)


def _broadcasts(one: Shape, other: Shape) -> bool:
    try:
        np.broadcast_shapes(one, other)
    except ValueError:
        return False
    return True


@dataclass(frozen=True)
class Family:
    """The cases that differ from `base` in the length of one axis."""

    base: Case
    axis: Axis
    others: dict[Axis, int]

    def at(self, length: int) -> Case:
        case = resized(self.base, self.others | {self.axis: length})
        return replace(case, name=f"{self.base.name}, length {length}")

    def elements_at(self, length: int) -> int:
        return max(math.prod(tensor.shape) for tensor in self.at(length).tensors)

    @property
    def identity(self) -> str:
        """Equal for two families that would try the same."""
        case = self.at(-1)
        inputs = [
            [(x.dtype, [size for size in x.shape if size != 1], x.source) for x in items]
            for items in case.inputs.values()
        ]
        return repr([inputs, case.outputs, case.attributes, case.golden, case.tolerance])


def family_of(case: Case) -> Family:
    """Unless the case names the axis, the others get size 1, and the length is the whole count."""
    shapes = [tensor.shape for tensor in case.tensors]
    largest = max(filter(None, shapes), key=math.prod)
    axes = axes_of(largest)
    if case.sweep_axis is not None:
        return Family(case, axes[case.sweep_axis], {})
    swept = next((axis for axis in reversed(axes) if axis[1] != 1), axes[-1])
    others = {axis: 1 for shape in shapes if _broadcasts(shape, largest) for axis in axes_of(shape)}
    return Family(case, swept, others)
