"""The table of fields with its tools, kept in step with the schema's text."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from deg import pointers
from deg.authoring import edits
from deg.authoring.edit_targets import Edited
from deg.authoring.errors import AuthoringError
from deg.authoring.field_types import NEW_NAME, BaseType, keywords_for
from deg.authoring.fields import Field
from deg.schema.source import SourceCheck
from deg.schema.yamltext import is_yaml
from deg.wording import counted

from ...commands.schema import SchemaCommands
from ...presentation.legend import legend
from ...presentation.wording import one_line
from ...state.forms import set_constant, switch_field
from ...state.notices import NoticeAction
from ...state.schema_edits import change_schema, convert_to_json
from ...state.workspace import Workspace
from ...widgets.banner import Banner
from ...widgets.controls import Button, ElidedLabel, Placeholder, action_button, tip
from ...widgets.icons import icon
from ...widgets.layouts import clear, column, frame, row
from .fields_model import FieldColumn, FieldModel, extra_keywords
from .fields_table import FieldTable

_EDITS: dict[FieldColumn, tuple[str, Callable[[str, str, Any], Edited]]] = {
    FieldColumn.NAME: ("Rename Field", edits.rename),
    FieldColumn.TYPE: ("Change Type", edits.retype),
    FieldColumn.FILL: ("Switch Field", switch_field),
    FieldColumn.REQUIRED: ("Change Required", edits.require),
    FieldColumn.DESCRIPTION: ("Change Description", edits.describe),
    FieldColumn.CHOICES: ("Change Choices", edits.choose),
}
_TOOLS: dict[str, tuple[str, str, Callable[[str, str], Edited]]] = {
    "Alt+Up": ("Move Field Up", "move-up", partial(edits.move, step=-1)),
    "Alt+Down": ("Move Field Down", "move-down", partial(edits.move, step=1)),
    "Alt+Right": ("Move into the Group Above", "nest", edits.nest),
    "Alt+Left": ("Move out of Its Group", "unnest", edits.unnest),
    "Del": ("Remove Field", "remove", edits.remove),
}


class FieldsPane(QWidget):
    def __init__(self, workspace: Workspace, commands: SchemaCommands) -> None:
        super().__init__()
        self._workspace = workspace
        self._read: SourceCheck | None = None
        self._is_following = False
        """The current row is being set from outside, and not by the user."""
        self.cells = FieldModel()
        acts = {keys: partial(self._use_tool, keys) for keys in _TOOLS}
        self.table = FieldTable(self.cells, {**acts, "Ins": self.add_field})
        self._empty = Placeholder(
            "List what to find",
            "Add a field for each value, or start from the document.",
            action_button(commands.from_document, "Start from This Document…", ""),
        )
        self._empty.cover(self.table.viewport())
        self._tools = [_tool(keys, act) for keys, act in acts.items()]
        self._keywords, self._banners = ElidedLabel(tone="muted"), column()
        self._keywords.setContentsMargins(8, 0, 0, 0)
        add = action_button(commands.add_field, "Add Field")
        self._checks = action_button(commands.checks, "Checks…")
        self._keywords.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        tools = row(
            add,
            *self._tools,
            self._keywords,
            self._checks,
            stretch=self._keywords,
            spacing=0,
            margins=(6, 2, 8, 2),
        )
        footer = frame(tools, "footer")
        self.setLayout(column(self._banners, self.table, footer, stretch=self.table))
        self.setFocusProxy(self.table)
        self.cells.edit_wanted.connect(self._edit)
        self.table.moved_to.connect(self._follow_row)
        workspace.schema.checked.listen(self._refresh)
        workspace.project_changed.listen(self._refresh)
        workspace.selection.changed.listen(self._follow_selection)

    @property
    def field(self) -> Field | None:
        index = self.table.currentIndex()
        return self.cells.rows[index.row()].field if index.isValid() else None

    def show_field(
        self, path: str, column: FieldColumn | None = None, *, edit: bool = False
    ) -> None:
        index = self.table.currentIndex()
        number = self.cells.row_of(path)
        number = max(0, index.row()) if number is None else number
        number = min(number, len(self.cells.rows) - 1)
        if column is FieldColumn.CHOICES:
            number, column = number + 1, FieldColumn.TYPE
        index = self.cells.index(number, max(0, index.column()) if column is None else column)
        self._is_following = True
        self.table.setCurrentIndex(index)
        self._is_following = False
        self._show_row()
        if edit and index.isValid() and self.cells.is_editable:
            self.table.scrollTo(index)
            self.table.edit(index)

    def add_field(self) -> None:
        """Under the current row, which for a group means inside it."""
        self.table.setFocus()  # This ends an edit.
        field, new = self.field, {NEW_NAME: keywords_for(BaseType.TEXT)}
        inside = field is not None and field.type.base is BaseType.GROUP
        add = partial(edits.add, fields=new, inside=inside)
        if path := self._change("Add Field", add, field.path if field else ""):
            self.show_field(path, FieldColumn.NAME, edit=True)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _refresh(self) -> None:
        """Only while it can be seen, as the schema is checked at every pause in typing."""
        if not self.isVisible():
            return
        workspace, field = self._workspace, self.field
        check, text = workspace.schema.check(), workspace.schema.text
        is_readable = isinstance(check.schema, dict) or not text.strip()
        is_locked = workspace.project.is_read_only or is_yaml(text)
        self.cells.is_editable = is_readable and not is_locked
        clear(self._banners)
        if is_readable and is_yaml(text) and not workspace.project.is_read_only:
            convert = NoticeAction("Convert to JSON", partial(convert_to_json, workspace))
            self._banners.addWidget(Banner("info", "The table cannot edit YAML.", convert))
        if check is not self._read:
            self._read, self._is_following = check, True
            count = len(check.plan.rules) + len(check.plan.lookups) if check.plan else 0
            self._checks.setText(f"{counted(count, 'Check') if count else 'Checks'}…")
            plan = check.plan and workspace.project.plan
            hues = {path: entry.hue for path, entry in legend(plan).items()} if plan else {}
            self.table.show_fields(check.schema, hues, has_form=workspace.project.form is not None)
            is_in_place = field and self.field and self.field.path == field.path
            self.show_field(field.path if field and not is_in_place else "")
        self._empty.setVisible(not self.cells.rows and is_readable)

    def _edit(self, field: Field, column: FieldColumn, value: Any) -> None:
        conventions = self._workspace.project.settings.options.conventions
        constant = "Change Constant", partial(set_constant, conventions=conventions)
        label, edit = _EDITS.get(column, constant)
        moves = column is FieldColumn.NAME
        path = self._change(label, lambda text, at: edit(text, at, value), field.path, moves=moves)
        if path and column.is_box:  # A click on the box does not choose its row.
            self.show_field(path, column)
        elif path and column is FieldColumn.TYPE and not (field.choices or field.children):
            # What is made up for the new type is there to be typed over.
            if value.base is BaseType.CHOICE:
                self.show_field(path, FieldColumn.CHOICES, edit=True)
            elif value.base is BaseType.GROUP:
                inside = pointers.child(path, pointers.ANY_ITEM) if value.is_list else path
                self.show_field(pointers.child(inside, NEW_NAME), FieldColumn.NAME, edit=True)

    def _use_tool(self, keys: str) -> None:
        label, _, edit = _TOOLS[keys]
        self.table.setFocus()
        if (field := self.field) and (
            path := self._change(label, edit, field.path, moves=keys != "Del")
        ):
            self.show_field(path)

    def _change(
        self, label: str, edit: Callable[[str, str], Edited], path: str, *, moves: bool = False
    ) -> str | None:
        clear(self._banners)
        try:
            return change_schema(
                self._workspace, label, lambda text: edit(text, path), path if moves else None
            )
        except AuthoringError as error:
            self._refresh()
            self._banners.addWidget(Banner("warning", one_line(str(error)), None, self._refresh))
            return None

    def _show_row(self) -> None:
        field = self.field
        words = extra_keywords(field) if field else ""
        self._keywords.setText(words)
        self._keywords.setToolTip(tip(words) if words else "")
        for tool in self._tools:
            tool.setEnabled(field is not None and self.cells.is_editable)

    def _follow_row(self) -> None:
        """The field's value is shown in the form and the document; in a table, its first."""
        self._show_row()
        self.table.viewport().update()
        outcome, field = self._workspace.current.outcome, self.field
        if field and outcome and not self._is_following:
            keys = ("0" if key == pointers.ANY_ITEM else key for key in pointers.split(field.path))
            if outcome.entry(pointer := pointers.join(keys)):
                self._workspace.selection.select(pointer)

    def _follow_selection(self) -> None:
        answer = self._workspace.selection.answer
        is_in_use = self.table.hasFocus() or self.table.state() == self.table.State.EditingState
        if answer and self.isVisible() and not is_in_use:
            self.show_field(answer.field)


def _tool(keys: str, act: Callable[[], None]) -> Button:
    label, icon_name, _ = _TOOLS[keys]
    button = Button("", act, "icon-menu")
    button.setIcon(icon(icon_name))
    button.setAccessibleName(label)
    button.setToolTip(f"{label}  ({keys})")
    return button
