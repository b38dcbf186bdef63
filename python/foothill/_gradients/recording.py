"""Runs an array operator so that autograd can differentiate it by its rule."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import torch

from .. import _arrays
from .. import _operators as ops
from .._compute import ARRAY_ROLES, Request, run
from .._operator import Operator
from .arithmetic import summed_to, widened

Formula = TypeVar("Formula", bound=Callable[..., Any])

CHOOSING = ("Index", "Condition")
# Their results are integers or truths.
WHOLE = {"All", "Any", "ArgMax", "ArgMin", "Argsort", "Bucketize", "Equal", "Nonzero"}
WHOLE |= {"Multinomial", "SearchSorted"}


@dataclass(frozen=True)
class Rule:
    formula: Callable[..., Any]
    reads_inputs: bool
    reads_result: bool
    widens: bool


RULES: dict[str, Rule] = {}


def rule(
    *names: str, reads_inputs: bool = True, reads_result: bool = False, widens: bool = False
) -> Callable[[Formula], Formula]:
    """Registers the gradient of the operators `names`.

    The formula gets the result's gradient, the result if it `reads_result`, and the operator's
    arguments. For several results each of the first two is a tuple, and a gradient may be None.
    Unless it `reads_inputs`, floating ones have only a shape and a dtype, and are not kept.
    If it `widens`, half types arrive as float32.

    It gives a gradient for each array among the arguments that is no index or mask, or a function
    to call if that is needed. Each may be broadcast, and have any dtype.
    """

    def register(formula: Formula) -> Formula:
        RULES.update(dict.fromkeys(names, Rule(formula, reads_inputs, reads_result, widens)))
        return formula

    return register


def replayed(formula: Callable[..., Any], grads: Any, *inputs: Any) -> list[Any]:
    """The gradients of `inputs`, by autograd through a `formula` of other functions."""
    again = torch.is_grad_enabled()
    with torch.inference_mode(False), torch.enable_grad():
        # Views of their own, in case one tensor is two arguments.
        own = [x.view_as(x) if _arrays.wants_gradient(x) else x for x in inputs]
        pairs = zip(_as_tuple(formula(*map(widened, own))), _as_tuple(grads), strict=True)
        wanted = [i for i, x in enumerate(own) if _arrays.wants_gradient(x)]
    used = [(y, g) for y, g in pairs if g is not None and y.requires_grad]
    found = torch.autograd.grad(
        [y for y, _ in used],
        [own[i] for i in wanted],
        [ops.astype(g, y.dtype) for y, g in used],
        create_graph=again,
        materialize_grads=True,
    )
    return [found[wanted.index(i)] if i in wanted else None for i in range(len(own))]


def _as_tuple(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, list | tuple) else (value,)


def _arrays_of(op: Operator, arguments: Sequence[Any]) -> Iterator[tuple[str, str, Any]]:
    """With each one's role and name. An absent one is None."""
    for parameter, value in zip(op.parameters, arguments, strict=True):
        if parameter.role == "Tensors":
            role = "Index" if parameter.c_name == "indices" else "Tensor"
            yield from ((role, parameter.name, item) for item in value)
        elif parameter.role in ARRAY_ROLES:
            yield parameter.role, parameter.name, value


def _with_arrays(op: Operator, arguments: Sequence[Any], arrays: Sequence[Any]) -> list[Any]:
    rest = iter(arrays)
    pairs = zip((p.role for p in op.parameters), arguments, strict=True)
    return [
        [next(rest) for _ in x] if role == "Tensors" else next(rest) if role in ARRAY_ROLES else x
        for role, x in pairs
    ]


def _fitted(gradient: Any, x: Any) -> Any:
    gradient = summed_to(gradient() if callable(gradient) else gradient, x.shape)
    if gradient.is_complex() and not x.is_complex():
        gradient = gradient.real
    return gradient if gradient.dtype == x.dtype else ops.astype(gradient, x.dtype)


class ArrayOperator(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, op: Operator, arguments: Any, wanted: Any, *arrays: Any) -> Any:
        results = run(Request(op.name, *arguments, wanted=wanted))
        own, ctx.is_single = RULES[op.name], torch.is_tensor(results)
        ctx.op, ctx.arguments = op, _with_arrays(op, arguments, [None] * len(arrays))
        ctx.unread = {
            i: torch.empty(x.shape, dtype=x.dtype, device="meta")
            for i, (role, _, x) in enumerate(_arrays_of(op, arguments))
            if not own.reads_inputs and role not in CHOOSING and torch.is_tensor(x)
            if x.is_floating_point() or x.is_complex()
        }
        kept = (None if i in ctx.unread else _arrays.for_autograd(x) for i, x in enumerate(arrays))
        ctx.save_for_backward(*kept, *(_as_tuple(results) if own.reads_result else ()))
        ctx.set_materialize_grads(False)
        return results

    @staticmethod
    def backward(ctx: Any, *grads: Any) -> Any:
        own, needed = RULES[ctx.op.name], ctx.needs_input_grad[3:]
        gradients: list[Any] = [None] * len(needed)
        if all(g is None for g in grads):
            return None, None, None, *gradients
        saved = [ctx.unread.get(i, x) for i, x in enumerate(ctx.saved_tensors)]
        seen = [widened(x) if own.widens else x for x in (*saved, *grads)]
        inputs, results = seen[: len(needed)], seen[len(needed) : len(saved)]
        leading = [seen[len(saved) :], *[results] * own.reads_result]
        found = own.formula(
            *(x[0] if ctx.is_single else tuple(x) for x in leading),
            *_with_arrays(ctx.op, ctx.arguments, inputs),
        )
        roles = (role for role, _, _ in _arrays_of(ctx.op, ctx.arguments))
        places = [i for i, role in enumerate(roles) if role not in CHOOSING]
        for i, gradient in zip(places, _as_tuple(found), strict=True):
            if needed[i]:
                gradients[i] = _fitted(gradient, saved[i])
        return None, None, None, *gradients


def recorded(op: Operator, arguments: Sequence[Any], wanted: Any, out: Any) -> Any:
    """For a call in which some array requires a gradient."""
    if op.name in WHOLE:
        with torch.no_grad():
            return run(Request(op.name, *arguments, out=out, wanted=wanted))
    arrays = list(_arrays_of(op, arguments))
    for _, name, array in () if op.name in RULES else arrays:
        _arrays.refuse_gradient(array, f"{op.function}: `{name}`")
    if out is not None:
        raise ValueError(f"{op.function}: `out` must be None, since an input requires a gradient")
    return ArrayOperator.apply(op, arguments, wanted, *(array for _, _, array in arrays))
