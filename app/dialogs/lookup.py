"""Choosing a list of the user's, the field to look up in it, and the columns to bring along."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QFormLayout, QScrollArea, QWidget

from deg.api.lists import match_key
from deg.authoring.errors import AuthoringError
from deg.authoring.references import unused_name
from deg.exchange import TABLE_SUFFIXES, Table, read_table
from deg.exchange.lookup_files import as_list
from deg.layout.words import stems
from deg.schema.lookups import can_be_looked_up
from deg.schema.plan import Kind, Leaf, ListName, Lookup, Record, walk
from deg.wording import counted

from ..presentation.legend import dotted_name
from ..presentation.wording import one_line
from ..services.app_services import AppServices
from ..services.jobs import Failed
from ..state import check_edits
from ..widgets.controls import Label, choice_box, heading
from ..widgets.file_dialogs import ask_for_file
from ..widgets.layouts import frame
from ..widgets.prompts import PromptDialog

TABLE_FILES = f"Spreadsheets (*{' *'.join(TABLE_SUFFIXES)});;All files (*)"
_LOOKED_AT = 2_000
"""Rows, in guessing the column."""
_MOST_COLUMNS = 200
_LEFT_OUT, _FIRST_SIBLING = 0, 2


def ask_for_list(services: AppServices, parent: QWidget, leaf: Leaf | None = None) -> None:
    """`leaf` is a field whose list is to be replaced."""

    def opened(path: Path) -> None:
        LookupDialog(services, parent, path, leaf).open()

    ask_for_file(parent, "Open Your List", TABLE_FILES, opened)


class LookupDialog(PromptDialog):
    def __init__(
        self, services: AppServices, parent: QWidget, path: Path, leaf: Leaf | None
    ) -> None:
        super().__init__(parent, "Look Up in a List", "Look Up", 520)
        self._services, self._path, self._was = services, path, leaf.lookup if leaf else None
        self._table: Table | None = None
        self._sheet: str | None = None
        """Only one that was chosen, since the usual sheet needs no name."""
        plan = services.workspace.schema.check().plan
        records = [node for node in (walk(plan.root) if plan else ()) if isinstance(node, Record)]
        self._fields = [
            (each, record)
            for record in records
            for each in record.properties
            if isinstance(each, Leaf) and (each.path == leaf.path if leaf else _is_key(each))
        ]
        self.sheet, self.column = choice_box("Sheet", []), choice_box("Column", [])
        self.field = choice_box("Field", [dotted_name(each.path) for each, _ in self._fields])
        self.brought: dict[str, QComboBox] = {}
        self._form = QFormLayout()
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for words, box in [("Sheet", self.sheet), ("Look up", self.field), ("in", self.column)]:
            self._form.addRow(Label(words), box)
        self._form.setRowVisible(self.sheet, False)
        self._others = QScrollArea(widgetResizable=True)
        self._others.setMinimumHeight(150)
        self._others.setProperty("part", "bare")
        self._ask, self._status = Label("From the row that matches:"), Label(wrap=True)
        title = heading(f"Look Up in {one_line(path.name, 40)}", 1.5)
        self.arrange(title, self._form, self._ask, self._others, self._status)
        self.sheet.activated.connect(self._change_sheet)
        self.field.activated.connect(self._guess_column)
        self.column.activated.connect(self._show_others)
        if self._fields:
            self._read(self._was.source.sheet if self._was else None)
        else:
            self._say("Add a text field first, such as the supplier's name.", "error")

    def accept(self) -> None:
        assert self._table is not None
        leaf, record = self._fields[self.field.currentIndex()]
        had, siblings = {e.name: e for e in record.properties}, [e.name for e in self._siblings()]
        chosen = [
            ([None, unused_name(column, had), *siblings][box.currentIndex()], column)
            for column, box in self.brought.items()
        ]
        brought = [(name, column) for name, column in chosen if name is not None]
        source = ListName(self._was.source.name if self._was else self._path.stem, self._sheet)
        column = self._table.columns[self.column.currentIndex()]
        try:
            if len(dict(brought)) < len(brought):
                raise AuthoringError("Two columns cannot fill one field.")
            lookup = Lookup(source, column, tuple(brought))
            check_edits.set_lookup(
                self._services.workspace, leaf.path, lookup, as_list(self._table)
            )
        except AuthoringError as error:
            self._status.setText(one_line(str(error)))
            self._status.set_tone("error")
        else:
            super().accept()

    def done(self, result: int) -> None:
        self._services.linter.cancel_proposal()
        super().done(result)

    def _change_sheet(self, number: int) -> None:
        if self._table:
            self._read(self._table.sheets[number])

    def _read(self, sheet: str | None) -> None:
        self._say("Reading…")
        read = partial(read_table, self._path, sheet)
        self._services.linter.propose(read, partial(self._on_report, sheet))

    def _on_report(self, sheet: str | None, report: object) -> None:
        if isinstance(report, Failed) and sheet and self._table is None:
            self._read(None)  # The new file lacks the old one's sheet.
        elif isinstance(report, Failed):
            self._say(report.message, "error")
        elif isinstance(report, Table):
            is_first, self._table, self._sheet = self._table is None, report, sheet
            self.sheet.clear()
            self.sheet.addItems([one_line(name, 60) for name in report.sheets])
            self.sheet.setCurrentText(one_line(report.sheet or "", 60))
            self._form.setRowVisible(self.sheet, len(report.sheets) > 1)
            self.column.clear()
            self.column.addItems([f"the column {one_line(name, 60)}" for name in report.columns])
            self._guess_column(guesses_field=is_first)
            size = f"The project keeps a copy of its {counted(len(report.rows), 'row')}."
            self._say(" ".join([size, *report.notes]), is_ready=True)

    def _guess_column(self, *_: object, guesses_field: bool = False) -> None:
        """The column that has the most of the field's values, or else is called like it."""
        if (table := self._table) is None:
            return
        rows, names = table.rows[:_LOOKED_AT], table.columns[:_MOST_COLUMNS]
        cells = [{row[at].casefold() for row in rows} for at in range(len(names))]
        answers = [a for each in self._services.linter.samples for a in each.answers.values()]

        def fit(pair: tuple[int, int]) -> tuple[bool, int, int]:
            leaf, name = self._fields[pair[0]][0], names[pair[1]]
            values = {str(a.value).casefold() for a in answers if a.field == leaf.path}
            is_old = self._was is not None and match_key(self._was.column) == match_key(name)
            words = stems(f"{name} {self._path.stem}") & stems(leaf.label)
            return is_old, len(values & cells[pair[1]]), len(words)

        fields = range(len(self._fields))[:50] if guesses_field else [self.field.currentIndex()]
        field, column = max(((f, c) for f in fields for c in range(len(names))), key=fit)
        self.field.setCurrentIndex(field)
        self.column.setCurrentIndex(column)
        self._show_others()

    def _siblings(self) -> list[Leaf]:
        """Those that a column could fill."""
        leaf, record = self._fields[self.field.currentIndex()]
        own = dict(leaf.lookup.brought) if leaf.lookup else {}
        others = (each for each in record.properties if isinstance(each, Leaf) and each is not leaf)
        return [e for e in others if not e.lookup and (e.kind is not Kind.LOOKUP or e.name in own)]

    def _show_others(self) -> None:
        assert self._table is not None
        columns, (leaf, _) = self._table.columns, self._fields[self.field.currentIndex()]
        names, form = [each.name for each in self._siblings()], QFormLayout()
        form.setContentsMargins(0, 0, 4, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        old = {match_key(c): name for name, c in (leaf.lookup.brought if leaf.lookup else ())}
        key, self.brought = columns[self.column.currentIndex()], {}
        for column in (each for each in columns[:_MOST_COLUMNS] if each != key):
            ways = ["Leave out", "Add as a new field", *(f"Fill {name} from it" for name in names)]
            name = old.get(match_key(column))
            way = _FIRST_SIBLING + names.index(name) if name in names else _LEFT_OUT
            self.brought[column] = box = choice_box(column, ways, way)
            form.addRow(Label(one_line(column, 30)), box)
        self._others.setWidget(frame(form))
        self._ask.setVisible(bool(self.brought))

    def _say(self, words: str, tone: str = "muted", *, is_ready: bool = False) -> None:
        self._status.setText(one_line(words, 600))
        self._status.set_tone(tone)
        self.ok.setEnabled(is_ready)


def _is_key(leaf: Leaf) -> bool:
    """A choice can become one."""
    is_choice = leaf.kind is Kind.DECIDE and all(isinstance(each, str) for each in leaf.choices)
    return is_choice or can_be_looked_up(leaf)
