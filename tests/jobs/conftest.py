import pytest

from jobs import running, sweeping
from jobs.models import Job


@pytest.fixture
def job_that(monkeypatch):
    """Queues a job that runs the function given."""

    def queue(function, **fields):
        monkeypatch.setattr(running, "import_string", lambda path: function)
        return Job.objects.create(kind="agreement", scope="test", **fields)

    return queue


@pytest.fixture
def sent(monkeypatch):
    """The ids that the broker was given."""
    ids = []
    monkeypatch.setattr("jobs.queueing.deliver", ids.append)
    return ids


@pytest.fixture
def no_grace(monkeypatch):
    monkeypatch.setattr(sweeping, "BEAT_SECONDS", 0)
