"""The format as a JSON Schema. The reader takes its keys and limits from here."""

from typing import Any

from .. import _native
from .._builder.dtypes import BY_SPELLING

Schema = dict[str, Any]

VERSION = 1
MOST_ELEMENTS = 1 << 28
MOST_SEED = 2**63 - 1
SECONDS = (0.01, 86400)
DEFAULT_SECONDS = 60


def _object(*required: str, **properties: Schema) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(required),
        "additionalProperties": False,
    }


def _of(kind: str, description: str, **rules: Any) -> Schema:
    return {"type": kind, "description": description, **rules}


def _pair(description: str, *items: Schema) -> Schema:
    return _of("array", description, prefixItems=list(items), minItems=2, maxItems=2)


def _parameters(description: str, tensor: Schema) -> Schema:
    forms = [tensor, {"type": "array", "items": tensor}, {"type": "null"}]
    return _of("object", description, additionalProperties={"anyOf": forms})


def _any_case(word: str) -> str:
    return "".join(f"[{c}{c.upper()}]" if c.isalpha() else c for c in word)


_DTYPE = _of(
    "string",
    "Such as float32, float, FP32 or DT_FLOAT.",
    pattern=f"^({'|'.join(map(_any_case, BY_SPELLING))})$",
)
_SHAPE = _of(
    "array",
    "The size of each axis.",
    items={"type": "integer", "minimum": 0, "maximum": MOST_ELEMENTS},
    maxItems=_native.MAX_RANK,
)
_ERROR = _of("number", "The largest error that is no miss.", minimum=0)
_SHARE = _of("number", "The share of elements that may miss.", minimum=0, exclusiveMaximum=1)
_COMMENT = _of("string", "For people.")

TOLERANCE = _object(absolute=_ERROR, relative=_ERROR, ulp=_ERROR, share=_SHARE)
_JUDGING = {
    "tolerance": TOLERANCE,
    "err_threshold": _pair("An absolute error, and the share that may miss it.", _ERROR, _SHARE),
}
_INHERITED = {
    "golden": _of("string", "FILE.py:FUNCTION, or MODULE:FUNCTION."),
    **_JUDGING,
    "seed": _of("integer", "Of the drawn values.", minimum=0, maximum=MOST_SEED),
    "timeout": _of("number", "In seconds, for one case.", minimum=SECONDS[0], maximum=SECONDS[1]),
}
INPUT = _object(
    dtype=_DTYPE,
    shape=_SHAPE,
    range=_pair("Values are drawn evenly between these.", {"type": "number"}, {"type": "number"}),
    special=_of("boolean", "Mixes NaN, infinities, zeros and the dtype's extremes into them."),
    values=_of("array", "The values, flat or nested."),
    file=_of("string", "A .npy or raw file with the values."),
)
OUTPUT = _object(
    dtype=_DTYPE,
    shape=_SHAPE,
    zeroed=_of("boolean", "The kernel finds zeros there, and need not write every element."),
    file=_of("string", "A .npy or raw file with the expected values."),
    **_JUDGING,
)
CASE = _object(
    "inputs",
    name=_of("string", "Unique in the file.", minLength=1),
    comment=_COMMENT,
    inputs=_parameters("By the operator's names for them.", INPUT),
    outputs=_parameters("Only where the operator's own inference is not enough.", OUTPUT),
    attributes=_of("object", "By the operator's names for them."),
    **_INHERITED,
    sweep=_of("boolean", "False keeps --sweep from changing the shapes."),
    sweep_axis=_of("integer", "The largest input's axis to sweep. The others keep their sizes."),
)
FILE = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "title": f"Foothill test cases, version {VERSION}",
} | _object(
    "version",
    "cases",
    **{"$schema": _of("string", "For editors.")},
    version={"const": VERSION},
    comment=_COMMENT,
    operator=_of("string", "A built-in, or one of the folder's operators."),
    **_INHERITED,
    cases=_of("array", "They run in this order.", items=CASE, minItems=1),
)
