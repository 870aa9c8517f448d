"""Telling trouble with the machine, which passes, from a fault in a job."""

import errno
import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import InterfaceError, OperationalError

logger = logging.getLogger(__name__)


def outage_behind(error: BaseException) -> str:
    """What is wrong with the machine rather than with the job, if that is the cause."""
    is_full = (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        or getattr(error.__cause__, "sqlite_errorname", "") == "SQLITE_FULL"
        or getattr(error.__cause__, "sqlstate", "") == "53100"
    )
    if is_full:
        return "The disk is full."
    return "The database could not be used." if isinstance(error, OperationalError | InterfaceError) else ""


@contextmanager
def waiting_out(what: str) -> Iterator[None]:
    """For work that the next sweep brings back anyway. An outage gets a line in the log, not a traceback."""
    try:
        yield
    except Exception as error:
        if not (outage := outage_behind(error)):
            raise
        logger.warning("%s waits. %s (%s)", what, outage, error)
