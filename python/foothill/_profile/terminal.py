"""The profile as plain text."""

import textwrap
from collections.abc import Iterator, Sequence

from . import findings, overview
from .launch import Launch
from .sources import Sources

WIDTH = 100


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, WIDTH, initial_indent="  ", subsequent_indent="  ")


def _of_launch(launch: Launch, sources: Sources) -> Iterator[str]:
    for label, value, detail in overview.figures(launch):
        yield f"  {label:16}{value:12} {detail}"
    for report in launch.reports:
        yield ""
        yield from str(report).split("\n")
    found = findings.find(launch, sources)
    for finding in found:
        yield ""
        yield f"finding[{finding.name}]: {finding.title} ({overview.saving(finding, launch)})"
        yield from _wrapped(finding.evidence)
        yield from (f"    {site}  {sources.text(site)}".rstrip() for site in finding.sites)
        yield from _wrapped(f"help: {finding.remedy}")
    if not found:
        yield ""
        yield overview.without_findings(launch)


def lines(launches: Sequence[Launch], sources: Sources) -> Iterator[str]:
    """They still hold whatever characters the user's files do."""
    for number, launch in enumerate(launches, 1):
        if len(launches) > 1:
            yield f"Launch {number} of {len(launches)}: {launch.kernel}"
        yield from _of_launch(launch, sources)
        yield ""
    yield overview.CAVEAT
