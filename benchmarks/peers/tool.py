"""What the benchmark needs of a tool, and a person who uses one."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import requests
from playwright.sync_api import Page

from benchmarks.peers.site import PATIENCE_SECONDS, Site

CLASSES = ("tech", "tool", "other")
# Of accounts that last as long as the run, on loopback.
PASSWORD = "only for this benchmark"


class Span(NamedTuple):
    """A term. `document` is its text's position among those that were loaded."""

    document: int
    start: int
    end: int


class Person:
    """Somebody with cookies, who sends what the tool's own page would."""

    def __init__(self, site: Site, name: str, csrf_cookie: str = "csrftoken") -> None:
        self.site, self.name, self._csrf_cookie = site, name, csrf_cookie
        self._session = requests.Session()
        self._session.trust_env = False
        self.more_headers: dict[str, str] = {}

    @property
    def cookies(self) -> dict[str, str]:
        return self._session.cookies.get_dict()

    @property
    def headers(self) -> dict[str, str]:
        return {"X-CSRFToken": self.cookies.get(self._csrf_cookie, ""), **self.more_headers}

    def get(self, path: str) -> requests.Response:
        return self._request("GET", path)

    def post(self, path: str, **content: Any) -> requests.Response:
        return self._request("POST", path, **content)

    def _request(self, method: str, path: str, **content: Any) -> requests.Response:
        url = self.site.url + path.removeprefix(self.site.url)
        # A new connection each time: a server may have closed one that has long been idle.
        with self._session as session:
            response = session.request(method, url, headers=self.headers, timeout=PATIENCE_SECONDS, **content)
        if not response.ok:
            raise self.site.failure(f"{method} {path} gave {response.status_code}, {response.text[:300]}")
        return response


class Tool(ABC):
    title: ClassVar[str]
    requirements: ClassVar[Sequence[str]]
    # Selects what holds the text on the annotation page.
    text_selector: ClassVar[str]

    def __init__(self, site: Site, texts: Sequence[str]) -> None:
        self.site, self.texts = site, texts

    @abstractmethod
    def start(self, names: Sequence[str]) -> list[Person]:
        """Start it, load the texts, and sign in an annotator of each name, who may annotate them all."""

    @abstractmethod
    def saving(self, person: Person, span: Span) -> tuple[str, Any]:
        """The path and the JSON of the POST that saves one more term."""

    @abstractmethod
    def stored(self, person: Person, document: int) -> list[Span]:
        """A person's terms in a document, as the tool has stored them."""

    @abstractmethod
    def page(self, person: Person) -> str:
        """The path of the page on which a person annotates the first text."""

    @abstractmethod
    def go_on(self, page: Page, document: int) -> None:
        """Go to `document` from the one before it, with one key or click."""
