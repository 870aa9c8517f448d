import pytest

from jobs import running


@pytest.fixture(autouse=True)
def no_heartbeat(monkeypatch):
    """Jobs run inside the test's transaction here, for which a heartbeat's own connection would wait."""
    monkeypatch.setattr(running, "BEAT_SECONDS", 3600)
