"""A request that ended in an exception: an outage that will pass, or a fault of ours to be looked up."""

import errno
import logging
import re
import secrets
import sys
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core.signals import got_request_exception
from django.db import InterfaceError, OperationalError
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse

from termsmith.error_pages import Problem, answer

logger = logging.getLogger(__name__)

_FAILURE = "termsmith.failure"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_POSTGRES_DISK_FULL = "53100"
_KEPT = "Work that was saved is safe, and open pages send the rest by themselves."
_DISK_FULL = Problem(
    503,
    "unavailable",
    "The server is out of space",
    ("The server’s disk is full, so this could not be done. Please tell whoever runs the server.", _KEPT),
)
_DATABASE_DOWN = Problem(
    503,
    "unavailable",
    "Back in a moment",
    (
        "The database cannot be reached. Reload this page in a minute. If that does not help, "
        "tell whoever runs the server.",
        _KEPT,
    ),
)


@receiver(got_request_exception)
def _remember(request: HttpRequest | None = None, **details: Any) -> None:
    """Django turns an exception into a response at once, and shows a middleware only those of views."""
    if request is not None:
        request.META.setdefault(_FAILURE, sys.exception())


def explained(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Log the failure behind a 500, and say more than Django's page can."""
    error, what = request.META.pop(_FAILURE, None), f"{request.method} {request.path}"
    if problem := _outage(error):
        cause = "The disk is full" if problem is _DISK_FULL else "The database cannot be used"
        logger.error("%s, so %s failed: %s", cause, what, " ".join(str(error).split()))
        response = answer(request, problem)
        response["Retry-After"] = "10"
        return response
    reference = _request_id(request)
    logger.error("Request %s failed: %s", reference, what, exc_info=error)
    if settings.DEBUG:
        return response
    paragraphs = (
        "Nothing was half stored.",
        f"Tell whoever runs the server that request `{reference}` failed. The log has the cause.",
    )
    return answer(request, Problem(500, "server_error", "Something went wrong", paragraphs))


def _request_id(request: HttpRequest) -> str:
    """The start of the proxy's, if it gave one, so that one search finds the request in both logs."""
    given = request.META.get("HTTP_X_REQUEST_ID", "") if settings.PROXIES else ""
    return given[:12] if re.match(r"[0-9a-f]{12}", given) else secrets.token_hex(6)


def _outage(error: BaseException | None) -> Problem | None:
    chain = list(_with_causes(error))
    if any(map(_is_lack_of_room, chain)):
        return _DISK_FULL
    # SQLite calls a faulty query "operational" too, and no waiting mends that.
    if any(getattr(each, "sqlite_errorname", None) == "SQLITE_ERROR" for each in chain):
        return None
    return (
        _DATABASE_DOWN if any(isinstance(each, OperationalError | InterfaceError) for each in chain) else None
    )


def _with_causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _is_lack_of_room(error: BaseException) -> bool:
    return (
        (isinstance(error, OSError) and error.errno in _NO_ROOM)
        or getattr(error, "sqlite_errorname", None) == "SQLITE_FULL"
        or getattr(error, "sqlstate", None) == _POSTGRES_DISK_FULL
    )
