"""Turns what users pass into what the library can read and write."""

import functools
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeGuard

import numpy as np

from . import _dtypes, _native
from ._errors import show
from ._typing import Number

PLAIN_NUMBERS = (bool, int, float, complex)


@functools.cache
def bind_torch() -> None:
    _native.bind_torch(sys.modules["torch"])


def is_tensor(value: object) -> bool:
    if not isinstance(value, getattr(sys.modules.get("torch"), "Tensor", ())):
        return False
    bind_torch()
    return True


def is_dask(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("dask.array"), "Array", ()))


def is_array(value: object) -> bool:
    """Of what `adopt` gives."""
    return isinstance(value, np.ndarray) or is_tensor(value) or is_dask(value)


def is_number(value: object) -> TypeGuard[Number]:
    return type(value) in PLAIN_NUMBERS


def plain_number(value: Any) -> Number:
    """Of one of NumPy's scalars, or an instance of a subclass of Python's numbers."""
    if isinstance(value, np.generic):
        return value.item()  # type: ignore[no-any-return]
    kind: type[Number] = next(plain for plain in PLAIN_NUMBERS if isinstance(value, plain))
    return kind(value)


def is_foreign(value: object) -> bool:
    """An array of another library."""
    return hasattr(type(value), "__dlpack__") and not is_array(value)


def wants_gradient(value: Any) -> bool:
    return is_tensor(value) and value.requires_grad and sys.modules["torch"].is_grad_enabled()


def as_list(arrays: Any, subject: str) -> list[Any]:
    if not isinstance(arrays, Iterable):
        raise TypeError(f"{subject} must be iterable, but is {show(arrays)}")
    return list(arrays)


def stand_in(dtype: Any, shape: tuple[int, ...]) -> Any:
    """An array that takes no memory."""
    return np.broadcast_to(np.zeros((), _dtypes.in_numpy(dtype.name)), shape)


def _check_dtype_and_rank(array: Any, subject: str) -> None:
    if _dtypes.name_of(array.dtype) not in _native.DTYPE_CODES:
        raise TypeError(
            f"{subject} must have a bool, integer, floating or complex dtype of at most double "
            f"precision, but has {array.dtype}"
        )
    if array.ndim > _native.MAX_RANK:
        raise ValueError(
            f"{subject} must have rank {_native.MAX_RANK} or less, but shape {list(array.shape)} "
            f"has rank {array.ndim}"
        )


def is_stand_in(value: object) -> bool:
    """Of a fused function. Its class cannot be imported from here."""
    return hasattr(type(value), "stands_for_an_array")


def _refuse_stand_in(value: Any, subject: str) -> None:
    if is_stand_in(value):
        value.refuse(
            f"{subject} must have values, but is an array of a fused function; "
            "only element-wise functions, the common reductions, `cross` and `stack` can take one, "
            "so write this as a formula of those"
        )


def _is_ordinary(tensor: Any) -> bool:
    """Whether the library can read it, with or without a gradient."""
    torch, proxies = sys.modules["torch"], sys.modules.get("torch.fx.experimental.proxy_tensor")
    was_enabled = torch.is_grad_enabled()
    torch._C._set_grad_enabled(False)  # `no_grad` takes several times as long.
    try:
        return _native.is_readable(tensor) and not (proxies and proxies.get_proxy_mode())
    finally:
        torch._C._set_grad_enabled(was_enabled)


