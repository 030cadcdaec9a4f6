"""Confirming and correcting the selected field, and going on to the next."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from deg.api.response import Status
from deg.parsers.parsed_value import DateOrder
from deg.project import (
    AmbiguousDate,
    Change,
    DocumentStatus,
    Project,
    ProjectError,
    Refused,
    ReviewedArray,
    ReviewedField,
)
from deg.project import operations as ops
from deg.spans import Span

from .history import Location
from .notifier import Notifier
from .outcome import FillOutcome, is_answered
from .review_order import first_to_review, review_order
from .selection import RowPlace
from .span_resizing import resized_span
from .workspace import Workspace

_Operation = Callable[[Project, int, str], Change]

DATE_ORDERS = (DateOrder.DMY, DateOrder.MDY)
"""As they are offered, under the digits 1 and 2."""


def open_date_readings(field: ReviewedField) -> Mapping[DateOrder, str]:
    """Both meanings of a date that waits for the project's date order."""
    return field.readings if field.answer.status is Status.UNPARSED else {}


class ReviewController:
    """Methods that return a bool return whether the change was made."""

    def __init__(self, workspace: Workspace, is_filling: Callable[[], bool]) -> None:
        self.error_text = ""
        """Why the last change to the selected field was refused."""
        self.changed: Notifier[[]] = Notifier()
        self._workspace, self._is_filling = workspace, is_filling
        self._waiting: tuple[Mapping[DateOrder, str], _Operation] | None = None
        workspace.selection.changed.listen(self._forget)

    @property
    def date_readings(self) -> Mapping[DateOrder, str]:
        """Both readings of the selected or just entered date, while its order is unknown."""
        entry = self._workspace.selection.entry
        if self._workspace.project.settings.options.date_order is not None:
            return {}
        if self._waiting:
            return self._waiting[0]
        return open_date_readings(entry) if isinstance(entry, ReviewedField) else {}

    def confirm(self) -> None:
        workspace, outcome = self._workspace, self._workspace.current.outcome
        if (entry := workspace.selection.entry) is None:
            self.advance()
        elif outcome and not is_answered(entry) and not self._is_filled(outcome):
            self._refuse("There is nothing to confirm yet. Fill it, or give it a value.")
        elif self._apply(ops.confirm):
            self.advance()

    def confirm_all(self) -> None:
        workspace, outcome = self._workspace, self._workspace.current.outcome
        confirm = partial(ops.confirm_all, workspace.project, workspace.current.id)
        if outcome is None or not self._is_filled(outcome):
            self._refuse("There is nothing to confirm yet.")
        elif workspace.changes.perform(confirm) is not None:
            self.advance()

    def advance(self, step: int = 1) -> None:
        """To the next thing that needs review, in this document or in another."""
        workspace = self._workspace
        place = self._next_in_queue(step) if workspace.documents.query.is_queue else None
        if place := place or self._next_here(step) or self._next_elsewhere(step):
            workspace.viewer.go(place)
        elif (entry := workspace.selection.entry) and entry.needs_review:
            self._workspace.notices.announced("Nothing else needs review")
        else:
            yet = " yet" if workspace.documents.listing.due else ""
            workspace.notices.announced(f"Nothing needs review{yet}")

    def take(self, number: int) -> None:
        """The runner-up, or the reading of a date, that has this digit."""
        if not self.date_readings:
            self._apply(partial(ops.correct_to_alternative, index=number - 1))
        elif number <= len(DATE_ORDERS):
            self.choose_date_order(DATE_ORDERS[number - 1])

    def choose_date_order(self, order: DateOrder) -> None:
        workspace, waiting = self._workspace, self._waiting
        if workspace.changes.perform(lambda: ops.choose_date_order(workspace.project, order)):
            first = "day" if order is DateOrder.DMY else "month"
            self._workspace.notices.announced(f"Dates in this project are now read {first} first")
            self._forget()
            if waiting:
                self._apply(waiting[1])

    def use_span(self, span: Span) -> bool:
        """For an array, that starts a new row there."""
        if isinstance(self._workspace.selection.entry, ReviewedArray):
            return self.add_row(span)
        return self._apply(
            partial(ops.correct_to_span, span=span, source=self._source), by_hand=True
        )

    def move_span(self, span: Span) -> bool:
        return self._apply(partial(ops.move_span, span=span, source=self._source))

    def resize_span(self, is_end: bool, step: int, by_word: bool) -> None:
        answer, text = self._workspace.selection.answer, self._workspace.current.text
        if answer is None or answer.span is None:
            self._refuse("This field has no place in the text. Select one, and press Enter.")
        elif span := resized_span(text, answer.span, is_end=is_end, step=step, by_word=by_word):
            self.move_span(span)

    def type_value(self, typed: str) -> bool:
        return self._apply(partial(ops.correct_to_typed, typed=typed), by_hand=True)

    def set_value(self, value: Any) -> bool:
        return self._apply(partial(ops.correct_to_value, value=value), by_hand=True)

    def mark_absent(self) -> None:
        if self._workspace.selection.rows:
            self.remove_row()
        else:
            self._apply(ops.mark_absent, by_hand=True)

    def revert(self) -> None:
        self._apply(ops.clear)

    def add_row(self, at: Span | None = None) -> bool:
        """Under the selected row, or at the end of the selected array."""

        def add(project: Project, document: int, pointer: str) -> Change:
            if isinstance(self._workspace.selection.entry, ReviewedArray):
                return ops.add_row(project, document, pointer, at=at, source=self._source)
            array, index, _ = self._row()
            return ops.add_row(project, document, array, index + 1, at, source=self._source)

        return self._apply(add, by_hand=True)

    def remove_row(self) -> None:
        """Or all the rows that are selected."""
        if rows := sorted(self._workspace.selection.rows):
            self._apply(lambda project, document, _: ops.remove_rows(project, document, rows))
        else:
            self._apply(ops.remove_row)

    def move_row(self, step: int) -> None:
        with suppress(Refused):
            array, index, rest = self._row()
            if index + step >= 0 and self._apply(partial(ops.move_row, index=index + step)):
                moved, outcome = f"{array}/{index + step}{rest}", self._workspace.current.outcome
                if outcome and outcome.entry(moved):
                    self._workspace.selection.select(moved)
                else:
                    self._workspace.selection.select(f"{array}/{index}{rest}")

    @property
    def is_in_row(self) -> bool:
        return self._workspace.selection.row_of(self._workspace.selection.pointer) is not None

    @property
    def _source(self) -> int:
        """The document that a span which the user selects counts into."""
        return self._workspace.current.source

    def _row(self) -> RowPlace:
        if row := self._workspace.selection.row_of(self._workspace.selection.pointer):
            return row
        raise Refused("Select a list, or one of its rows, first.")

    def _apply(self, operation: _Operation, *, by_hand: bool = False) -> bool:
        """What is done `by_hand` does not rest on the model's answer."""
        workspace, outcome = self._workspace, self._workspace.current.outcome
        if outcome and outcome.review is None:
            if self._is_filling() or not by_hand:
                return self._refuse("This can be reviewed once the fill has finished.")
            workspace.viewer.drop_draft()
        document, pointer = workspace.viewer.location
        if pointer is None or workspace.selection.entry is None:
            return self._refuse("Select a field first.")
        try:
            change = partial(operation, workspace.project, document, pointer)
            inverse = workspace.changes.perform(change)
        except AmbiguousDate as doubt:
            self._waiting = doubt.readings, operation
            return self._refuse("Is the day or the month first? Press 1 or 2.")
        except Refused as reason:
            return self._refuse(str(reason))
        if inverse and inverse.pointer is not None:
            workspace.selection.select(self._first_in(inverse.pointer))
        self._forget()
        return inverse is not None

    def _first_in(self, pointer: str) -> str | None:
        """A row's own pointer stands for its first cell."""
        review = self._workspace.current.review
        if review is None or pointer in review.entries:
            return pointer
        return next((each for each in review.entries if each.startswith(f"{pointer}/")), None)

    def _is_filled(self, outcome: FillOutcome) -> bool:
        return outcome.review is not None and outcome.review.is_filled

    def _refuse(self, reason: str) -> bool:
        if self._workspace.selection.entry is None:
            self._workspace.notices.announced(reason.removesuffix("."))
        else:
            self.error_text = reason
            self.changed()
        return False

    def _forget(self) -> None:
        if self.error_text or self._waiting:
            self.error_text, self._waiting = "", None
            self.changed()

    def _next_here(self, step: int) -> Location | None:
        workspace, outcome = self._workspace, self._workspace.current.outcome
        if outcome is None or not outcome.has_result or outcome.review is None:
            return None
        entries, here = outcome.review.entries, workspace.selection.pointer
        order = review_order(outcome.review)[::step]
        if here is not None and here in entries:
            order = order[order.index(here) + 1 :] + order[: order.index(here)]
            if step > 0:  # From a list's name, its rows come next.
                order.sort(key=lambda pointer: not pointer.startswith(f"{here}/"))
        found = next((pointer for pointer in order if entries[pointer].needs_review), None)
        return None if found is None else Location(workspace.current.id, found)

    def _next_elsewhere(self, step: int) -> Location | None:
        workspace = self._workspace
        for entry in workspace.documents.listing.others_from(workspace.current.id, step):
            is_open = entry.to_review and entry.status is not DocumentStatus.FAILED
            if is_open and (pending := self._pending(entry.id)):
                return Location(entry.id, pending[::step][0])
        return None

    def _next_in_queue(self, step: int) -> Location | None:
        workspace = self._workspace
        queue = workspace.documents.listing.queue[::step]
        places = [Location(each.document, each.pointer) for each in queue]
        entry, here = workspace.selection.entry, workspace.viewer.location
        # After a skipped field, go on down the queue. After a checked one, go to the top.
        if entry and entry.needs_review and here in places:
            places = places[places.index(here) + 1 :] + places[: places.index(here)]
        for document, pointer in places:
            if pointer is not None and pointer in (pending := self._pending(document)):
                place = Location(document, first_to_review(pointer, pending))
                return Location(document, pointer) if place == here else place
        return None

    def _pending(self, document: int) -> tuple[str, ...]:
        """Read from the project, because the listing lags behind fast typing."""
        with suppress(ProjectError):
            if self._workspace.documents.has(document):
                review = self._workspace.project.review(document)
                return tuple(at for at in review_order(review) if review.entries[at].needs_review)
        return ()
