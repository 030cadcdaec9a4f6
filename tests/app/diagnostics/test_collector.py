import gc
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

from deg import garbage
from deg_app.services.warmup import _import_once


class Knot:
    pass


def litter():
    """Drops a cycle. The list gets the thread that frees it."""
    threads, knot = [], Knot()
    knot.loop = knot
    weakref.finalize(knot, lambda: threads.append(threading.current_thread()))
    return threads


def test_garbage_is_freed_by_the_event_loop_and_not_by_a_worker_that_allocates(qtbot):
    freed_on = litter()
    with ThreadPoolExecutor(1) as worker:
        kept = worker.submit(lambda: [[] for _ in range(3 * gc.get_threshold()[0])])
    assert kept.result()
    qtbot.waitUntil(lambda: bool(freed_on), timeout=60_000)
    assert freed_on == [threading.main_thread()]


def test_the_engine_has_the_interface_thread_collect_for_it(qtbot):
    freed_on = litter()
    with ThreadPoolExecutor(1) as worker:
        qtbot.waitUntil(worker.submit(garbage.collect).done, timeout=60_000)
    assert freed_on == [threading.main_thread()]


def test_the_interface_thread_collects_for_itself_at_once():
    freed_on = litter()
    garbage.collect()
    assert freed_on == [threading.main_thread()]


def test_importing_the_engine_leaves_collection_as_it_was():
    thresholds = gc.get_threshold()
    _import_once.__wrapped__()
    assert (gc.isenabled(), gc.get_threshold()) == (False, thresholds)
