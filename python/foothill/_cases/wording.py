"""Results in words, for the terminal and for reports."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from .._kit.launches import Report
from .model import Tolerance
from .results import Comparison, Result


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _tolerance(tolerance: Tolerance) -> str:
    if tolerance.ulp is not None:
        return f"{tolerance.ulp:g} ULP"
    terms = [f"{tolerance.absolute:g}"] if tolerance.absolute or not tolerance.relative else []
    return " + ".join(terms + [f"{tolerance.relative:g} * |expected|"] * bool(tolerance.relative))


def failure(compared: Comparison) -> str:
    faults = []
    if compared.unwritten:
        faults.append(f"{compared.unwritten:,} never written")
    if compared.misses:
        allowed = f" ({compared.allowed_misses:,} may be)" * bool(compared.tolerance.share)
        faults.append(f"{compared.misses:,} off by over {_tolerance(compared.tolerance)}{allowed}")
    if compared.not_finite:
        faults.append(f"{compared.not_finite:,} of those with a NaN or an infinity")
    return f"{compared.output} has {counted(compared.elements, 'element')}: {', '.join(faults)}"


def _worst(compared: Comparison) -> str:
    if (worst := compared.worst) is None:
        return f"{compared.output} is empty"
    place = f"{compared.output}{list(worst.index) or ''}"
    if not worst.is_written:
        return f"first unwritten: {place}, expected {worst.expected}"
    part = f" ({worst.part} part)" if worst.part else ""
    error = f"{worst.error:.3g}{' ULP' * (compared.tolerance.ulp is not None)}"
    core = "" if worst.core is None else f", written by core {worst.core}"
    return f"worst: {place}{part} = {worst.got}, expected {worst.expected}, error {error}{core}"


def _report(report: Report, folder: Path | None) -> list[str]:
    lines = str(report).split("\n")
    for file, number in dict.fromkeys((party.file, party.line) for party in report.parties):
        with suppress(OSError, IndexError):  # A built-in's sources are not installed.
            if folder and number > 0:
                code = (folder / file).read_bytes().splitlines()[number - 1]
                lines.append(f"  {file}:{number} | {code.decode(errors='replace').strip()}")
    return lines


def details(result: Result, folder: Path | None, reports: Iterable[Report]) -> list[str]:
    """Lines, which may hold any character."""
    lines = result.message.split("\n") if result.message else []
    lines += result.trace.splitlines()
    lines += [_worst(x) for x in result.comparisons if not (result.fault and x.passed)]
    lines += [line for report in reports for line in _report(report, folder)]
    lines += [f"warning: {result.note}"] * bool(result.note)
    if shrunk := result.shrunk:
        lines.append(f"shrunk to {shrunk.case.summary}:")
        lines += [f"  {line}" for line in details(shrunk, folder, ())]
    return lines
