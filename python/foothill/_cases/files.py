"""The files that cases name."""

from pathlib import Path

from .. import _dtypes
from .._support import array_files
from .._support.array_files import Layout, Shape
from .._typing import NumPyArray


def find(folder: Path, name: str) -> Path | None:
    """As Windows would, where the name as it stands finds nothing."""
    try:
        if (folder / name).is_file():
            return folder / name
        path = folder
        for part in Path(name.replace("\\", "/")).parts:
            if (path / part).exists():
                path /= part
                continue
            (path,) = (other for other in path.iterdir() if other.name.lower() == part.lower())
        return path if path.is_file() else None
    except (OSError, ValueError):  # No such folder, or no single match.
        return None


def mapped(path: Path, dtype: str | None, shape: Shape | None) -> NumPyArray:
    """A .npy file has its own dtype and shape. With a dtype, the case says that another is raw."""
    layout = Layout(None if dtype is None else _dtypes.in_numpy(dtype), shape)
    return array_files.open_array(str(path), layout, raw_suffixes=None).array
