"""The menu bar."""

import json
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMainWindow, QMenu

from deg.project import ProjectError, clear_recent_projects, recent_projects
from deg.project.recent import untitled_projects

from ..dialogs.about import AboutDialog
from ..presentation.wording import one_line
from ..services.app_services import AppServices
from ..state import operations
from ..state.preferences import Appearance
from ..state.workspace import Workspace
from .actions import make_action
from .application import Commands
from .shortcuts import ShortcutsDialog


def build_menus(window: QMainWindow, services: AppServices, do: Commands) -> None:
    earlier = QMenu("Ea&rlier Schemas", window)
    earlier.aboutToShow.connect(partial(_list_earlier_schemas, earlier, services.workspace))
    about = make_action(window, "&About DEG Desk", lambda: AboutDialog(services, window).open())
    about.setMenuRole(QAction.MenuRole.AboutRole)
    keys = make_action(
        window, "&Keyboard Shortcuts", lambda: ShortcutsDialog(do, window).open(), "Shift+F1"
    )
    recent = QMenu("Re&cent Projects", window)
    recent.aboutToShow.connect(partial(_list_recent_projects, recent, services))
    folders = QMenu("Remembere&d Folders", window)
    folders.aboutToShow.connect(partial(_list_folders, folders, services.workspace, do))
    files, review, schema = do.files, do.review, do.schema

    def inner(title: str, actions: list[QAction]) -> QAction:
        menu = QMenu(title, window)
        menu.addActions(actions)
        return menu.menuAction()

    rows = [review.add_row, review.remove_row, review.row_up, review.row_down]
    menus: dict[str, list[list[QAction]]] = {
        "&File": [
            [do.new_document, files.open, files.open_folder, folders.menuAction(), do.examples],
            [do.forms.open, do.forms.save, do.forms.remove],
            [files.import_table, files.import_label_studio, files.export, do.save_json],
            [files.new_batch, files.new_project],
            [files.open_project, recent.menuAction(), files.save_project],
            [do.open_schema, earlier.menuAction(), do.save_schema],
            [do.models, do.settings, do.quit],
        ],
        "&Edit": [
            [do.undo, do.redo],
            [do.cut, do.copy, do.paste, do.select_all],
            [do.find, do.search_documents],
            [do.copy_json],
        ],
        "&View": [
            [*do.go_to_panes, do.go_to_list, schema.go_to_fields],
            [do.toggle_queue, do.toggle_grid, do.toggle_pages],
            [do.zoom_in, do.zoom_out, do.zoom_reset],
            [_theme_menu(window, services).menuAction()],
        ],
        "&Document": [
            [do.next_document, do.previous_document, files.next_source, files.previous_source],
            [files.group, files.group_folders, files.group_mails],
            [files.leave_group, files.ungroup],
            [files.rename, files.remove, files.erase],
            [files.restore_removed, files.erase_removed],
        ],
        "&Schema": [
            [inner("&Start From", schema.starts), schema.add_field, schema.field_from_selection],
            [do.inspect, do.why_not],
            [schema.checks],
            [schema.complete, do.tidy_schema, schema.restore_advice],
        ],
        "Fi&ll": [[do.fill, do.cancel], [do.fill_all, do.pause]],
        "&Review": [
            [review.confirm, review.confirm_all, review.next, review.previous],
            [review.edit, review.search, review.use_selection, review.absent, review.revert],
            [
                inner("Take a &Runner-up", review.runners_up),
                inner("&Move the Span", review.span_moves),
                inner("R&ows", rows),
                review.repair_table,
            ],
            [do.show_changes, do.set_threshold],
        ],
        "&Improve": [
            [do.measure, do.teach.show],
            [do.teach.train, do.teach.cancel],
            [do.teach.export, do.teach.name, do.teach.forget],
        ],
        "&Help": [[do.guide, keys, about]],
    }
    for title, groups in menus.items():
        menu = window.menuBar().addMenu(title)
        for number, group in enumerate(groups):
            if number:
                menu.addSeparator()
            menu.addActions(group)
    menu_keys = _MenuKeys(window)
    # The bar is offered the keys that its open menu has no use for.
    for each in (window.menuBar(), *window.findChildren(QMenu)):
        each.installEventFilter(menu_keys)


class _MenuKeys(QObject):
    """Or the form's bare keys, such as R and Delete, would change a value behind an open menu."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if is_offer := event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
        return is_offer


def _theme_menu(window: QMainWindow, services: AppServices) -> QMenu:
    menu, workspace = QMenu("T&heme", window), services.workspace
    group = QActionGroup(menu)

    def choose(appearance: Appearance) -> None:
        services.apply(replace(workspace.preferences, appearance=appearance))

    actions = {
        each: menu.addAction(each.value.title(), partial(choose, each)) for each in Appearance
    }
    for action in actions.values():
        action.setCheckable(True)
        group.addAction(action)
    menu.aboutToShow.connect(lambda: actions[workspace.preferences.appearance].setChecked(True))
    return menu


def _list_earlier_schemas(menu: QMenu, workspace: Workspace) -> None:
    menu.clear()
    sources = operations.earlier_schemas(workspace)
    for source in sources:
        name = one_line(_schema_title(source), 60).replace("&", "&&")
        menu.addAction(name, partial(operations.replace_schema, workspace, source))
    if not sources:
        menu.addAction("None has been replaced").setEnabled(False)


def _list_folders(menu: QMenu, workspace: Workspace, do: Commands) -> None:
    menu.clear()
    folders: list[Path] = []
    with workspace.notices.reporting(ProjectError):
        folders = workspace.project.arrivals.folders
    for words in [*map(str, folders)] or ["No folder has been opened"]:
        menu.addAction(one_line(words, 90).replace("&", "&&")).setEnabled(False)
    if folders and not workspace.project.is_read_only:
        menu.addSeparator()
        menu.addActions([do.files.add_new_files, do.files.forget_folders])


def _list_recent_projects(menu: QMenu, services: AppServices) -> None:
    menu.clear()
    named = {path: f"{path.stem}  —  {path.parent}" for path in recent_projects()}
    for path in untitled_projects():
        with suppress(OSError):
            changed = datetime.fromtimestamp(path.stat().st_mtime).astimezone()
            named[path] = f"Untitled  —  {changed.day} {changed:%b %Y, %H:%M}"
    for path, words in named.items():
        if not services.workspace.project.is_at(path):
            opened = partial(services.opener.open, path)
            menu.addAction(one_line(words, 90).replace("&", "&&"), opened)
    if menu.isEmpty():
        menu.addAction("No other project").setEnabled(False)
    elif recent_projects():
        menu.addSeparator()
        menu.addAction("Clear the List", clear_recent_projects)


def _schema_title(source: str) -> str:
    try:
        schema = json.loads(source)
        return str(schema.get("title") or ", ".join(schema["properties"]))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return source
