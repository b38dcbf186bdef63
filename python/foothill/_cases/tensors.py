"""Reads what a case says of one input or output."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from .. import _dtypes, _native
from .._builder.description import Tensor
from .._builder.dtypes import BY_SPELLING
from .._support.array_files import Shape
from .._support.dtype_names import dtype_named
from .._support.errors import CommandError, UsageError, suggestion
from .._typing import NumPyArray
from . import data, files, schema
from .document import Node
from .model import Drawn, Input, Output, Stored, Tolerance

Members = dict[str, Node]


def _at_most_one(members: Members, *keys: str) -> None:
    given = [key for key in members if key in keys]
    if len(given) > 1:
        members[given[1]].fail(f"must not be given together with `{given[0]}`, but is")


def _share(node: Node) -> float:
    if node.real(0, 1) == 1:
        node.must("below 1, or any result would pass")
    return float(node.value)


def tolerance_in(members: Members) -> Tolerance | None:
    _at_most_one(members, "tolerance", "err_threshold")
    if pair := members.get("err_threshold"):
        error, share = pair.items("[largest error, share]", 2)
        return Tolerance(absolute=error.real(0), share=_share(share))
    if "tolerance" not in members:
        return None
    given = members["tolerance"].members(schema.TOLERANCE["properties"])
    _at_most_one(given, "ulp", "absolute")
    _at_most_one(given, "ulp", "relative")
    if not given.keys() - {"share"}:
        members["tolerance"].must("an object with `absolute`, `relative` or `ulp`")
    return Tolerance(**{k: _share(x) if k == "share" else x.real(0) for k, x in given.items()})


def file_at(node: Node, folder: Path, name: str) -> Path:
    return files.find(folder, name) or node.must(f"the name of a file in {folder}")


def _check_declared(node: Node, dtype: str, parameter: Tensor) -> None:
    if parameter.dtypes and dtype not in parameter.dtypes:
        declared = ", ".join(dict.fromkeys(parameter.dtypes))
        node.fail(f"`{parameter.name}` must have one of the dtypes {declared}, but has {dtype}")


def read_dtype(node: Node) -> str:
    if (dtype := BY_SPELLING.get(node.text().strip().lower())) is None:
        node.must("a dtype such as float32", suggestion(node.value, BY_SPELLING))
    try:
        dtype_named(dtype.name, "the dtype")  # NumPy lacks some.
    except CommandError as error:
        node.fail(str(error))
    return dtype.name


def _checked_size(node: Node, shape: Shape) -> Shape:
    if len(shape) > _native.MAX_RANK or math.prod(filter(None, shape)) > schema.MOST_ELEMENTS:
        node.fail(
            f"must have at most {_native.MAX_RANK} axes and {schema.MOST_ELEMENTS:,} elements, but "
            f"has the shape {list(shape)}"
        )
    return shape


def _layout(members: Members, parameter: Tensor) -> tuple[str | None, Shape | None]:
    dtype = None
    if node := members.get("dtype"):
        _check_declared(node, dtype := read_dtype(node), parameter)
    if (node := members.get("shape")) is None:
        return dtype, None
    sizes = node.items("a list of sizes, such as [4, 3]")
    return dtype, _checked_size(node, tuple(n.integer(0, schema.MOST_ELEMENTS) for n in sizes))


def _stored(node: Node, path: Path, dtype: str | None, shape: Shape | None) -> NumPyArray:
    try:
        array = files.mapped(path, dtype, shape)
    except UsageError:  # It would advise the options of `foothill run`.
        node.fail("a raw file must have a `dtype` beside it, but has none")
    except CommandError as error:
        node.fail(str(error))
    _checked_size(node, array.shape)
    return array


def _real(node: Node, dtype: str) -> float:
    value = node.any_real()
    with np.errstate(over="ignore"):
        if math.isfinite(value) and np.isinf(np.array(value).astype(_dtypes.in_numpy(dtype))):
            node.must(f"within the range of {dtype}")
    return value


def _number(node: Node, dtype: str) -> Any:
    kind = _dtypes.kind_of(dtype)
    if kind == _dtypes.BOOL and isinstance(node.value, bool):
        return node.value
    if kind < _dtypes.FLOAT:
        return node.integer(*data.integer_limits(dtype))
    return _real(node, data.part_dtype(dtype))


def _value(node: Node, dtype: str) -> Any:
    if _dtypes.kind_of(dtype) != _dtypes.COMPLEX or not isinstance(node.value, str):
        return _number(node, dtype)
    try:
        return complex(node.value.replace(" ", ""))
    except ValueError:
        node.must('a number, or a string such as "1-2j"')


def _values(node: Node, dtype: str, shape: Shape | None) -> Input:
    level, nesting = [node], list[int]()
    while level and (not nesting or isinstance(level[0].value, list)):
        nesting.append(length := len(level[0].items()))
        level = [item for row in level for item in row.items(f"a list of {length}", length)]
    own = _checked_size(node, tuple(nesting))
    if shape is not None and shape != own and own != (math.prod(shape),):
        node.fail(f"must fill the shape {list(shape)}, but has the shape {list(own)}")
    return Input(dtype, own if shape is None else shape, tuple(_value(x, dtype) for x in level))


def _drawn(members: Members, dtype: str) -> Drawn:
    low, high = data.usual_range(dtype)
    if node := members.get("range"):
        low, high = (_number(end, dtype) for end in node.items("[low, high]", 2))
        if not -math.inf < low <= high < math.inf:
            node.must("two finite numbers, the lower first")
    return Drawn(low, high, "special" in members and members["special"].flag())


def read_input(node: Node, parameter: Tensor, folder: Path) -> Input:
    members = node.members(schema.INPUT["properties"])
    _at_most_one(members, "range", "values", "file")
    _at_most_one(members, "special", "values", "file")
    dtype, shape = _layout(members, parameter)
    if file := members.get("file"):
        path = file_at(file, folder, file.text())
        array = _stored(file, path, dtype, shape)
        if dtype not in (None, array.dtype.name) or shape not in (None, array.shape):
            file.fail(
                f"must agree with `dtype` and `shape`, but has {array.dtype.name} with shape "
                f"{list(array.shape)}"
            )
        _check_declared(file, array.dtype.name, parameter)
        return Input(array.dtype.name, array.shape, Stored(path.absolute(), array.shape))
    if dtype is None:
        node.fail("must have `dtype` or `file`, but has neither")
    if "values" in members:
        return _values(members["values"], dtype, shape)
    if shape is None:
        node.fail("must have `shape`, `values` or `file`, but has none of them")
    return Input(dtype, shape, _drawn(members, dtype))


def read_output(node: Node, parameter: Tensor, folder: Path) -> Output:
    members = node.members(schema.OUTPUT["properties"])
    dtype, shape = _layout(members, parameter)
    expected = None
    if file := members.get("file"):
        _stored(file, expected := file_at(file, folder, file.text()), dtype, shape)
    zeroed = "zeroed" in members and members["zeroed"].flag()
    return Output(dtype, shape, zeroed, expected and expected.absolute(), tolerance_in(members))
