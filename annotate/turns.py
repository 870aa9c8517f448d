"""Saves take turns at SQLite's one write lock."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

# Past this, another process has the database, and each save had better wait for it by its own clock.
_PATIENCE_SECONDS = 1
_turn = threading.Lock()


@contextmanager
def in_turn() -> Iterator[None]:
    """SQLite lets a writer who finds it busy sleep for up to 100 ms, however soon it is free again.

    The threads of one process wait here instead, and are woken at once. Nothing but speed depends on it.
    """
    # Inside a transaction the write lock is ours already, and whoever has the turn is waiting for us.
    must_wait = connection.vendor == "sqlite" and not connection.in_atomic_block
    has_turn = must_wait and _turn.acquire(timeout=_PATIENCE_SECONDS)
    try:
        yield
    finally:
        if has_turn:
            _turn.release()
