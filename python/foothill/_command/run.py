"""`foothill run`."""

import argparse
import inspect
import math
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from .. import _dtypes, _native
from .._apply import ATTRIBUTES
from .._errors import show
from .._support import array_files, catalog, dtype_names
from .._support.array_files import Layout
from .._support.errors import UsageError, printable
from . import options
from .options import Parser
from .output_file import is_stdout, output_file
from .progress import progress_bar
from .slabs import SlabbedCall

SUMMARY = "run an operator on .npy or raw files"

EXAMPLES = """\
The output appears whole or not at all, and may be one of the inputs.

examples:
  foothill run polar abs.npy angle.npy -o out.npy
  foothill run polar 1.0 angle.npy -o out.npy
  foothill run acos x.bin --dtype float16 --saturate -o out.bin
  foothill run cross a.bin:float32:3x100 b.bin:float32:3x1 --axis 0 -o out.npy
  foothill run astype x.npy bfloat16 -o out.bin
"""

BOOLS = {"true": True, "false": False}


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _is_option(function: str, parameter: inspect.Parameter) -> bool:
    role = catalog.role_of(function, parameter.name)
    return parameter.default is not parameter.empty or role == "Scalar"


def _add_attributes(parser: Parser) -> None:
    users: dict[tuple[str, bool], list[str]] = {}
    for function in catalog.RUNNABLE:
        for p in catalog.parameters_of(function):
            if _is_option(function, p):
                has_default = p.default not in (None, p.empty) and p.default is not False
                user = f"{function} ({p.default})" if has_default else function
                users.setdefault((p.name, p.default is False), []).append(user)
    group = parser.add_argument_group("attributes, with their operators and defaults")
    for (name, is_switch), functions in sorted(users.items()):
        kind: Any = {"action": "store_const", "const": "true"} if is_switch else {"metavar": "X"}
        group.add_argument(_flag(name), dest=f"attribute {name}", help=", ".join(functions), **kind)


def configure(parser: Parser) -> None:
    parser.usage = "%(prog)s OPERATOR OPERAND... -o OUT [options]"
    parser.epilog = EXAMPLES
    parser.add_argument("operator", metavar="OPERATOR", help="a name that `foothill ops` lists")
    parser.add_argument(
        "operands",
        nargs="*",
        default=[],
        metavar="OPERAND",
        help="a number, a .npy file, or a raw file as FILE[:DTYPE[:SHAPE]]; in Python's order",
    )
    parser.add_argument(
        "-o", "--output", required=True, metavar="OUT", help="a .npy or .bin file, or - for stdout"
    )
    parser.add_argument(
        "--format", choices=("npy", "raw"), help="of the output (default: by its suffix)"
    )
    raw = parser.add_argument_group("raw files, unless their own operand says otherwise")
    raw.add_argument("--dtype", help="such as float32, bfloat16, or '>f4' for big-endian")
    raw.add_argument("--shape", help="such as 4x3 or -1x3, in C order (default: one axis)")
    options.add_settings(parser)
    _add_attributes(parser)


def _number(text: str) -> Any:
    """None if it is not one."""
    parsers: tuple[Callable[[str], Any], ...] = (int, float, complex)
    for parse in parsers:
        with suppress(ValueError):
            if text.lower() != "j":
                return parse(text)
    return BOOLS.get(text.lower())


def _attribute(function: str, name: str, text: str) -> Any:
    subject, role = f"{function}: `{name}`", catalog.role_of(function, name)
    if role == "DataType":
        return dtype_names.dtype_named(text, subject).name
    if choices := [word for op in catalog.operators_of(function) for word in op.choices]:
        if text not in choices:
            raise UsageError(f"{subject} must be {' or '.join(choices)}, but is {show(text)}")
        return text
    highest, noun = ATTRIBUTES[role]
    number = _number(text)
    if number is None or _dtypes.kind_of_number(number) > highest:
        raise UsageError(f"{subject} must be {noun}, but is {show(text)}")
    return number


