"""Finished builds, by the content of all that went into them. Any number of processes may share it.

An entry is `<key>/<version>/`. The key covers the toolchain, the options and the sources. Versions
differ in what else the compiler read, which each lists in its manifest. An entry appears by a
rename, and never changes.
"""

import fcntl
import hashlib
import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import BuildError
from .toolchain import Toolchain, compiler_command

MAX_ENTRIES = 200
MANIFEST = "manifest.json"
MESSAGES = "messages.txt"
ATTEMPTS = 3
ABANDONED_SECONDS = 24 * 3600


def location() -> Path:
    if chosen := os.environ.get("FOOTHILL_CACHE"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "foothill"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _contents(folder: Path, names: Iterable[str]) -> dict[str, str | None]:
    paths = {name: folder / name for name in sorted(names)}
    return {name: _digest(p.read_bytes()) if p.is_file() else None for name, p in paths.items()}


def _installation(root: Path) -> list[object]:
    compiler = compiler_command()
    files = [root / "lib64" / "libfoothill.so.0", Path(shutil.which(compiler[0]) or root)]
    for folder in (
        root / "include" / "ascendc",
        root / "share" / "foothill",
        Path(__file__).parent,
    ):
        files += sorted(path for path in folder.rglob("*") if path.suffix in (".h", ".py"))
    variables = [os.environ.get(name) for name in ("CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH")]
    return [
        compiler,
        variables,
        [(str(path), (s := path.stat()).st_size, s.st_mtime_ns) for path in files],
    ]


def _find(shelf: Path, folder: Path) -> Path | None:
    for manifest in shelf.glob(f"*/{MANIFEST}"):
        with suppress(
            OSError, ValueError, KeyError, TypeError
        ):  # It is being removed, or is damaged.
            recorded = json.loads(manifest.read_bytes())
            whole = _contents(manifest.parent, recorded["made"]) == recorded["made"]
            if whole and _contents(folder, recorded["read"]) == recorded["read"]:
                os.utime(manifest.parent)
                return manifest.parent
    return None


@contextmanager
def _turn(cache: Path, key: str) -> Iterator[None]:
    """So that the same build is not made twice at once. Lock files are few, and never removed."""
    with (cache / f"lock-{key[:2]}").open("a") as file:
        with suppress(OSError):  # Where there are no locks, the rename still keeps entries whole.
            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def _tidy(cache: Path) -> None:
    with suppress(OSError):  # Another process may be at it too.
        entries = [path.parent for path in cache.glob(f"*/*/{MANIFEST}")]
        entries = [path for path in entries if not path.parent.name.startswith("work-")]
        for entry in sorted(entries, key=os.path.getmtime)[:-MAX_ENTRIES]:
            shutil.rmtree(entry)
            with suppress(OSError):
                entry.parent.rmdir()
        for work in cache.glob("work-*"):
            if time.time() - work.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(work)


def _build(
    shelf: Path, tools: Toolchain, sources: Sequence[str], make: Callable[[Toolchain, Path], None]
) -> Path | None:
    """None if a file changed meanwhile, so that the result may be of neither version."""
    started = tools.work.stat().st_ctime_ns
    before = _contents(tools.folder, sources)
    (result := tools.work / "result").mkdir()
    make(tools, result)
    read = _contents(tools.folder, {*sources, *tools.inputs()})
    others = (tools.folder / name for name in read.keys() - before.keys())
    now = time.time_ns()
    if any(read[name] != before[name] for name in before) or any(
        path.exists() and started < path.stat().st_ctime_ns <= now for path in others
    ):
        return None
    (result / MESSAGES).write_text("".join(tools.messages), encoding="utf-8")
    made = _contents(result, (path.name for path in result.iterdir()))
    (result / MANIFEST).write_text(json.dumps({"read": read, "made": made}), encoding="utf-8")
    # A name of its own, since a process that has loaded a library never loads that path again.
    entry = shelf / _digest(json.dumps([read, tools.work.name]).encode())
    shelf.mkdir(exist_ok=True)
    return result.rename(entry)


def cached(
    root: Path,
    folder: Path,
    sources: Sequence[Path],
    flags: Sequence[str],
    make: Callable[[Toolchain, Path], None],
) -> Path:
    """The folder that `make` has filled, now or for the same content earlier."""
    names = [*map(str, sources), *(flag[1:] for flag in flags if flag.startswith("@"))]
    cache = location()
    try:
        key = _digest(json.dumps([_installation(root), flags, _contents(folder, names)]).encode())
        if entry := _find(cache / key, folder):
            return entry
        cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        with _turn(cache, key):
            for _ in range(ATTEMPTS):
                with tempfile.TemporaryDirectory(prefix="work-", dir=cache) as work:
                    tools = Toolchain(root, folder, Path(work), flags)
                    if entry := _find(cache / key, folder) or _build(
                        cache / key, tools, names, make
                    ):
                        _tidy(cache)
                        return entry
    except OSError as error:
        raise BuildError(
            f"{error.filename or cache}: {error.strerror}; FOOTHILL_CACHE chooses where builds are "
            "kept"
        ) from None
    raise BuildError("the sources must not change during a build, but did so each time")
