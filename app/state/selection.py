"""The selected field or array of the document on screen."""

from collections.abc import Callable
from typing import NamedTuple

from deg.api.response import Answer
from deg.project import ReviewedArray, ReviewedField
from deg.spans import Span

from .notifier import Notifier
from .outcome import FillOutcome


class RowPlace(NamedTuple):
    array: str
    number: int
    rest: str
    """The part of a field's pointer that follows the row's."""

    @property
    def pointer(self) -> str:
        return f"{self.array}/{self.number}"


class FieldSelection:
    def __init__(self, outcome: Callable[[], FillOutcome | None]) -> None:
        self.pointer: str | None = None
        self.preview_span: Span | None = None
        """Another place that is outlined in the text, such as a runner-up's."""
        self.rows: frozenset[str] = frozenset()
        """The pointers of the rows that are selected as a whole, such as `/items/2`."""
        self.changed: Notifier[[]] = Notifier()
        self.source_wanted: Notifier[[str]] = Notifier()
        self._outcome = outcome
        self._anchor: RowPlace | None = None

    @property
    def entry(self) -> ReviewedField | ReviewedArray | None:
        outcome = self._outcome()
        return outcome.entry(self.pointer) if outcome else None

    @property
    def answer(self) -> Answer | None:
        return entry.answer if isinstance(entry := self.entry, ReviewedField) else None

    def select(
        self, pointer: str | None, preview_span: Span | None = None, source: str | None = None
    ) -> None:
        """In a group, the value's document is shown, or the `source` of the preview."""
        self.pointer = pointer
        if source := source or self._source():
            self.source_wanted(source)
        self.pointer, self.preview_span, self.rows = pointer, preview_span, frozenset()
        self.changed()

    def row_of(self, pointer: str | None) -> RowPlace | None:
        """In the innermost array around the pointer."""
        outcome, above = self._outcome(), pointer
        while pointer and above and outcome:
            above, _, last = above.rpartition("/")
            if isinstance(outcome.entry(above), ReviewedArray) and last.isdecimal():
                return RowPlace(above, int(last), pointer[len(above) + len(last) + 1 :])
        return None

    def extend(self, pointer: str, *, one_row: bool = False) -> None:
        """Select the rows from the first selected one to the pointer's, or toggle only that one."""
        if not self.rows:
            self._anchor = self.row_of(self.pointer)
        first, last = self._anchor, self.row_of(pointer)
        if first is None or last is None or first.array != last.array:
            self.select(pointer)
            return
        if one_row:
            self.rows = (self.rows or frozenset([first.pointer])) ^ {last.pointer}
        else:
            low, high = sorted((first.number, last.number))
            self.rows = frozenset(f"{first.array}/{number}" for number in range(low, high + 1))
        self.pointer, self.preview_span = pointer, None
        self.changed()

    def _source(self) -> str | None:
        return answer.source if (answer := self.answer) else None
