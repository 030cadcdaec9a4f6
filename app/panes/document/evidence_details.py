"""The lines of the evidence strip: the text that was read, notes, support and runners-up."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QGridLayout

from deg.api.response import Alternative, Answer
from deg.parsers.parsed_value import DateOrder
from deg.project import ReviewedArray, ReviewedField, State
from deg.schema.plan import Kind
from deg.shortening import cut
from deg.spans import Span
from deg.wording import percent

from ...presentation.readings import is_reading, reading_words
from ...presentation.status import MEANINGS, answer_words, display_status, option_offer, plain_note
from ...presentation.wording import WHOLE, as_printed, day_words, one_line, value_words
from ...state.outcome import doubt_of, is_answered
from ...state.review_controller import DATE_ORDERS, ReviewController
from ...state.workspace import Workspace
from ...widgets.controls import Button, Label, tip
from ...widgets.keycaps import Chip
from ...widgets.layouts import row

_CHIPS = 4
_BESIDE_CHIPS = 190
"""Pixels for the margins, the line's name and a Use link."""
_GAP = 6
_ROWS_HINT = (
    "Confirm that no row is missing and none is too many. "
    "To remove a row, click it and press the minus key."
)
_TOP = Qt.AlignmentFlag.AlignTop


class _Chip(NamedTuple):
    words: str
    span: Span | None = None
    """A click points it out."""
    take: Callable[[], object] | None = None
    key: int | str = ""
    source: str | None = None
    """In a group, the document that the span counts into."""
    after: str = ""
    """What follows the words, such as their confidence."""


