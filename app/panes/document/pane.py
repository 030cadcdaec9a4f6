"""The document, the bar of main actions above it and the evidence below."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QStackedWidget, QWidget

from deg.spans import Span

from ...commands.application import Commands
from ...dialogs.repair_table import RepairTableDialog
from ...presentation.wording import one_line
from ...services.app_services import AppServices
from ...services.table_finder import FoundTable
from ...state.notifier import listen_all
from ...widgets.banner import Banner
from ...widgets.controls import ElidedLabel, Placeholder, action_button, keys_of, tab_bar, tip
from ...widgets.layouts import clear, column, header
from ...widgets.overflow_row import OverflowRow
from .evidence_strip import EvidenceStrip
from .find_bar import FindBar
from .model_button import ModelButton
from .source_bar import SourceBar
from .text_view import DocumentView

if TYPE_CHECKING:
    from .paged_document import PagedDocument

_TEXT, _PAGE = range(2)
_NOTES_SHOWN = 3


class DocumentPane(QWidget):
    form_wanted = Signal()
    """The keyboard focus should go back to the form."""

    def __init__(self, services: AppServices, commands: Commands, notices: QWidget) -> None:
        super().__init__()
        self._services, self._authoring = services, commands.schema
        self._for_selection = [commands.why_not, commands.schema.field_from_selection]
        self._for_selection.append(commands.review.repair_table)
        workspace = services.workspace
        self.view = DocumentView(workspace)
        self.find_bar = FindBar(workspace)
        self.sources = SourceBar(workspace, commands.files)
        self.evidence = EvidenceStrip(services, commands)
        self.tabs = tab_bar("Text", "Page")
        self.tabs.setCurrentIndex(_PAGE)
        self.tabs.setToolTip(f"Text or page  ({keys_of(commands.toggle_pages)})")
        self.fill_button = action_button(commands.fill, "Fill", "primary")
        self.cancel_button = action_button(commands.cancel, "Cancel", "")
        for button in (self.fill_button, self.cancel_button):
            button.setMinimumWidth(88)
        self._examples = action_button(commands.examples, "Examples")
        self._title = ElidedLabel(tone="muted")
        self._title.setContentsMargins(10, 0, 10, 0)
        self._title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._model = ModelButton(services, commands.models)
        self._browse = action_button(commands.examples, "Browse Examples…", "")
        self._empty = Placeholder(
            "",
            f"Drop files or a folder here, or paste a text with {keys_of(commands.paste)}. "
            "Nothing leaves this computer.",
            action_button(commands.files.open, "Open Files…", ""),
            action_button(commands.files.open_folder, "Open a Folder…", ""),
            self._browse,
        )
        self._empty.cover(self.view.viewport())
        self._notes, self._views = column(), QStackedWidget()
        self._views.addWidget(self.view)
        bar = header(
            *(action_button(commands.files.open, "Open"), self._examples, self._title),
            *(self.tabs, OverflowRow(self._model), action_button(commands.settings, "")),
            *(self.fill_button, self.cancel_button),
            margin=8,
            stretch=self._title,
        )
        parts = bar, notices, self.sources, self._notes, self.find_bar, self._views, self.evidence
        self.setLayout(column(*parts, stretch=self._views))
        self._connect(commands)
        self._show_notes()
        self._refresh()

    @cached_property
    def pages(self) -> "PagedDocument":
        """Made when it is first needed: it brings in NumPy, which would hold up the launch."""
        from .paged_document import PagedDocument

        pages = PagedDocument(self._services.workspace)
        pages.span_taken.connect(self._use_selection)
        pages.left.connect(self.form_wanted)
        pages.view.addActions(self._for_selection)
        pages.view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._views.addWidget(pages)
        return pages

    @property
    def shows_pages(self) -> bool:
        return self._views.currentWidget() is not self.view

    def shut_down(self) -> None:
        if self._views.count() > 1:
            self.pages.view.renderer.shut_down()

    def _connect(self, commands: Commands) -> None:
        services, workspace = self._services, self._services.workspace
        listen_all(self._refresh, workspace.viewer.switched, workspace.viewer.text_edited)
        listen_all(self._refresh, workspace.documents.listed, services.filling.changed)
        workspace.viewer.switched.listen(self._show_notes)
        self.tabs.currentChanged.connect(self._refresh)
        commands.toggle_pages.triggered.connect(self._toggle_pages)
        for action in (commands.find, commands.review.search):
            action.triggered.connect(self.find_bar.begin)
        commands.review.use_selection.triggered.connect(self._use_selection)
        self.view.span_taken.connect(self._use_selection)
        self.find_bar.taken.connect(self._use_selection)
        self.view.addActions(self._for_selection)
        commands.why_not.triggered.connect(lambda: self._ask_why_not(commands.inspect))
        services.inspecting.emphasis_changed.listen(self._show_emphasis)
        commands.schema.field_from_selection.triggered.connect(self._make_field)
        commands.review.repair_table.triggered.connect(self._repair_table)
        self.view.span_moved.connect(self._move_span)
        self.view.left.connect(self.form_wanted)
        commands.review.leave_text.triggered.connect(self.form_wanted)
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._follow_focus)
        self.find_bar.found.connect(self._select)
        self.find_bar.closed.connect(self.form_wanted)
        self.evidence.value_editor.closed.connect(self._leave_value_editor)
        self.evidence.resized.connect(self._reveal, Qt.ConnectionType.QueuedConnection)

    def _refresh(self) -> None:
        workspace, running = self._services.workspace, self._services.filling.is_filling_current
        document = workspace.current
        self._title.setText(document.title)
        self._title.setToolTip(tip(document.origin) if document.origin else "")
        self._empty.setVisible(not document.text and not document.original.pages)
        has_form = workspace.project.form is not None
        self._empty.title.setText(
            "Add the documents to fill it from" if has_form else "Add your documents"
        )
        self._browse.setVisible(not has_form)
        is_crowded = has_form or document.has_pages or workspace.documents.listing.total > 1
        self._examples.setVisible(not is_crowded)
        self.tabs.setVisible(document.has_pages)
        is_paged = document.has_pages and self.tabs.currentIndex() == _PAGE
        view = self.pages if is_paged else self.view
        self._views.setCurrentWidget(view)
        self.setFocusProxy(view)
        (self.fill_button if running else self.cancel_button).hide()
        (self.cancel_button if running else self.fill_button).show()

    def _show_notes(self) -> None:
        """What was assumed in reading the file."""
        clear(self._notes)
        if notes := self._services.workspace.current.original.notes:
            lines = [one_line(note) for note in notes[:_NOTES_SHOWN]]
            lines += [f"And {len(notes) - len(lines):,} more."] * (len(notes) > len(lines))
            banner = Banner("info", "\n".join(lines), dismiss=partial(clear, self._notes))
            banner.setToolTip(tip("\n".join(notes[:40])))
            self._notes.addWidget(banner)

    def _follow_focus(self, _: QWidget | None, focused: QWidget | None) -> None:
        if focused and self.window().isAncestorOf(focused):
            is_in_text = any(w.isAncestorOf(focused) for w in (self._views, self.find_bar))
            self.evidence.follow_focus(is_in_text)

    def _toggle_pages(self) -> None:
        self.tabs.setCurrentIndex(_PAGE if self.tabs.currentIndex() == _TEXT else _TEXT)

    def _reveal(self) -> None:
        # The strip's new height is otherwise settled a turn later, and may cover the value.
        for _ in range(2):
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        (self.pages.view if self.shows_pages else self.view).reveal_selection()

    def _select(self, span: Span | None) -> None:
        view = self.pages.view if self.shows_pages else self.view
        view.select_span(span)
        if span:
            view.reveal(span)

    @property
    def _selected_span(self) -> Span:
        span = self.pages.view.selected_span if self.shows_pages else self.view.selection
        return span or (0, 0)

    def _make_field(self) -> None:
        if self._authoring.add_field_for(self._selected_span):
            self._select(None)

    def _repair_table(self) -> None:
        """With no selected text, the table is the one that holds the selected value."""
        workspace, (start, end) = self._services.workspace, self._selected_span
        answer = workspace.selection.answer

        def ask(found: FoundTable) -> None:
            dialog = RepairTableDialog(workspace, found, self)
            dialog.accepted.connect(partial(self._select, None))
            dialog.accepted.connect(self.form_wanted)
            dialog.open()

        span = answer.span if start == end and answer and answer.span else (start, end)
        self._services.tables.find(span, ask)

    def _ask_why_not(self, inspect: QAction) -> None:
        notices, (start, end) = self._services.workspace.notices, self._selected_span
        if start == end:
            text = "Select some of the document's text, and then ask why it is not the value."
            notices.info("why-not", text)
        else:
            notices.withdraw("why-not")
            self._services.inspecting.ask_why_not((start, end))
            self._select(None)
            inspect.trigger()

    def _show_emphasis(self) -> None:
        emphasized = self._services.inspecting.emphasized
        view = self.pages.view if self.shows_pages else self.view
        for each in (self.view, self.pages.view) if self._views.count() > 1 else (self.view,):
            each.emphasized = emphasized
            each.viewport().update()
        if emphasized and emphasized[0] != (0, len(self._services.workspace.current.text)):
            view.reveal(emphasized[0])

    def _use_selection(self) -> None:
        reviewing = self._services.reviewing
        if reviewing.use_span(self._selected_span) or reviewing.date_readings:
            self._select(None)
            self.find_bar.end()
            self.form_wanted.emit()

    def _move_span(self, span: Span) -> None:
        self._services.reviewing.move_span(span)
        self._select(None)
        self.form_wanted.emit()

    def _leave_value_editor(self, had_focus: bool) -> None:
        if had_focus:
            self.form_wanted.emit()
