"""The array API standard's linear algebra that is made of the rest, for either library."""

import math
from typing import Any

from .. import _array_functions as fh
from .. import _arrays, _dtypes, _fills
from .. import _operators as ops
from .._composites import positive
from .._dtypes import name_of
from .._errors import show
from .._front import ArrayFunction
from .._numbers import as_integer, is_set
from .._typing import Operand
from . import factors
from .views import array_of

__all__ = ["matrix_norm", "matrix_power", "matrix_rank", "outer", "pinv", "svdvals"]

SPACINGS = {"float16": 2.0**-10, "bfloat16": 2.0**-7, "float32": 2.0**-23, "float64": 2.0**-52}


def _matrices(x: Any, function: str, *, is_square: bool = False) -> Any:
    array = array_of(x, function)
    if array.ndim < 2 or (is_square and array.shape[-1] != array.shape[-2]):
        noun = "square matrices" if is_square else "matrices"
        raise ValueError(f"{function}: `x` must be {noun}, but has shape {list(array.shape)}")
    return array


@ArrayFunction
def outer(x1: Operand, x2: Operand, out: Any = None) -> Any:
    """Each element of `x1` times each of `x2`, as a matrix. For PyTorch, both must be vectors."""
    a, b = array_of(x1, "outer", "x1"), array_of(x2, "outer", "x2")
    if _arrays.is_tensor(a) and (a.ndim, b.ndim) != (1, 1):
        raise ValueError(f"outer: the ranks must be 1, but are {a.ndim} and {b.ndim}")
    return ops.multiply(a.reshape(-1)[:, None], b.reshape(-1), out=out)


@ArrayFunction
def svdvals(x: Operand) -> Any:
    """The singular values of each matrix, from the largest down."""
    return factors.svd(x, compute_uv=False)


def _largest(values: Any) -> Any:
    """Of each row of values that are not negative."""
    return fh.amax(values, -1) if values.shape[-1] else fh.sum(values, -1)


def _count_as_nonzero(x: Any, values: Any, rtol: Any) -> Any:
    if rtol is None:
        rtol = max(x.shape[-2:]) * SPACINGS[name_of(values.dtype)]
    return ops.greater(values, ops.multiply(_largest(values), rtol)[..., None])


@ArrayFunction
def matrix_rank(x: Operand, *, rtol: Operand | None = None) -> Any:
    """How many singular values of each matrix are above `rtol` times its largest.

    By default that is the larger size times the dtype's spacing at 1.
    """
    array = factors.floating(_matrices(x, "matrix_rank"), "matrix_rank")
    return fh.sum(_count_as_nonzero(array, svdvals(array), rtol), -1)


@ArrayFunction
def pinv(x: Operand, *, rtol: Any = ...) -> Any:
    """The pseudo-inverse of each matrix. Singular values count as for `matrix_rank`.

    For NumPy's arrays, `rtol` is 1e-15 unless it is given.
    """
    array = _matrices(x, "pinv")
    if 0 in array.shape:
        return positive(array.mT)
    if rtol is ...:
        rtol = None if _arrays.is_tensor(array) else 1e-15
    if _arrays.wants_gradient(array):
        from .._gradients.factors import with_pseudo_inverses_gradient

        return with_pseudo_inverses_gradient(pinv, array, rtol)
    left, values, right = fh.svd(factors.floating(array, "pinv"), False)
    factor = ops.where(_count_as_nonzero(array, values, rtol), ops.reciprocal(values), 0)
    return fh.matmul(factors.adjoint(right), ops.multiply(factor[..., None], factors.adjoint(left)))


@ArrayFunction
def matrix_norm(x: Operand, ord: Any = "fro", *, keepdims: bool = False) -> Any:
    """Of each matrix: "fro", "nuc", or the norm that a vector norm of order 1, 2 or infinity
    induces. A negative order takes the least in the place of the largest."""
    array = factors.floating(_matrices(x, "matrix_norm"), "matrix_norm")
    if ord == "fro":
        norms = fh.vector_norm(array, axis=(-2, -1))
    elif ord == "nuc":
        norms = fh.sum(svdvals(array), -1)
    elif ord in (1, -1, 2, -2, math.inf, -math.inf):
        axis = -2 if abs(ord) == 1 else -1
        values = svdvals(array) if abs(ord) == 2 else fh.vector_norm(array, ord=1, axis=axis)
        norms = _largest(values) if ord > 0 else fh.amin(values, -1)
    else:
        raise ValueError(
            f"matrix_norm: `ord` must be 'fro', 'nuc', or 1, 2 or inf of either sign, but is "
            f"{show(ord)}"
        )
    return norms[..., None, None] if is_set(keepdims, "matrix_norm: `keepdims`") else norms


@ArrayFunction
def matrix_power(x: Operand, n: int) -> Any:
    """Each matrix to a whole power. A negative one is that of its inverse."""
    square = _matrices(x, "matrix_power", is_square=True)
    if (power := as_integer(n, "matrix_power: `n`")) == 0:
        dtype = name_of(square.dtype)
        own = _dtypes.in_torch(dtype) if _arrays.is_tensor(square) else dtype
        # Chosen over the input, it has that shape, and a gradient of 0.
        return ops.where(True, _fills.eye(square.shape[-1], dtype=own), square)
    if power < 0:
        square = fh.inv(square)
    result = positive(square)
    for bit in f"{abs(power):b}"[1:]:
        result = fh.matmul(result, result)
        if bit == "1":
            result = fh.matmul(result, square)
    return result
