"""The toolbar's choice of the project's model."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from deg.registry import State, model_names

from ..desk import Desk
from ..look.widgets import Button, tip
from ..results.wording import showable
from .wording import state_words

_WIDEST = 150


class ModelButton(Button):
    def __init__(self, desk: Desk, manage: QAction) -> None:
        super().__init__("", kind="menu")
        self._desk, self._manage = desk, manage
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._list)
        self.setMenu(self._menu)
        desk.workspace.preferences_changed.listen(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        name = showable(self._desk.workspace.preferences.model)
        short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _WIDEST)
        self.setText(short.replace("&", "&&"))
        self.setAccessibleName(f"Model: {name}")
        self.setToolTip(tip(f"The model that fills this project: {name}"))

    def _list(self) -> None:
        desk = self._desk
        self._menu.clear()
        for name in model_names():
            holding = desk.stock.holding(name)
            state = f"\t{state_words(holding)}" if holding else ""
            words = showable(name).replace("&", "&&") + state
            action = self._menu.addAction(words, partial(self._choose, name))
            action.setCheckable(True)
            action.setChecked(name == desk.workspace.preferences.model)
            is_broken = holding is not None and holding.state is State.UNUSABLE
            action.setEnabled(not (is_broken or desk.workspace.project.is_read_only))
        self._menu.addSeparator()
        self._menu.addAction(self._manage)
        desk.stock.refresh()

    def _choose(self, name: str) -> None:
        self._desk.apply(replace(self._desk.workspace.preferences, model=name))
