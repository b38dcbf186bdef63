"""`fuse`."""

import dis
import functools
import inspect
import sys
import types
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .. import _arrays, _native
from .._composites import positive
from .._dynamo import not_compiled
from .._errors import show
from .._function import Function, signature_with_out
from .._settings import IS_RECORDING
from .for_numpy import NumPyStandIn, stays_an_array
from .stand_in import StandIn
from .tape import Ended, Replays, Tape

ENDED: Any = Ended()
STORES = ("STORE_ATTR", "STORE_GLOBAL", "STORE_SLICE", "STORE_SUBSCR")
PLAIN_RESULTS = (*_arrays.PLAIN_NUMBERS, np.generic, str, type(None))


def _instructions(function: Any) -> Iterator[dis.Instruction]:
    """Of the code that a call of `function` starts in."""
    while isinstance(function, functools.partial):
        function = function.func
    function = inspect.unwrap(getattr(function, "forward", function))
    pending = [
        getattr(function if inspect.isroutine(function) else function.__call__, "__code__", 0)
    ]
    for code in pending:
        if isinstance(code, types.CodeType):
            yield from dis.get_instructions(code)
            pending += code.co_consts


def _whole_fingerprint(arrays: list[Any]) -> Any:
    return [x.tobytes("A") for x in arrays if isinstance(x, np.ndarray)]


def _fingerprint_of_tensors(tensors: list[Any]) -> Any:
    given = [x for x in tensors if x is not None]
    versions = [x._version for x in given if not x.is_inference()]
    return versions, _native.sample_of([x.detach() for x in given])


def _with_numpys_classes(result: Any, returned: Any, steps: Any, sources: Any) -> Any:
    """A pass gives a scalar for every result of rank 0."""
    if type(returned) is NumPyStandIn:
        is_array = isinstance(result, np.generic) and stays_an_array(steps, sources, returned.slot)
        return np.asarray(result) if is_array else result
    if not isinstance(returned, tuple | list):
        return result
    items = (
        _with_numpys_classes(x, own, steps, sources)
        for x, own in zip(result, returned, strict=True)
    )
    return getattr(result, "_make", type(result))(items)


