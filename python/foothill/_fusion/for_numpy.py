"""A stand-in for an array of NumPy, or of a library that follows it, and what NumPy does to it."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .. import _arrays, _dtypes, _native
from . import steps
from .array_calls import Indexing, vector_norm_options
from .stand_in import ARRAY_FUNCTIONS, BINARY, COMPARISONS, FUNCTIONS, StandIn
from .tape import Call, Step, call_of

UFUNCS: dict[Any, Call] = {
    ufunc: call_of(function)
    for name, function in (FUNCTIONS | vars(steps)).items()
    if isinstance(ufunc := getattr(np, name, None), np.ufunc)
} | {np.radians: call_of(steps.deg2rad), np.degrees: call_of(steps.rad2deg)}


def _clip(a: Any, a_min: Any = None, a_max: Any = None, **more: Any) -> Any:
    return FUNCTIONS["clip"](a, more.pop("min", a_min), more.pop("max", a_max), **more)


def _astype(x: "NumPyStandIn", dtype: Any, *, copy: bool = True) -> Any:
    return x if not copy and x.dtype == dtype else steps.astype(x, dtype)


def _conjugate(x: "NumPyStandIn") -> Any:
    return FUNCTIONS["conj"](x) if x.dtype.kind == "c" else x


def _round(x: "NumPyStandIn", *args: Any, **kwargs: Any) -> Any:
    result = FUNCTIONS["round"](x, *args, **kwargs)
    return x.viewed_as(result) if x.dtype.kind in "iu" else result


def _norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    options = vector_norm_options(x, ord, axis)
    return ARRAY_FUNCTIONS["vector_norm"](x, **options, keepdims=keepdims)


METHODS: dict[str, Callable[..., Any]] = {
    "astype": _astype,
    "clip": _clip,
    "conj": _conjugate,
    "conjugate": _conjugate,
    "copy": steps.copy_method,
    "round": _round,
}
NUMPYS: dict[Any, Callable[..., Any]] = {
    getattr(np, name): FUNCTIONS[name]
    for name in ("angle", "isclose", "isneginf", "isposinf", "nan_to_num", "sinc")
} | {
    **{getattr(np, name): x for name, x in ARRAY_FUNCTIONS.items() if hasattr(np, name)},
    **dict.fromkeys((np.cross, np.linalg.cross), FUNCTIONS["cross"]),
    np.linalg.norm: _norm,
    np.linalg.vector_norm: ARRAY_FUNCTIONS["vector_norm"],
    np.expand_dims: lambda a, axis: a.with_axis(axis),
    np.around: _round,
    np.astype: _astype,
    np.clip: _clip,
    np.copy: steps.copy_function,
    np.imag: lambda x: x.imag,
    np.iscomplexobj: lambda x: x.dtype.kind == "c",
    np.isrealobj: lambda x: x.dtype.kind != "c",
    np.ndim: lambda x: x.ndim,
    np.ones_like: steps.ones_like,
    np.zeros_like: steps.zeros_like,
    np.real: lambda x: x.real,
    np.round: _round,
    np.shape: lambda x: x.shape,
    np.where: lambda *x: (steps.where if len(x) > 1 else FUNCTIONS["where"])(*x),
}


GIVING_ARRAYS = {steps.where, steps.copy_function, steps.overwritten}
GIVING_ARRAYS |= {steps.ones_like, steps.zeros_like}
KEEPING_CLASS = {steps.astype, steps.imag, steps.real, steps.copy_method}


def stays_an_array(taken: Sequence[Step], sources: Sequence[Any], slot: int) -> bool:
    """Whether NumPy gives an array for a value of rank 0. Most steps give a scalar."""
    while slot >= 0 and taken[slot][0].function in KEEPING_CLASS:
        slot = taken[slot][1]
    if slot < 0:
        return isinstance(sources[~slot], np.ndarray)
    function = taken[slot][0].function
    return ... in function.items if isinstance(function, Indexing) else function in GIVING_ARRAYS


def call_function(x: StandIn, function: Any, args: Any, kwargs: Any) -> Any:
    if function not in NUMPYS:
        x.refuse(
            f"a fused function must use functions that Foothill can fuse, but calls "
            f"numpy.{function.__name__}"
        )
    return NUMPYS[function](*args, **kwargs)


def call_ufunc(x: StandIn, ufunc: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Any:
    call = UFUNCS.get(ufunc)
    name = f"numpy.{ufunc.__name__}"
    if method != "__call__":
        x.refuse(f"a fused function must call a ufunc itself, but calls {name}.{method}")
    if call is None:
        x.refuse(f"a fused function must use ufuncs that Foothill has, but calls {name}")
    if others := kwargs.keys() - {"out"}:
        x.refuse(f"{name} takes no keyword but `out` in a fused function, but has {others}")
    return x.record(call.function, inputs, {}, kwargs.get("out", (None,))[0])


class NumPyStandIn(_native.Recorder, StandIn):
    __slots__ = ()

    is_torch = False

    @property  # type: ignore[misc]
    def __class__(self) -> type:  # For isinstance.
        if self.slot < 0:
            return type(self.tape.sources[~self.slot])
        for source in self.tape.sources:
            if _arrays.is_dask(source) or _arrays.is_foreign(source):
                return type(source)
        is_array = self.shape or stays_an_array(self.tape.steps, self.tape.sources, self.slot)
        return np.ndarray if is_array else self.dtype.type

    @property
    def dtype(self) -> np.dtype[Any]:
        if self.slot < 0 and isinstance(source := self.tape.sources[~self.slot], np.ndarray):
            return source.dtype  # type: ignore[no-any-return]
        return _dtypes.in_numpy(self.tape.dtype_of(self.slot))

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.tape.shape_of(self.slot))

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return self.count()

    @property
    def real(self) -> Any:
        return self.viewed_as(steps.real(self))

    @property
    def imag(self) -> Any:
        return self.viewed_as(steps.imag(self))

    def update(self, result: StandIn) -> StandIn:
        # NumPy's scalars cannot change, and nor can the arrays of Dask and JAX.
        return self.overwrite(result) if hasattr(self.__class__, "__iadd__") else result

    def __array_namespace__(self, **options: Any) -> Any:
        if not issubclass(self.__class__, np.ndarray | np.generic):
            self.refuse("a fused function can ask only NumPy's arrays for their namespace")
        return np

    def __getattr__(self, name: str) -> Any:
        if name in METHODS:
            return lambda *args, **kwargs: METHODS[name](self, *args, **kwargs)
        model = self.tape.sources[~self.slot] if self.slot < 0 else self.__class__
        if name.startswith("_") or not hasattr(model, name):
            raise AttributeError(f"an array has no attribute {name!r}")
        return self.refuse(
            f"a fused function must use methods that Foothill can fuse, but uses `.{name}`"
        )

    def __array_function__(self, function: Any, _: Any, args: Any, kwargs: Any) -> Any:
        return call_function(self, function, args, kwargs)

    call_ufunc = call_ufunc


for _name in filter(ARRAY_FUNCTIONS.__contains__, dir(np.ndarray)):
    setattr(NumPyStandIn, _name, ARRAY_FUNCTIONS[_name])

OPERATIONS = [
    steps.raised if name == "pow" else FUNCTIONS[name] for name in (COMPARISONS | BINARY).values()
]
_native.bind_recorder(tuple(map(call_of, OPERATIONS)), UFUNCS)
