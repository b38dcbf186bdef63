"""What a project's CMakePresets.json says about how to deliver its operators."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import BuildError

FILE_NAME = "CMakePresets.json"
USUAL_VENDOR = "customize"
CMAKE_TRUE = ("1", "ON", "TRUE", "Y", "YES")

TEMPLATE = {
    "version": 1,
    "configurePresets": [
        {
            "name": "default",
            "cacheVariables": {
                "vendor_name": {"type": "STRING", "value": USUAL_VENDOR},
                "ASCEND_PACK_SHARED_LIBRARY": {"type": "BOOL", "value": "False"},
            },
        }
    ],
}


@dataclass(frozen=True)
class Presets:
    vendor: str = USUAL_VENDOR
    packs_libraries: bool = False  # As a CMake package, for a program to link with.


def read(folder: Path) -> Presets:
    """Of the preset "default", which the vendor's build script uses."""
    if not (path := folder / FILE_NAME).is_file():
        return Presets()
    try:
        presets = json.loads(path.read_bytes()).get("configurePresets", [])
        given: dict[str, Any] = next(
            (x.get("cacheVariables", {}) for x in presets if x["name"] == "default"), {}
        )
        values = {k: x["value"] if isinstance(x, dict) else x for k, x in given.items()}
    except (AttributeError, KeyError, OSError, TypeError, ValueError) as error:
        raise BuildError(f"{path} must hold CMake's presets, but does not: {error!r}") from None
    vendor = values.get("vendor_name", USUAL_VENDOR)
    if not isinstance(vendor, str) or not re.fullmatch(r"\w[\w.+-]*", vendor, re.ASCII):
        raise BuildError(f"{path}: `vendor_name` must be a plain file name, but is {vendor!r}")
    return Presets(vendor, str(values.get("ASCEND_PACK_SHARED_LIBRARY")).upper() in CMAKE_TRUE)
