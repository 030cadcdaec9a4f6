"""The manual, in a window of its own. It needs no network."""

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QTextCursor
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QWidget

from ..state.manual import FIRST_PAGE, manual_folder, manual_pages, page_title
from ..widgets.controls import Button, Label
from ..widgets.layouts import column, fit_to_screen, frame, row
from ..widgets.markdown_view import MarkdownView


class GuideWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("DEG Desk Guide")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._pages, self.page = manual_pages(), ""
        self._visited: list[tuple[str, int]] = []
        """The pages that links were followed from, and how far each was scrolled."""
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the guide")
        self.list = QListWidget()
        self.list.setProperty("part", "sidebar")
        self.list.setAccessibleName("Pages")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.ensurePolished()  # Or the rows are measured without their padding.
        self.list.addItems([page_title(text) for text in self._pages.values()])
        self.view = MarkdownView(manual_folder())
        self.view.setAccessibleName("Guide")
        self._back = Button("Back", self._go_back, "quiet")
        self._back.setEnabled(False)
        self._note = Label(tone="muted", wrap=True)
        tools = column(row(self.search, self._back), self._note, spacing=6, margins=(10, 10, 6, 0))
        side = frame(column(tools, self.list))
        side.setFixedWidth(240)
        self.setLayout(row(side, self.view, spacing=0))
        fit_to_screen(self, QSize(1000, 740))

        self.list.currentRowChanged.connect(lambda number: self._show([*self._pages][number]))
        self.view.anchorClicked.connect(self.follow)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._find_next)
        self._note.show_text("" if self._pages else f"There is no guide in {manual_folder()}.")
        self.show()  # First, since pictures are fitted to the view's width.
        self._choose(FIRST_PAGE)
        self.view.setFocus()

    def follow(self, link: QUrl) -> None:
        """A page on the web opens in the browser."""
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
        elif (page := link.path() or self.page) in self._pages:
            self._visited.append((self.page, self.view.verticalScrollBar().value()))
            self._back.setEnabled(True)
            self._choose(page)
            self.view.scroll_to_heading(link.fragment())
        else:
            self._note.show_text(f"{link.fileName()} comes with the source code.")

    def _go_back(self) -> None:
        page, place = self._visited.pop()
        self._back.setEnabled(bool(self._visited))
        self._choose(page)
        self.view.document().size()  # Lays out the whole page, so that it can scroll that far.
        self.view.verticalScrollBar().setValue(place)

    def _choose(self, page: str) -> None:
        if page in self._pages:
            self.list.setCurrentRow([*self._pages].index(page))

    def _show(self, page: str) -> None:
        self.page = page
        self._note.show_text("")
        self.view.show_markdown(self._pages[page])
        self.view.find(self.search.text().strip())

    def _matching(self) -> list[str]:
        words = self.search.text().strip().casefold()
        return [p for p, text in self._pages.items() if words in " ".join(text.casefold().split())]

    def _filter(self) -> None:
        matching = self._matching()
        for number, page in enumerate(self._pages):
            self.list.setRowHidden(number, page not in matching)
        if matching and self.page not in matching:
            self._choose(matching[0])
        self._find_first()
        self._note.show_text("" if matching else "No page has these words.")

    def _find_first(self) -> None:
        self.view.moveCursor(QTextCursor.MoveOperation.Start)
        self.view.find(self.search.text().strip())

    def _find_next(self) -> None:
        """On this page, or else on the next one that has the words."""
        words, matching = self.search.text().strip(), self._matching()
        if words and not self.view.find(words) and self.page in matching:
            self._choose(matching[(matching.index(self.page) + 1) % len(matching)])
            self._find_first()
