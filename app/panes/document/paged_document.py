"""The page view, kept in step with the workspace."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QShowEvent

from deg.project import ProjectError

from ...presentation.highlights import highlights_of
from ...presentation.legend import legend
from ...state.document import OpenDocument
from ...state.notifier import listen_all
from ...state.workspace import Workspace
from ...widgets.keys import ENTER
from ...widgets.prompts import ask_for_text
from .pages.pane import PagePane


class PagedDocument(PagePane):
    """The file's bytes are loaded only once its pages are looked at."""

    span_taken = Signal()
    left = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._loaded: OpenDocument | None = None
        self.view.field_clicked.connect(self._pick)
        self.view.password_needed.connect(self._ask_password)
        listen_all(self._show_document, workspace.viewer.switched, workspace.viewer.outcome_changed)
        workspace.schema.checked.listen(self._show_document)
        workspace.selection.changed.listen(self._show_selection)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show_document()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and self.view.selected_span:
            self.span_taken.emit()
        elif event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def _show_document(self) -> None:
        workspace, document = self._workspace, self._workspace.current
        if not self.isVisible() or not document.has_pages:
            return
        if document is not self._loaded:
            self._loaded = document
            try:
                original = workspace.project.original(document.source)
            except ProjectError as error:
                workspace.notices.project_error(error)
                self.view.show_document(None)
                return
            password = workspace.documents.passwords.get(document.source)
            self.view.show_document(replace(original, password=password))
        is_stale = bool(workspace.stale_reason)
        self.view.show_highlights(highlights_of(document.outcome), stale=is_stale)
        self._show_selection()

    def _show_selection(self) -> None:
        workspace, outcome = self._workspace, self._workspace.current.outcome
        if workspace.current is self._loaded:
            answer = workspace.selection.answer
            self.view.show_selection(
                workspace.selection.pointer,
                support=answer.support if answer else (),
                preview_span=workspace.selection.preview_span,
                hue=legend(outcome.plan)[answer.field].hue if outcome and answer else None,
            )

    def _pick(self, pointer: str | None) -> None:
        if pointer is not None:
            self._workspace.selection.select(pointer)
            self.left.emit()

    def _ask_password(self) -> None:
        workspace, document = self._workspace, self._workspace.current

        def unlock(password: str) -> None:
            workspace.documents.passwords[document.source], self._loaded = password, None
            self._show_document()

        words = f"{document.title} needs its password to show its pages."
        ask_for_text(self, "Password", words, "Unlock", unlock, is_secret=True)
