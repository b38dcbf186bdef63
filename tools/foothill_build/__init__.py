"""Builds an operator's folder, or a bare kernel, into a shared library. It needs only Python."""
