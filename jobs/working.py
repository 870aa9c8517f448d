"""Being a worker: Celery's own, and a thread that announces it and asks for sweeps."""

import gc
import logging
import os
import threading
import warnings
from itertools import count
from typing import Any

from billiard.compat import mem_rss
from celery.exceptions import CPendingDeprecationWarning, SecurityWarning
from celery.signals import worker_ready
from django.conf import settings
from django.utils.module_loading import import_string

from jobs.celery import app, sweep_jobs
from jobs.presence import ANNOUNCE_SECONDS, Worker, announce, withdraw

SWEEP_SECONDS = 10

logger = logging.getLogger(__name__)


def work(processes: int, version: str, *, spare_megabytes: int) -> None:
    """Be a worker until a signal comes. A process that a job swells by `spare_megabytes` is replaced."""
    # Celery warns against root for fear of pickled messages. Ours are a number in JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    warnings.simplefilter("ignore", CPendingDeprecationWarning)
    _load_for_the_pool()
    clock = _Clock(Worker.this_one(processes, version))
    worker_ready.connect(clock.begin)
    options = [
        *("--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel=WARNING"),
        f"--concurrency={processes}",
        f"--max-memory-per-child={mem_rss() + spare_megabytes * 1000}",
    ]
    try:
        app.worker_main(["--quiet", "worker", *options])
    finally:
        clock.end()


def _load_for_the_pool() -> None:
    """What every process of the pool needs is loaded before they are forked, so that they share it."""
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # They would load every page's code.
    app.loader.import_default_modules()
    for path in ["jobs.sweeping.sweep", *settings.JOB_SOURCES]:
        import_string(path)
    gc.freeze()  # The collector writes to all that it visits, and so would copy it.


class _Clock(threading.Thread):
    """Instead of Celery's beat, which would be one more process to run and to hold in memory.

    It leaves the database to the pool, which is forked from this process: no connection survives that.
    """

    def __init__(self, worker: Worker) -> None:
        super().__init__(daemon=True)
        self._worker = worker
        self._over = threading.Event()

    def begin(self, **signal: Any) -> None:
        self.start()

    def end(self) -> None:
        self._over.set()
        if self.is_alive() and os.getpid() == self._worker.pid:
            self.join()
            withdraw(self._worker)

    def run(self) -> None:
        was_heard = True
        for tick in count():
            try:
                announce(self._worker)
                if tick % (SWEEP_SECONDS // ANNOUNCE_SECONDS) == 0:
                    # While every process is busy they would pile up, and the next is as good.
                    sweep_jobs.apply_async(expires=SWEEP_SECONDS)
            except Exception as error:
                if was_heard:
                    logger.warning("The broker cannot be reached: %s", error)
                was_heard = False
            else:
                if not was_heard:
                    logger.warning("The broker can be reached again")
                was_heard = True
            if self._over.wait(ANNOUNCE_SECONDS):
                return
