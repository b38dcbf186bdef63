"""A bar on stderr, if that is a terminal."""

import threading
from typing import NoReturn

from tqdm import tqdm

tqdm.monitor_interval = 0  # It would start a thread.
tqdm.set_lock(threading.RLock())  # Its own needs a semaphore, which not every sandbox has.


def progress_bar(label: str, total: int) -> "tqdm[NoReturn]":
    return tqdm(desc=label, total=total, unit="", unit_scale=True, leave=False, disable=None)
