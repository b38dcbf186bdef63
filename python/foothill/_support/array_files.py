"""Arrays in .npy, .npz and raw files."""

import io
import math
import mmap
import os
import re
import stat
import warnings
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.lib import format as npy
from numpy.lib.npyio import NpzFile
from numpy.typing import NDArray

from .. import _native
from .._errors import show
from .dtype_names import DTYPES, dtype_named
from .errors import CommandError, UsageError, file_errors_reported

Shape = tuple[int, ...]

RAW_SUFFIXES = (".bin", ".raw")
OTHER_FORMATS = (".csv", ".tsv", ".txt", ".json", ".pkl", ".pickle", ".pt", ".pth", ".gz", ".h5")
# Files of these kinds get raw data's names too, as pytorch_model.bin does.
SIGNATURES = {
    rb"PK\x03\x04": "a zip archive, as PyTorch saves",
    rb"\x80[\x02-\x05](\x8a\x0a\x6c|\x95.{4}\0{4}|[]}]q\0|c[a-z_]{3})": "a pickle",
    rb"\x1f\x8b\x08[\0\x08]": "compressed by gzip",
    rb"(?=[ -~\t\r\n]*\Z)(?=.*\n).*\d[,;\s]+[-+.]?\d": "text",
    rb"\x89HDF": "an HDF5 file",
    rb"GGUF|lmgg|tjgg": "a model of ggml",
    rb"MATLAB \d": "a MATLAB file",
    rb"RIFF.{4}WAVE": "a WAV file",
    rb".{4}\0{4}\{\s*\"": "a safetensors file",
}


@dataclass(frozen=True)
class Layout:
    """What the user says of a file."""

    dtype: np.dtype[Any] | None = None
    shape: Shape | None = None


@dataclass(frozen=True)
class Input:
    array: NDArray[Any]
    took: tuple[str, ...]  # The fields of the default layout that it needed.


def shape_in_words(shape: Shape) -> str:
    return "x".join(map(str, shape)) or "()"


def parse_shape(text: str, subject: str) -> Shape:
    inner = text.strip().strip("()[]").strip().removesuffix(",")
    sizes = re.split(r"\s*[x,]\s*", inner.lower()) if inner else []
    valid = all(re.fullmatch(r"-1|[0-9]{1,18}", size) for size in sizes)
    if not (text and valid and sizes.count("-1") <= 1 and len(sizes) <= _native.MAX_RANK):
        raise UsageError(
            f"{subject} must be up to {_native.MAX_RANK} sizes such as 4x3, of which one may be "
            f"-1, but is {show(text)}"
        )
    return tuple(map(int, sizes))


def _split(text: str) -> tuple[str, Layout]:
    """FILE[:DTYPE[:SHAPE]], where the name may have colons of its own."""
    for count in range(3):
        path, *fields = text.rsplit(":", count)
        if os.path.lexists(path):
            dtype, shape = [*fields, "", ""][:2]
            return path, Layout(
                dtype_named(dtype, f"the dtype of {path}") if dtype else None,
                parse_shape(shape, f"the shape of {path}") if shape else None,
            )
    return text, Layout()


def _mapped(file: BinaryIO, dtype: np.dtype[Any], shape: Shape, *, fortran: bool) -> NDArray[Any]:
    try:
        if math.prod(shape) == 0:  # Nothing of length zero can be mapped.
            return np.empty(shape, dtype)
        pages = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        return np.ndarray(shape, dtype, pages, file.tell(), order="F" if fortran else "C")
    except ValueError as error:
        raise CommandError(
            f"{file.name} cannot have shape {shape_in_words(shape)}: {error}"
        ) from None


def _read_header(file: BinaryIO) -> tuple[Shape, bool, np.dtype[Any]]:
    try:
        with warnings.catch_warnings(action="ignore"):  # Of headers that Python 2 wrote.
            major, _ = npy.read_magic(file)
            # Version 3 differs from 2 only in the names of records' fields.
            read = {1: npy.read_array_header_1_0} | dict.fromkeys((2, 3), npy.read_array_header_2_0)
            shape, fortran, dtype = read[major](file)
    except OSError:
        raise
    except Exception:  # NumPy's parser raises errors of many kinds.
        raise CommandError(f"{file.name} has a truncated or damaged .npy header") from None
    if any(size < 0 or isinstance(size, bool) for size in shape):
        raise CommandError(f"{file.name} must have sizes of 0 or more, but has shape {shape}")
    return shape, fortran, dtype


