from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Visit:
    """A request to time. With a body it is a POST: JSON to the API, and a form elsewhere."""

    who: str
    path: str
    label: str = ""
    is_htmx: bool = False
    body: dict[str, Any] | None = None
