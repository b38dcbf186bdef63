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
    "The dtype. The names float32, float, FP32 and DT_FLOAT all mean the same.",
    pattern=f"^({'|'.join(map(_any_case, BY_SPELLING))})$",
)
_SHAPE = _of(
    "array",
    "The size of each axis.",
    items={"type": "integer", "minimum": 0, "maximum": MOST_ELEMENTS},
    maxItems=_native.MAX_RANK,
)
_ERROR = _of("number", "The absolute error that an element may have.", minimum=0)
_SHARE = _of(
    "number", "The share of elements that may miss; 0 by default.", minimum=0, exclusiveMaximum=1
)
_COMMENT = _of("string", "A note for people, which is ignored.")

TOLERANCE = _object(
    absolute=_ERROR,
    relative=_of("number", "A further error, as a part of the expected magnitude.", minimum=0),
    ulp=_of("number", "The error in steps of the dtype, from the unrounded value.", minimum=0),
    share=_SHARE,
) | {"description": "How far a result may be off. The innermost tolerance holds."}
_JUDGING = {
    "tolerance": TOLERANCE,
    "err_threshold": _pair("An absolute error, and the share that may miss it.", _ERROR, _SHARE),
}
_INHERITED = {
    "golden": _of(
        "string", "What computes the expected values: FILE.py:FUNCTION or MODULE:FUNCTION."
    ),
    **_JUDGING,
    "seed": _of(
        "integer", "The seed of the drawn values; 0 by default.", minimum=0, maximum=MOST_SEED
    ),
    "timeout": _of(
        "number",
        f"The seconds that one case may take; {DEFAULT_SECONDS} by default.",
        minimum=SECONDS[0],
        maximum=SECONDS[1],
    ),
}
INPUT = _object(
    dtype=_DTYPE,
    shape=_SHAPE,
    range=_pair(
        "Values are drawn evenly between these two, for each part of a complex value. "
        "The default is -1 to 1, or -100 to 100 for integers.",
        {"type": "number"},
        {"type": "number"},
    ),
    special=_of(
        "boolean", "Puts NaN, infinities, zeros and the dtype's extremes in one element of eight."
    ),
    values=_of("array", 'The values, flat or nested. Write "nan", "inf" and "1-2j" as strings.'),
    file=_of("string", "A .npy file, or a raw one of `dtype`. The path is relative to this file."),
)
OUTPUT = _object(
    dtype=_DTYPE,
    shape=_SHAPE,
    zeroed=_of("boolean", "The kernel finds zeros there, so it may add to them or leave gaps."),
    file=_of(
        "string", "A .npy or raw file with the expected values, in place of the golden function's."
    ),
    **_JUDGING,
)
CASE = _object(
    "inputs",
    name=_of("string", "A name that is unique in the file.", minLength=1),
    comment=_COMMENT,
    inputs=_parameters(
        "The inputs, by the operator's names for them. A list parameter takes a list. "
        "An optional input may be null, or be left out.",
        INPUT,
    ),
    outputs=_parameters(
        "The outputs, by name. They need a dtype and a shape only if the operator infers them "
        "wrongly. If it infers nothing, the golden function's shape is used.",
        OUTPUT,
    ),
    attributes=_of("object", "The attributes, by the operator's names for them."),
    **_INHERITED,
    sweep=_of("boolean", "False keeps --sweep from changing the shapes."),
    sweep_axis=_of(
        "integer",
        "The axis of the largest input that --sweep changes, while the others keep their sizes. "
        "By default it changes the last axis that is longer than 1, and gives the others size 1.",
    ),
)
FILE = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "title": f"Foothill test cases, version {VERSION}",
} | _object(
    "version",
    "cases",
    **{"$schema": _of("string", "Where an editor finds this schema.")},
    version={"const": VERSION, "description": f"The version of the format, {VERSION}."},
    comment=_COMMENT,
    operator=_of(
        "string",
        "One of the folder's several operators. In a folder without op_kernel it names a built-in, "
        "whose parameters have their Python names and whose output is `out`.",
    ),
    **_INHERITED,
    cases=_of("array", "The cases, which run in this order.", items=CASE, minItems=1),
)
