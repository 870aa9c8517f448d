"""Giving memory back to the system once a process has come to rest."""

import ctypes
import gc
import threading
import time

_LOOK_SECONDS = 5
# Of the processor, between two looks.
_RESTING_SECONDS = 0.1
_WORTH_IT_SECONDS = 0.5


def tidy_when_resting() -> None:
    threading.Thread(target=_watch, daemon=True).start()


def _watch() -> None:
    # glibc keeps what was freed in the middle of its heap. Other systems have no such function.
    trim = getattr(ctypes.CDLL(None), "malloc_trim", int)
    tidied = looked = 0.0
    while True:
        time.sleep(_LOOK_SECONDS)
        now = time.process_time()
        if now - looked < _RESTING_SECONDS and now - tidied > _WORTH_IT_SECONDS:
            gc.collect()
            trim(0)
            tidied = time.process_time()
        looked = time.process_time()