def _plain_tensor(tensor: Any, subject: str) -> Any:
    torch = sys.modules["torch"]
    if _is_ordinary(tensor):
        return tensor
    if tensor.device.type != "cpu":
        raise ValueError(f"{subject} must be on the CPU, but is on {tensor.device}")
    if tensor.layout != torch.strided or tensor.is_nested:
        layout = "nested" if tensor.is_nested else tensor.layout
        raise TypeError(f"{subject} must be a dense tensor, but is {layout}")
    _check_dtype_and_rank(tensor, subject)
    if type(tensor) not in (torch.Tensor, torch.nn.Parameter):
        if type(tensor).__torch_dispatch__ is not torch.Tensor.__torch_dispatch__:
            raise TypeError(f"{subject} must hold its own data, but is a {type(tensor).__name__}")
        if type(tensor).__torch_function__ is not torch.nn.Parameter.__torch_function__:
            raise TypeError(
                f"{subject} must be a plain tensor, but is a {type(tensor).__name__}, whose class "
                "would be lost; convert it with as_subclass(torch.Tensor)"
            )
        tensor = tensor.as_subclass(torch.Tensor)
    if tensor._is_zerotensor():  # Some gradients are, and have no memory.
        tensor = tensor.clone()
    if _is_ordinary(tensor):
        return tensor
    raise TypeError(
        f"{subject} must be an ordinary tensor, but has no memory, or is under forward-mode "
        "differentiation, torch.func or a tracer, none of which would see this call; "
        "foothill.torch is for those"
    )


def _from_dlpack(value: Any, subject: str, *, is_written: bool) -> Any:
    if not hasattr(value, "__dlpack_device__"):
        raise TypeError(f"{subject} must hold data, but is a {type(value).__name__}")
    if (device := value.__dlpack_device__())[0] != 1:
        raise ValueError(f"{subject} must be on the CPU, but is on DLPack's device {device}")
    if is_written:
        try:
            return np.from_dlpack(value, copy=False)
        except (BufferError, RuntimeError, TypeError) as error:
            raise TypeError(f"{subject} must share its memory, but does not: {error}") from None
    try:
        return np.from_dlpack(value)
    except (BufferError, RuntimeError) as error:  # NumPy's importer lacks bfloat16.
        if hasattr(value, "__array__"):
            return np.asarray(value)
        raise TypeError(f"{subject} must have a dtype that NumPy imports: {error}") from None


def _view_in_numpy(value: Any, subject: str, *, is_written: bool = False) -> Any:
    """It may yet be byte-swapped, or have strides that are no whole number of elements."""
    if is_foreign(value):
        value = _from_dlpack(value, subject, is_written=is_written)
    own_rules = getattr(type(value), "__array_ufunc__", np.ndarray.__array_ufunc__)
    is_subclass = isinstance(value, np.ndarray) and type(value) not in (np.ndarray, np.memmap)
    if is_subclass or own_rules is not np.ndarray.__array_ufunc__:
        raise TypeError(
            f"{subject} must be a plain array, but is a {type(value).__name__}, whose class, mask, "
            "labels or units would be lost; convert it with numpy.asarray"
        )
    try:
        array = np.asarray(value)
    except (ValueError, RuntimeError) as error:
        raise ValueError(f"{subject} must be convertible to an array: {error}") from None
    if array.dtype == object and not isinstance(value, np.ndarray):
        rule = "have only numbers of 64 bits" if array.ndim else "be an array or a number"
        raise TypeError(f"{subject} must {rule}, but is {show(value)}")
    _check_dtype_and_rank(array, subject)
    return array


def _readable_copy(array: Any) -> Any:
    return array.astype(array.dtype.newbyteorder("="))


def _list_as_tensor(array: Any, tensors: Sequence[Any]) -> Any:
    """With PyTorch's dtype for a list, unless that would round what the call has room for."""
    torch = sys.modules["torch"]
    tensor = torch.from_numpy(array)
    if array.dtype.kind not in "fc" or any(x.dtype.to_real() == torch.float64 for x in tensors):
        return tensor
    return tensor.to(torch.tensor(array.dtype.type().item(), device="cpu").dtype)


def adopt(value: Any, subject: str, tensors: Sequence[Any] = ()) -> Any:
    """A constant, a number, or a plain array of NumPy, PyTorch or Dask with the same meaning.

    `subject` starts a message, as "add: `x1`" does. `tensors` are those of the same call.
    """
    _refuse_stand_in(value, subject)
    if is_tensor(value):
        return _plain_tensor(value, subject)
    if _dtypes.is_torch_dtype(value):
        bind_torch()
    if _native.is_readable(value):
        return value
    if is_dask(value):
        _check_dtype_and_rank(value, subject)
        return value
    if not isinstance(value, np.generic):
        if isinstance(value, str):
            return str.__str__(value)
        if isinstance(value, PLAIN_NUMBERS):  # In NumPy, only an exact number adopts a dtype.
            number = plain_number(value)
            return number if tensors else _view_in_numpy(number, subject)
    array = _view_in_numpy(value, subject)
    if tensors and isinstance(value, np.generic):
        return array.item()
    if tensors and isinstance(value, list | tuple | range):
        return _list_as_tensor(array, tensors)
    return array if _native.is_readable(array) else _readable_copy(array)


