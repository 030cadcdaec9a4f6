"""The registry's errors."""

from collections.abc import Iterator
from contextlib import contextmanager


class RegistryError(Exception):
    """Its text is one sentence for the user."""


class DownloadCancelled(RegistryError):
    def __init__(self, message: str = "The download was cancelled.") -> None:
        super().__init__(message)


@contextmanager
def os_errors_as(problem: str) -> Iterator[None]:
    """Raises an `OSError` as a `RegistryError`: the problem, then the system's reason."""
    try:
        yield
    except OSError as error:
        raise RegistryError(f"{problem} ({error.strerror}).") from error
