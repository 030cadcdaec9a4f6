"""The project's documents, or its queue of doubtful fields. It shows itself once there are two."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QActionGroup, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QStackedWidget, QWidget

from deg import pointers
from deg.project import SortOrder
from deg.wording import percent

from ...commands.application import Commands
from ...presentation.wording import one_line
from ...services.app_services import AppServices
from ...state.history import Location
from ...state.listing import Subset
from ...widgets.controls import Label, action_button, icon_button, tab_bar
from ...widgets.keys import ENTER
from ...widgets.layouts import column, frame, header, row
from .fill_all_bar import FillAllBar
from .lists import STATUSES, ItemList, ListItem, document_item
from .threshold import ThresholdControl

_ORDERS = {
    SortOrder.ADDED: "As added",
    SortOrder.NAME: "By name",
    SortOrder.DOUBT: "Most doubtful first",
    SortOrder.STATUS: "By status",
}
_FILTERS = {None: "Every status"} | {status: words for status, (_, words) in STATUSES.items()}
_SUBSETS = {None: "All documents"} | {subset: subset.value for subset in Subset}


class DocumentsPane(QWidget):
    form_wanted = Signal()

    def __init__(self, services: AppServices, commands: Commands) -> None:
        super().__init__()
        self._services, self._workspace = services, services.workspace
        self._documents = services.workspace.documents
        self._listing = self._documents.listing
        self._is_following = self._is_wanted = False
        self.tabs = tab_bar("Documents", "Queue")
        self.tabs.setTabToolTip(1, "The fields to review in all documents, worst first")
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search names and texts")
        self.sort_menu = QMenu(self)
        self.sort_menu.aboutToShow.connect(self._fill_sort_menu)
        self._sort_button = icon_button("sort", "Sort and filter", None, "icon-menu")
        self._sort_button.setMenu(self.sort_menu)
        self._tools = frame(row(self.search, self._sort_button, spacing=2, margins=(10, 8, 6, 0)))
        self.list = ItemList("Documents", self._document, 1)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        files = commands.files
        self.list.addActions([files.group, files.ungroup, files.rename, files.remove, files.erase])
        self.queue = ItemList("Queue", self._doubt, 2)
        self.queue.setSelectionMode(ItemList.SelectionMode.SingleSelection)
        self._lists, self._note = QStackedWidget(), Label(tone="muted", wrap=True)
        self._note.setContentsMargins(14, 8, 10, 0)
        self.threshold = ThresholdControl(services.workspace)
        self.batch = FillAllBar(services, commands)
        foot = column(self.threshold, self.batch, spacing=8, margins=(14, 10, 14, 12))
        bar = header(self.tabs, None, action_button(commands.toggle_grid, ""))
        parts = bar, self._tools, self._note, self._lists, frame(foot, "footer")
        self.setLayout(column(*parts, stretch=self._lists))
        self.setMinimumWidth(210)
        self._connect(commands)

    def refresh(self) -> None:
        workspace = self._workspace
        was_listed = workspace.current.id in self._listing.rows
        self._listing, query = self._documents.listing, self._documents.query
        listing = self._listing
        self._is_following = True
        self.tabs.setCurrentIndex(query.is_queue)
        self._lists.setCurrentIndex(query.is_queue)
        if self.search.text() != query.search:
            self.search.setText(query.search)
        self.list.show_keys([*listing.rows])
        self.queue.show_keys([Location(each.document, each.pointer) for each in listing.queue])
        self._follow(scroll=not was_listed)
        self.setFocusProxy(self.queue if query.is_queue else self.list)
        self._tools.setVisible(not query.is_queue)
        note = ""
        if query.is_queue:
            note = "" if listing.queue else "Nothing needs review."
        elif query.status or query.subset or query.search.strip():
            named = [query.subset.value] if query.subset else []
            named += [_FILTERS[query.status]] if query.status else []
            note = f"{' · '.join(named)}: " if named else ""
            note += f"{len(listing.entries):,} of {listing.total:,}"
        self._note.show_text(note)
        self.setVisible(listing.total > 1 or self._is_wanted)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in ENTER
        if self.search.hasFocus() and (is_enter or event.key() == Qt.Key.Key_Down):
            self.list.setFocus()
            if not self.list.selectionModel().hasSelection() and self._listing.entries:
                self.list.point_at(0, scroll=True)
        elif is_enter or event.key() == Qt.Key.Key_Escape:
            self.form_wanted.emit()
        else:
            super().keyPressEvent(event)

    def _connect(self, commands: Commands) -> None:
        workspace = self._workspace
        for view in (self.list, self.queue):
            self._lists.addWidget(view)
            view.selectionModel().currentChanged.connect(partial(self._pick, view))
        self.queue.clicked.connect(self.form_wanted)
        self.tabs.currentChanged.connect(lambda tab: self._documents.set_query(is_queue=bool(tab)))
        self.search.textChanged.connect(lambda words: self._documents.set_query(search=words))
        commands.files.picked = self._picked
        commands.toggle_queue.triggered.connect(self._toggle_queue)
        commands.search_documents.triggered.connect(self._search)
        commands.set_threshold.triggered.connect(lambda: self._reveal(self.threshold))
        commands.go_to_list.triggered.connect(lambda: self._reveal(self))
        self._documents.listed.listen(self.refresh)
        self._documents.query_changed.listen(self.refresh)
        workspace.selection.changed.listen(partial(self._follow, scroll=True))
        self._services.filling.changed.listen(self.list.viewport().update)

    def _reveal(self, widget: QWidget) -> None:
        self._is_wanted = True
        self.show()
        widget.setFocus()

    def _search(self) -> None:
        self._documents.set_query(is_queue=False)
        self._reveal(self.search)
        self.search.selectAll()

    def _toggle_queue(self) -> None:
        self._is_wanted = True
        self._documents.set_query(is_queue=not self._documents.query.is_queue)
        self.form_wanted.emit()

    def _fill_sort_menu(self) -> None:
        self.sort_menu.clear()
        groups: dict[str, Mapping[Any, str]] = {
            "order": _ORDERS,
            "subset": _SUBSETS,
            "status": _FILTERS,
        }
        for name, choices in groups.items():
            self.sort_menu.addSeparator()
            group = QActionGroup(self.sort_menu)
            for value, words in choices.items():
                choose = partial(self._documents.set_query, **{name: value})
                action = self.sort_menu.addAction(words, choose)
                action.setCheckable(True)
                action.setChecked(getattr(self._documents.query, name) is value)
                group.addAction(action)

    def _follow(self, *, scroll: bool) -> None:
        self._is_following, place, queued = True, self._workspace.viewer.location, None
        with suppress(ValueError):
            queued = self.queue.items.keys.index(place)
        self.list.point_at(self._listing.rows.get(place.document), scroll=scroll)
        self.queue.point_at(queued, scroll=scroll)
        self._is_following = False

    def _pick(self, view: ItemList, index: QModelIndex, before: QModelIndex) -> None:
        if self._is_following or not index.isValid():
            return
        key = view.items.keys[index.row()]
        if isinstance(key, Location):
            self._workspace.viewer.go(key)
        elif isinstance(key, int) and key != self._workspace.current.id:
            self._workspace.viewer.go(Location(key))

    def _picked(self) -> list[int]:
        spans = self.list.selectionModel().selection().toList() if self.list.isVisible() else []
        entries = self._listing.entries
        return [each.id for span in spans for each in entries[span.top() : span.bottom() + 1]]

    def _document(self, number: int) -> ListItem:
        entry = self._listing.entries[number]
        title = one_line(self._documents.title(entry.id, entry.name))
        return document_item(entry, title, self._services.filling.is_filling(entry.id))

    def _doubt(self, number: int) -> ListItem:
        doubt = self._listing.queue[number]
        keys = [str(int(k) + 1) if k.isdecimal() else k for k in pointers.split(doubt.pointer)]
        # The rows' numbers say more than the arrays' names, and there is room for only one.
        numbers, names = [k for k in keys if k.isdecimal()], [k for k in keys if not k.isdecimal()]
        last = names[-1] if names else "value"
        field = f"{last}, row {'.'.join(numbers)}" if numbers else " › ".join(keys)
        name = one_line(self._documents.title(doubt.document, doubt.name))
        figure = "check" if doubt.is_flagged else percent(doubt.confidence)
        about = f"{name}: {' › '.join(keys) or last}, {figure}"
        return ListItem(one_line(field) or "value", about, figure, subtitle=name)
