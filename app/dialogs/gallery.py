"""A list of the examples, with a look at each before it is opened."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QListWidget, QPlainTextEdit, QWidget

from ..state import operations
from ..state.examples import examples
from ..state.workspace import Workspace
from ..widgets.controls import Button, Label, heading
from ..widgets.fonts import code_font
from ..widgets.layouts import column, fit_to_screen, frame, row


class GalleryDialog(QDialog):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Examples")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._workspace = workspace
        self.list = QListWidget()
        self.list.setProperty("part", "sidebar")
        self.list.setAccessibleName("Examples")
        self.list.setFixedWidth(210)
        self.list.ensurePolished()  # Or the rows are measured without their padding.
        self.list.addItems([example.title for example in examples()])
        self._title, self._shows = heading("", 2), Label(tone="muted", wrap=True)
        self._preview = QPlainTextEdit(readOnly=True)
        self._preview.setFont(code_font(-1))
        self._preview.setFrameShape(QPlainTextEdit.Shape.NoFrame)
        self._preview.document().setDocumentMargin(0)
        self._preview.setTabStopDistance(110)
        self._shows.setContentsMargins(0, 0, 16, 12)
        self._preview.setAccessibleName("Preview")
        self.open_button = Button("Open Example", self.accept, "primary")
        self.open_button.setDefault(True)
        preview = column(self._title, self._shows, self._preview, spacing=6, margins=(22, 16, 4, 0))
        kept = Label("Your own text stays open, and your schema is kept.", "muted")
        cancel = Button("Cancel", self.reject)
        buttons = row(kept, None, cancel, self.open_button, margins=(16, 10, 16, 10))
        body = row(self.list, frame(preview, "surface"), spacing=0)
        self.setLayout(column(body, frame(buttons, "footer")))
        fit_to_screen(self, QSize(860, 540))
        self.list.currentRowChanged.connect(self._show)
        self.list.itemDoubleClicked.connect(self.accept)
        self.list.setCurrentRow(0)

    def accept(self) -> None:
        example = examples()[self.list.currentRow()]
        super().accept()
        operations.open_example(self._workspace, example)

    def _show(self, number: int) -> None:
        example = examples()[number]
        self._title.setText(example.title)
        self._shows.setText(example.shows)
        self._preview.setPlainText(example.text)
