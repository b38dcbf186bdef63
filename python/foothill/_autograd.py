"""Gradients for any graph. Foothill computes the results, and only the inputs are kept; the
backward pass computes the steps again with operators that PyTorch can differentiate."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np
import torch

from . import _dtypes, _native
from . import torch as registered
from ._declarations import OPERATORS
from ._graph import ABSENT, Graph, Leaf, Step

ROUNDING_MODES = {number: word for word, number in OPERATORS["DivMod"].choices.items()}


def _cbrt(x: torch.Tensor) -> torch.Tensor:
    sign = torch.copysign(torch.ones_like(x), x.detach())
    return sign * (sign * x) ** (1 / 3)


def _cast(x: torch.Tensor, dtype: torch.dtype) -> torch.Tensor:
    return (x if dtype.is_complex else x.real).to(dtype)


# Any other operator is PyTorch's function of the same name, with the same arguments.
DIFFERENTIABLE: dict[str, Callable[..., torch.Tensor]] = {
    "AcosAffine": lambda x, k, b, saturate: k * registered.acos(x, bool(saturate)) + b,
    "AcosSaturated": lambda x: registered.acos(x, saturate=True),
    "Add": lambda a, b, alpha: torch.add(a, b, alpha=alpha),
    "Addcdiv": lambda x, a, b, value: torch.addcdiv(x, a, b, value=value),
    "Addcmul": lambda x, a, b, value: torch.addcmul(x, a, b, value=value),
    "Cast": lambda x, _: x,
    "Cbrt": _cbrt,
    "DivMod": lambda a, b, mode: torch.div(a, b, rounding_mode=ROUNDING_MODES[mode]),
    "FloorDivide": lambda a, b: torch.div(a, b, rounding_mode="floor"),
    "Heaviside": lambda x, values: torch.where(x == 0, values, x.sign().clamp_min(0)),
    "Imag": lambda z: z.imag if z.is_complex() else z.round().sign() * 0,
    "LinalgCross": registered.cross,
    "Logit": lambda x, eps: torch.logit(x, eps if eps >= 0 else None),
    "MaskedFillTensor": lambda x, mask, value: torch.where(mask, value.reshape(()), x),
    "Polar": registered.polar,
    "RoundDecimals": lambda x, decimals: torch.round(x, decimals=decimals),
    "Rsub": lambda a, b, alpha: torch.rsub(a, b, alpha=alpha),
    "Sub": lambda a, b, alpha: torch.sub(a, b, alpha=alpha),
}


def _differentiable_step(step: Step, arguments: list[Any]) -> torch.Tensor:
    op = OPERATORS[step.name]
    roles = [parameter.role for parameter in op.parameters]
    dtype = result = _dtypes.in_torch(step.dtype)
    if op.result != "same" or op.name == "Cast":
        tensors = [x for x in arguments if isinstance(x, torch.Tensor)]
        dtype = reduce(torch.promote_types, (x.dtype for x in tensors))
    for i, (role, x) in enumerate(zip(roles, arguments, strict=True)):
        if role == "Condition":
            arguments[i] = x.bool()
        elif role == "Tensor" and x is not None:
            arguments[i] = _cast(x, dtype) if torch.is_tensor(x) else torch.tensor(x, dtype=dtype)
    function = DIFFERENTIABLE.get(op.name) or getattr(torch, op.function)
    return _cast(function(*arguments), result)


def _replay(graph: Graph, sources: Sequence[Any]) -> list[torch.Tensor | None]:
    """The results that depend on a source that requires a gradient."""
    values: dict[int, Any] = {ABSENT: None}

    def constant(index: int) -> Any:
        node = graph.nodes[index]
        if isinstance(node, Leaf) and not node.as_tensor:
            return sources[node.source]
        with torch.no_grad():
            return graph.only([index]).run(sources)

    for index, node in enumerate(graph.nodes):
        if isinstance(node, Leaf):
            if isinstance(source := sources[node.source], torch.Tensor):
                values[index] = source
        elif _dtypes.kind_of(node.dtype) >= _dtypes.FLOAT and any(
            getattr(values.get(i), "requires_grad", False) for i in node.arguments
        ):
            arguments = [values[i] if i in values else constant(i) for i in node.arguments]
            values[index] = _differentiable_step(node, arguments)
    return [values.get(index) for index in graph.results]


class FoothillFunction(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, graph: Graph, *sources: Any) -> Any:
        ctx.graph = graph
        ctx.constants = [None if torch.is_tensor(x) else x for x in sources]
        ctx.save_for_backward(*(x if torch.is_tensor(x) else None for x in sources))
        ctx.set_materialize_grads(False)
        return graph.run(sources)

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor | None) -> Any:
        again = torch.is_grad_enabled()  # A gradient of the gradient may follow.
        needed = ctx.needs_input_grad[1:]
        sources = list(ctx.constants)
        with torch.enable_grad():
            for i, saved in enumerate(ctx.saved_tensors):
                if saved is not None:  # A view of its own, in case one tensor is two arguments.
                    sources[i] = saved.view_as(saved) if needed[i] else saved.detach()
            pairs = [
                (result, gradient)
                for result, gradient in zip(_replay(ctx.graph, sources), gradients, strict=True)
                if result is not None and result.requires_grad and gradient is not None
            ]
        if not pairs:
            return (None,) * (1 + len(sources))
        results, weights = zip(*pairs, strict=True)
        inputs = [x for x, wanted in zip(sources, needed, strict=True) if wanted]
        found = iter(
            torch.autograd.grad(results, inputs, weights, create_graph=again, allow_unused=True)
        )
        return None, *(next(found) if wanted else None for wanted in needed)


def _as_tensor(source: Any) -> Any:
    """A copy of a NumPy array, since autograd would not notice a later change of it."""
    if not isinstance(source, np.ndarray):
        return source
    tensor = _native.empty(source.dtype.name, source.shape, True)
    _native.call("InplaceCopy", (tensor, source))
    return tensor


def with_gradient(graph: Graph, sources: Sequence[Any]) -> Any:
    return FoothillFunction.apply(graph, *map(_as_tensor, sources))
