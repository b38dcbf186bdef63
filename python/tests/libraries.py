"""NumPy and PyTorch behind one interface, so that a test is written once for both."""

import contextlib
import functools
import warnings

import numpy as np
import pytest
from extras import need
from references import is_number

INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
DTYPES = ["float32", "float64", "float16", *INTEGERS, "bool", "complex64", "complex128"]
HALVES = ("float16", "bfloat16", "complex32")


def dtype_name(x):
    return str(getattr(x.dtype, "name", x.dtype)).removeprefix("torch.")


def wide(x):
    """Any array's values in NumPy, with floating ones in double precision."""
    if is_number(x):
        return np.asarray(x)
    name = dtype_name(x)
    dtype = "complex128" if "complex" in name else "float64" if "float" in name else name
    if isinstance(x, np.ndarray | np.generic):
        return np.array(x, dtype)
    torch = need("torch")
    if x.is_neg():  # PyTorch's own negation loses the sign of a complex zero.
        return np.asarray(-wide(torch._neg_view(x)))
    return x.to(getattr(torch, dtype)).resolve_conj().numpy().copy()


@contextlib.contextmanager
def quietly():
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        yield


def _holding(view, x):
    view[...] = x
    return view


def _doubled(shape):
    return tuple(2 * size + 1 for size in shape)


def _every_other(shape):
    return (*(slice(1, None, 2) for _ in shape), ...)


class NumPy:
    name = "numpy"
    refusals = (TypeError, ValueError, OverflowError)
    writable_views = ("plain", "strided", "reversed", "transposed", "unaligned", "swapped", "field")
    views = (*writable_views, "read-only", "broadcast")

    def __init__(self):
        self.dtypes = list(DTYPES)
        with contextlib.suppress(pytest.skip.Exception):
            need("ml_dtypes")
            self.dtypes.append("bfloat16")

    def dtype(self, name):
        return np.dtype(name)

    def array(self, values, dtype):
        return np.asarray(values).astype(dtype)

    def view(self, x, how):
        """Other memory with the values of `x`. To be broadcast, its rows must be alike."""
        match how:
            case "strided":
                return _holding(np.zeros(_doubled(x.shape), x.dtype)[_every_other(x.shape)], x)
            case "reversed" if x.ndim:
                return _holding(np.flip(np.empty_like(x)), x)
            case "transposed":
                return x.copy(order="F")
            case "unaligned":
                return _holding(np.ndarray(x.shape, x.dtype, bytearray(x.nbytes + 1), 1), x)
            case "swapped" if x.dtype.kind != "V":
                return x.astype(x.dtype.newbyteorder())
            case "field":
                return _holding(np.zeros(x.shape, [("pad", "u1"), ("x", x.dtype)])["x"], x)
            case "read-only":
                return np.frombuffer(x.tobytes(), x.dtype).reshape(x.shape)
            case "broadcast" if x.ndim:
                return np.broadcast_to(x[:1].copy(), x.shape)
        return x.copy()

    def result_type(self, shape, dtype):
        return np.ndarray if shape else np.dtype(dtype).type

    def expected(self, case, operands):
        """None if NumPy has no answer."""
        function = case.numpy or getattr(np, case.function)
        try:
            with quietly():
                return np.asarray(function(*operands, **case.attributes))
        except self.refusals:
            return None


class PyTorch:
    name = "torch"
    refusals = (TypeError, ValueError, RuntimeError, OverflowError)
    writable_views = ("plain", "strided", "transposed", "conjugate", "negative", "both")
    views = (*writable_views, "broadcast")
    dtypes = (*DTYPES, "bfloat16", "complex32")

    def __init__(self):
        self.torch = need("torch")

    def dtype(self, name):
        return getattr(self.torch, name)

    def array(self, values, dtype):
        with quietly():
            return self.torch.from_numpy(np.array(values)).to(self.dtype(dtype))

    def view(self, x, how):
        is_signed = x.is_complex() or x.is_floating_point()
        with quietly():
            match how:
                case "strided":
                    return x.new_empty(_doubled(x.shape))[_every_other(x.shape)].copy_(x)
                case "transposed":
                    return x.new_empty(x.shape[::-1]).permute(tuple(range(x.ndim))[::-1]).copy_(x)
                case "conjugate" if x.is_complex():
                    return self.array(wide(x).conj(), dtype_name(x)).conj()
                case "negative" if is_signed:
                    return self.torch._neg_view(self.array(-wide(x), dtype_name(x)))
                case "both" if (
                    x.is_complex() and x.itemsize > 4
                ):  # PyTorch cannot read complex32 so.
                    return self.torch._neg_view(self.array(-wide(x).conj(), dtype_name(x))).conj()
                case "broadcast" if x.ndim:
                    return x[:1].clone().expand(x.shape)
            return x.clone()

    def result_type(self, shape, dtype):
        return self.torch.Tensor

    def promoted(self, case, operands):
        """Tensors of one dtype. Numbers count least, then tensors of rank 0."""
        torch = self.torch
        given = [x for i, x in enumerate(operands) if i != case.condition]
        kinds = (bool, int, float, complex)
        model = max(filter(is_number, given), key=lambda x: kinds.index(type(x)), default=False)
        dtype = torch.result_type(model, model)
        for shape in ((), (1,)):
            tier = [x.dtype for x in given if not is_number(x) and bool(x.ndim) == bool(shape)]
            if tier:
                tensor = torch.empty(shape, dtype=functools.reduce(torch.promote_types, tier))
                dtype = torch.result_type(tensor, model)
                model = torch.empty((), dtype=dtype)
        tensors = [torch.from_numpy(np.array(x)) if is_number(x) else x for x in operands]
        return [x if i == case.condition else x.to(dtype) for i, x in enumerate(tensors)]

    def expected(self, case, operands):
        """None if PyTorch has no answer, even with the operands promoted for it."""
        if callable(case.torch):
            function = functools.partial(case.torch, self.torch)
        else:
            function = getattr(self.torch, case.torch or case.function)
        result = None
        with quietly(), contextlib.suppress(*self.refusals):
            try:
                result = function(*operands, **case.attributes)
            except self.refusals:
                if case.function not in ("masked_fill", "pow"):  # These refuse some values.
                    result = function(*self.promoted(case, operands), **case.attributes)
        return result if result is not None and dtype_name(result) in self.dtypes else None


@functools.cache
def library_named(name):
    return {"numpy": NumPy, "torch": PyTorch}[name]()


for_each_library = pytest.mark.parametrize("name", ["numpy", "torch"])
