"""A real `termsmith worker`, with jobs queued from another process as the web server queues them."""

import signal
import subprocess
from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.utils import timezone
from redis import Redis

from adjudicate.models import Report
from jobs.models import Job
from jobs.presence import living_workers
from tests import servers
from tests.installation import Installation

# The heartbeat is put ahead, or the sweep would hide a broker that carries nothing.
QUEUE_UNSWEPT = """
from datetime import timedelta
from adjudicate.reporting.refreshing import request_figures
from adjudicate.reporting.subjects import Subject
from annotate.models import Round
from django.db import transaction
with transaction.atomic():
    job = request_figures(Subject.report(Round.objects.get()), None)
    job.heartbeat += timedelta(days=1)
    job.save()
"""


@pytest.fixture
def installed(transactional_db, team, shared_installation, database_environment):
    team.finished("ann", "d1", "A [language model|model] and a [parser|tech].")
    team.finished("bo", "d1", "A language [model|model] and a [parser|tech].")
    return lambda **more: Installation(shared_installation.home, **database_environment, **more)


@pytest.fixture
def redis_url():
    with servers.redis() as url:
        yield url


@contextmanager
def worker(installation):
    """Stops it as Ctrl-C does, and expects no complaint from start to end."""
    command = [*installation.command, "worker", "--processes", "1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=installation.environment, **pipes) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            output, _ = process.communicate()
    assert "Traceback" not in output
    assert "warning" not in output.lower()
    assert process.returncode == 0


def queue_report(installation):
    return installation.run("manage", "shell", "--command", QUEUE_UNSWEPT)


def reported_f():
    servers.eventually(lambda: Job.objects.get().has_ended)
    assert Job.objects.get().state == "done"
    return Report.objects.get().figures["pairs"][0]["overall_f"]


@pytest.mark.once
def test_a_job_runs_through_the_embedded_broker_and_the_worker_is_heard_until_it_stops(installed):
    queue_report(installed())
    with worker(installed()) as process:
        assert reported_f() == 0.5
        assert [(each.pid, each.processes) for each in living_workers()] == [(process.pid, 1)]
    assert living_workers() == []


@pytest.mark.once
def test_a_worker_refreshes_a_report_without_being_asked(installed):
    with worker(installed()):
        servers.eventually(Job.objects.exists)
        assert reported_f() == 0.5


@pytest.mark.once
def test_a_job_runs_through_redis(installed, redis_url):
    installation = installed(TERMSMITH_BROKER_URL=redis_url)
    queue_report(installation)
    with Redis.from_url(redis_url) as redis:
        assert redis.llen("celery") == 1
    assert "No worker is alive" in installation.run("health", "--worker", status=1).stderr
    with worker(installation):
        assert reported_f() == 0.5
        installation.run("health", "--worker")
    with Redis.from_url(redis_url) as redis:
        assert redis.keys("termsmith:worker:*") == []


@pytest.mark.once
def test_a_job_queued_while_the_broker_is_down_runs_later(installed, redis_url):
    with servers.redis() as stopped_url:
        installation = installed(TERMSMITH_BROKER_URL=stopped_url)
    assert "waits, because the broker cannot be reached" in queue_report(installation).stderr
    Job.objects.update(heartbeat=timezone.now() - timedelta(minutes=1))
    with worker(installed(TERMSMITH_BROKER_URL=redis_url)):
        assert reported_f() == 0.5
