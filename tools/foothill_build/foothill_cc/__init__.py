"""The compiler driver for Ascend C."""
