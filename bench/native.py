"""Foothill and the native peers, through ctypes."""

import ctypes
import ctypes.util
import platform
from collections.abc import Callable
from ctypes import POINTER, c_char_p, c_int, c_int64, c_size_t, c_uint64, c_void_p
from functools import partial
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]
Job = Callable[[], object]

ACL_FORMAT_ND = 2
ACL_DTYPES = {
    np.dtype(np.float32): 0,
    np.dtype(np.float16): 1,
    np.dtype(np.float64): 11,
    np.dtype(np.complex64): 16,
    np.dtype(ml_dtypes.bfloat16): 27,
}


def _declare(library: ctypes.CDLL, name: str, result: Any, *arguments: Any) -> None:
    function = getattr(library, name)
    function.restype = result
    function.argtypes = arguments


class Native:
    """The benchmark's shared object, which brings libfoothill with it."""

    def __init__(self, path: Path, threads: int) -> None:
        self.threads = threads
        self._lib = lib = ctypes.CDLL(str(path))
        dims = POINTER(c_int64)
        _declare(lib, "aclrtMalloc", c_int, POINTER(c_void_p), c_size_t, c_int)
        _declare(lib, "aclrtFree", c_int, c_void_p)
        _declare(lib, "aclGetRecentErrMsg", c_char_p)
        _declare(lib, "foothillGetSimdTarget", c_char_p)
        _declare(lib, "aclCreateScalar", c_void_p, c_void_p, c_int)
        tensor = (dims, c_uint64, c_int, dims, c_int64, c_int, dims, c_uint64, c_void_p)
        _declare(lib, "aclCreateTensor", c_void_p, *tensor)
        _declare(lib, "BenchFind", c_void_p, c_char_p)
        _declare(lib, "BenchCall", c_int, c_void_p, c_void_p, c_int64)
        for loop in ("BenchMap", "BenchStream"):
            _declare(lib, loop, None, c_void_p, c_void_p, c_void_p, c_int64, c_int)
        self._check(lib.aclInit(None))
        self._check(lib.foothillSetNumThreads(threads))
        self._check(lib.foothillSetEngine(b"cpu"))
        self._blocks: list[c_void_p] = []

    def _check(self, status: int) -> None:
        if status != 0:
            raise RuntimeError(self._lib.aclGetRecentErrMsg().decode())

    def simd_target(self) -> str:
        return str(self._lib.foothillGetSimdTarget().decode())

    def has(self, name: str) -> bool:
        return self._lib.BenchFind(name.encode()) is not None

    def zeros(self, shape: tuple[int, ...], dtype: DTypeLike) -> Array:
        """An array in memory from aclrtMalloc, which every contender uses. See `release`."""
        size = int(np.prod(shape)) * np.dtype(dtype).itemsize
        block = c_void_p()
        self._check(self._lib.aclrtMalloc(ctypes.byref(block), size, 0))
        self._blocks.append(block)
        ctypes.memset(block, 0, size)
        memory = (ctypes.c_byte * size).from_address(block.value or 0)
        return np.frombuffer(memoryview(memory), dtype=dtype).reshape(shape)

    def uniform(self, shape: tuple[int, ...], dtype: DTypeLike, low: float, high: float) -> Array:
        array = self.zeros(shape, dtype)
        array[...] = np.random.default_rng(len(self._blocks)).uniform(low, high, shape)
        return array

    def release(self) -> None:
        """Frees every array made so far."""
        while self._blocks:
            self._check(self._lib.aclrtFree(self._blocks.pop()))

    def _word(self, argument: Array | float) -> int:
        if isinstance(argument, int):
            return argument
        if isinstance(argument, float):
            return int(self._lib.aclCreateScalar(ctypes.byref(ctypes.c_float(argument)), 0))
        rank = argument.ndim
        shape = (c_int64 * rank)(*argument.shape)
        strides = (c_int64 * rank)(*(step // argument.itemsize for step in argument.strides))
        dtype = ACL_DTYPES[argument.dtype]
        data = argument.ctypes.data
        return int(
            self._lib.aclCreateTensor(shape, rank, dtype, strides, 0, ACL_FORMAT_ND, None, 0, data)
        )

    def operator(self, name: str, *arguments: Array | float, times: int = 1) -> Job:
        """Both phases of `aclnn<name>`. A float is an aclScalar, and an int is itself."""
        words = (c_int64 * len(arguments))(*map(self._word, arguments))
        job = partial(self._lib.BenchCall, self._lib.BenchFind(name.encode()), words, times)
        self._check(job())
        return job

    def on_model(self, job: Job) -> Job:
        """`job` on the model of the AI Core. It fails unless a kernel runs."""

        def run() -> None:
            stats = (c_int64 * 8)()  # A foothillKernelStats, whose first field is the launches.
            self._check(self._lib.foothillSetEngine(b"aicore"))
            job()
            self._check(self._lib.foothillSetEngine(b"cpu"))
            self._check(self._lib.foothillTakeKernelStats(stats))
            if stats[0] == 0:
                raise RuntimeError("no kernel was launched")

        return run

    def stream(self, size: int) -> Job:
        """The bandwidth loop, with `size` bytes of output."""
        a, b, out = (self.zeros((size,), np.uint8).ctypes.data for _ in range(3))
        return partial(self._lib.BenchStream, a, b, out, size, self.threads)

    def vector_functions(self, name: str, x: Array, out: Array) -> dict[str, Job]:
        """The C function `name` over `x`, from each vector math library that has it."""
        if x.dtype not in (np.float32, np.float64):
            return {}
        width = self._lib.BenchVectorBytes()
        lanes = width // x.itemsize
        single = x.dtype == np.float32
        isa = {16: "b", 32: "d", 64: "e"}[width] if platform.machine() == "x86_64" else "n"
        sleef = f"Sleef_{name}{'f' if single else 'd'}{lanes}"
        symbols = {
            "SLEEF 1 ULP": ("sleef", f"{sleef}_u10"),
            "SLEEF 3.5 ULP": ("sleef", f"{sleef}_u35"),
            "libmvec 4 ULP": ("mvec", f"_ZGV{isa}N{lanes}v_{name}{'f' if single else ''}"),
        }
        jobs: dict[str, Job] = {}
        for label, (library, symbol) in symbols.items():
            path = ctypes.util.find_library(library)
            function = getattr(ctypes.CDLL(path), symbol, None) if path else None
            if function is not None:
                pointers = (ctypes.cast(function, c_void_p), x.ctypes.data, out.ctypes.data)
                jobs[label] = partial(self._lib.BenchMap, *pointers, x.nbytes, self.threads)
        return jobs
