"""A stand-in for a tensor, and what PyTorch's functions do to it."""

from collections.abc import Callable, Iterator
from typing import Any, Self

import torch

from .. import _arrays, _dtypes
from .._forms.views import axis_of
from . import steps
from .array_calls import vector_norm_options
from .for_numpy import call_function, call_ufunc
from .stand_in import ARRAY_FUNCTIONS, FUNCTIONS, StandIn
from .tape import Call, Tape, call_of

# PyTorch's other names for ours.
SPELLINGS = {
    "absolute": "abs",
    **{f"arc{name}": f"a{name}" for name in ("cos", "cosh", "sin", "sinh", "tan", "tan2", "tanh")},
    "bitwise_not": "bitwise_invert",
    "clamp": "clip",
    "div": "divide",
    "eq": "equal",
    "expit": "sigmoid",
    "fix": "trunc",
    "ge": "greater_equal",
    "gt": "greater",
    "le": "less_equal",
    "lt": "less",
    "mul": "multiply",
    "ne": "not_equal",
    "neg": "negative",
    "sub": "subtract",
    "true_divide": "divide",
}
CASTS = {
    "bfloat16": "bfloat16",
    "bool": "bool",
    "double": "float64",
    "float": "float32",
    "half": "float16",
    "int": "int32",
    "long": "int64",
}


def _dtype(x: "TensorStandIn") -> Any:
    if x.slot < 0:
        return x.tape.sources[~x.slot].dtype
    return _dtypes.in_torch(x.tape.dtype_of(x.slot))


def _shape(x: "TensorStandIn", dim: Any = slice(None)) -> Any:
    return torch.Size(x.tape.shape_of(x.slot))[dim]


def _to(x: "TensorStandIn", *args: Any, **kwargs: Any) -> Any:
    for target in (*args, *kwargs.values()):
        dtype = target.dtype if isinstance(target, torch.Tensor) else target
        if isinstance(dtype, torch.dtype):
            x = x if dtype == _dtype(x) else FUNCTIONS["astype"](x, dtype)
        elif not isinstance(target, str | torch.device) or torch.device(target).type != "cpu":
            x.refuse(f"`to` in a fused function takes a dtype or the CPU, but has {target!r}")
    return x


def _detach(x: "TensorStandIn") -> Any:
    with torch.no_grad():
        return x.viewed_as(FUNCTIONS["positive"](x))


def _requires_grad(x: "TensorStandIn") -> Any:
    if x.slot >= 0:
        x.refuse("a fused function can ask only its arguments whether they require a gradient")
    return x.tape.sources[~x.slot].requires_grad


def _viewing(name: str) -> Callable[..., Any]:
    return lambda x: x.viewed_as(FUNCTIONS[name](x))


def _of_two(name: str, function: Any) -> Callable[..., Any]:
    """`max` and `min` of one tensor are reductions."""

    def choose(x: Any, *args: Any, **kwargs: Any) -> Any:
        if kwargs.keys() - {"out"} or len(args) != 1 or not isinstance(args[0], torch.Tensor):
            return ARRAY_FUNCTIONS[name](x, *args, **kwargs)
        return function(x, *args, **kwargs)

    return choose


def _linalg_norm(
    x: Any, ord: Any = None, dim: Any = None, keepdim: bool = False, **more: Any
) -> Any:
    options = vector_norm_options(x, ord, dim)
    return ARRAY_FUNCTIONS["vector_norm"](x, **options, keepdims=keepdim, **more)


def _norm(x: Any, p: Any = "fro", dim: Any = None, keepdim: bool = False, **more: Any) -> Any:
    return ARRAY_FUNCTIONS["vector_norm"](x, 2 if p in ("fro", None) else p, dim, keepdim, **more)


def _normalising(name: str) -> Callable[..., Any]:
    def normalise(input: Any, dim: Any = None, dtype: Any = None, _stacklevel: int = 0) -> Any:
        if dim is None:
            input.refuse(f"{name}: `dim` must be given in a fused function, but is None")
        return ARRAY_FUNCTIONS[name](input if dtype is None else _to(input, dtype), dim)

    return normalise


def _first_three(x: Any) -> int:
    return next((axis for axis, size in enumerate(x.shape) if size == 3), -1)


def _cross(a: Any, other: Any, dim: Any = None) -> Any:
    """Without `dim`, `torch.cross` takes the first axis of size 3."""
    return FUNCTIONS["cross"](a, other, _first_three(a) if dim is None else dim)


def _unbind(x: Any, dim: int = 0) -> tuple[Any, ...]:
    before = (slice(None),) * axis_of(dim, x.ndim, "unbind")
    return tuple(x[(*before, i)] for i in range(x.shape[dim]))


def _relu(x: Any, inplace: bool = False) -> Any:
    return FUNCTIONS["relu"](x, out=x if inplace else None)


def _nan_to_num(x: Any, nan: Any = 0.0, posinf: Any = None, neginf: Any = None) -> Any:
    return FUNCTIONS["nan_to_num"](x, nan=nan, posinf=posinf, neginf=neginf)


