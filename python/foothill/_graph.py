"""What a trace leaves: operators on arguments, with every dtype decided and no shape."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

from . import _native
from ._declarations import OPERATORS

ABSENT = -1  # The node of an optional argument that is None.
LIST = "List"  # The step that makes one argument of several nodes. It has no dtype.

Shape = tuple[int, ...]


@dataclass(frozen=True)
class Leaf:
    """One of the sources: the call's arguments, and after them the function's own numbers."""

    name: str  # For messages.
    source: int
    dtype: str | None  # A number may be left as it is.
    as_tensor: bool  # True of any array.


@dataclass(frozen=True)
class Ban:
    """Whole numbers that a step refuses as its second argument. All are looked at before a run."""

    low: float
    high: float
    rule: str


@dataclass(frozen=True)
class Step:
    name: str  # Of the operator.
    arguments: tuple[int, ...]  # Earlier nodes.
    dtype: str
    is_detached: bool = False  # No gradient passes through it.
    ban: Ban | None = None

    @property
    def is_elementwise(self) -> bool:
        return self.name in OPERATORS and OPERATORS[self.name].fuses


@dataclass(frozen=True)
class Graph:
    nodes: tuple[Leaf | Step, ...]
    results: tuple[int, ...]
    is_torch: bool
    gives_tuple: bool = False
    constants: tuple[Any, ...] = ()
    # Whether the function looked at its numbers or its shapes, and so holds only for those.
    needs_values: bool = False
    needs_shapes: bool = False
    guard: Callable[[], bool] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Graph, tuple(getattr(self, field.name) for field in fields(self))

    @cached_property
    def program(self) -> _native.Program:
        return _native.Program(self)

    @cached_property
    def derived(self) -> dict[Any, Any]:
        """Its backward passes and the like, which last as long as it does."""
        return {}

    @cached_property
    def is_elementwise(self) -> bool:
        return all(node.is_elementwise for node in self.nodes if isinstance(node, Step))

    @property
    def bans(self) -> "Iterator[tuple[int | Graph, float, float, str]]":
        """Each with the source that it is about, or else the graph that computes the values."""
        for step in self.nodes:
            if isinstance(step, Step) and step.ban:
                node = self.nodes[second := step.arguments[1]]
                values = node.source if isinstance(node, Leaf) else self._unchecked(second)
                yield values, step.ban.low, step.ban.high, step.ban.rule

    def _unchecked(self, result: int) -> "Graph":
        part = self.only([result])
        nodes = (replace(x, ban=None) if isinstance(x, Step) else x for x in part.nodes)
        return replace(part, nodes=tuple(nodes))

    @property
    def entry_point(self) -> str | None:
        """The form of an operator that does it all, if there is one."""
        *leaves, step = self.nodes
        if self.gives_tuple or isinstance(step, Leaf) or any(isinstance(n, Step) for n in leaves):
            return None
        if (op := OPERATORS.get(step.name)) is None:
            return None
        given = {
            parameter.name: node
            for parameter, index in zip(op.parameters, step.arguments, strict=True)
            if parameter.role == "Tensor" and index != ABSENT
            if isinstance(node := leaves[index], Leaf)
        }
        numbers = {name for name, leaf in given.items() if not leaf.as_tensor}
        for form, scalars in op.scalar_forms.items():
            if numbers and numbers == given.keys() & scalars:
                return form
        if op.function == "masked_fill":  # Its result does not have the broadcast shape.
            return None
        # A number that has the operation's dtype can as well be a tensor of rank 0.
        return op.name if all(given[name].dtype for name in numbers) else None

    def shapes(self, sources: Sequence[Any]) -> dict[int, Shape]:
        """Of the nodes that are arrays. It refuses the shapes that a run would."""
        described: dict[int, Any] = {ABSENT: None}
        for index, node in enumerate(self.nodes):
            if isinstance(node, Step):
                arguments = [described[i] for i in node.arguments]
                is_list = node.name == LIST
                described[index] = arguments if is_list else _native.infer(node.name, (*arguments,))
            elif node.as_tensor:
                described[index] = node.dtype, tuple(getattr(sources[node.source], "shape", ()))
            else:
                described[index] = node.dtype, sources[node.source], node.name
        return {i: x[1] for i, x in described.items() if type(x) is tuple and len(x) == 2}

    def needed_for(self, results: Iterable[int]) -> list[int]:
        needed = set(results)
        for index, node in reversed(list(enumerate(self.nodes))):
            if index in needed and isinstance(node, Step):
                needed.update(node.arguments)
        return sorted(needed - {ABSENT})

    def only(self, results: Sequence[int], *, gives_tuple: bool = False) -> "Graph":
        """The part that gives these nodes, from the same sources."""
        needed = self.needed_for(results)
        place = {old: new for new, old in enumerate(needed)} | {ABSENT: ABSENT}
        nodes = tuple(
            replace(node, arguments=tuple(place[i] for i in node.arguments))
            if isinstance(node, Step)
            else node
            for node in (self.nodes[index] for index in needed)
        )
        kept = tuple(place[i] for i in results)
        return replace(self, nodes=nodes, results=kept, gives_tuple=gives_tuple)

    def run(self, sources: Sequence[Any], outs: Sequence[Any] = ()) -> Any:
        return self.program.run(tuple(sources), tuple(outs))
