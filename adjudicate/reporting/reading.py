"""Stored figures as one reader finds them: whether they are current, and whether they may be seen."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from django.db.models import Exists, Min, OuterRef

from adjudicate.method import method_line
from adjudicate.renewing import is_due
from adjudicate.reporting.refreshing import jobs_for, request_figures
from adjudicate.reporting.subjects import Json, Subject
from annotate.blindness import hidden_documents, may_compare
from annotate.models import Round, Sheet
from annotate.rounds import rounds_of
from corpus.access import Access
from jobs.models import Job

PENDING = "These figures are hidden from you until you have finished your own sheets of the same documents."


@dataclass(slots=True)
class Stored:
    """`figures` is empty until they have been measured. `job` is the latest one for them."""

    figures: Json
    measured: datetime | None = None
    job: Job | None = None
    is_behind: bool = False

    @classmethod
    def of(
        cls, subject: Subject, access: Access, *, ask: bool, with_gold: bool = True, is_read: bool = True
    ) -> Self:
        """With `ask`, figures that are missing or behind get a job. Without gold, decisions do not matter."""
        # The job first: one that ends between the two reads then leaves a bar that reloads the page.
        job, row, stamp = jobs_for(subject).last(), subject.stored(), subject.stamp()
        parts = ("work", "gold") if with_gold else ("work",)
        if row and all(row.figures["stamp"][part] == stamp[part] for part in parts):
            return cls(row.figures, row.created)
        if ask and is_due(job, stamp, is_read=is_read):
            job = request_figures(subject, access.user, stamp)
        return cls(row.figures if row else {}, row.created if row else None, job, is_behind=True)

    @property
    def is_measuring(self) -> bool:
        return bool(self.job and not self.job.has_ended)

    def lines(self, cautions: Iterable[str] = (), **differently: object) -> list[str]:
        """What a table or chart of these figures says of itself."""
        method = self.figures["method"]
        behind = ["Out of date: the work has changed since this was measured."] if self.is_behind else []
        return [method_line(method | differently), *method["cautions"], *cautions, *behind]


def hidden_from(access: Access) -> set[int]:
    """The documents that no figure shown to this reader may rest on."""
    return set(hidden_documents(access))


def visible_pairs(report: Json, key: str, hidden: set[int]) -> list[Json]:
    touched = {side: hidden.intersection(ids) for side, ids in report["rests_on"]["sides"].items()}
    return [pair for pair in report[key] if not set.intersection(*(touched[side] for side in pair["sides"]))]


def series_rounds(access: Access) -> tuple[list[Round], list[Round]]:
    """The annotation rounds with a document that two have finished, in the order in which their work began.

    First those that this reader may compare, and then those hidden behind their own pending sheets.
    """
    finished = Sheet.objects.filter(status=Sheet.Status.DONE)
    twice = finished.filter(
        Exists(finished.filter(entry=OuterRef("entry")).exclude(pk=OuterRef("pk"))),
        entry__round=OuterRef("pk"),
        entry__excluded="",
    )
    rounds = (
        rounds_of(access.project)
        .filter(Exists(twice), purpose=Round.Purpose.ANNOTATION)
        .annotate(is_hidden=Exists(twice.filter(entry__document_id__in=hidden_documents(access))))
    )
    began = dict(
        Sheet.objects.filter(entry__round__project=access.project)
        .values_list("entry__round")
        .annotate(Min("pk"))
    )
    allowed = sorted((r for r in rounds if may_compare(access, r)), key=lambda round: began.get(round.pk, 0))
    return [r for r in allowed if not r.is_hidden], [r for r in allowed if r.is_hidden]
