"""Turns the records of launches into findings, a summary for the terminal, and a page."""
