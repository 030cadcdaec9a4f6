"""Silencing a library about faults in a file that do not matter to reading it."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import cast


@contextmanager
def ignoring_warnings(package: str) -> Iterator[None]:
    """Safe on any thread, which `warnings.catch_warnings` is not."""
    filters = cast(list[object], warnings.filters)
    entry = ("ignore", None, Warning, re.compile(rf"{package}\b"), 0)
    filters.insert(0, entry)
    try:
        yield
    finally:
        with suppress(ValueError):  # the program has reset its filters meanwhile
            filters.remove(entry)
