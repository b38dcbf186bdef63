"""`foothill run`."""

import argparse
import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from .. import _native
from .._support import array_files, catalog
from .._support.errors import UsageError, printable, refusals_reported
from . import operands, options
from .options import Parser
from .output_file import is_stdout, output_file
from .progress import progress_bar
from .slabs import SlabbedCall

SUMMARY = "run an operator on .npy, .npz or raw files"

EXAMPLES = """\
The output appears whole or not at all, and may be one of the inputs.

examples:
  foothill run polar abs.npy angle.npy -o out.npy
  foothill run polar 1.0 angle.npy -o out.npy
  foothill run acos x.bin --dtype float16 --saturate -o out.bin
  foothill run cross a.bin:float32:3x100 b.bin:float32:3x1 --axis 0 -o out.npy
  foothill run astype x.npy bfloat16 -o out.bin
  foothill run mean data.npz:heights --axis 0,1
  foothill run topk x.npy 5 -o best.npz
"""

MOST_PRINTED = 1000
FORMATS = {"": "npy", ".npy": "npy", ".npz": "npz"} | dict.fromkeys(array_files.RAW_SUFFIXES, "raw")


def configure(parser: Parser) -> None:
    parser.usage = "%(prog)s OPERATOR OPERAND... [-o OUT] [options]"
    parser.epilog = EXAMPLES
    parser.add_argument(
        "operator",
        metavar="OPERATOR",
        help="a name that `foothill ops` lists, or a function of the Python package",
    )
    parser.add_argument(
        "operands",
        nargs="*",
        default=[],
        metavar="OPERAND",
        help="a number, a list, FILE.npy, FILE.npz[:NAME] or FILE.bin[:DTYPE[:SHAPE]]; in Python's "
        "order",
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        help="a .npy, .npz or .bin file, or - for stdout (default: print the result)",
    )
    parser.add_argument(
        "--format", choices=("npy", "npz", "raw"), help="of the output (default: by its suffix)"
    )
    raw = parser.add_argument_group("raw files, unless their own operand says otherwise")
    raw.add_argument("--dtype", help="such as float32, bfloat16, or '>f4' for big-endian")
    raw.add_argument("--shape", help="such as 4x3 or -1x3, in C order (default: one axis)")
    options.add_settings(parser)
    operands.add_attributes(parser)


def _format_of(path: str, chosen: str | None) -> str:
    if found := chosen or FORMATS.get(Path(path).suffix.lower()):
        return found
    raise UsageError(
        f"-o must end in .npy, .npz, .bin or .raw, or --format be given, but is {path!r}"
    )


def _whole_results(function: str, values: dict[str, Any]) -> dict[str, Any]:
    """By their names. Parts that have none are numbered, as numpy.savez does."""
    if function == "put":  # It changes its operand.
        values["x"] = values["out"] = np.array(values["x"])
    listed = [values.pop("equation"), *values.pop("arrays")] if function == "einsum" else []
    with refusals_reported():
        result = catalog.FUNCTIONS[function](*listed, **values)
    parts = result if isinstance(result, tuple | list) else [result]
    names = getattr(result, "_fields", [f"arr_{i}" for i in range(len(parts))])
    return {name: np.asarray(part) for name, part in zip(names, parts, strict=True)}


def _check_printable(count: int) -> None:
    if count > MOST_PRINTED:
        raise UsageError(
            f"-o must be given for over {MOST_PRINTED:,} elements, but the result has {count:,}"
        )


def _print(results: dict[str, Any]) -> None:
    _check_printable(sum(array.size for array in results.values()))
    for name, array in results.items():
        text = np.array2string(array, floatmode="unique", threshold=MOST_PRINTED)
        print(text if len(results) == 1 else f"{name}:\n{text}")


def _write(path: str, header: bytes, size: int, pieces: Iterable[Any], function: str) -> None:
    with output_file(path, len(header) + size) as file, progress_bar(function, size) as progress:
        file.write(header)
        for piece in pieces:
            progress.update(file.write(piece))


def _save(results: dict[str, Any], path: str, file_format: str, function: str) -> None:
    if file_format == "npz":
        if any(array.dtype.name == "bfloat16" for array in results.values()):
            raise UsageError(f"-o must not be an archive, which has no bfloat16, but is {path!r}")
        with output_file(path) as file:
            np.savez(file, **results)
        return
    if len(results) != 1:
        raise UsageError(f"-o must be a .npz file for the {len(results)} results, but is {path!r}")
    (array,) = results.values()
    array = np.asarray(array, array.dtype.newbyteorder("="), "C")
    header = array_files.npy_header(array.dtype, array.shape, fortran=False)
    data = array.reshape(-1).view(np.uint8).data
    _write(path, header if file_format == "npy" else b"", array.nbytes, [data], function)


def _in_slabs(call: SlabbedCall, path: str, file_format: str, function: str) -> None:
    fortran = file_format == "npy" and call.prefers_fortran
    header = array_files.npy_header(call.dtype, call.shape, fortran=fortran)
    size = math.prod(call.shape) * call.dtype.itemsize
    pieces = call.pieces(fortran=fortran)
    _write(path, header if file_format == "npy" else b"", size, pieces, function)


def execute(arguments: argparse.Namespace) -> None:
    function, implied = catalog.find(arguments.operator)
    if function not in catalog.RUNNABLE:
        raise UsageError(
            f"OPERATOR must make arrays from others, but is {function}; call foothill.{function} "
            "from Python"
        )
    path = arguments.output
    file_format = "" if path is None else _format_of(path, arguments.format)
    values = implied | operands.values_of(function, arguments)
    is_quiet = path is None or is_stdout(path)
    with options.settings_applied(arguments):
        _native.take_launches()
        call = None
        if function not in catalog.ARRAY_FUNCTIONS:
            values = {"axis": -1} | values if function == "cross" else values
            call = SlabbedCall(catalog.FUNCTIONS[function], values)
        if call and file_format in ("npy", "raw"):
            _in_slabs(call, path, file_format, function)
            made: list[Any] = [call]
        else:
            if call and path is None:
                _check_printable(math.prod(call.shape))
            results = _whole_results(function, values)
            _print(results) if path is None else _save(results, path, file_format, function)
            made = list(results.values())
        if any(math.prod(result.shape) for result in made):
            options.note_if_no_kernel_ran(function)
    for result in () if is_quiet else made:
        shape = array_files.shape_in_words(result.shape)
        print(printable(f"{path}: {result.dtype.name}, shape {shape}"))
