"""The document, the bar of main actions above it and the evidence below."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QStackedWidget, QWidget

from deg.spans import Span

from ..commands import Commands
from ..desk import Desk
from ..evidence.strip import EvidenceStrip
from ..look.spares import Spares
from ..look.widgets import (
    Line,
    Placeholder,
    action_button,
    clear,
    column,
    header,
    keys_of,
    tab_bar,
    tip,
)
from ..models.button import ModelButton
from ..notices.banner import Banner
from ..results.wording import one_line
from ..state.notices import Notice
from .finder import Finder
from .view import DocumentView

if TYPE_CHECKING:
    from .paged import PagedDocument

_TEXT, _PAGE = range(2)
_NOTES_SHOWN = 3


class DocumentPane(QWidget):
    form_wanted = Signal()
    """The keyboard has done what it came here for."""

    def __init__(self, desk: Desk, commands: Commands, notices: QWidget) -> None:
        super().__init__()
        self._desk, self._authoring = desk, commands.schema
        self._for_selection = [commands.why_not, commands.schema.field_from_selection]
        workspace = desk.workspace
        self.view = DocumentView(workspace)
        self.finder = Finder(workspace)
        self.evidence = EvidenceStrip(desk, commands)
        self.tabs = tab_bar("Text", "Page")
        self.tabs.setCurrentIndex(_PAGE)
        self.tabs.setToolTip(f"Text or page  ({keys_of(commands.toggle_pages)})")
        self.fill_button = action_button(commands.fill, "Fill", "primary")
        self.cancel_button = action_button(commands.cancel, "Cancel", "")
        for button in (self.fill_button, self.cancel_button):
            button.setMinimumWidth(88)
        self._examples = action_button(commands.examples, "Examples")
        self._title = Line(tone="muted")
        self._title.setContentsMargins(10, 0, 10, 0)
        self._title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._model = ModelButton(desk, commands.models)
        self._empty = Placeholder(
            "Paste a document",
            f"Press {keys_of(commands.paste)}, or drop files or a folder here. "
            "Nothing leaves this computer.",
            action_button(commands.files.open, "Open Files…", ""),
            action_button(commands.examples, "Browse Examples…", ""),
        )
        self._empty.cover(self.view.viewport())
        self._notes, self._faces = column(), QStackedWidget()
        self._faces.addWidget(self.view)
        bar = header(
            *(action_button(commands.files.open, "Open"), self._examples, self._title),
            *(self.tabs, Spares(self._model), action_button(commands.settings, "")),
            *(self.fill_button, self.cancel_button),
            margin=8,
            filler=self._title,
        )
        layout = column(bar, notices, self._notes, self.finder, self._faces, self.evidence)
        layout.setStretch(4, 1)
        self.setLayout(layout)
        self._connect(commands)
        self._show_notes()
        self._refresh()

    @cached_property
    def pages(self) -> "PagedDocument":
        """Made when it is first needed: it brings in NumPy, which would hold up the launch."""
        from .paged import PagedDocument

        pages = PagedDocument(self._desk.workspace)
        pages.span_taken.connect(self._use_selection)
        pages.left.connect(self.form_wanted)
        pages.view.addActions(self._for_selection)
        pages.view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._faces.addWidget(pages)
        return pages

    @property
    def shows_pages(self) -> bool:
        return self._faces.currentWidget() is not self.view

    def shut_down(self) -> None:
        if self._faces.count() > 1:
            self.pages.view.shut_down()

    def _connect(self, commands: Commands) -> None:
        desk, workspace = self._desk, self._desk.workspace
        for notifier in (
            workspace.switched,
            workspace.text_edited,
            workspace.listed,
            desk.filler.changed,
        ):
            notifier.listen(self._refresh)
        workspace.switched.listen(self._show_notes)
        self.tabs.currentChanged.connect(self._refresh)
        commands.toggle_pages.triggered.connect(self._toggle_pages)
        for action in (commands.find, commands.review.search):
            action.triggered.connect(self.finder.begin)
        for signal in (
            commands.review.use_selection.triggered,
            self.view.span_taken,
            self.finder.taken,
        ):
            signal.connect(self._use_selection)
        self.view.addActions(self._for_selection)
        commands.why_not.triggered.connect(lambda: self._ask_why_not(commands.inspect))
        desk.inspection.lit_changed.listen(self._light)
        commands.schema.field_from_selection.triggered.connect(self._make_field)
        self.view.span_moved.connect(self._move_span)
        self.view.left.connect(self.form_wanted)
        commands.review.leave_text.triggered.connect(self.form_wanted)
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._follow_focus)
        self.finder.found.connect(self._select)
        self.finder.closed.connect(self.form_wanted)
        self.evidence.typist.closed.connect(self._leave_typist)
        self.evidence.resized.connect(self._reveal, Qt.ConnectionType.QueuedConnection)

    def _refresh(self) -> None:
        workspace, running = self._desk.workspace, self._desk.filler.is_filling_current
        document = workspace.current
        self._title.setText(document.title)
        self._title.setToolTip(tip(document.origin) if document.origin else "")
        self._empty.setVisible(not document.text and not document.original.pages)
        self._examples.setVisible(workspace.listing.total < 2 and not document.has_pages)
        self.tabs.setVisible(document.has_pages)
        is_paged = document.has_pages and self.tabs.currentIndex() == _PAGE
        face = self.pages if is_paged else self.view
        self._faces.setCurrentWidget(face)
        self.setFocusProxy(face)
        (self.fill_button if running else self.cancel_button).hide()
        (self.cancel_button if running else self.fill_button).show()

    def _show_notes(self) -> None:
        """What was assumed in reading the file."""
        clear(self._notes)
        if notes := self._desk.workspace.current.original.notes:
            lines = [one_line(note) for note in notes[:_NOTES_SHOWN]]
            lines += [f"And {len(notes) - len(lines):,} more."] * (len(notes) > len(lines))
            banner = Banner("info", "\n".join(lines), dismiss=partial(clear, self._notes))
            banner.setToolTip(tip("\n".join(notes[:40])))
            self._notes.addWidget(banner)

    def _follow_focus(self, _: QWidget | None, focused: QWidget | None) -> None:
        if focused and self.window().isAncestorOf(focused):
            self.evidence.follow_focus(
                any(w.isAncestorOf(focused) for w in (self._faces, self.finder))
            )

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

    def _ask_why_not(self, inspect: QAction) -> None:
        notices, (start, end) = self._desk.workspace.notices, self._selected_span
        if start == end:
            text = "Select some of the document's text, and then ask why it is not the value."
            notices.post(Notice("why-not", text))
        else:
            notices.withdraw("why-not")
            self._desk.inspection.ask_why_not((start, end))
            self._select(None)
            inspect.trigger()

    def _light(self) -> None:
        lit, view = self._desk.inspection.lit, self.pages.view if self.shows_pages else self.view
        for each in (self.view, self.pages.view) if self._faces.count() > 1 else (self.view,):
            each.lit = lit
            each.viewport().update()
        if lit and lit[0] != (0, len(self._desk.workspace.current.text)):
            view.reveal(lit[0])

    def _use_selection(self) -> None:
        reviewer = self._desk.reviewer
        if reviewer.use_span(self._selected_span) or reviewer.readings:
            self._select(None)
            self.finder.end()
            self.form_wanted.emit()

    def _move_span(self, span: Span) -> None:
        self._desk.reviewer.move_span(span)
        self._select(None)
        self.form_wanted.emit()

    def _leave_typist(self, had_focus: bool) -> None:
        if had_focus:
            self.form_wanted.emit()
