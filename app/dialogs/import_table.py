"""Choosing which column of a table holds the documents."""

from PySide6.QtWidgets import QComboBox, QGridLayout, QPlainTextEdit, QWidget

from deg.exchange import Table
from deg.wording import counted

from ..presentation.wording import one_line, showable
from ..services.form_controller import FormController
from ..services.importer import Importer
from ..widgets.controls import Button, Label, heading
from ..widgets.layouts import frame, row
from ..widgets.prompts import PromptDialog

_PREVIEWED = 2000


class ImportTableDialog(PromptDialog):
    def __init__(
        self, table: Table, importer: Importer, forms: FormController, parent: QWidget
    ) -> None:
        super().__init__(parent, "Import a Table", "Import", 560)
        self._table, self._importer = table, importer
        self.text_column, self.name_column, self.sheet = QComboBox(), QComboBox(), QComboBox()
        names = [one_line(name, 60) for name in table.columns]
        self.text_column.addItems(names)
        self.text_column.setCurrentIndex(table.columns.index(table.text_column))
        self.name_column.addItems([*names, "The row's number"])
        self.name_column.setCurrentIndex([*table.columns, None].index(table.name_column))
        choices = {"Text": self.text_column, "Name": self.name_column}
        if len(table.sheets) > 1 and table.sheet:
            self.sheet.addItems([one_line(name, 60) for name in table.sheets])
            self.sheet.setCurrentIndex(table.sheets.index(table.sheet))
            self.sheet.activated.connect(self._change_sheet)
            choices = {"Sheet": self.sheet} | choices
        grid = QGridLayout()
        grid.setColumnStretch(1, 1)
        grid.setHorizontalSpacing(14)
        for number, (name, box) in enumerate(choices.items()):
            box.setAccessibleName(name)
            grid.addWidget(Label(name), number, 0)
            grid.addWidget(box, number, 1)
        self._preview = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self._preview.setProperty("part", "entry")
        self._preview.setAccessibleName("The first document")
        self._preview.setFixedHeight(130)
        self._count = Label(tone="muted", wrap=True)
        whole = Button("Open as One Document", self._open_whole)
        as_form = Button("Fill It as My Form", self.reject)
        as_form.setToolTip("Its columns become the fields, and each record is added as a row")
        as_form.clicked.connect(lambda: forms.open(table.path))
        others = [whole, as_form] if table.path.suffix.lower() == ".xlsx" else [whole]
        title = heading(f"Which column of {one_line(table.path.name, 40)} holds the text?", 1.5)
        self.arrange(title, grid, self._preview, self._count, aside=frame(row(*others)))
        self.text_column.currentIndexChanged.connect(self._show)
        self.text_column.setFocus()
        self._show()

    def accept(self) -> None:
        columns = self._table.columns
        text = columns[self.text_column.currentIndex()]
        name = [*columns, None][self.name_column.currentIndex()]
        super().accept()
        self._importer.import_table(self._table, text, name)

    def _show(self) -> None:
        column = self.text_column.currentIndex()
        texts = [row[column] for row in self._table.rows if row[column].strip()]
        self._preview.setPlainText(showable(texts[0][:_PREVIEWED]) if texts else "")
        lines = [f"{counted(len(texts), 'document')}, one for each row that has a text."]
        self._count.setText("\n".join([*lines, *self._table.notes]))
        self.ok.setEnabled(bool(texts))

    def _change_sheet(self, number: int) -> None:
        if (sheet := self._table.sheets[number]) != self._table.sheet:
            self.reject()
            self._importer.preview_table(self._table.path, sheet)

    def _open_whole(self) -> None:
        self.reject()
        self._importer.read([self._table.path])
