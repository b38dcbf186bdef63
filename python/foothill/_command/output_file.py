"""An output that appears whole or not at all."""

import errno
import os
import secrets
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from .._support.errors import CommandError, file_errors_reported

STDOUT = 1


def is_stdout(path: str) -> bool:
    with suppress(OSError):
        return path == "-" or os.path.samestat(Path(path).stat(), os.fstat(STDOUT))
    return False


def _reserve(file: BinaryIO, size: int, folder: Path) -> None:
    # Asked first, since a reservation that fails has filled the disk for a moment.
    disk = shutil.disk_usage(folder)
    if disk.total and size > disk.free:
        raise OSError(errno.ENOSPC, f"it needs {size:,} bytes, but {disk.free:,} are free")
    try:
        os.posix_fallocate(file.fileno(), 0, size)
    except OSError as error:
        if error.errno not in (errno.EOPNOTSUPP, errno.EINVAL):
            raise


@contextmanager
def _replacing(target: Path, old: os.stat_result | None, size: int) -> Iterator[BinaryIO]:
    if old and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    temporary = target.with_name(f".foothill-{secrets.token_hex(8)}.part")
    mode = old.st_mode & 0o777 if old else 0o666
    try:
        with open(temporary, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as file:
            if old:
                with suppress(OSError):  # Not every user or file system allows these.
                    os.fchmod(file.fileno(), mode)
                    os.fchown(file.fileno(), old.st_uid if os.geteuid() == 0 else -1, old.st_gid)
            if size:
                _reserve(file, size, target.parent)
            yield file
            file.flush()
            os.fsync(file.fileno())  # Or a power cut could leave the name without the data.
        temporary.replace(target)
    except BaseException:
        with suppress(OSError):
            temporary.unlink()
        raise


@contextmanager
def output_file(path: str, size: int = 0) -> Iterator[BinaryIO]:
    """Reserves `size` bytes. A link is followed, and a device or a pipe is written directly."""
    with file_errors_reported("write", path):
        if is_stdout(path):
            if os.isatty(STDOUT):
                raise CommandError(f"cannot write {path}: binary data is not for a terminal")
            sys.stdout.flush()
            with open(STDOUT, "wb", closefd=False) as stream:
                yield stream
            return
        try:
            old = Path(path).stat()
        except FileNotFoundError:
            old = None
        if path.endswith(("/", "/.")) or (old and stat.S_ISDIR(old.st_mode)):
            raise CommandError(f"the output must be a file, but {path!r} names a folder")
        is_stream = old and not stat.S_ISREG(old.st_mode)
        with (
            Path(path).open("wb")
            if is_stream
            else _replacing(Path(path).resolve(), old, size) as file
        ):
            yield file
