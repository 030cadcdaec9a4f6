"""Importing the engine on the worker thread without freezing the interface thread.

Both run Python, so whatever holds the GIL on one thread stops the other.
"""

import ctypes
import gc
import importlib
import importlib.util
import os
import sys
import threading
from functools import cache
from pathlib import Path

_importing = threading.Lock()


def import_engine() -> None:
    # An overlapping call would save the threshold of 0 that is set below, and restore it last.
    with _importing:
        _import_once()


@cache
def _import_once() -> None:
    if "torch" not in sys.modules:
        _map_torch()
    # A full collection walks every object that the import makes; they all live for ever anyway.
    thresholds = gc.get_threshold()
    gc.set_threshold(0)
    try:
        importlib.import_module("deg.engine.engine")
        gc.freeze()
    finally:
        gc.set_threshold(*thresholds)


def _map_torch() -> None:
    """`import torch` holds the GIL while its libraries load, but a ctypes call releases it.

    They are opened in torch's own order. If that fails, torch opens them itself as usual.
    """
    found = importlib.util.find_spec("torch")
    if sys.platform != "linux" or found is None or found.origin is None:
        return
    dlopen = getattr(ctypes.CDLL(None), "dlopen", None)
    if dlopen is None:
        return
    dlopen.restype = ctypes.c_void_p
    folder = Path(found.origin).parent / "lib"
    if dlopen(os.fsencode(folder / "libtorch_global_deps.so"), os.RTLD_NOW | os.RTLD_GLOBAL):
        dlopen(os.fsencode(folder / "libtorch.so"), os.RTLD_NOW)
