"""doccano: gunicorn and a Celery worker, on SQLite."""

import json
import os
from collections.abc import Sequence
from typing import Any

from playwright.sync_api import Page

from benchmarks.peers.site import HOST
from benchmarks.peers.tool import CLASSES, PASSWORD, Person, Span, Tool

_PROJECT = "/v1/projects/1"


class Doccano(Tool):
    title = "doccano 1.8.4"
    # It does not start with later versions of the other three.
    requirements = ("doccano==1.8.4", "marshmallow<4", "numpy<2", "setuptools<81")
    text_selector = "main svg text"

    def start(self, names: Sequence[str]) -> list[Person]:
        self._serve()
        admin = self._signed_in("admin")
        project = {"name": "study", "description": "study", "project_type": "SequenceLabeling"}
        admin.post("/v1/projects", json=project | {"resourcetype": "SequenceLabelingProject"})
        self._classes = [admin.post(f"{_PROJECT}/span-types", json={"text": c}).json()["id"] for c in CLASSES]
        self._import(admin)
        role = next(each["id"] for each in admin.get("/v1/roles").json() if each["name"] == "annotator")
        for name in names:
            account = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
            user = admin.post("/v1/users/create", json=account).json()["id"]
            admin.post(f"{_PROJECT}/members", json={"user": user, "role": role})
        return [self._signed_in(name) for name in names]

    def _serve(self) -> None:
        site = self.site
        site.variables |= {
            "DOCCANO_HOME": str(site.folder),
            "DATABASE_URL": f"sqlite:///{site.folder}/db.sqlite3",
            "MEDIA_ROOT": f"{site.folder}/media",
            "DJANGO_SETTINGS_MODULE": "config.settings.production",
            "STANDALONE": "True",
        }
        site.run("doccano", "init")
        site.run("doccano", "createuser", "--username", "admin", "--password", PASSWORD)
        site.start("doccano", "task")
        # As `doccano webserver` runs it, which cannot be bound to loopback.
        [backend] = site.environment.glob("lib/*/site-packages/backend")
        workers = str(2 * (os.cpu_count() or 1) + 1)
        options = ["--bind", f"{HOST}:{site.port}", "--workers", workers, "--timeout", "300"]
        site.start("gunicorn", *options, "--chdir", backend, "config.wsgi")
        site.wait_until_listening()

    def _signed_in(self, name: str) -> Person:
        person = Person(self.site, name)
        person.post("/v1/auth/login/", json={"username": name, "password": PASSWORD})
        return person

    def _import(self, admin: Person) -> None:
        lines = "\n".join(json.dumps({"text": text, "label": []}) for text in self.texts)
        file = {"filepond": ("texts.jsonl", lines)}
        upload = admin.post("/v1/fp/process/", data={"filepond": "{}"}, files=file).text
        order = {"uploadIds": [upload], "format": "JSONL", "task": "SequenceLabeling"}
        task = admin.post(f"{_PROJECT}/upload", json=order).json()["task_id"]
        self.site.wait_until("it has imported", lambda: admin.get(f"/v1/tasks/status/{task}").json()["ready"])
        examples = admin.get(f"{_PROJECT}/examples?limit={len(self.texts)}").json()["results"]
        ids = {example["text"]: example["id"] for example in examples}
        self._spans = [f"{_PROJECT}/examples/{ids[text]}/spans" for text in self.texts]

    def saving(self, person: Person, span: Span) -> tuple[str, Any]:
        body = {"label": self._classes[0], "start_offset": span.start, "end_offset": span.end}
        return self._spans[span.document], body

    def stored(self, person: Person, document: int) -> list[Span]:
        spans = person.get(self._spans[document]).json()
        return [Span(document, each["start_offset"], each["end_offset"]) for each in spans]

    def page(self, person: Person) -> str:
        return "/projects/1/sequence-labeling?page=1"

    def go_on(self, page: Page, document: int) -> None:
        page.keyboard.press("ArrowRight")
