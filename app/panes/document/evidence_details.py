"""The lines of the evidence strip: the text that was read, notes, support and runners-up."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout

from deg.api.response import Alternative
from deg.parsers.parsed_value import DateOrder
from deg.project import ReviewedArray, ReviewedField, State
from deg.schema.plan import Kind
from deg.spans import Span

from ...presentation.readings import is_reading, reading_words
from ...presentation.status import MEANINGS, answer_words, display_status, option_offer
from ...presentation.wording import as_printed, day_words, one_line, percent, value_words
from ...state.outcome import doubt_of, is_answered
from ...state.review_controller import DATE_ORDERS, ReviewController
from ...state.workspace import Workspace
from ...widgets.controls import Button, Label, tip
from ...widgets.keycaps import KeyChip
from ...widgets.layouts import row

_CHIPS = 4
_TOP = Qt.AlignmentFlag.AlignTop


class _Chip(NamedTuple):
    words: str
    span: Span | None = None
    """A click points it out."""
    take: Callable[[], object] | None = None
    key: int | str = ""


class EvidenceDetails(QGridLayout):
    def __init__(self, workspace: Workspace, reviewing: ReviewController, text: str) -> None:
        super().__init__()
        self._workspace, self._reviewing, self._text = workspace, reviewing, text
        self._chips: list[tuple[Button, _Chip, Button | None]] = []
        self._lines = 0
        self.setContentsMargins(22, 0, 8, 0)
        self.setHorizontalSpacing(14)
        self.setVerticalSpacing(5)
        self.setColumnStretch(1, 1)

    def show_field(self, field: ReviewedField, show_setting: Callable[[str], None]) -> None:
        answer, doubt, forms = field.answer, doubt_of(field), field.leaf.forms
        meaning = "" if answer.pinned else MEANINGS.get(display_status(answer, field.state), "")
        if not is_answered(field):
            meaning = "Nothing has been given for this field yet."
        elif answer.kind is Kind.GENERATE and answer.value is not None:
            self._add_line("Value" if answer.pinned else "Written", value_words(answer.value, 600))
            meaning = "" if answer.pinned else "The model wrote this. It is not a quotation."
        elif answer.text:
            name = "Passage" if answer.kind is Kind.DECIDE else "Text read"
            self._add_line(name, f"“{one_line(answer.text, 400)}”")
        if field.state is State.CORRECTED and (own := field.suggestion):
            self._add_line("Model said", f"{answer_words(own, 80)}  ·  {percent(own.confidence)}")
        if reason := field.flag or doubt:
            self._add_line("Check", one_line(reason, 400), "warning")
        if dates := self._reviewing.date_readings:
            self._offer_date_orders(dates)
            return
        notes = [one_line(note, 400) for note in answer.notes if note != doubt]
        if notes or (meaning and not doubt):
            self._add_line("Notes" if notes[1:] else "Note", "\n".join(notes) or meaning)
        if offered := option_offer(answer):
            option, label = offered
            offer = Button(label, partial(show_setting, option), "link")
            self.addWidget(offer, self._lines - 1, 2, _TOP)
        readings, others = [], []
        for digit, other in enumerate(answer.alternatives, 1):
            take = partial(self._reviewing.take, digit)
            if is_reading(other, answer):
                readings.append(_Chip(reading_words(other.value, forms), None, take, digit))
            else:
                others.append(_Chip(self._other_words(other), other.span, take, digit))
        if readings and answer.value is not None and field.needs_review:
            keep = _Chip(reading_words(answer.value, forms), None, self._reviewing.confirm, "↵")
            readings.insert(0, keep)
        self._offer("Readings", readings)
        self._offer("Support", [_Chip(self._quoted(span), span) for span in answer.support])
        self._offer("Runners-up", others)

    def show_array(self, array: ReviewedArray) -> None:
        if reason := array.flag or doubt_of(array):
            self._add_line("Check", reason, "warning")
        elif not array.state.is_checked:
            self._add_line("Note", "Confirm that no row is missing and none is too many.")
        found = [each.anchor for each in array.offers if each.anchor]
        add = self._reviewing.add_row
        self._offer("Also found", [_Chip(self._quoted(at), at, partial(add, at)) for at in found])

    def show_preview(self) -> None:
        for button, chip, use in self._chips:
            button.setChecked(chip.span == self._workspace.selection.preview_span)
            if use:
                use.setVisible(button.isChecked())

    def _add_line(self, name: str, words: str, tone: str = "") -> None:
        self.addWidget(Label(name, "muted"), self._lines, 0, _TOP)
        self.addWidget(Label(words, tone, wrap=True), self._lines, 1)
        self._lines += 1

    def _offer_date_orders(self, readings: Mapping[DateOrder, str]) -> None:
        self._add_line(
            "Note", "Is the day or the month first? The answer holds for the whole project."
        )
        chips = [
            _Chip(day_words(readings[order]), None, partial(self._reviewing.take, n), n)
            for n, order in enumerate(DATE_ORDERS, 1)
        ]
        self._offer("Readings", chips)

    def _offer(self, name: str, chips: Sequence[_Chip]) -> None:
        if not chips:
            return
        layout = row(spacing=6)
        for chip in chips[:_CHIPS]:
            make = partial(KeyChip, chip.key) if chip.key else partial(Button, kind="chip")
            button = make(chip.words, None if chip.span else chip.take)
            button.setMinimumWidth(48)
            layout.addWidget(button)
            if chip.span:
                button.setCheckable(True)
                button.setToolTip("Show it in the document")
                button.clicked.connect(partial(self._point_at, chip.span))
                if use := chip.take and Button("Use", chip.take, "link"):
                    layout.addWidget(use)
                self._chips.append((button, chip, use))
        if rest := chips[_CHIPS:]:
            more = Label(f"and {len(rest)} more", "muted")
            more.setToolTip(tip("\n".join(chip.words for chip in rest)))
            layout.addWidget(more)
        layout.addStretch(1)
        self.addWidget(Label(name, "muted"), self._lines, 0)
        self.addLayout(layout, self._lines, 1, 1, 2)
        self._lines += 1

    def _point_at(self, span: Span, checked: bool = True) -> None:
        selection = self._workspace.selection
        selection.select(selection.pointer, None if span == selection.preview_span else span)

    def _quoted(self, span: Span, limit: int = 28) -> str:
        return f"“{one_line(self._text[span[0] : span[1]], limit)}”"

    def _other_words(self, other: Alternative) -> str:
        read = self._text[other.span[0] : other.span[1]] if other.span else ""
        if other.value is not None:
            words = as_printed(other.value, read) or value_words(other.value, 26)
        else:
            words = self._quoted(other.span, 24) if other.span else "not stated"
        return f"{words}  ·  {percent(other.confidence)}"
