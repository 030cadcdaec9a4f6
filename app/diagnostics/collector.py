"""Running Python's garbage collection on the interface thread only.

By default it runs on whichever thread allocates. A worker that frees a closed dialog then holds a
Qt lock and waits for the GIL, while the interface thread does the reverse: a deadlock.
"""

import gc
import queue
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QTimer

from deg import garbage

_POLL_MS = 100
_TIMEOUT = 5.0  # seconds; a closing window waits for its workers, and answers none of them


@contextmanager
def collecting_here() -> Iterator[None]:
    """From the event loop of the calling thread, and by the thresholds that `gc` has."""
    owner = threading.current_thread()
    waiting: queue.SimpleQueue[threading.Event] = queue.SimpleQueue()

    def ask() -> None:
        waiting.put(done := threading.Event())
        if threading.current_thread() is owner:
            poll()
        done.wait(_TIMEOUT)

    def poll() -> None:
        while not waiting.empty():
            gc.collect()
            waiting.get().set()
        if (generation := _due_generation()) >= 0:
            gc.collect(generation)

    timer = QTimer(interval=_POLL_MS)
    timer.timeout.connect(poll)
    timer.start()
    gc.disable()
    try:
        with garbage.collected_by(ask):
            yield
    finally:
        timer.stop()
        gc.enable()


def _due_generation() -> int:
    """-1 for none. As in `gc`, a first threshold of 0 turns collection off."""
    limits = gc.get_threshold()
    is_over = [0 < limit < count for limit, count in zip(limits, gc.get_count(), strict=True)]
    return [*is_over, False].index(False) - 1
