"""What every format's reader is given besides the bytes."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath
from threading import Event

from deg import limits
from deg.documents.errors import DocumentError, ReadCancelled

OnProgress = Callable[[str, float | None], None]
"""Called on the reading thread with a stage in plain words and the fraction done, if known."""


@dataclass(frozen=True)
class ReadContext:
    name: str
    encoding: str | None = None
    password: str | None = None
    on_progress: OnProgress | None = None
    cancelled: Event | None = None

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    def check(self) -> None:
        if self.cancelled is not None and self.cancelled.is_set():
            raise ReadCancelled(self.name)

    def report(self, stage: str, fraction: float | None = None) -> None:
        self.check()
        if self.on_progress is not None:
            self.on_progress(stage, fraction)

    def refusal(self, reason: str) -> DocumentError:
        return DocumentError(f"{self.name} {reason}.")

    def check_length(self, so_far: int) -> None:
        """Called as text piles up, so that a huge file is refused before it is all read."""
        self.check()
        if so_far > limits.MAX_CONTEXT:
            raise self.refusal(f"has more text than the limit of {limits.MAX_CONTEXT:,} characters")

    def check_pages(self, count: int) -> None:
        if count > limits.MAX_PAGES:
            raise self.refusal(f"has {count:,} pages, and the limit is {limits.MAX_PAGES:,}")
