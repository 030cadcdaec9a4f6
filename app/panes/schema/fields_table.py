"""The table of fields: how it is drawn, and its keys."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QModelIndex, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPalette, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QLineEdit,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from deg.authoring.field_types import BaseType, FieldType
from deg.authoring.fields import choices_text, pasted_choices
from deg.forms import CONSTANT, OFF

from ...widgets.fonts import reading_font
from ...widgets.icons import icon
from ...widgets.item_models import Index
from ...widgets.theme import theme
from .fields_model import FieldColumn, FieldModel

_Key = Qt.Key
_Trigger = QTableView.EditTrigger
_INDENT, _DOT = 14, 26
_CLEARED = (FieldColumn.CONSTANT, FieldColumn.DESCRIPTION, FieldColumn.CHOICES)
"""Where Del clears the cell, and does not remove the field."""
_NUMBERS = (BaseType.NUMBER, BaseType.INTEGER, BaseType.MONEY)
_SINGLES = (
    (BaseType.TEXT, *_NUMBERS, BaseType.BOOLEAN, BaseType.CHOICE),
    (
        BaseType.DATE,
        BaseType.TIME,
        BaseType.DATE_TIME,
        BaseType.DURATION,
        BaseType.EMAIL,
        BaseType.URI,
    ),
    (BaseType.WRITTEN,),
)
_LISTED = (BaseType.CHOICE, BaseType.TEXT, *_NUMBERS, *_SINGLES[1])


class FieldTable(QTableView):
    moved_to = Signal()
    """The current row is another."""
    editing = Signal(bool)

    def __init__(self, cells: FieldModel, keys: Mapping[str, Callable[[], None]]) -> None:
        """`keys` are for the current row. No shortcuts, as the form has the same keys."""
        super().__init__()
        self.cells, self._keys = cells, keys
        self.hues: Mapping[str, int] = {}
        """By path, the colour that each value has in the document and the form."""
        self.types = QMenu(self)
        self.setModel(cells)
        self.setItemDelegate(_FieldDelegate(self))
        self.setProperty("part", "fields")
        self.setAccessibleName("Fields")
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setEditTriggers(
            _Trigger.DoubleClicked
            | _Trigger.SelectedClicked
            | _Trigger.EditKeyPressed
            | _Trigger.AnyKeyPressed
        )
        self.verticalHeader().hide()
        top = self.horizontalHeader()
        top.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        top.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        top.setSectionsClickable(False)
        self.clicked.connect(self._offer_types)
        self.follow_zoom()

    def follow_zoom(self) -> None:
        self.setFont(reading_font())
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self._fit()

    def show_fields(self, schema: object, hues: Mapping[str, int], *, has_form: bool) -> None:
        self.hues = hues
        self.clearSpans()
        self.cells.show_fields(schema)
        is_required = any(row.field.is_required for row in self.cells.rows)
        self.setColumnHidden(FieldColumn.REQUIRED, has_form and not is_required)
        has_form = has_form or any(row.keywords.keys() & {OFF, CONSTANT} for row in self.cells.rows)
        for column in (FieldColumn.FILL, FieldColumn.CONSTANT):
            self.setColumnHidden(column, not has_form)
        for number, row in enumerate(self.cells.rows):
            if row.is_choices:
                self.setSpan(number, FieldColumn.TYPE, 1, FieldColumn.DESCRIPTION)
        self._fit()

    def _fit(self) -> None:
        advance, rows = self.fontMetrics().horizontalAdvance, self.cells.rows[:200]
        room = self.viewport().width()
        names = (advance(row.field.name[:60]) + _INDENT * row.depth + _DOT + 14 for row in rows)
        types = (advance(str(row.field.type)) for row in rows)
        widths = [
            min(max([110, *names]), max(110, room // 3)),
            max([advance("Number"), *types]) + 28,
            advance("Fill") + 22,
            advance("Constant") + 56,
            advance("Required") + 14,
        ]
        widths = [0 if self.isColumnHidden(n) else width for n, width in enumerate(widths)]
        rest = max(room - sum(widths), advance("Description") + 16)
        for column, width in enumerate([*widths, rest]):
            if width:
                self.setColumnWidth(column, width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.row() != previous.row():
            self.moved_to.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index, key = self.currentIndex(), event.key()
        is_alt = bool(event.modifiers() & Qt.KeyboardModifier.AltModifier)
        name = "Alt+" * is_alt + QKeySequence(key).toString()
        column = self.cells.column_at(index) if index.isValid() else None
        opens = key in (_Key.Key_Return, _Key.Key_Enter, _Key.Key_F2)
        if self.state() == QTableView.State.EditingState:
            event.accept()  # The key that ends an edit comes here too.
        elif name == "Del" and column in _CLEARED:
            self.cells.setData(index, "")
        elif name in self._keys:
            self._keys[name]()
        elif column is FieldColumn.TYPE and (opens or key == _Key.Key_Space):
            self._offer_types(index)
        elif column is not None and column.is_box and opens:
            row = self.cells.rows[index.row()]
            self.cells.edit_wanted.emit(row.field, column, not row.is_ticked(column))
        elif opens and index.flags() & Qt.ItemFlag.ItemIsEditable:
            self.edit(index)
        else:
            super().keyPressEvent(event)

    def _offer_types(self, index: QModelIndex) -> None:
        if self.cells.column_at(index) is not FieldColumn.TYPE or not self.cells.is_editable:
            return
        field, menu = self.cells.rows[index.row()].field, self.types

        def offer(within: QMenu, wanted: FieldType) -> None:
            choose = partial(self.cells.edit_wanted.emit, field, FieldColumn.TYPE, wanted)
            action = within.addAction(str(wanted), choose)
            action.setCheckable(True)
            action.setChecked(wanted == field.type)
            if wanted == field.type:
                within.setActiveAction(action)

        menu.deleteLater()
        self.types = menu = QMenu(self)
        for group in _SINGLES:
            for base in group:
                offer(menu, FieldType(base))
            menu.addSeparator()
        offer(menu, FieldType(BaseType.GROUP))
        offer(menu, FieldType(BaseType.GROUP, is_list=True))
        lists = menu.addMenu("List")
        for base in _LISTED:
            offer(lists, FieldType(base, is_list=True))
        menu.popup(self.viewport().mapToGlobal(self.visualRect(index).bottomLeft()))


class _FieldDelegate(QStyledItemDelegate):
    def __init__(self, table: FieldTable) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table, colours, whole = self._table, theme(), option.rect
        (field, depth, *_), column = table.cells.rows[index.row()], table.cells.column_at(index)
        is_current = table.currentIndex() == index
        painter.save()
        if table.currentIndex().row() == index.row():
            painter.fillRect(whole, colours.tint(colours.accent, 1 if table.hasFocus() else 0.6))
        painter.fillRect(whole.adjusted(0, whole.height() - 1, 0, 0), colours.line)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if is_current and table.hasFocus():
            painter.setPen(colours.link)
            painter.drawRoundedRect(whole.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
        inner = QStyleOptionViewItem(option)
        inner.state &= ~(QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus)
        if index.column() == FieldColumn.NAME:
            inner.rect = whole.adjusted(_INDENT * depth + _DOT - 6, 0, 0, 0)
            centre = QPointF(inner.rect.left() - 4, whole.center().y() + 1)
            hue = table.hues.get(field.inside)
            painter.setPen(colours.faint if hue is None else Qt.PenStyle.NoPen)
            if column is not None and hue is not None:
                painter.setBrush(colours.hue(hue))
                painter.drawEllipse(centre, 4, 4)
            elif column is not None and field.children:
                painter.drawRoundedRect(QRectF(centre.x() - 3.5, centre.y() - 3.5, 7, 7), 1.5, 1.5)
        elif column is FieldColumn.TYPE and table.currentIndex().row() == index.row():
            icon("down").paint(painter, whole.right() - 16, whole.center().y() - 4, 10, 10)
        if column in (None, FieldColumn.DESCRIPTION):
            inner.palette.setColor(QPalette.ColorRole.Text, colours.muted)
        super().paint(painter, inner, index)
        painter.restore()

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        entry = QLineEdit(parent, maxLength=2**30)
        column = self._table.cells.column_at(index) or FieldColumn.NAME
        entry.setAccessibleName(column.name.title())
        if column is FieldColumn.CHOICES:
            entry.textEdited.connect(partial(_list_pasted_lines, entry))
        self._table.editing.emit(True)
        return entry

    def destroyEditor(self, editor: QWidget, index: Index) -> None:
        super().destroyEditor(editor, index)
        self._table.editing.emit(False)

    def updateEditorGeometry(
        self, editor: QWidget, option: QStyleOptionViewItem, index: Index
    ) -> None:
        """A description's editor is widened to the left, since its column is narrow."""
        box, room = option.rect, self._table.viewport().rect()
        if index.column() == FieldColumn.DESCRIPTION:
            left = min(box.left(), self._table.columnViewportPosition(FieldColumn.TYPE))
            box = box.adjusted(max(0, left) - box.left(), 0, room.right() - box.right(), 0)
        editor.setGeometry(box)


def _list_pasted_lines(entry: QLineEdit, text: str) -> None:
    """Each line that was just pasted becomes one choice, among those that are there."""
    pasted = QApplication.clipboard().text()
    if "\n" in pasted and pasted in text:
        before, _, after = text.rpartition(pasted)
        parts = before, choices_text(pasted_choices(pasted)), after
        entry.setText(", ".join(filter(None, (part.strip(" ,") for part in parts))))
