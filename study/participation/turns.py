"""Taking turns at SQLite's write lock, and at the pages that need it.

SQLite's own waiters sleep for ever longer between tries, so under a crowd the lock stands idle
while requests wait. A lock in the kernel wakes the next one at once. It only orders participants'
writes: the database's own lock still protects the data.
"""

import fcntl
import os
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from django.db import connections

_PAGE = threading.Lock()


def page_turn() -> AbstractContextManager[object]:
    """One page at a time in a process, or its other threads would hold up the one that writes."""
    return _PAGE if connections["default"].vendor == "sqlite" else nullcontext()


@contextmanager
def write_turn() -> Iterator[None]:
    database = connections["default"]
    if database.vendor != "sqlite" or database.in_atomic_block:
        yield
        return
    # The folder, because closing a descriptor of the file itself would drop SQLite's locks.
    folder = os.open(Path(database.settings_dict["NAME"]).parent, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)
