"""The API for reading and correcting a document's text. Every call answers with the document."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.views import signed_in
from annotate import correcting
from annotate.api import validated
from annotate.documents import document_json, open_document
from corpus.text import KIND_NAMES

BLOCK_CHARACTERS = 100_000


class CorrectionSerializer(serializers.Serializer[Any]):
    op = serializers.ChoiceField(
        ["rewrite", "join"], help_text="`join` joins the block to the one before it."
    )
    revision = serializers.IntegerField(min_value=0)
    start = serializers.IntegerField(min_value=0)
    old = serializers.CharField(trim_whitespace=False, help_text="The block’s words.")
    text = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=BLOCK_CHARACTERS,
        help_text="For `rewrite`. Each line becomes a block, and an empty text removes it.",
    )
    kind = serializers.ChoiceField(list(KIND_NAMES), required=False, help_text="For `rewrite`, a new kind.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["op"] == "rewrite" and "text" not in attrs:
            raise serializers.ValidationError("The op rewrite needs text.")
        return attrs


@api_view(["GET"])
def document(request: Request, document_id: int) -> Response:
    return Response(document_json(*open_document(signed_in(request), document_id)))


@api_view(["POST"])
def correct(request: Request, document_id: int) -> Response:
    access, found = open_document(signed_in(request), document_id)
    sent = validated(CorrectionSerializer, request.data)
    block = (access, found.pk, sent["revision"], sent["start"], sent["old"])
    if sent["op"] == "join":
        correcting.join_block(*block)
    else:
        correcting.rewrite_block(*block, sent["text"], sent.get("kind"))
    found.refresh_from_db()
    return Response(document_json(access, found))


@api_view(["DELETE"])
def revert(request: Request, document_id: int, correction_id: int) -> Response:
    access, found = open_document(signed_in(request), document_id)
    correcting.revert(access, get_object_or_404(found.corrections, pk=correction_id))
    found.refresh_from_db()
    return Response(document_json(access, found))
