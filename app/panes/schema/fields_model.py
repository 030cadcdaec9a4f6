"""The schema's fields as rows, each under its group."""

from collections.abc import Iterator
from enum import IntEnum
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, Qt, Signal

from deg.authoring.fields import Field, choices_text, read_fields
from deg.forms import CONSTANT, LINK, OFF
from deg.schema.keywords import CHECKS, LOOKUP, Keywords
from deg.schema.values import value_at

from ...presentation.wording import one_line, showable, value_words
from ...widgets.controls import tip
from ...widgets.item_models import ROOT, Index, Role

_Flag = Qt.ItemFlag
_COLUMNS = 6


class FieldColumn(IntEnum):
    """The pane is narrow, so choices have a row of their own, across all but the first column."""

    NAME = 0
    TYPE = 1
    FILL = 2
    CONSTANT = 3
    REQUIRED = 4
    DESCRIPTION = 5
    CHOICES = 6

    @property
    def is_box(self) -> bool:
        return self in (FieldColumn.FILL, FieldColumn.REQUIRED)


_ABOUT = {
    FieldColumn.NAME: "What the value is called in the result. The model reads it too.",
    FieldColumn.TYPE: "The narrower the type, the fewer wrong answers fit.",
    FieldColumn.FILL: "A field without a tick is not looked for, and stays as it is in the form.",
    FieldColumn.CONSTANT: "A value that goes into every form, such as your company's name.",
    FieldColumn.REQUIRED: "Tick only what every document states: it then always gets a value.",
    FieldColumn.DESCRIPTION: "Tells the model what sets the value apart from its neighbours.",
}


class FieldRow(NamedTuple):
    field: Field
    depth: int
    keywords: Keywords
    """As the field is written, without what it refers to."""
    is_choices: bool = False

    def is_ticked(self, column: FieldColumn) -> bool:
        is_on = self.keywords.get(OFF) is not True
        return is_on if column is FieldColumn.FILL else self.field.is_required


class FieldModel(QAbstractTableModel):
    """It changes nothing itself: an edit goes to the schema's text, and is read back from that."""

    edit_wanted = Signal(object, object, object)
    """The field, the column and the new value."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[FieldRow] = []
        self.is_editable = False

    def show_fields(self, schema: object) -> None:
        """The model is not reset, because that would close the editor of a cell."""
        rows = list(_rows(schema, read_fields(schema), 0)) if isinstance(schema, dict) else []
        old, new = len(self.rows), len(rows)
        if new > old:
            self.beginInsertRows(ROOT, old, new - 1)
            self.rows = rows
            self.endInsertRows()
        elif new < old:
            self.beginRemoveRows(ROOT, new, old - 1)
            self.rows = rows
            self.endRemoveRows()
        self.rows = rows
        if rows:
            self.dataChanged.emit(self.index(0, 0), self.index(new - 1, _COLUMNS - 1))

    def row_of(self, path: str) -> int | None:
        fields = (row.field for row in self.rows)
        return next((n for n, each in enumerate(fields) if path in (each.path, each.inside)), None)

    def column_at(self, index: Index) -> FieldColumn | None:
        """None for the label of a row of choices."""
        if self.rows[index.row()].is_choices:
            return FieldColumn.CHOICES if index.column() else None
        return FieldColumn(index.column())

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else _COLUMNS

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation is Qt.Orientation.Horizontal and role == Role.DisplayRole:
            return FieldColumn(section).name.title()
        if orientation is Qt.Orientation.Horizontal and role == Role.ToolTipRole:
            return tip(_ABOUT[FieldColumn(section)])
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = _Flag.ItemIsEnabled | _Flag.ItemIsSelectable
        column = self.column_at(index) if self.is_editable and index.isValid() else None
        if column is None or column is FieldColumn.TYPE:
            return flags
        return flags | (_Flag.ItemIsUserCheckable if column.is_box else _Flag.ItemIsEditable)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row, column = self.rows[index.row()], self.column_at(index)
        if column is None:
            return "choices" if role == Role.DisplayRole else None
        if role == Role.DisplayRole:
            return one_line(_text(row, column))
        if role == Role.EditRole:
            return showable(_text(row, column))
        if role == Role.CheckStateRole and column.is_box:
            return Qt.CheckState.Checked if row.is_ticked(column) else Qt.CheckState.Unchecked
        if role == Role.ToolTipRole:
            is_long = column >= FieldColumn.DESCRIPTION or column is FieldColumn.CONSTANT
            words = _text(row, column)[:2000] if is_long else extra_keywords(row.field)
            return tip(words) if words else None
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        field, column = self.rows[index.row()].field, self.column_at(index)
        if role == Role.CheckStateRole:
            self.edit_wanted.emit(field, column, Qt.CheckState(value) is Qt.CheckState.Checked)
        elif value != self.data(index, Role.EditRole):
            self.edit_wanted.emit(field, column, value)
        return True


def extra_keywords(field: Field) -> str:
    """What the schema says of a field that no column shows."""
    parts = ["may be empty"] * field.allows_null
    parts += [f"defined by {field.definition}"] if field.definition else []
    shown = (LINK, OFF, CONSTANT, "title") if LINK in field.others else (OFF, CONSTANT)
    parts += ["is looked up in your list"] * (LOOKUP in field.others)
    parts += ["has checks"] * (CHECKS in field.others)
    others = [each for each in field.others if each not in (*shown, LOOKUP, CHECKS)]
    parts += [f"also has {', '.join(others)}"] if others else []
    words = one_line(" · ".join(parts))
    return words[:1].upper() + words[1:]


def _text(row: FieldRow, column: FieldColumn) -> str:
    field = row.field
    if column is FieldColumn.CHOICES:
        return choices_text(field.choices)
    if column is FieldColumn.CONSTANT:
        constant = row.keywords.get(CONSTANT, "")
        return constant if isinstance(constant, str) else value_words(constant)
    return (field.name, str(field.type), "", "", "", field.description)[column]


def _rows(schema: Keywords, parent: Field, depth: int) -> Iterator[FieldRow]:
    for field in parent.children:
        written = value_at(schema, field.loc)
        yield FieldRow(field, depth, written if isinstance(written, dict) else {})
        yield from [FieldRow(field, depth + 1, {}, is_choices=True)] * bool(field.choices)
        yield from _rows(schema, field, depth + 1)
