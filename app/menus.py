"""The menu bar."""

import json
from dataclasses import replace
from functools import partial
from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QMessageBox

from .commands import Commands
from .desk import Desk
from .results.wording import one_line
from .state import operations
from .state.preferences import Appearance
from .state.workspace import Workspace


def build_menus(window: QMainWindow, desk: Desk, do: Commands) -> None:
    earlier = QMenu("Ea&rlier Schemas", window)
    earlier.aboutToShow.connect(partial(_list_earlier_schemas, earlier, desk.workspace))
    about = QAction("&About DEG Desk", window)
    about.setMenuRole(QAction.MenuRole.AboutRole)
    about.triggered.connect(lambda: _about(window))
    keys = QAction("&Keyboard Shortcuts", window)
    keys.setShortcut("F1")
    keys.triggered.connect(lambda: _shortcuts(window, do))
    menus: dict[str, list[list[QAction]]] = {
        "&File": [
            [do.new_document, do.open, do.examples, do.close_document],
            [do.open_schema, earlier.menuAction(), do.save_schema],
            [do.save_json],
            [do.settings, do.quit],
        ],
        "&Edit": [
            [do.undo, do.redo],
            [do.cut, do.copy, do.paste, do.select_all],
            [do.copy_json, do.tidy_schema],
        ],
        "&View": [
            do.go_to_panes,
            [do.next_document, do.previous_document],
            [do.zoom_in, do.zoom_out, do.zoom_reset],
            [_theme_menu(window, desk).menuAction()],
        ],
        "Fi&ll": [[do.fill, do.cancel], [do.next_review, do.previous_review]],
        "&Help": [[keys, about]],
    }
    for title, groups in menus.items():
        menu = window.menuBar().addMenu(title)
        for number, group in enumerate(groups):
            if number:
                menu.addSeparator()
            menu.addActions(group)


def _theme_menu(window: QMainWindow, desk: Desk) -> QMenu:
    menu = QMenu("T&heme", window)
    group = QActionGroup(menu)

    def choose(appearance: Appearance) -> None:
        desk.apply(replace(desk.workspace.preferences, appearance=appearance))

    actions = {
        each: menu.addAction(each.value.title(), partial(choose, each)) for each in Appearance
    }
    for action in actions.values():
        action.setCheckable(True)
        group.addAction(action)
    menu.aboutToShow.connect(
        lambda: actions[desk.workspace.preferences.appearance].setChecked(True)
    )
    return menu


def _list_earlier_schemas(menu: QMenu, workspace: Workspace) -> None:
    menu.clear()
    for source in workspace.earlier_schemas:
        name = one_line(_gist(source), 60).replace("&", "&&")
        menu.addAction(name, partial(operations.replace_schema, workspace, source))
    if not workspace.earlier_schemas:
        menu.addAction("None has been replaced").setEnabled(False)


def _gist(source: str) -> str:
    try:
        schema = json.loads(source)
        return str(schema.get("title") or ", ".join(schema["properties"]))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return source


def _about(window: QMainWindow) -> None:
    words = "Fills a JSON Schema from a document, on this computer, and shows its evidence."
    _tell(window, "About DEG Desk", f"<h3>DEG Desk {version('deg-desk')}</h3><p>{words}</p>")


def _shortcuts(window: QMainWindow, commands: Commands) -> None:
    rows = "".join(
        f"<tr><td>{action.iconText()}</td><td width=32></td>"
        f"<td>{action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)}</td></tr>"
        for action in commands.findChildren(QAction)
    )
    _tell(window, "Keyboard Shortcuts", f"<table>{rows}</table>")


def _tell(window: QMainWindow, title: str, html: str) -> None:
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, html, parent=window)
    box.setTextFormat(Qt.TextFormat.RichText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