MEANINGS: dict[str, Callable[..., Any]] = {
    **{name: function for name, function in FUNCTIONS.items() if name != "equal"},
    **ARRAY_FUNCTIONS,
    **{name: _normalising(name) for name in ("log_softmax", "softmax")},
    **{theirs: FUNCTIONS[ours] for theirs, ours in SPELLINGS.items()},
    **{
        name: getattr(steps, name)
        for name in ("deg2rad", "fmax", "fmin", "ones_like", "rad2deg", "zeros_like")
    },
    **{name: _viewing(name) for name in ("conj", "imag", "real")},
    **{name: lambda x, to=to: _to(x, _dtypes.in_torch(to)) for name, to in CASTS.items()},
    **dict.fromkeys(("contiguous", "cpu", "positive"), lambda x: x),
    **dict.fromkeys(("dim", "ndim"), lambda x: len(_shape(x))),
    **dict.fromkeys(("shape", "size"), _shape),
    **dict.fromkeys(("to", "type_as"), _to),
    "conj_physical": _viewing("conj"),
    "clone": FUNCTIONS["positive"],
    "cross": _cross,
    "detach": _detach,
    "device": lambda _: torch.device("cpu"),
    "dtype": _dtype,
    "is_complex": lambda x: _dtype(x).is_complex,
    "is_cuda": lambda _: False,
    "is_floating_point": lambda x: _dtype(x).is_floating_point,
    "linalg_cross": FUNCTIONS["cross"],
    "linalg_norm": _linalg_norm,
    "linalg_vector_norm": ARRAY_FUNCTIONS["vector_norm"],
    "max": _of_two("max", FUNCTIONS["maximum"]),
    "min": _of_two("min", FUNCTIONS["minimum"]),
    "nan_to_num": _nan_to_num,
    "norm": _norm,
    "numel": StandIn.count,
    "relu": _relu,
    "requires_grad": _requires_grad,
    "unbind": _unbind,
    "unsqueeze": lambda x, dim: x.with_axis(dim),
}
PYTORCHS: tuple[str, ...] = (
    "torch",
    "torch._C._nn",
    "torch._C._special",
    "torch._tensor",
    "torch.nn.functional",
)
PYTORCHS += ("torch._C._linalg", "torch.functional")
NO_VALUES = torch.empty((), device="meta")


def _stand_ins_among(values: Any) -> Iterator["TensorStandIn"]:
    for value in values:
        if isinstance(value, list | tuple):
            yield from _stand_ins_among(value)
        elif isinstance(value, TensorStandIn):
            yield value


class TensorStandIn(StandIn, torch.Tensor):
    """It is a real tensor, since PyTorch's own code trusts `isinstance`."""

    is_torch = True

    def __new__(cls, tape: Tape, slot: int) -> Self:
        # With a gradient, it shows when a custom autograd function has made it.
        made: Self = torch.Tensor._make_subclass(cls, NO_VALUES, tape.has_gradient)
        if slot < 0:  # Its own attributes, and what `isinstance` knows a parameter by.
            source = tape.sources[~slot]
            made.__dict__.update(vars(source), _is_param=isinstance(source, torch.nn.Parameter))
        made.tape, made.slot = tape, slot
        return made

    def call_of(self, function: Any, keywords: tuple[str, ...]) -> Call:
        return call_of(function, keywords, torch.is_grad_enabled())

    def add_step(self, call: Call, /, *operands: Any) -> "TensorStandIn":
        step = call, *map(self.slot_of, operands)
        result = TensorStandIn(self.tape, len(self.tape.steps))
        self.tape.steps.append(step)
        return result

    def slot_of(self, operand: Any) -> int:
        if type(operand) is not TensorStandIn:
            self.tape.has_gradient |= _arrays.is_tensor(operand) and operand.requires_grad
        elif self.tape.has_gradient:
            with torch._C.DisableTorchFunctionSubclass():
                is_custom = operand.grad_fn is not None
            if is_custom:
                self.refuse("a fused function must not call an autograd.Function with a gradient")
        return super().slot_of(operand)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **kwargs: Any) -> Any:
        """NumPy's ufuncs stand for the same operators here, with PyTorch's promotion."""
        return call_ufunc(self, ufunc, method, *inputs, **kwargs)

    def __array_function__(self, function: Any, _: Any, args: Any, kwargs: Any) -> Any:
        return call_function(self, function, args, kwargs)

    def overwrite(self, result: StandIn) -> StandIn:
        had_gradient = self.slot >= 0 and self.tape.steps[self.slot][0].has_gradient
        if had_gradient and self.tape.has_gradient and not torch.is_grad_enabled():
            self.refuse("a fused function must not change a tensor with a gradient under no_grad")
        return super().overwrite(result)

    def __pos__(self) -> Self:
        return self

    @classmethod
    def __torch_function__(cls, function: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        first = next(_stand_ins_among((*args, *kwargs.values())))
        is_property = function.__name__ == "__get__"
        name = (function.__self__ if is_property else function).__name__.removeprefix("special_")
        in_place = name.endswith("_") and name[:-1] in MEANINGS
        meaning = MEANINGS.get(name[:-1] if in_place else name)
        if meaning is None or (getattr(function, "__module__", None) or "torch") not in PYTORCHS:
            first.refuse(
                f"a fused function must use functions that Foothill can fuse, but calls "
                f"torch.{name}"
            )
        if function is torch.Tensor.where:
            args = (*args[1:2], args[0], *args[2:])
        result = meaning(*args, **kwargs)
        if not in_place:
            return result
        return first.record(FUNCTIONS["positive"], (result,), {}, out=args[0])
