"""The selected field or array of the document on screen."""

from collections.abc import Callable

from deg.api.response import Answer
from deg.project import ReviewedArray, ReviewedField
from deg.spans import Span

from .notifier import Notifier
from .outcome import FillOutcome


class FieldSelection:
    def __init__(self, outcome: Callable[[], FillOutcome | None]) -> None:
        self.pointer: str | None = None
        self.preview_span: Span | None = None
        """Another place that is outlined in the text, such as a runner-up's."""
        self.changed: Notifier[[]] = Notifier()
        self._outcome = outcome

    @property
    def entry(self) -> ReviewedField | ReviewedArray | None:
        outcome = self._outcome()
        return outcome.entry(self.pointer) if outcome else None

    @property
    def answer(self) -> Answer | None:
        return entry.answer if isinstance(entry := self.entry, ReviewedField) else None

    def select(self, pointer: str | None, preview_span: Span | None = None) -> None:
        self.pointer, self.preview_span = pointer, preview_span
        self.changed()