def refuse_gradient(value: Any, subject: str) -> None:
    if wants_gradient(value):
        raise ValueError(f"{subject} must not require a gradient, since this function has none")


def for_autograd(operand: Any) -> Any:
    """A NumPy array becomes a copy in a tensor, since autograd would not notice a later change."""
    if not isinstance(operand, np.ndarray):
        return operand
    tensor = _native.empty(operand.dtype.name, operand.shape, True)
    _native.call("InplaceCopy", (operand,), (tensor,))
    return tensor


def readable(
    value: Any, subject: str, *, or_number: bool = True, has_gradient: bool = False
) -> Any:
    """An array whose memory holds its values as they are."""
    _refuse_stand_in(value, subject)
    if not has_gradient:
        refuse_gradient(value, subject)
    adopted = adopt(value, subject)
    if is_tensor(adopted):
        return adopted.resolve_conj().resolve_neg()
    if isinstance(adopted, np.ndarray) or (or_number and is_number(adopted)):
        return adopted
    noun = "a number or an array" if or_number else "an array"
    raise TypeError(f"{subject} must be {noun} in memory, but is {show(value)}")


@contextmanager
def writable(out: Any, subject: str) -> Iterator[Any]:
    """`out` as the library can write it. If that is a copy, it goes back to `out` on success."""
    _refuse_stand_in(out, subject)
    if is_tensor(out):
        if out._is_zerotensor():
            raise ValueError(f"{subject} must be writable, but is a zero tensor, with no memory")
        if wants_gradient(out):
            raise ValueError(f"{subject} must not require a gradient, since it is overwritten")
        tensor = _plain_tensor(out, subject)
        target = tensor.resolve_conj().resolve_neg()
        yield target
        if target is not tensor:
            tensor.copy_(target)
    elif isinstance(out, np.ndarray) or is_foreign(out):
        array = _view_in_numpy(out, subject, is_written=True)
        if not array.flags.writeable:
            raise ValueError(f"{subject} must be writable, but is read-only")
        target = array if _native.is_readable(array) else _readable_copy(array)
        yield target
        if target is not array:
            array[...] = target
    else:
        raise TypeError(f"{subject} must be an array in memory, but is {show(out)}")


def in_byte_order_of(model: Any, result: Any) -> Any:
    """For the functions of NumPy that keep their operand's dtype."""
    if type(model) is not np.ndarray or model.dtype.isnative:
        return result
    if isinstance(result, list):
        return [in_byte_order_of(model, x) for x in result]
    if isinstance(result, tuple):
        return getattr(result, "_make", tuple)((in_byte_order_of(model, result[0]), *result[1:]))
    is_same = type(result) is np.ndarray and result.dtype.name == model.dtype.name
    return result.astype(model.dtype) if is_same else result


def like_foreign(result: Any, given: Sequence[Any]) -> Any:
    """NumPy's results in the library of the first foreign array, if that says which it is."""
    if (model := next(filter(is_foreign, given), None)) is None:
        return result
    if isinstance(result, tuple | list):
        return getattr(result, "_make", type(result))(like_foreign(x, given) for x in result)
    if not isinstance(result, np.ndarray | np.generic) or not hasattr(model, "__array_namespace__"):
        return result
    converted = model.__array_namespace__().asarray(np.asarray(result))
    # JAX narrows to 32 bits. It rounds its own floats so, but an integer would be wrong.
    is_narrowed = result.dtype.kind in "iu" and np.from_dlpack(converted).dtype != result.dtype
    if is_narrowed and not np.array_equal(np.from_dlpack(converted), result):
        raise ValueError(
            f"the result must fit in the {converted.dtype} that a {type(model).__name__} would "
            f"hold it in, but needs {result.dtype}"
        )
    return converted
