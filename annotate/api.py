"""The API for an annotator's own sheets."""

from typing import Any

from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.views import signed_in
from annotate import concordance as occurrences
from annotate.blindness import own_sheet
from annotate.changes import why_frozen
from annotate.history import change_json
from annotate.queue import own_sheets, sheet_json
from corpus.access import enter
from corpus.projects import project_named


class WordsSerializer(serializers.Serializer[Any]):
    words = serializers.CharField(max_length=300)


class _Pages(CursorPagination):
    page_size = 500
    ordering = "pk"


class _NewestFirst(CursorPagination):
    page_size = 100
    ordering = "-pk"


def validated(serializer: type[serializers.Serializer[Any]], data: Any) -> dict[str, Any]:
    bound = serializer(data=data)
    bound.is_valid(raise_exception=True)
    return dict(bound.validated_data)


@api_view(["GET"])
def sheets(request: Request, project: str) -> Response:
    pages, access = _Pages(), enter(signed_in(request), project_named(project))
    results = [
        {
            "id": own.pk,
            "document": own.entry.document.name,
            "round": own.entry.round.name,
            "status": own.status,
        }
        for own in pages.paginate_queryset(own_sheets(access), request) or []
    ]
    return Response({"results": results, "next": pages.get_next_link()})


@api_view(["GET"])
def sheet(request: Request, sheet_id: int) -> Response:
    _, own = own_sheet(signed_in(request), sheet_id)
    return Response(sheet_json(own))


@api_view(["GET"])
def history(request: Request, sheet_id: int) -> Response:
    _, own = own_sheet(signed_in(request), sheet_id)
    pages, is_frozen = _NewestFirst(), bool(why_frozen(own))
    rows = pages.paginate_queryset(own.changes.all(), request) or []
    results = [change_json(change, is_frozen=is_frozen) for change in rows]
    return Response({"results": results, "next": pages.get_next_link()})


@api_view(["GET"])
def concordance(request: Request, sheet_id: int) -> Response:
    _, own = own_sheet(signed_in(request), sheet_id)
    return Response(occurrences.concordance(own, **validated(WordsSerializer, request.query_params)))


@api_view(["GET"])
def usage(request: Request, sheet_id: int) -> Response:
    _, own = own_sheet(signed_in(request), sheet_id)
    return Response(
        {"classes": occurrences.own_classes(own, **validated(WordsSerializer, request.query_params))}
    )
