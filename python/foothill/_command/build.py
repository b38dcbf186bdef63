"""`foothill build`."""

import argparse

from .._builder import command
from .._kit import ROOT

SUMMARY = command.SUMMARY
configure = command.configure


def execute(arguments: argparse.Namespace) -> None:
    command.build(arguments, ROOT)