class EvidenceDetails(QGridLayout):
    def __init__(self, workspace: Workspace, reviewing: ReviewController, width: int) -> None:
        """Chips that would not fit in `width` go on to another line."""
        super().__init__()
        self._room = width - _BESIDE_CHIPS
        self._workspace, self._reviewing = workspace, reviewing
        self._chips: list[tuple[Button, _Chip, Button | None]] = []
        self._lines = 0
        self._last_line: QBoxLayout | None = None
        self.setContentsMargins(22, 0, 8, 0)
        self.setHorizontalSpacing(14)
        self.setVerticalSpacing(5)
        self.setColumnStretch(1, 1)

    def show_field(self, field: ReviewedField, show_setting: Callable[[str], None]) -> None:
        answer, doubt, forms = field.answer, doubt_of(field), field.leaf.forms
        standing = answer_words(answer, WHOLE)
        meaning = "" if answer.pinned else MEANINGS.get(display_status(answer, field.state), "")
        if not is_answered(field):
            meaning = "Nothing has been given for this field yet."
        elif answer.kind is Kind.GENERATE and answer.value is not None:
            self._add_line("Value" if answer.pinned else "Written", value_words(answer.value, 600))
            meaning = "" if answer.pinned else "The model wrote this. It is not a quotation."
        elif answer.text:
            name = "Passage" if answer.kind is Kind.DECIDE else "Text read"
            self._add_line(name, f"“{one_line(answer.text, 400)}”")
        if answer.source and answer.text:
            show = partial(self._workspace.selection.select, self._workspace.selection.pointer)
            link = Button(f"in {one_line(answer.source, 28)}", show, "link")
            link.setToolTip("Show it in that document")
            self._add_link(link)
        if field.state is State.CORRECTED and (own := field.suggestion):
            said = cut(answer_words(own, WHOLE), 80, [standing])
            self._add_line("Model said", f"{said}  ·  {percent(own.confidence)}")
        if reason := field.flag or doubt:
            self._add_line("Check", plain_note(reason), "warning")
        if dates := self._reviewing.date_readings:
            self._offer_date_orders(dates)
            return
        notes = [plain_note(note) for note in answer.notes if note != doubt]
        if notes or (meaning and not doubt):
            self._add_line("Notes" if notes[1:] else "Note", "\n".join(notes) or meaning)
        if offered := option_offer(answer):
            option, label = offered
            offer = Button(label, partial(show_setting, option), "link")
            self._add_link(offer)
        readings, rivals, others = [], [], []
        for digit, other in enumerate(answer.alternatives, 1):
            take = partial(self._reviewing.take, digit)
            if is_reading(other, answer):
                readings.append(_Chip(reading_words(other.value, forms), None, take, digit))
            elif doubt and other.value is not None and other.source != answer.source and digit == 1:
                rivals = [self._claim(answer, self._reviewing.confirm, "↵")]
                rivals.append(self._claim(other, take, digit))
            else:
                words, sure = self._other_words(other), f"  ·  {percent(other.confidence)}"
                others.append(_Chip(words, other.span, take, digit, other.source, sure))
        if readings and answer.value is not None and field.needs_review:
            keep = _Chip(reading_words(answer.value, forms), None, self._reviewing.confirm, "↵")
            readings.insert(0, keep)
        self._offer("Which?" if field.leaf.lookup else "Readings", readings)
        self._offer("Which?", rivals)
        source = answer.source
        support = [_Chip(self._quoted(at, source), at, source=source) for at in answer.support]
        self._offer("Support", support)
        self._offer("Runners-up", others, standing)

    def show_array(self, array: ReviewedArray) -> None:
        if reason := array.flag or doubt_of(array):
            self._add_line("Check", reason, "warning")
        if not array.state.is_checked:
            self._add_line("Note", _ROWS_HINT)
        found = [each.anchor for each in array.offers if each.anchor]
        add = self._reviewing.add_row
        self._offer("Also found", [_Chip(self._quoted(at), at, partial(add, at)) for at in found])

    def show_preview(self) -> None:
        for button, chip, use in self._chips:
            button.setChecked(self._is_previewed(chip))
            if use:
                use.setVisible(button.isChecked())

    def _add_line(self, name: str, words: str, tone: str = "") -> None:
        self.addWidget(Label(name, "muted"), self._lines, 0, _TOP)
        label = Label(words, tone, wrap=True)
        label.setAlignment(_TOP)
        self._last_line = row(label, stretch=label)
        self.addLayout(self._last_line, self._lines, 1)
        self._lines += 1

    def _add_link(self, link: Button) -> None:
        """At the end of the last line of words."""
        if self._last_line is not None:
            self._last_line.addWidget(link, 0, _TOP)

    def _offer_date_orders(self, readings: Mapping[DateOrder, str]) -> None:
        self._add_line(
            "Note", "Is the day or the month first? The answer holds for the whole project."
        )
        chips = [
            _Chip(day_words(readings[order]), None, partial(self._reviewing.take, n), n)
            for n, order in enumerate(DATE_ORDERS, 1)
        ]
        self._offer("Readings", chips)

    def _offer(self, name: str, chips: Sequence[_Chip], *beside: str) -> None:
        """`beside` are values shown elsewhere, which no chip may be taken for either."""
        if not chips:
            return
        lines, taken = [layout := row(spacing=_GAP)], 0
        values = [*beside, *(chip.words for chip in chips)]
        rest = [cut(chip.words, 80, values) + chip.after for chip in chips[_CHIPS:]]
        more = Label(f"and {len(rest)} more", "muted") if rest else None
        for number, chip in enumerate(chips[:_CHIPS], 1):
            act = None if chip.span else chip.take
            button = Chip(chip.words, chip.after, values, chip.key, act)
            width = button.sizeHint().width() + _GAP
            width += more.sizeHint().width() if more and number == _CHIPS else 0
            if taken and taken + width > self._room:
                lines.append(layout := row(spacing=_GAP))
                taken = 0
            taken += width
            layout.addWidget(button)
            if chip.span:
                button.setCheckable(True)
                button.setToolTip(button.toolTip() + tip("Click to show it in the document"))
                button.clicked.connect(partial(self._point_at, chip))
                if use := chip.take and Button("Use", chip.take, "link"):
                    layout.addWidget(use)
                self._chips.append((button, chip, use))
        if more:
            more.setToolTip(tip("\n".join(rest)))
            layout.addWidget(more)
        self.addWidget(Label(name, "muted"), self._lines, 0)
        for line in lines:
            line.addStretch(1)
            self.addLayout(line, self._lines, 1)
            self._lines += 1

    def _is_previewed(self, chip: _Chip) -> bool:
        current = self._workspace.current
        is_shown = chip.source in (None, current.sources.get(current.source))
        return is_shown and chip.span == self._workspace.selection.preview_span

    def _point_at(self, chip: _Chip, checked: bool = True) -> None:
        selection = self._workspace.selection
        if self._is_previewed(chip):
            selection.select(selection.pointer)
        else:
            selection.select(selection.pointer, chip.span, chip.source)

    def _read(self, span: Span, source: str | None) -> str:
        record = self._workspace.current.record
        review = record.sources.get(source or "") if record else None
        return (review or self._workspace.current).text[span[0] : span[1]]

    def _quoted(self, span: Span, source: str | None = None) -> str:
        return f"“{one_line(self._read(span, source))}”"

    def _claim(
        self, claim: Answer | Alternative, take: Callable[[], object], key: int | str
    ) -> _Chip:
        """One side of a conflict between documents."""
        record = self._workspace.current.record
        source = cut(one_line(claim.source or ""), 20, record.sources if record else ())
        words = value_words(claim.value, WHOLE)
        return _Chip(words, claim.span, take, key, claim.source, f"  ·  {source}")

    def _other_words(self, other: Alternative) -> str:
        read = self._read(other.span, other.source) if other.span else ""
        if other.value is not None:
            return as_printed(other.value, read) or value_words(other.value, WHOLE)
        return self._quoted(other.span, other.source) if other.span else "not stated"
