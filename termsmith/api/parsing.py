"""Reading a request's body."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import IO, Any

from rest_framework.exceptions import ValidationError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import JSONParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

# In JSON that was valid UTF-8, these can only have come from an escape.
_SUSPECT = re.compile(rb"\\u(0000|d[89a-f])", re.IGNORECASE)
_UNSTORABLE = re.compile(r"(?<!\\)(\\\\)*\\u0000|[\ud800-\udfff]")


class StorableJson(JSONParser):
    """JSON in UTF-8 with no null character and no half of a surrogate pair, not even in a key."""

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        data = super().parse(stream, media_type, {"encoding": "utf-8"})
        stream.seek(0)
        if _SUSPECT.search(stream.read()) and _UNSTORABLE.search(json.dumps(data, ensure_ascii=False)):
            raise ValidationError("The body holds a null character, or half of a surrogate pair.")
        return data


class OneAnswer(DefaultContentNegotiation):
    """Each route has one kind of answer, so `Accept` decides nothing, and `?format=` is the route's own."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        (renderer,) = renderers
        return renderer, renderer.media_type
