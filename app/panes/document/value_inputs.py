"""An editor for each type of value."""

import json
from typing import Any

from PySide6.QtCore import QDate, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QCalendarWidget,
    QComboBox,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QStyle,
    QStyleOptionComboBox,
    QWidgetAction,
)

from deg.parsers.parsed_value import Conventions, Form
from deg.project import ReviewedField
from deg.schema.plan import Kind
from deg.schema.values import identity
from deg.shortening import cut

from ...presentation.wording import showable, value_words
from ...widgets.fitting import elided
from ...widgets.icons import icon
from ...widgets.keys import ENTER

_LONGEST_LINE = 100
_HINTS = {
    Form.NUMBER: "A number, such as 1,250.50",
    Form.INTEGER: "A whole number",
    Form.DATE: "A date, such as 3 April 2025",
    Form.TIME: "A time, such as 14:30",
    Form.DATE_TIME: "A date and time, such as 3 April 2025 14:30",
    Form.DURATION: "A duration, such as 2 hours 15 minutes",
    Form.EMAIL: "An email address",
    Form.URI: "A web address",
}


class ChoiceInput(QComboBox):
    """For an enum or a boolean. Typing a choice's first letters picks it."""

    def __init__(self, field: ReviewedField) -> None:
        super().__init__()
        leaf = field.leaf
        self._values = [*leaf.choices, None]
        titles = dict(enumerate(leaf.choice_titles))
        names = [value_words(titles.get(n) or choice) for n, choice in enumerate(leaf.choices)]
        self.addItems([cut(name, 80, names) for name in names])
        self.addItem("not stated")
        self.setMinimumWidth(200)
        known = {identity(value): number for number, value in enumerate(self._values)}
        self.setCurrentIndex(known.get(identity(field.answer.value), 0))

    def value(self) -> Any:
        return self._values[self.currentIndex()]

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would clip the choice with no sign of it."""
        option, style = QStyleOptionComboBox(), self.style()
        self.initStyleOption(option)
        control, part = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = style.subControlRect(control, option, part, self).width() - 2
        others = map(self.itemText, range(self.count()))
        option.currentText = elided(option.currentText, self.fontMetrics(), room, others)
        with QPainter(self) as painter:
            style.drawComplexControl(control, option, painter, self)
            style.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)


class LineInput(QLineEdit):
    """Whatever the document might say is understood here too. A date also has a calendar."""

    def __init__(self, field: ReviewedField, conventions: Conventions) -> None:
        super().__init__()
        self.setMaxLength(1_000_000)
        self.setText(showable(_spelled(field, conventions)))
        self.setPlaceholderText(_HINTS.get(field.leaf.forms[0], ""))
        self.selectAll()
        self._is_date = field.leaf.forms[0] is Form.DATE
        if self._is_date:
            picker = self.addAction(icon("calendar"), QLineEdit.ActionPosition.TrailingPosition)
            picker.setToolTip("Calendar  (Down)")
            picker.triggered.connect(self._open_calendar)

    def typed(self) -> str:
        return self.text()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._is_date and event.key() == Qt.Key.Key_Down:
            self._open_calendar()
        else:
            super().keyPressEvent(event)

    def _open_calendar(self) -> None:
        menu, calendar = QMenu(self), QCalendarWidget()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        calendar.setVerticalHeaderFormat(QCalendarWidget.VerticalHeaderFormat.NoVerticalHeader)
        if (day := QDate.fromString(self.text(), Qt.DateFormat.ISODate)).isValid():
            calendar.setSelectedDate(day)

        def pick(day: QDate) -> None:
            self.setText(day.toString(Qt.DateFormat.ISODate))
            menu.close()

        calendar.clicked.connect(pick)
        calendar.activated.connect(pick)
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(calendar)
        menu.addAction(holder)
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))
        calendar.setFocus()


class ProseInput(QPlainTextEdit):
    """For a written field or a long text. Shift+Enter breaks the line."""

    def __init__(self, field: ReviewedField, conventions: Conventions) -> None:
        super().__init__(tabChangesFocus=True)
        self.setProperty("part", "entry")
        self.setPlainText(showable(_spelled(field, conventions)))
        self.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 14)
        self.selectAll()

    def typed(self) -> str:
        return self.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            event.ignore()
        else:
            super().keyPressEvent(event)


ValueInput = ChoiceInput | LineInput | ProseInput


def input_for(field: ReviewedField, conventions: Conventions) -> ValueInput:
    leaf, value = field.leaf, field.answer.value
    if leaf.kind is Kind.DECIDE:
        return ChoiceInput(field)
    is_long = isinstance(value, str) and (len(value) > _LONGEST_LINE or "\n" in value)
    is_prose = is_long or (leaf.kind is Kind.GENERATE and leaf.forms == (Form.STRING,))
    return (ProseInput if is_prose else LineInput)(field, conventions)


def _spelled(field: ReviewedField, conventions: Conventions) -> str:
    value = field.answer.value
    if value is None:
        return field.answer.text or ""
    if isinstance(value, str):
        return value
    return json.dumps(value).replace(".", conventions.decimal_mark or ".")
