"""Dialogs that propose fields, to be looked over before they become a schema."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QTreeWidget, QTreeWidgetItem, QWidget

from deg.authoring.errors import AuthoringError
from deg.authoring.field_types import BaseType, FieldType
from deg.authoring.proposals import FieldProposal, from_example
from deg.documents.files import read_file
from deg.documents.plaintext import read_plain_text

from ..presentation.wording import one_line
from ..services.app_services import AppServices
from ..services.jobs import Failed
from ..state.schema_edits import extend_schema, start_schema
from ..widgets.controls import Button, Label, heading
from ..widgets.file_dialogs import JSON_FILES, ask_for_file
from ..widgets.fonts import code_font
from ..widgets.layouts import fit_to_screen, row
from ..widgets.prompts import PromptDialog
from ..widgets.theme import theme

_State = Qt.CheckState


class ProposalDialog(PromptDialog):
    made = Signal(str)
    """The path of the last field that was added, or nothing for a new schema."""

    def __init__(self, services: AppServices, parent: QWidget, title: str, *above: QWidget) -> None:
        has_schema = bool(services.workspace.schema.text.strip())
        super().__init__(parent, title, "Replace My Fields" if has_schema else "Use These", 600)
        self._services = services
        self._root: FieldProposal | None = None
        self.fields = QTreeWidget()
        self.fields.setProperty("part", "proposals")
        self.fields.setAccessibleName("Proposed fields")
        self.fields.setHeaderLabels(["Field", "Type", "Found"])
        self.fields.setUniformRowHeights(True)
        self.fields.setColumnWidth(0, 210)
        self.fields.setColumnWidth(1, 130)
        self.repeats = QCheckBox("A document has several of these rows")
        self._status = Label(tone="muted", wrap=True)
        self._add = Button("Add to My Fields", self._extend)
        self.arrange(
            heading(title, 1.5), *above, self.fields, self.repeats, self._status, aside=self._add
        )
        self.repeats.hide()
        fit_to_screen(self, QSize(600, 500))
        if not has_schema:
            self._add.hide()
        self.fields.itemChanged.connect(self._count)
        self._count()

    def propose(self, make: Callable[[], FieldProposal]) -> None:
        self._clear("Reading…")
        self._services.linter.propose(make, self._on_report)

    def accept(self) -> None:
        if root := self._chosen():
            super().accept()
            start_schema(self._services.workspace, root)
            self.made.emit("")

    def done(self, result: int) -> None:
        self._services.linter.cancel_proposal()
        super().done(result)

    def _extend(self) -> None:
        if root := self._chosen():
            try:
                path = extend_schema(self._services.workspace, root)
            except AuthoringError as error:
                self._show_message(str(error), "error")
            else:
                super().accept()
                self.made.emit(path)

    def _clear(self, words: str, tone: str = "muted") -> None:
        self._root = None
        self.fields.clear()
        self._count()
        self._show_message(words, tone)

    def _on_report(self, report: object) -> None:
        if isinstance(report, Failed):
            self._clear(report.message, "error")
        elif isinstance(report, FieldProposal):
            self.fields.addTopLevelItems([_item(each) for each in report.children])
            self.fields.expandAll()
            self._root = report
            self._count()

    def _chosen(self) -> FieldProposal | None:
        root = self._root
        if root is None or not (children := tuple(_ticked(self.fields.invisibleRootItem(), root))):
            return None
        is_table = root.type.is_list or self.repeats.isChecked()
        return replace(root, type=FieldType(BaseType.GROUP, is_table), children=children)

    def _count(self) -> None:
        root = self._chosen()
        for button in (self.ok, self._add):
            button.setEnabled(root is not None)
        self._show_message(
            "Untick what you do not want. Names and types can be changed afterwards."
        )

    def _show_message(self, words: str, tone: str = "muted") -> None:
        self._status.setText(one_line(words))
        self._status.set_tone(tone)


class ExampleDialog(ProposalDialog):
    def __init__(self, services: AppServices, parent: QWidget, text: str = "") -> None:
        entry, bar = QPlainTextEdit(tabChangesFocus=True), QWidget()
        super().__init__(services, parent, "Start from Example JSON", bar, entry)
        words = Label("Paste a result like the one that you want.", "muted")
        bar.setLayout(row(words, None, Button("Open a File…", self._open, "link")))
        self.entry = entry
        entry.setProperty("part", "entry")
        entry.setAccessibleName("Example JSON")
        entry.setFont(code_font())
        entry.setFixedHeight(130)
        entry.setPlaceholderText('{"supplier": "Acme", "due": "2026-01-31", "total": 12.50}')
        entry.textChanged.connect(self._read)
        entry.setPlainText(text)
        entry.setFocus()
        self._read()

    def _read(self) -> None:
        if (text := self.entry.toPlainText()).strip():
            self.propose(partial(from_example, text))
        else:
            self._services.linter.cancel_proposal()
            self._clear("Its values are used to guess the types, and are not kept.")

    def _open(self) -> None:
        def opened(path: Path) -> None:
            self.entry.clear()
            self.propose(partial(_from_file, path))

        ask_for_file(self, "Open Example JSON", JSON_FILES, opened)


def _from_file(path: Path) -> FieldProposal:
    return from_example(read_plain_text(path.name, read_file(path), None).text)


def _item(proposal: FieldProposal) -> QTreeWidgetItem:
    found = ", ".join(proposal.choices) or proposal.sample
    item = QTreeWidgetItem([one_line(proposal.name, 80), str(proposal.type), one_line(found, 80)])
    item.setForeground(2, theme().muted)
    item.setCheckState(0, _State.Checked)
    if proposal.children:
        item.addChildren([_item(each) for each in proposal.children])
        item.setFlags(item.flags() | Qt.ItemFlag.ItemIsAutoTristate)
    return item


def _ticked(parent: QTreeWidgetItem, proposal: FieldProposal) -> Iterator[FieldProposal]:
    for number, child in enumerate(proposal.children):
        item = parent.child(number)
        if item is not None and item.checkState(0) is not _State.Unchecked:
            yield replace(child, children=tuple(_ticked(item, child)))
