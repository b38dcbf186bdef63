"""`Op.json` as an OpDef, for a folder whose host code has none."""

import json
import re
from pathlib import Path
from typing import Any

from .description import ATTRIBUTE_TYPES
from .dtypes import BY_SPELLING
from .errors import BuildError

TYPE_SPELLINGS = {name.replace("_", ""): name for name in ATTRIBUTE_TYPES} | {"str": "string"}
FORMATS = {
    prefix + name.lower(): name
    for prefix in ("", "format_")
    for name in (
        *("ND", "NC", "NCL", "NCHW", "NHWC", "HWCN", "NCDHW", "NDHWC"),
        *("FRACTAL_NZ", "FRACTAL_Z", "FRACTAL_Z_3D", "NC1HWC0", "NC1HWC0_C04", "NDC1HWC0"),
    )
}


def _literal(text: str) -> str:
    return '"' + "".join(f"\\{byte:03o}" for byte in text.encode(errors="replace")) + '"'


def _choose(key: str, given: Any, valid: dict[str, Any]) -> Any:
    if (found := valid.get(str(given).lower())) is None:
        raise ValueError(f"{key} must be one of {', '.join(valid)}, but is {given!r}")
    return found


def _entry(given: Any, *keys: str) -> dict[str, Any]:
    """With its keys in lower case. A misspelt one would otherwise leave a default in force."""
    for key in given:
        _choose("a key", key, dict.fromkeys(keys, True))
    return {key.lower(): value for key, value in given.items()}


def _option(entry: dict[str, Any]) -> Any:
    options = {name: name.upper() for name in ("required", "optional", "dynamic")}
    return _choose("`param_type`", entry.get("param_type", "required"), options)


def _tensor(method: str, entry: dict[str, Any]) -> str:
    entry = _entry(entry, "name", "param_type", "format", "type", "shape")
    types, formats = (
        given if isinstance(given, list) else [given]
        for given in (entry["type"], entry.get("format", []))
    )
    dtypes = ", ".join(f"ge::{_choose('`type`', name, BY_SPELLING).constant}" for name in types)
    labels = ", ".join(f"ge::FORMAT_{_choose('`format`', name, FORMATS)}" for name in formats)
    return (
        f"{method}({_literal(entry['name'])}).ParamType({_option(entry)})"
        f".DataType({{{dtypes}}}).Format({{{labels}}});"
    )


def _default(kind: str, value: Any) -> str:
    if kind == "string":
        return _literal(str(value))
    if isinstance(value, str):  # The vendor's tool has every default as text.
        value = json.loads(value.lower())
    if kind.startswith("list"):
        return "{" + ", ".join(_default(kind.removeprefix("list_"), item) for item in value) + "}"
    return f"static_cast<float>({float(value).hex()})" if kind == "float" else str(int(value))


def _attribute(entry: dict[str, Any]) -> str:
    entry = _entry(entry, "name", "param_type", "type", "default_value")
    kind = _choose("`type`", str(entry["type"]).replace("_", ""), TYPE_SPELLINGS)
    given = entry.get("default_value")
    default = "" if given in (None, "") else _default(kind, given)
    method = kind.title().replace("_", "")
    return f"Attr({_literal(entry['name'])}).AttrType({_option(entry)}).{method}({default});"


def _definition(entry: dict[str, Any]) -> str:
    entry = _entry(entry, "op", "language", "input_desc", "output_desc", "attr")
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", entry["op"]):
        raise ValueError(f"`op` must be a C identifier, but is {entry['op']!r}")
    lines = [_tensor("Input", tensor) for tensor in entry.get("input_desc", [])]
    lines += [_tensor("Output", tensor) for tensor in entry.get("output_desc", [])]
    lines += [_attribute(attribute) for attribute in entry.get("attr", [])]
    body = "".join(f"  op.{line}\n" for line in lines)
    return (
        f"[[maybe_unused]] static const bool defined_{entry['op']} = [] {{\n"
        f'  ops::OpDef op("{entry["op"]}");\n{body}  return true;\n}}();\n'
    )


def definitions(paths: list[Path], names: list[str]) -> str:
    """C++ for those of the operators `names` that one of the files declares."""
    text = '#include "register/op_def.h"\n'
    for path in paths:
        try:
            entries = json.loads(path.read_bytes())
            for entry in entries if isinstance(entries, list) else [entries]:
                if isinstance(entry, dict) and "output_desc" in entry and entry["op"] in names:
                    text += _definition(entry)
        except KeyError as error:
            raise BuildError(f"{path.name}: an entry must have the key {error}") from None
        except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
            raise BuildError(f"{path.name}: {error}") from None
    return text
