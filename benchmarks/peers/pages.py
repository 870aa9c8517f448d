"""A tool's annotation page in Chromium, timed until the right text has been painted."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Browser, ConsoleMessage, Page, Request

from benchmarks.peers.site import HOST
from benchmarks.peers.tool import Person, Tool

# No other name or address resolves. Intercepting requests would slow every page, and turn the cache off.
LOOPBACK_ONLY = ("--no-proxy-server", f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}")
_PATIENCE_MS = 120_000
# Nobody reads an abstract faster. A page may finish loading, or load ahead, meanwhile.
_READING_MS = 1500
_FRAME_MS = 1000 / 60
_OPENER_POLICY = "Cross-Origin-Opener-Policy"
_BLANK = '<link rel="icon" href="data:,">'
_WATCH = Path(__file__).with_name("watch.js").read_text()


def first_letters(text: str) -> str:
    """What a text is known by on the screen. They fit on a line, since a tool may draw only those in view."""
    return re.sub("[^A-Za-z]", "", text)[:30]


class Reader:
    def __init__(self, browser: Browser, tool: Tool, person: Person) -> None:
        self.browser, self.tool, self.person = browser, tool, person
        # What the page asked other hosts for, in vain.
        self.blocked: set[str] = set()
        self._pressed = 0.0
        # Between pages whose opener policies differ, Chromium starts another process.
        policy = person.get(tool.page(person)).headers.get(_OPENER_POLICY, "unsafe-none")
        self._blank_headers = {"Content-Type": "text/html", _OPENER_POLICY: policy}

    def opening(self) -> float:
        """Milliseconds from the start of the navigation, in a profile that has cached nothing."""
        with self._tab() as page:
            return self._open(page)

    def going_on(self, times: int) -> list[float]:
        """Milliseconds from the key or click to each next document."""
        found = []
        with self._tab() as page:
            self._open(page)
            for document in range(1, times + 1):
                # The same wait each time would put every key at the same point between two frames.
                page.wait_for_timeout(_READING_MS + _FRAME_MS * document / times)
                painted, _ = self._painted(page, document, partial(self.tool.go_on, page, document))
                found.append(painted - self._pressed)
        return found

    def _open(self, page: Page) -> float:
        return self._painted(page, 0, lambda: page.goto(self.tool.page(self.person), wait_until="commit"))[1]

    def _painted(self, page: Page, document: int, act: Callable[[], object]) -> tuple[float, float]:
        """When the text came: by the running clock, and since its page's navigation began."""
        letters = first_letters(self.tool.texts[document])

        def shows_it(message: ConsoleMessage) -> bool:
            return message.text.startswith("stopwatch ") and letters in message.text

        with page.expect_console_message(shows_it) as awaited:
            act()
        _, clock, _, since_navigation, _ = awaited.value.text.split()
        return float(clock), float(since_navigation)

    @contextmanager
    def _tab(self) -> Iterator[Page]:
        url = self.tool.site.url
        with self.browser.new_context(base_url=url, viewport={"width": 1366, "height": 768}) as context:
            context.set_default_timeout(_PATIENCE_MS)
            context.add_cookies([{"name": k, "value": v, "url": url} for k, v in self.person.cookies.items()])
            context.add_init_script(f"{_WATCH}\nwatchText({json.dumps(self.tool.text_selector)});")
            context.on("requestfailed", self._note_request)
            context.on("console", self._note_key)
            page = context.new_page()
            # Starting a profile and a tab's process is not the page's cost. This page never reaches the tool.
            page.route("/blank", lambda route: route.fulfill(headers=self._blank_headers, body=_BLANK))
            page.goto("/blank")
            page.unroute("/blank")
            page.wait_for_timeout(1000)
            yield page

    def _note_request(self, request: Request) -> None:
        if urlsplit(request.url).hostname not in (HOST, None):
            self.blocked.add(request.url)

    def _note_key(self, message: ConsoleMessage) -> None:
        if found := re.fullmatch(r"stopwatch (\S+) input", message.text):
            self._pressed = float(found[1])
