"""Saving terms over HTTP: one at a time, and from many writers at once."""

import json
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, HTTPException

from benchmarks.peers.site import HOST, Failure
from benchmarks.peers.tool import Person, Span, Tool

TERMS_A_DOCUMENT = 20
_TIMEOUT_SECONDS = 60


def words(text: str) -> list[tuple[int, int]]:
    """The ranges that are saved as terms."""
    return [match.span() for match in re.finditer(r"[A-Za-z]{3,}", text)][:TERMS_A_DOCUMENT]


class Writer:
    """Marks word after word in documents of their own, through `http.client`, which is light on the cores."""

    def __init__(self, tool: Tool, person: Person, documents: Iterable[int]) -> None:
        self.tool, self.person = tool, person
        self.acknowledged: list[Span] = []
        self.errors = 0
        self._spans: Iterator[Span] = (Span(d, *word) for d in documents for word in words(tool.texts[d]))
        cookie = "; ".join(f"{name}={value}" for name, value in person.cookies.items())
        self._headers = person.headers | {"Cookie": cookie, "Content-Type": "application/json"}
        self._connection = HTTPConnection(HOST, tool.site.port, timeout=_TIMEOUT_SECONDS)

    def milliseconds(self, saves: int) -> list[float]:
        """How long each of so many saves took, but for those that failed."""
        with closing(self._connection):
            times = [self._save() for _ in range(saves)]
        return [1000 * seconds for seconds in times if seconds is not None]

    def saves_until(self, deadline: float) -> int:
        before = len(self.acknowledged)
        with closing(self._connection):
            while time.perf_counter() < deadline:
                self._save()
        return len(self.acknowledged) - before

    def lost(self) -> int:
        """How many acknowledged terms the tool does not have exactly once."""
        documents = {span.document for span in self.acknowledged}
        stored = [span for document in documents for span in self.tool.stored(self.person, document)]
        return sum(stored.count(span) != 1 for span in self.acknowledged)

    def _save(self) -> float | None:
        if (span := next(self._spans, None)) is None:
            raise Failure(f"{self.tool.title} has had every word marked. Give more --documents.")
        path, content = self.tool.saving(self.person, span)
        body, start = json.dumps(content).encode(), time.perf_counter()
        try:
            self._connection.request("POST", path, body, self._headers)
            response = self._connection.getresponse()
            response.read()
            is_saved = response.status in (200, 201)
        except (OSError, HTTPException):
            self._connection.close()
            is_saved = False
        if not is_saved:
            self.errors += 1
            return None
        self.acknowledged.append(span)
        return time.perf_counter() - start


def saves_a_second(writers: Sequence[Writer], seconds: float) -> float:
    """Each sends a save as soon as their last is answered. The clock runs until all have their answers."""
    with ThreadPoolExecutor(len(writers)) as pool:
        start = time.perf_counter()
        saves = sum(pool.map(lambda writer: writer.saves_until(start + seconds), writers))
        return saves / (time.perf_counter() - start)
