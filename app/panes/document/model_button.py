"""The toolbar's choice of the project's model."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from deg.registry import CAREFUL_MODEL, ModelState, model_names

from ...presentation.models import state_words
from ...presentation.wording import showable
from ...services.app_services import AppServices
from ...widgets.controls import Button, tip

_WIDEST = 150


class ModelButton(Button):
    def __init__(self, services: AppServices, manage: QAction) -> None:
        super().__init__("", kind="menu")
        self._services, self._manage = services, manage
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._list)
        self.setMenu(self._menu)
        services.workspace.preferences_changed.listen(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        name = showable(self._services.workspace.preferences.model)
        short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _WIDEST)
        self.setText(short.replace("&", "&&"))
        self.setAccessibleName(f"Model: {name}")
        self.setToolTip(tip(f"The model that fills this project: {name}"))

    def _list(self) -> None:
        services = self._services
        self._menu.clear()
        for name in model_names():
            model = services.installed.find(name)
            if name == CAREFUL_MODEL and model is None:
                continue
            state = f"\t{state_words(model)}" if model else ""
            words = showable(name).replace("&", "&&") + state
            action = self._menu.addAction(words, partial(self._choose, name))
            action.setCheckable(True)
            action.setChecked(name == services.workspace.preferences.model)
            is_broken = model is not None and model.state is ModelState.UNUSABLE
            action.setEnabled(not (is_broken or services.workspace.project.is_read_only))
        self._menu.addSeparator()
        self._menu.addAction(self._manage)
        services.installed.refresh()

    def _choose(self, name: str) -> None:
        self._services.apply(replace(self._services.workspace.preferences, model=name))
