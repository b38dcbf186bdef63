"""The dtypes that an operator may declare."""

from typing import NamedTuple


class DType(NamedTuple):
    name: str  # As NumPy and PyTorch have it.
    code: int  # Of ge::DataType.
    constant: str
    in_kernel: str
    aliases: tuple[str, ...] = ()


# Kernels have no complex type, so such an element is just its bits.
DTYPES = (
    DType("float32", 0, "DT_FLOAT", "float", ("float", "fp32", "f32")),
    DType("float16", 1, "DT_FLOAT16", "half", ("half", "fp16", "f16")),
    DType("int8", 2, "DT_INT8", "int8_t"),
    DType("int32", 3, "DT_INT32", "int32_t"),
    DType("uint8", 4, "DT_UINT8", "uint8_t"),
    DType("int16", 6, "DT_INT16", "int16_t"),
    DType("uint16", 7, "DT_UINT16", "uint16_t"),
    DType("uint32", 8, "DT_UINT32", "uint32_t"),
    DType("int64", 9, "DT_INT64", "int64_t"),
    DType("uint64", 10, "DT_UINT64", "uint64_t"),
    DType("float64", 11, "DT_DOUBLE", "double", ("double", "fp64", "f64")),
    DType("bool", 12, "DT_BOOL", "bool"),
    DType("complex64", 16, "DT_COMPLEX64", "uint64_t"),
    DType("complex128", 17, "DT_COMPLEX128", "__uint128_t"),
    DType("bfloat16", 27, "DT_BF16", "bfloat16_t", ("bf16",)),
    DType("complex32", 33, "DT_COMPLEX32", "uint32_t"),
)
BY_NAME = {dtype.name: dtype for dtype in DTYPES}
BY_CODE = {dtype.code: dtype for dtype in DTYPES}
BY_SPELLING = {
    word.lower(): dtype
    for dtype in DTYPES
    for word in (dtype.name, dtype.constant, dtype.in_kernel, *dtype.aliases)
    if word != dtype.in_kernel or not dtype.name.startswith("complex")
}
"""Every way that people write one, in lower case."""
