"""Users' own operators and kernels, from Python."""

from pathlib import Path

ROOT = Path(__file__).parent.parent
"""The package is an installation of the C library too, with `bin`, `include` and `lib64`."""