def _open_npy(file: BinaryIO, size: int, own: Layout, default: Layout) -> Input:
    shape, fortran, dtype = _read_header(file)
    path = file.name
    if dtype.hasobject:
        raise CommandError(f"{path} must hold numbers, but holds pickled objects")
    if dtype == np.dtype("V2"):  # What numpy.save makes of bfloat16.
        stated = default.dtype if own.dtype is None else own.dtype
        if stated is None or stated.name != "bfloat16":
            raise CommandError(
                f"{path} does not name its 2-byte dtype; for bfloat16, write {path}:bfloat16"
            )
        dtype = stated
    if dtype.name not in DTYPES:
        raise CommandError(
            f"{path} must have a bool, integer, floating or complex dtype of at most double "
            f"precision, but has {dtype}"
        )
    if (own.dtype is not None and own.dtype.name != dtype.name) or own.shape not in (None, shape):
        raise CommandError(
            f"{path} is a .npy file of {dtype.name} with shape {shape_in_words(shape)}, which must "
            "agree with what follows its name"
        )
    needed, present = math.prod(shape) * dtype.itemsize, size - file.tell()
    if present < needed:
        raise CommandError(
            f"{path} is truncated: {dtype.name} with shape {shape_in_words(shape)} needs "
            f"{needed:,} bytes after the header, but it has {present:,}"
        )
    agreeing = {
        "dtype": default.dtype is not None and dtype == default.dtype,
        "shape": shape == default.shape,
    }
    took = tuple(field for field, agrees in agreeing.items() if agrees)
    return Input(_mapped(file, dtype, shape, fortran=fortran), took)


def _open_raw(file: BinaryIO, size: int, own: Layout, default: Layout) -> Input:
    path = file.name
    dtype = default.dtype if own.dtype is None else own.dtype
    if dtype is None:
        raise UsageError(
            f"{path} is no .npy file, so it needs a dtype: --dtype float32, or {path}:float32"
        )
    asked = next(shape for shape in (own.shape, default.shape, (-1,)) if shape is not None)
    unit = abs(math.prod(asked)) * dtype.itemsize
    shape = tuple(size // max(unit, 1) if n == -1 else n for n in asked)
    if math.prod(shape) * dtype.itemsize != size:
        raise CommandError(
            f"{path} must have {'a multiple of ' if -1 in asked else ''}{unit:,} bytes for "
            f"{dtype.name} with shape {shape_in_words(asked)}, but has {size:,}"
        )
    took = tuple(field for field in ("dtype", "shape") if getattr(own, field) is None)
    return Input(_mapped(file, dtype, shape, fortran=False), took)


def _open_npz(file: BinaryIO, name: str | None) -> Input:
    path = file.name
    try:
        with NpzFile(file, allow_pickle=False) as archive:
            names = archive.files
            if name not in names and (name is not None or len(names) != 1):
                raise CommandError(
                    f"{path} must have one array, or be followed by :NAME for one that it has, but "
                    f"has {show(names)}"
                )
            array = archive[names[0] if name is None else name]
    except (ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise CommandError(f"{path} must be a .npz file of numbers, but is not: {error}") from None
    if not isinstance(array, np.ndarray) or array.dtype.name not in DTYPES:
        kind = getattr(array, "dtype", "no array")
        raise CommandError(f"{path} must hold numbers of at most double precision, but has {kind}")
    return Input(array, ())


def _check_is_raw(path: str, start: bytes, raw_suffixes: Sequence[str] | None) -> None:
    suffix = Path(path).suffix.lower()
    if raw_suffixes is None and suffix not in RAW_SUFFIXES and start.startswith(b"PK\3\4"):
        raise CommandError(f"{path} must be raw data with no header, but is an archive")
    if suffix == ".npy":
        raise CommandError(f"{path} must start with a .npy header, but starts with {start[:6]!r}")
    if suffix in OTHER_FORMATS if raw_suffixes is None else suffix not in raw_suffixes:
        raise CommandError(
            f"{path} must be a .npy or .npz file, or raw data with no header that is named .bin or "
            f".raw, but {f'is named {suffix}' if suffix else 'has no suffix'}"
        )
    for signature, kind in SIGNATURES.items() if raw_suffixes else ():
        if re.match(signature, start, re.DOTALL):
            raise CommandError(f"{path} must be raw data with no header, but is {kind}")


def open_array(
    text: str, default: Layout, raw_suffixes: Sequence[str] | None = RAW_SUFFIXES
) -> Input:
    """Maps a file, read-only, or reads a .npz. With None, raw data may have almost any name."""
    archive = None if os.path.lexists(text) else re.fullmatch(r"(?is)(.*?\.npz):(.*)", text)
    path, own = (archive[1], Layout()) if archive else _split(text)
    with file_errors_reported("read", path):
        status = Path(path).stat()
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or a device"
            raise CommandError(f"an input must be a regular file, but {path!r} is {kind}")
        with Path(path).open("rb") as file:
            start = file.read(512)
            file.seek(0)
            if start.startswith(npy.MAGIC_PREFIX):
                return _open_npy(file, status.st_size, own, default)
            if path.lower().endswith(".npz"):
                return _open_npz(file, archive[2] if archive else None)
            _check_is_raw(path, start, raw_suffixes)
            return _open_raw(file, status.st_size, own, default)


def npy_header(dtype: np.dtype[Any], shape: Shape, *, fortran: bool) -> bytes:
    header = io.BytesIO()
    npy.write_array_header_1_0(
        header, {"descr": dtype.str, "fortran_order": fortran, "shape": shape}
    )
    return header.getvalue()
