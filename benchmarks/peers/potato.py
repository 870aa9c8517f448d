"""Potato: one Flask process, which keeps each person's work in a file."""

import json
from collections.abc import Sequence
from typing import Any

from playwright.sync_api import Page

from benchmarks.peers.site import HOST
from benchmarks.peers.tool import CLASSES, PASSWORD, Person, Span, Tool

_SCHEME = {"annotation_type": "span", "name": "terms", "description": "Terms", "labels": CLASSES}
_CONFIGURATION = {
    "annotation_task_name": "study",
    "task_dir": ".",
    "output_annotation_dir": "output",
    "data_files": ["texts.jsonl"],
    "item_properties": {"id_key": "id", "text_key": "text"},
    "user_config": {"allow_all_users": True, "users": []},
    "assignment_strategy": "fixed_order",
    "annotation_schemes": [_SCHEME],
}


class Potato(Tool):
    title = "Potato 2.12.1"
    requirements = ("potato-annotation==2.12.1",)
    text_selector = "#text-content"

    def start(self, names: Sequence[str]) -> list[Person]:
        site = self.site
        lines = (json.dumps({"id": f"d{index}", "text": text}) for index, text in enumerate(self.texts))
        (site.folder / "texts.jsonl").write_text("\n".join(lines))
        (site.folder / "config.yaml").write_text(json.dumps(_CONFIGURATION))
        site.start("potato", "start", "config.yaml", "--host", HOST, "--port", str(site.port))
        site.wait_until_listening()
        people = [Person(site, name) for name in names]
        for person in people:
            person.post("/register", data={"email": person.name, "pass": PASSWORD})
        return people

    def saving(self, person: Person, span: Span) -> tuple[str, Any]:
        name = CLASSES[0]
        state = {"name": name, "title": name, "start": span.start, "end": span.end, "value": 1}
        body = {"type": "span", "schema": "terms", "state": [state], "instance_id": f"d{span.document}"}
        return "/updateinstance", body

    def stored(self, person: Person, document: int) -> list[Span]:
        spans = person.get(f"/api/spans/d{document}").json()["spans"]
        return [Span(document, each["start"], each["end"]) for each in spans]

    def page(self, person: Person) -> str:
        return "/annotate"

    def go_on(self, page: Page, document: int) -> None:
        page.keyboard.press("ArrowRight")
