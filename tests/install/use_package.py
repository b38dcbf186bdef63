"""Run by the Python of an installed package."""

import importlib.resources
import subprocess
import sys
from pathlib import Path

import numpy as np

import foothill

angle = np.linspace(-9, 9, 100_000)
np.testing.assert_allclose(foothill.polar(2.0, angle), 2 * np.exp(1j * angle), 1e-14)
matrix = np.vander([1.0, 2.0, 3.0])
np.testing.assert_allclose(foothill.matmul(matrix, foothill.inv(matrix)), np.eye(3), atol=1e-13)
for name in "py.typed", "_operators.pyi":
    assert (importlib.resources.files(foothill) / name).is_file(), name

np.save("angle.npy", angle)
command = Path(sys.executable).with_name("foothill")
subprocess.run([command, "run", "polar", "2", "angle.npy", "-o", "polar.npy"], check=True)
np.testing.assert_allclose(np.load("polar.npy"), 2 * np.exp(1j * angle), 1e-14)
