"""Figures of src/aicore/machine that a launch's record lacks. A test holds them to the model."""

CYCLE = 1 / 1800  # Times are in microseconds.
COPY_START = 100 * CYCLE
ISSUE = 4 * CYCLE
BYTES_PER_MICROSECOND = 1.6e6
SPANS_PER_BLOCK = 1024

PIPES = {"S": "scalar", "MTE2": "copy in", "V": "vector", "MTE3": "copy out"}
COPY_PIPES = ("MTE2", "MTE3")
