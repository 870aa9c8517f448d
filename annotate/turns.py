"""On SQLite, one process's saves take turns, from the moment that they arrive.

SQLite has one writer anyway, and lets one who finds it busy sleep for up to 100 ms. Threads that wait here
are woken at once. Nothing but speed depends on this.
"""

import threading
from collections.abc import Callable

from django.core.exceptions import MiddlewareNotUsed
from django.db import connection
from django.http import HttpRequest, HttpResponse

Handler = Callable[[HttpRequest], HttpResponse]

# Past this, another process has the database, and each save had better wait for it by its own clock.
_PATIENCE_SECONDS = 1
# A longer body may be slow to arrive, and must not hold up the others.
_SHORT_BYTES = 1000


def saves_in_turn(get_response: Handler) -> Handler:
    if connection.vendor != "sqlite":
        raise MiddlewareNotUsed
    turn = threading.Lock()

    def middleware(request: HttpRequest) -> HttpResponse:
        has_turn = _is_short_save(request) and turn.acquire(timeout=_PATIENCE_SECONDS)
        try:
            return get_response(request)
        finally:
            if has_turn:
                turn.release()

    return middleware


def _is_short_save(request: HttpRequest) -> bool:
    length = request.META.get("CONTENT_LENGTH", "")
    return request.path.endswith("/changes/") and length.isdecimal() and int(length) <= _SHORT_BYTES
