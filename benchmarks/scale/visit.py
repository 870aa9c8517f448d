from dataclasses import dataclass
from typing import Any

PAGE_MILLISECONDS = 300
# For an action on a whole round, such as drawing a sample or sharing out somebody's work.
BULK_MILLISECONDS = 10_000


@dataclass(frozen=True, slots=True)
class Visit:
    """A request to time. With a body it is a POST: JSON to the API, and a form elsewhere.

    `who` is an account's name, or empty for somebody who is not signed in.
    """

    who: str
    path: str
    label: str = ""
    is_htmx: bool = False
    body: dict[str, Any] | None = None
    status: int = 200
    aim: int = PAGE_MILLISECONDS
