"""The bar in which the selected field's value is typed."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from deg.project import Refused, ReviewedField
from deg.project.values import read_typed

from ...presentation.wording import value_words
from ...state.review_controller import ReviewController
from ...state.workspace import Workspace
from ...widgets.controls import Button, ElidedLabel
from ...widgets.keys import ENTER, claim_escape
from ...widgets.layouts import clear, row
from .value_inputs import ChoiceInput, LineInput, ValueInput, input_for


class ValueEditor(QWidget):
    closed = Signal(bool)
    """Whether it had the focus, which then goes back to the form."""

    def __init__(self, workspace: Workspace, reviewing: ReviewController) -> None:
        super().__init__()
        self._workspace, self._reviewing = workspace, reviewing
        self.entry: ValueInput | None = None
        self._field: ReviewedField | None = None
        self._first = ""
        self._slot, self._reading = row(), ElidedLabel(tone="muted")
        save, cancel = Button("Save", self._save, "primary"), Button("Cancel", self.end)
        parts = self._slot, self._reading, save, cancel
        self.setLayout(row(*parts, margins=(22, 2, 8, 2), stretch=self._slot))
        self.hide()
        workspace.selection.changed.listen(self.end)

    def begin(self) -> None:
        field = self._workspace.selection.entry
        if not isinstance(field, ReviewedField):
            return
        clear(self._slot)
        self._field = field
        self.entry = entry = input_for(field, self._workspace.project.settings.options.conventions)
        self._first = "" if isinstance(entry, ChoiceInput) else entry.typed()
        entry.setAccessibleName("Value")
        if isinstance(entry, LineInput):
            entry.textChanged.connect(self._preview)
        self._reading.hide()
        self._slot.addWidget(entry)
        self.show()
        entry.setFocus()

    def end(self) -> None:
        if self.entry:
            self.entry = None
            self.closed.emit(self.isAncestorOf(self.window().focusWidget() or self.window()))
            self.hide()

    def event(self, event: QEvent) -> bool:
        return claim_escape(event) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self._save()
        elif event.key() == Qt.Key.Key_Escape:
            self.end()
        else:
            super().keyPressEvent(event)

    def _save(self) -> None:
        entry, field, reviewing = self.entry, self._field, self._reviewing
        if entry is None or field is None:
            return
        now = self._workspace.selection.entry
        if not isinstance(now, ReviewedField) or now.key != field.key:
            self.end()  # A refill has put another row in its place.
        elif isinstance(entry, ChoiceInput):
            reviewing.set_value(entry.value())
        elif entry.typed() == self._first and field.answer.value is not None:
            reviewing.set_value(field.answer.value)  # Exactly, whatever the editor could show.
        else:
            reviewing.type_value(entry.typed())
        if self.entry and (reviewing.date_readings or not reviewing.error_text):
            self.end()

    def _preview(self, typed: str) -> None:
        assert self._field
        conventions = self._workspace.project.settings.options.conventions
        try:
            value = read_typed(self._field.leaf, typed, conventions)
            words = "absent" if value is None else value_words(value, 40)
        except Refused:
            words = ""
        self._reading.setText(f"= {words}")
        self._reading.setVisible(words not in ("", " ".join(typed.split())))
