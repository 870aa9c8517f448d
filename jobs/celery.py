"""The Celery app and its two tasks."""

import sys

from celery import Celery

_search_path = sys.path.copy()
app = Celery("termsmith")
sys.path[:] = _search_path  # Celery puts the current folder first, where a corpus.py would stand in for ours.
app.config_from_object("django.conf:settings", namespace="CELERY")


@app.task(name="run_job")
def run_job(job_id: int) -> None:
    from jobs.running import run

    run(job_id)


@app.task(name="sweep")
def sweep_jobs() -> None:
    from jobs.sweeping import sweep_if_possible

    sweep_if_possible()
