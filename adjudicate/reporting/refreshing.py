"""Asking for jobs when stored figures are behind the work: one at a time, and not twice in vain."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.models import User
from adjudicate.models import Report
from adjudicate.reporting.subjects import Json, Subject, gold_states
from annotate.models import Round, Sheet
from corpus.projects import lock
from jobs.models import Job
from jobs.queueing import enqueue

# After a job, the same figures rest this many times as long as it took. So a large round on which people
# keep working does not hold a worker for good, and a page that reloads after each job comes to a stop.
REST = 3


def jobs_for(subject: Subject) -> QuerySet[Job]:
    scope = subject.rounds[0].project.scope
    return Job.objects.filter(kind="agreement", scope=scope, parameters__key=subject.key).order_by("pk")


def is_due(last: Job | None, stamp: Json) -> bool:
    """Whether figures that are behind should be measured without anybody asking."""
    if last is None:
        return True
    if last.state in Job.UNSUCCESSFUL:
        return bool(last.parameters["stamp"] != stamp)
    rest = timedelta(seconds=REST * last.result.get("seconds", 0))
    return last.has_ended and timezone.now() >= last.heartbeat + rest


@transaction.atomic
def request_figures(subject: Subject, owner: User | None, stamp: Json | None = None) -> Job:
    """Queue a job, unless one is under way. What that one misses, the next will measure."""
    project = subject.rounds[0].project
    lock(project)
    last = jobs_for(subject).last()
    if last and not last.has_ended:
        return last
    if last:
        # The last one stays, since a page may still be polling it.
        jobs_for(subject).filter(pk__lt=last.pk).delete()
    parameters = subject.to_json() | {"key": subject.key, "stamp": stamp or subject.stamp()}
    return enqueue("agreement", project.scope, owner, parameters)


def refresh_reports() -> None:
    """The worker's sweep calls this, so all the changes between two sweeps make one job for a round."""
    finished = Sheet.objects.filter(entry__round=OuterRef("pk"), status=Sheet.Status.DONE)
    rounds = Round.objects.filter(Q(report__isnull=False) | Exists(finished)).select_related(
        "project", "source"
    )
    subjects = [Subject.report(round) for round in rounds.order_by("pk")]
    golds = gold_states({round for subject in subjects for round in subject.gold_rounds})
    stamps = dict(Report.objects.values_list("round_id", "figures__stamp"))
    for subject in subjects:
        stamp = subject.stamp(golds)
        if stamps.get(subject.rounds[0].pk) != stamp and is_due(jobs_for(subject).last(), stamp):
            request_figures(subject, None, stamp)