class Fused(_native.Fuser):
    # `functools.wraps` may overwrite whatever is in the dictionary.
    __slots__ = (
        "__dict__",
        "__weakref__",
        "_fingerprint",
        "_function",
        "_is_usual",
        "_method",
        "_replays",
        "_runs_plainly",
    )

    __name__: str
    __qualname__: str

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self.__name__ = self.__qualname__ = type(function).__name__
        functools.update_wrapper(self, function, updated=())
        self.__signature__ = signature_with_out(function)
        parameters = self.__signature__.parameters.values()
        positional = [p.name for p in parameters if p.kind < p.VAR_POSITIONAL]
        self._replays = Replays(self.__name__, positional)
        code = {(step.opname, step.argval == "type") for step in _instructions(function)}
        self._runs_plainly = ("LOAD_GLOBAL", True) in code  # No stand-in can deceive `type`.
        may_write = any(name in STORES for name, _ in code)
        self._fingerprint = _whole_fingerprint if may_write else _native.sample_of
        self._is_usual = not may_write and not self._runs_plainly
        # `torch.compile` needs a plain function in a method.
        self._method = functools.wraps(self)(lambda *args, **kwargs: self(*args, **kwargs))

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else types.MethodType(self._method, instance)

    def __repr__(self) -> str:
        return f"<fused function {self.__qualname__}>"

    def __reduce__(self) -> Any:
        found: Any = sys.modules.get(self.__module__)
        for name in self.__qualname__.split("."):
            found = getattr(found, name, None)
        if found is self:
            if self.__module__ != "__main__":
                return self.__qualname__
            # Another process may have another __main__, so cloudpickle must see a plain function,
            # to send its code. pickle must still be able to find that function by its name.
            self._function.__qualname__ = f"{self.__qualname__}._function"
        return fuse, (self._function,)

    @not_compiled
    def _call(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        out = kwargs.pop("out", None)
        given, keywords = [*args, *kwargs.values()], tuple(kwargs)
        tape = Tape(self._replays, given.copy(), keywords)
        kind = self._choose_sources(tape)
        if kind is None or self._runs_plainly:
            return self._into(self._function(*args, **kwargs), out)
        arrays = tape.sources.copy()
        fingerprint = _fingerprint_of_tensors if kind.is_torch else self._fingerprint
        before = fingerprint(arrays)
        returned = _native.run_on_stand_ins(self._function, kind, tape, given, keywords)
        return self._compute(kind, tape, returned, fingerprint(arrays) != before, out)

    def _compute(self, kind: Any, tape: Tape, returned: Any, has_changed: bool, out: Any) -> Any:
        """The result of a call, once the function has run on stand-ins."""
        try:
            if tape.refusal:
                raise TypeError(tape.refusal)
            if type(returned) is kind:  # `isinstance` would ask it for its shape.
                replay, finish = tape.replay(kind(tape, 0).slot_of(returned)), None
            else:
                replay, finish = self._results(kind(tape, 0), returned, out)
        finally:
            steps, tape.steps = tape.steps, ENDED
        if has_changed:
            raise TypeError(f"{self.__name__} must not change its arguments, under any name")
        if replay is None:
            return returned
        if tape.has_gradient and any(call.has_gradient for call, *_ in steps):
            with sys.modules["torch"].enable_grad():  # The function may have turned them on.
                results = replay(*tape.sources, out=out)
        else:
            results = replay(*tape.sources, out=out)
        results = finish(results) if finish else results
        if type(results) is np.ndarray or kind.is_torch:
            return results
        return _with_numpys_classes(results, returned, steps, tape.sources)

    def _choose_sources(self, tape: Tape) -> type[StandIn] | None:
        """Leaves the arguments that get stand-ins, and gives their class if there are any."""
        given, is_torch = tape.sources, False
        if {*map(type, given)} == {np.ndarray}:
            return NumPyStandIn
        for value in given:
            if _arrays.is_stand_in(value):  # Another fused function is calling.
                return None
            is_torch = is_torch or _arrays.is_tensor(value)
        for i, value in enumerate(given):
            if type(value) is np.ndarray or _arrays.is_number(value):
                given[i] = None if is_torch or type(value) is not np.ndarray else value
            elif _arrays.is_array(value) or _arrays.is_foreign(value):
                subject = f"{self.__name__}: `{self._replays.names(*tape.arguments)[i]}`"
                adopted = _arrays.adopt(value, subject)
                given[i] = (adopted if _arrays.is_tensor(value) else None) if is_torch else value
            else:
                given[i] = None
        if not is_torch:
            return NumPyStandIn if any(x is not None for x in given) else None
        from .for_torch import TensorStandIn

        tape.has_gradient = any(x is not None and x.requires_grad for x in given)
        return TensorStandIn

    def _results(self, recorder: StandIn, returned: Any, out: Any) -> tuple[Any, Any]:
        """The replay, if there is anything to compute, and what puts its results in place."""
        if not isinstance(returned, tuple | list):
            computed = self._is_computed(returned, out)
            return recorder.tape.replay(recorder.slot_of(returned)) if computed else None, None
        places = [i for i, item in enumerate(returned) if self._is_computed(item, out)]
        slots = tuple(recorder.slot_of(returned[i]) for i in places)

        def finish(results: tuple[Any, ...]) -> Any:
            found = dict(zip(places, results, strict=True))
            items = (found.get(i, item) for i, item in enumerate(returned))
            return getattr(returned, "_make", type(returned))(items)

        return recorder.tape.replay(slots) if slots else None, finish

    def _is_computed(self, result: Any, out: Any) -> bool:
        if _arrays.is_stand_in(result) or out is not None:
            return True
        if _arrays.is_tensor(result) and result.is_meta:
            raise TypeError(f"{self.__name__} must not make a new tensor from an argument's values")
        if not isinstance(result, PLAIN_RESULTS) and not _arrays.is_array(result):
            raise TypeError(
                f"{self.__name__}: its result must be an array, a number or a tuple of them, but "
                f"is {show(result)}"
            )
        return False

    def _into(self, returned: Any, out: Any) -> Any:
        """For a call that ran on what it was given."""
        if out is None:
            return returned
        if not isinstance(returned, tuple | list):
            return positive(returned, out=out[0] if isinstance(out, tuple) else out)
        slots = tuple(~i for i in range(len(returned)))
        return self._replays[(0, ()), (), slots](*returned, out=out)


_native.bind_fuser(IS_RECORDING, Tape, NumPyStandIn, ENDED, _with_numpys_classes)


def fuse(function: Callable[..., Any]) -> Callable[..., Any]:
    """Makes a function of arrays run as one pass over memory.

    The function may use Python's operators, views, and the element-wise functions and reductions
    of Foothill, NumPy and PyTorch. It returns an array or a tuple of them. It runs at every call,
    on stand-ins for its arrays, so it cannot branch on their values. The result also takes `out=`.
    """
    if not callable(function):
        raise TypeError(f"fuse: `function` must be callable, but is {show(function)}")
    if isinstance(function, Function | Fused):
        return function
    if "out" in inspect.signature(function).parameters:
        raise TypeError("fuse: `function` must have no parameter `out`, which the result adds")
    return Fused(function)


fuse.__module__ = "foothill"
