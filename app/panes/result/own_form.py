"""The user's own form with the values in place, kept in step with the workspace."""

from collections.abc import Callable

from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget

from deg import pointers
from deg.documents import Box
from deg.project import ReviewedArray

from ...commands.application import Commands
from ...presentation.form_boxes import form_boxes
from ...services.app_services import AppServices
from ...services.form_jobs import HtmlPreview, PagePreview
from ...state.notifier import listen_all
from ...widgets.controls import Button
from ...widgets.layouts import column, frame
from ...widgets.overflow_row import OverflowRow
from ..document.pages.pane import PageBar
from .form_pages import FormPages
from .office_form import OfficeForm


class OwnForm(QStackedWidget):
    def __init__(
        self, services: AppServices, commands: Commands, on_key: Callable[[QKeyEvent], None]
    ) -> None:
        """`on_key` takes the keys that move between fields."""
        super().__init__()
        self._services, self._field_wanted = services, commands.schema.field_wanted
        workspace, viewer = services.workspace, services.workspace.viewer
        self.pages, self.office = FormPages(), OfficeForm(workspace)
        self.draw = Button("Draw a Blank", kind="quiet")
        self.draw.setCheckable(True)
        self.draw.setToolTip("Drag over a blank that was missed, and it becomes a field")
        self._paged = frame(column(self.pages, PageBar(self.pages, OverflowRow(self.draw))))
        self._paged.setFocusProxy(self.pages)
        self.addWidget(self._paged)
        self.addWidget(self.office)
        self.setFocusProxy(self.pages)

        for view in (self.pages, self.office):
            view.addActions(commands.review.in_form)
            view.picked.connect(self._pick)
            view.key_pressed.connect(on_key)
        self.draw.toggled.connect(self.pages.set_drawing)
        self.draw.clicked.connect(lambda: self.pages.setFocus())
        self.pages.opened.connect(commands.review.edit.trigger)
        self.pages.drawn.connect(self._add_blank)
        listen_all(self.refresh, services.forms.previewed, viewer.switched, viewer.outcome_changed)
        workspace.selection.changed.listen(self._show_selection)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()
        self._show_selection()

    def refresh(self) -> None:
        workspace, preview = self._services.workspace, self._services.forms.preview
        if isinstance(preview, PagePreview):
            self.pages.show_pages(preview.pages)
            boxes = form_boxes(preview.boxes, workspace.current.outcome, preview.misfits)
            self.pages.show_boxes(boxes, stale=bool(workspace.stale_reason))
            self.draw.setEnabled(not workspace.project.is_read_only)
        elif isinstance(preview, HtmlPreview):
            self.office.show_html(preview.html)
        if preview:
            shown = self._paged if isinstance(preview, PagePreview) else self.office
            self.setCurrentWidget(shown)
            self.setFocusProxy(shown)

    def _show_selection(self) -> None:
        if self.isVisible():
            view = self.pages if self.currentWidget() is self._paged else self.office
            view.select(self._services.workspace.selection.pointer)

    def _pick(self, pointer: str) -> None:
        """A spare row stands for its list. A field that is not looked for leads to the schema."""
        workspace = self._services.workspace
        outcome, row = workspace.current.outcome, workspace.selection.row_of(pointer)
        listed = outcome.entry(row.array) if outcome and row else None
        if outcome and outcome.entry(pointer):
            workspace.selection.select(pointer)
        elif row and isinstance(listed, ReviewedArray) and row.number >= len(listed.rows):
            workspace.selection.select(row.array)
        else:
            keys = (
                pointers.ANY_ITEM if key.isdecimal() else key for key in pointers.split(pointer)
            )
            workspace.selection.select(pointer)
            self._field_wanted.emit(pointers.join(keys), False)

    def _add_blank(self, box: Box | None) -> None:
        self.draw.setChecked(False)
        if box:
            self._services.forms.add_blank(box, lambda path: self._field_wanted.emit(path, True))
