"""What is behind the selected field's value, and what can be done about it."""

from functools import partial

from PySide6.QtCore import QPointF, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QWidget

from deg.project import ReviewedArray, ReviewedField, State
from deg.schema.plan import Kind
from deg.wording import counted

from ...commands.application import Commands
from ...presentation.legend import legend, pointer_words
from ...presentation.status import DisplayStatus, answer_words, confidence_words, display_status
from ...services.app_services import AppServices
from ...state.outcome import FillOutcome, doubt_of, is_answered
from ...widgets.controls import ElidedLabel, Label, heading, icon_button
from ...widgets.keycaps import KeyButton
from ...widgets.layouts import clear, column, row, show_now
from ...widgets.overflow_row import OverflowRow
from ...widgets.symbols import paint_symbol
from ...widgets.theme import theme
from ...widgets.throttle import Throttle
from .evidence_details import EvidenceDetails
from .value_editor import ValueEditor


class EvidenceStrip(QFrame):
    resized = Signal()
    """It has taken room from the document, or given some back."""

    def __init__(self, services: AppServices, commands: Commands) -> None:
        super().__init__()
        self.setProperty("part", "footer")
        self.setAccessibleName("Evidence for the selected field")
        self._services, self._show_setting = services, commands.show_setting
        workspace, do = services.workspace, commands.review
        self._shown: tuple[object, ...] = (None,)
        self._details: EvidenceDetails | None = None
        self._column = column(spacing=4)
        self.value_editor = ValueEditor(workspace, services.reviewing)
        self.error_text = Label(tone="error", wrap=True)
        self.error_text.setContentsMargins(22, 0, 8, 0)
        self._is_in_text = False
        offers = {
            "Confirm": do.confirm,
            "Edit": do.edit,
            "Remove Row": do.remove_row,
            "Find": do.search,
            "Absent": do.absent,
            "Add Row": do.add_row,
            "Revert": do.revert,
            "Why?": commands.inspect,
        }
        buttons = (KeyButton(action, words) for words, action in offers.items())
        self._keys = OverflowRow(*buttons, indent=17)
        in_text = (
            KeyButton(do.use_selection, "Use the Selected Text", "Enter"),
            KeyButton(commands.why_not, "Why Not This?"),
            KeyButton(do.leave_text, "Back to the Form", "Esc"),
            KeyButton(do.repair_table, "Repair Table"),
        )
        self._text_keys = OverflowRow(*in_text, indent=17)
        self._text_keys.hide()
        parts = self._column, self.value_editor, self.error_text, self._keys, self._text_keys
        self._whole = column(*parts, spacing=4, margins=(16, 8, 8, 8))
        self.setLayout(self._whole)
        self.hide()
        self._rewrap = QTimer(self, singleShot=True, interval=50)
        self._rewrap.timeout.connect(self._refresh)
        do.edit.triggered.connect(self._edit)
        self.value_editor.closed.connect(self._show_keys)
        workspace.selection.changed.listen(self._refresh)
        workspace.viewer.outcome_changed.listen(Throttle(self, workspace, self._refresh, 10))
        services.reviewing.changed.listen(self._refresh)

    def follow_focus(self, is_in_text: bool) -> None:
        """It offers only the keys that work where the keyboard is."""
        self._is_in_text = is_in_text
        self._show_keys()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._rewrap.start()

    def _show_keys(self) -> None:
        wanted = self._text_keys if self._is_in_text else self._keys
        (self._keys if self._is_in_text else self._text_keys).hide()
        wanted.setVisible(self.value_editor.entry is None)

    def _edit(self) -> None:
        self.value_editor.begin()
        self._show_keys()

    def _refresh(self) -> None:
        workspace, reviewing = self._services.workspace, self._services.reviewing
        pointer, entry = workspace.selection.pointer, workspace.selection.entry
        outcome, record = workspace.current.outcome, workspace.current.record
        if record and record.sources and pointer is not None:
            entry = record.entries.get(pointer)  # With its spans in the other documents too.
        width = pane.width() if (pane := self.parentWidget()) else self.width()
        if (shown := (pointer, entry, reviewing.date_readings, width)) != self._shown:
            newly_selected = pointer != self._shown[0]
            self._shown, self._details = shown, None
            # Or each line that comes or goes would have the document laid out again.
            self._whole.setEnabled(False)
            clear(self._column)
            if pointer is not None and entry and outcome:
                self._details = EvidenceDetails(workspace, reviewing, width)
                self._column.addLayout(self._title(pointer, entry, outcome))
                self._column.addLayout(self._details)
                if isinstance(entry, ReviewedField):
                    self._details.show_field(entry, self._show_setting)
                else:
                    self._details.show_array(entry)
                show_now(self._column)
            self._whole.setEnabled(True)
            self._whole.invalidate()
            self.setVisible(entry is not None)
            if newly_selected:
                self.resized.emit()
        if self._details:
            self._details.show_preview()
        self.error_text.show_text(reviewing.error_text)

    def _title(
        self, pointer: str, entry: ReviewedField | ReviewedArray, outcome: FillOutcome
    ) -> QBoxLayout:
        status, hue = None, 0
        if isinstance(entry, ReviewedArray):
            name, value = pointer_words(pointer, entry.array.path), counted(len(entry.rows), "row")
            name = name if pointer else "items"
        else:
            answer, hue = entry.answer, legend(outcome.plan)[entry.leaf.path].hue
            status = display_status(answer, entry.state) if is_answered(entry) else None
            name = pointer_words(pointer, answer.field)
            value = answer_words(answer, 80) if status and answer.kind is not Kind.GENERATE else ""
        deselect = partial(self._services.workspace.selection.select, None)
        left = _Symbol(status, hue), heading(name), ElidedLabel(value)
        close = icon_button("close", "Close", deselect, "link")
        return row(*left, None, ElidedLabel(*_review_label(entry, status)), close, spacing=10)


def _review_label(
    entry: ReviewedField | ReviewedArray, status: DisplayStatus | None
) -> tuple[str, str]:
    """Words and their tone."""
    if entry.flag:
        return "check again", "warning"
    if entry.state.is_checked:
        return f"{entry.state.value} by you", "good"
    if not is_answered(entry):
        return "", ""
    if status is DisplayStatus.UNPARSED and isinstance(entry, ReviewedField):
        return "Which date is this?" if entry.readings else "Which value is this?", "warning"
    if doubt_of(entry):
        return "needs your check", "warning"
    sure = confidence_words(entry)
    if entry.state is State.ACCEPTED:
        return f"accepted · {sure} confident", "muted"
    return f"{(status or DisplayStatus.UNSURE).value} · {sure} confident", "warning"


class _Symbol(QWidget):
    def __init__(self, status: DisplayStatus | None, hue: int) -> None:
        super().__init__()
        self._status, self._hue = status, hue
        self.setFixedSize(12, 12)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_symbol(painter, QPointF(6, 6), self._status, theme().hue(self._hue))
