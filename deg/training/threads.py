"""Spreads training's work over the cores, a document or a question to a thread."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import torch

from deg.model.devices import is_thread_safe

Map = Callable[..., Iterator[Any]]


@contextmanager
def thread_map(device: torch.device, most: int) -> Iterator[Map]:
    """A `map` on at most so many threads, which share torch's threads between them."""
    cores = torch.get_num_threads()
    count = min(cores, most)
    pool = ThreadPoolExecutor(count, initializer=torch.set_num_threads, initargs=(cores // count,))
    try:
        yield pool.map if is_thread_safe(device) else map
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)
