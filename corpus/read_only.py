"""Keeping an archived project read-only by every page and API route, including those not written yet.

All of them pass `access.enter`, which knows the project but not the request. This tells it the request.
"""

from collections.abc import Callable
from contextvars import ContextVar

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from corpus.projects import Archived

_request = ContextVar[HttpRequest | None]("request", default=None)


def is_writing() -> bool:
    """Whether a request is being served that may change a project."""
    request = _request.get()
    if request is None or request.method in ("GET", "HEAD", "OPTIONS"):
        return False
    return not is_open_when_archived(request)


def is_open_when_archived(request: HttpRequest) -> bool:
    match = request.resolver_match
    return match is not None and match.url_name in settings.OPEN_WHEN_ARCHIVED


class ArchiveMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        token = _request.set(request)
        try:
            return self.get_response(request)
        finally:
            _request.reset(token)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Archived):
            return None
        context = {"project": error.project, "reason": error.message}
        return render(request, "corpus/archived.html", context, status=409)
