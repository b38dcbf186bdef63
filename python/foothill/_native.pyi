from collections.abc import Callable
from contextvars import ContextVar, Token
from types import ModuleType
from typing import Any, Self

from ._graph import Graph

DTYPE_CODES: dict[str, int]
"""The aclDataType of each dtype's name."""
MAX_RANK: int
ENGINE: ContextVar[str | None]

class Refusal(ValueError):  # noqa: N818
    """Bad arguments. Nothing was written, and the message has the names of the C interface."""

class Program:
    def __init__(self, graph: Graph) -> None: ...
    def run(self, sources: tuple[Any, ...], outs: tuple[Any, ...]) -> Any: ...

class Dispatcher:
    def __init__(self, takes_lists: bool = False) -> None: ...
    def __call__(self, *args: Any, **kwargs: Any) -> Any: ...
    def _graph_for(self, args: tuple[Any, ...], kwargs: dict[str, Any], /) -> Graph: ...

class Form:
    def __init__(self, code: Callable[..., Any], results: type | None, /) -> None: ...

class Recorder:
    """Has binary operators and ufuncs that append a step to `tape.steps`. It leaves other operands
    than its kin and real numbers to the subclass's `slot_of`, and other ufuncs to `call_ufunc`."""

    tape: Any
    slot: int
    def __new__(cls, tape: Any, slot: int, /) -> Self: ...
    def add_step(self, call: Any, /, *operands: Any) -> Self: ...

class Fuser:
    """A call goes to the subclass's `_call`, with a tuple and a dict.

    If `_is_usual` holds and the arguments are all NumPy's arrays, it does the work of `_call`
    itself, and that of `_compute` too if the function returns one stand-in.
    """

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any: ...

def frames_are_hooked() -> bool:
    """Whether something, such as `torch.compile`, sees each Python function as it starts."""

def bind_fuser(
    is_recording: Any, tape: type, stand_in: type, ended: Any, with_numpys_classes: Any, /
) -> None: ...
def run_on_stand_ins(
    function: Any, kind: type, tape: Any, given: list[Any], keywords: tuple[str, ...], /
) -> Any:
    """Where `tape.sources[i]` is not None, the function gets `kind(tape, ~i)` for `given[i]`, one
    for each array. The keywords are of the last arguments. An exception ends the tape."""

def bind_recorder(operations: tuple[Any, ...], ufuncs: dict[Any, Any], /) -> None:
    """The Call for each of `< <= == != > >= + - * / // % ** & | ^ << >>`, and for each ufunc."""

def bind_torch(torch: ModuleType, use_exchange: bool = True) -> None:
    """Until this is called, no tensor is readable."""

def is_readable(value: object) -> bool:
    """Whether the library can take it as it is, with no gradient to record."""

def sample_of(values: list[Any], /) -> int:
    """A hash of a few elements of each of them that is an array."""

def infer(op: str, arguments: tuple[Any, ...], /) -> tuple[str, tuple[int, ...]]:
    """The result's dtype and shape. An argument is None, (dtype, shape) or (dtype, value, name)."""

def promote(dialect: str, operands: list[tuple[str, int]], /) -> str:
    """The dtype in which they meet. Each is a dtype and a rank, which is -1 for a number."""

def call(
    entry_point: str, arguments: tuple[Any, ...], outs: tuple[Any, ...], /, is_torch: bool = False
) -> Any:
    """Both phases. Returns the one result, or a tuple of them.

    `arguments` has those that are no outputs. Each of `outs` is an array; True for a new one, or
    the arguments of `empty`; or None for an optional output that is not wanted.
    """

def describe(
    entry_point: str, arguments: tuple[Any, ...], outs: tuple[Any, ...], /
) -> list[tuple[str, tuple[int, ...]]]:
    """The dtype and shape of each result of the same call."""

def bind_requests(request: type, to_float: set[str], /) -> None:
    """The integers of the entry points in `to_float` need converting."""

def run(answer: Any, /) -> Any:
    """The result of a Request. Anything else is a result already."""

def empty(dtype: str, shape: tuple[int, ...], is_torch: bool, /) -> Any: ...
def start() -> None: ...
def version() -> str: ...
def simd_target() -> str: ...
def soc_name() -> str: ...
def engine() -> str: ...
def choose_engine(name: str | None, /) -> Token[str | None]: ...
def check_engine(name: str, /) -> None: ...
def num_threads() -> int: ...
def set_num_threads(count: int, /) -> None: ...
def override_num_threads(count: int, /) -> None:
    """For the calling thread, until it passes 0."""

def start_profile(path: bytes, /) -> None: ...
def stop_profile() -> None: ...
def take_launches() -> int:
    """The kernels that this thread has run on the model since it last asked."""

_Tensors = list[list[tuple[int, int, list[int]]]]
"""For each parameter, the address, the dtype's code and the shape of each of its tensors."""

def run_phase_two(function: int | None, workspace: int, size: int, executor: int, /) -> None: ...
def device_bytes(count: int, marks: bool, /) -> Any:
    """A NumPy array of bytes, on memory such as aclrtMalloc gives a program that has kernels."""

def infer_outputs(
    record: int, inputs: _Tensors, attributes: list[tuple[str, Any]], outputs: _Tensors, /
) -> _Tensors: ...
def run_operator(
    record: int,
    inputs: _Tensors,
    attributes: list[tuple[str, Any]],
    outputs: _Tensors,
    padding: int,
    /,
) -> None: ...
def kernel_parameters(stub: int, /) -> list[tuple[int, int]]:
    """The kind and the size of each."""

def launch_kernel(
    stub: int,
    blocks: int,
    tiling_key: int,
    values: list[int | float],
    regions: list[tuple[str, int, int]],
    /,
) -> None: ...
def record_launches(detail: int, /) -> int:
    """Returns the detail that held until now."""

def take_records() -> bytes: ...