def _bound_texts(function: str, arguments: argparse.Namespace) -> dict[str, str]:
    """What the command line gives for each parameter."""
    parameters = catalog.parameters_of(function)
    positional = [p.name for p in parameters if p.kind != p.KEYWORD_ONLY]
    required = [p.name for p in parameters if p.default is p.empty]
    form = " ".join(p.name if p.name in required else f"[{_flag(p.name)}]" for p in parameters)
    if len(arguments.operands) > len(positional):
        raise UsageError(f"{function} takes {form}, but got {len(arguments.operands)} operands")
    texts = dict(zip(positional, arguments.operands, strict=False))
    for key, text in vars(arguments).items():
        name = key.removeprefix("attribute ")
        if name == key or text is None:
            continue
        if all(p.name != name for p in parameters):
            raise UsageError(f"{function} takes {form}, but got {_flag(name)}")
        if name in texts:
            raise UsageError(f"{function} got `{name}` both as an operand and as {_flag(name)}")
        texts[name] = text
    if missing := [name for name in required if name not in texts]:
        raise UsageError(f"{function} takes {form}, but `{missing[0]}` is missing")
    return texts


def _values(function: str, arguments: argparse.Namespace) -> dict[str, Any]:
    values = {p.name: p.default for p in catalog.parameters_of(function) if p.name == "axis"}
    files = {}
    for name, text in _bound_texts(function, arguments).items():
        if catalog.role_of(function, name) not in ("Tensor", "Condition"):
            values[name] = _attribute(function, name, text)
        elif (number := _number(text)) is not None:
            values[name] = number
        else:
            files[name] = text
    dtype, shape = arguments.dtype, arguments.shape
    default = Layout(
        None if dtype is None else dtype_names.dtype_named(dtype, "--dtype"),
        None if shape is None else array_files.parse_shape(shape, "--shape"),
    )
    inputs = {name: array_files.open_array(text, default) for name, text in files.items()}
    for field, text in (("dtype", dtype), ("shape", shape)):
        if text is not None and not any(field in x.took for x in inputs.values()):
            raise UsageError(
                f"--{field} {text} must describe a raw input, but every input has its own {field}"
            )
    return values | {name: x.array for name, x in inputs.items()}


def _writes_npy(path: str, chosen: str | None) -> bool:
    suffix = Path(path).suffix.lower()
    if chosen is None and suffix not in ("", ".npy", *array_files.RAW_SUFFIXES):
        raise UsageError(
            f"-o must end in .npy, .bin or .raw, or --format be given, but is {path!r}"
        )
    return chosen == "npy" if chosen else suffix not in array_files.RAW_SUFFIXES


def execute(arguments: argparse.Namespace) -> None:
    function, implied = catalog.find(arguments.operator)
    if function not in catalog.RUNNABLE:
        raise UsageError(
            f"OPERATOR must make one array from others, but is {function}; call "
            f"foothill.{function} from Python"
        )
    path = arguments.output
    is_npy = _writes_npy(path, arguments.format)
    values = implied | _values(function, arguments)
    is_piped = is_stdout(path)
    with options.settings_applied(arguments):
        _native.take_launches()
        call = SlabbedCall(catalog.FUNCTIONS[function], values)
        fortran = is_npy and call.prefers_fortran
        header = array_files.npy_header(call.dtype, call.shape, fortran=fortran) if is_npy else b""
        size = math.prod(call.shape) * call.dtype.itemsize
        with (
            output_file(path, len(header) + size) as file,
            progress_bar(function, size) as progress,
        ):
            file.write(header)
            for piece in call.pieces(fortran=fortran):
                progress.update(file.write(piece))
        if size:
            options.note_if_no_kernel_ran(function)
    if not is_piped:
        shape = array_files.shape_in_words(call.shape)
        print(printable(f"{path}: {call.dtype.name}, shape {shape}"))
