"""The panel under the document, for measuring and teaching."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QStackedWidget

from ...commands.application import Commands
from ...services.app_services import AppServices
from ...widgets.controls import icon_button, tab_bar
from ...widgets.layouts import column, header
from .measure_pane import PAGES, MeasurePane
from .teach_pane import TeachPane

_TEACH = len(PAGES)


class ImprovePane(QFrame):
    wanted = Signal()
    left = Signal()

    def __init__(self, services: AppServices, commands: Commands) -> None:
        super().__init__()
        self.setProperty("part", "surface")
        self.tabs, self._panes = tab_bar(*PAGES, "Learning"), QStackedWidget()
        self.tabs.setAccessibleName("Measuring and learning")
        self.tabs.setElideMode(Qt.TextElideMode.ElideRight)
        close = icon_button("close", "Close this panel", self._close, "quiet")
        self.measure = MeasurePane(services.workspace, services.measuring)
        self.teach = TeachPane(services, commands.teach)
        self._panes.addWidget(self.measure)
        self._panes.addWidget(self.teach)
        self.setLayout(column(header(self.tabs, None, close), self._panes))
        self.tabs.currentChanged.connect(self._on_tab)
        commands.measure.triggered.connect(self._toggle)
        services.teaching.wanted.listen(lambda: self._open(_TEACH))
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def _toggle(self) -> None:
        tab = self.tabs.currentIndex()
        if self.isVisible() and tab != _TEACH and self.isAncestorOf(self.window().focusWidget()):
            self._close()
        else:
            self._open(0 if tab == _TEACH else tab)

    def _open(self, tab: int) -> None:
        self.tabs.setCurrentIndex(tab)
        self._on_tab(tab)
        self.show()
        self.wanted.emit()
        self.tabs.setFocus()

    def _close(self) -> None:
        self.left.emit()
        self.hide()

    def _on_tab(self, tab: int) -> None:
        if tab != _TEACH:
            self.measure.show_page(tab)
        self._panes.setCurrentWidget(self.teach if tab == _TEACH else self.measure)
