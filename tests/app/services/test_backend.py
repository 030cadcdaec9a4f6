import gc
import threading
from types import SimpleNamespace

import pytest

from deg.model import devices
from deg_app.services import backend, warmup


def test_overlapping_first_imports_leave_garbage_collection_on(monkeypatch):
    """The first call ends while the second, if it were let in, would still be importing."""
    thresholds, entered = gc.get_threshold(), [threading.Event(), threading.Event()]
    threads = [threading.Thread(target=warmup.import_engine) for _ in entered]

    def import_module(name):
        number = threads.index(threading.current_thread())
        entered[number].set()
        threads[0].join() if number else entered[1].wait(0.3)

    monkeypatch.setattr(warmup, "importlib", SimpleNamespace(import_module=import_module))
    monkeypatch.setattr(warmup, "_map_torch", lambda: None)
    warmup._import_once.cache_clear()
    threads[0].start()
    entered[0].wait()
    threads[1].start()
    for thread in threads:
        thread.join()
    warmup._import_once.cache_clear()
    assert gc.get_threshold() == thresholds


@pytest.mark.parametrize(("deep", "device"), [(True, "cpu"), (False, "auto")])
def test_deep_teaching_keeps_off_a_gpu_that_threads_cannot_share(monkeypatch, deep, device):
    def start(self, model, device):
        yield device

    monkeypatch.setattr(devices, "choose_device", lambda name: SimpleNamespace(type="mps"))
    monkeypatch.setattr(backend.LocalBackend, "_start", start)
    assert next(backend.LocalBackend().teach([], None, "deg-latest", deep, "auto")) == device


def test_the_device_that_auto_takes_is_listed_first(monkeypatch):
    monkeypatch.setattr(devices, "available_devices", lambda: ["cuda", "cpu"])
    monkeypatch.setattr(devices, "choose_device", lambda name: "cpu")
    assert backend.LocalBackend().devices() == ["cpu", "cuda"]
