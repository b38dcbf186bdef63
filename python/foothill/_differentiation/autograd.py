"""Gives PyTorch the gradient of any graph. The backward pass is a graph too, and so has its own."""

from collections.abc import Sequence
from typing import Any

import torch

from .. import _arrays
from .._dynamo import not_compiled
from .._errors import explained
from .._graph import Graph
from . import batched
from .backward import BackwardPass, backward_pass, nodes_with_gradients

MOST_RESULTS = 256  # Of one expression.
MOST_PASSES = 64  # That one graph keeps.


def _shape_key(graph: Graph, source: Any) -> Any:
    """That of element-wise steps depends only on the axes along which they broadcast."""
    if not torch.is_tensor(source):
        return None
    return tuple(size == 1 for size in source.shape) if graph.is_elementwise else source.shape


def _pass_for(ctx: Any, sources: Sequence[Any], gradients: Sequence[Any]) -> BackwardPass:
    graph: Graph = ctx.graph
    key = (
        ctx.needs_input_grad,
        *(x is None for x in gradients),
        *(_shape_key(graph, x) for x in sources),
    )
    known: BackwardPass | None = graph.derived.get(key)
    if known is None or any(repr(sources[i]) != repr(value) for i, value in known.numbers):
        if len(graph.derived) >= MOST_PASSES:
            graph.derived.clear()
        known = graph.derived[key] = backward_pass(graph, sources, ctx.nodes, gradients)
    return known


def _run(graph: Graph, sources: Sequence[Any]) -> Any:
    is_recorded = any(map(_arrays.wants_gradient, sources))
    if len(graph.results) > MOST_RESULTS:
        starts = range(0, len(graph.results), MOST_RESULTS)
        parts = (graph.only(graph.results[i : i + MOST_RESULTS], gives_tuple=True) for i in starts)
        return tuple(result for part in parts for result in _run(part, sources))
    with explained("a backward pass"):
        return with_gradient(graph, sources) if is_recorded else graph.run(sources)


def _is_batched(gradient: Any) -> bool:
    functorch = torch._C._functorch
    return bool(functorch.is_legacy_batchedtensor(gradient) or functorch.is_batchedtensor(gradient))


@not_compiled
def _gradients_of_sources(ctx: Any, gradients: Sequence[Any]) -> list[Any]:
    sources = [
        x if saved is None else saved
        for x, saved in zip(ctx.constants, ctx.saved_tensors, strict=True)
    ]
    made = _pass_for(ctx, sources, gradients)
    found: list[Any] = [None] * len(sources)
    for source in made.zeros:
        found[source] = torch.zeros_like(sources[source])
    if made.graph is None:
        return found
    mapped = {len(found) + i for i, x in enumerate(gradients) if x is not None and _is_batched(x)}
    for gradient in gradients:
        is_plain = gradient is None or len(sources) in mapped
        sources.append(gradient if is_plain else _arrays.adopt(gradient, "a gradient"))
    sources += made.graph.constants
    if mapped:
        plain = [None if i in mapped else x for i, x in enumerate(sources)]
        results = batched.run(made.graph, sources, mapped, lambda part: _run(part, plain))
    else:
        results = _run(made.graph, sources)
    for source, result in zip(made.computed, results, strict=True):
        found[source] = result
    return found


class FoothillFunction(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, graph: Graph, *sources: Any) -> Any:
        ctx.graph = graph
        ctx.nodes = graph.derived.get(needed := ctx.needs_input_grad[1:])
        if ctx.nodes is None:
            ctx.nodes = graph.derived[needed] = nodes_with_gradients(graph, needed)
        ctx.constants = [None if torch.is_tensor(x) else x for x in sources]
        ctx.save_for_backward(*(x if torch.is_tensor(x) else None for x in sources))
        ctx.set_materialize_grads(False)
        results = graph.run(sources)
        pairs = zip(graph.results, results if graph.gives_tuple else [results], strict=True)
        ctx.mark_non_differentiable(*(x for node, x in pairs if node not in ctx.nodes))
        return results

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor | None) -> Any:
        return None, *_gradients_of_sources(ctx, gradients)


def with_gradient(graph: Graph, sources: Sequence[Any]) -> Any:
    return FoothillFunction.apply(graph, *map(_arrays.for_autograd, sources))
