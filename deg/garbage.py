"""Freeing a dropped model at once, in a program that may allow that on one thread only."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_collectors: list[Callable[[], object]] = [gc.collect]


def collect() -> None:
    _collectors[-1]()


@contextmanager
def collected_by(collector: Callable[[], object]) -> Iterator[None]:
    _collectors.append(collector)
    try:
        yield
    finally:
        _collectors.pop()
