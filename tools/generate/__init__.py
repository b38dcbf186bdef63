"""Turns the operators' declarations into headers, entry points and a reference."""
