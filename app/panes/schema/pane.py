"""The schema as text or as a table, and what is wrong with it."""

from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from deg.authoring.advice import Advice
from deg.project.revisions import TextEdit
from deg.schema.compiler import EXAMPLE_DATA
from deg.schema.jsontext import read_json
from deg.schema.source import SourceProblem, span_of
from deg.schema.yamltext import is_yaml, read_yaml
from deg.spans import Span
from deg.wording import counted

from ...commands.application import Commands
from ...presentation.wording import one_line
from ...services.app_services import AppServices
from ...state import operations
from ...state.notices import NoticeAction
from ...widgets.banner import Banner
from ...widgets.clipboard import local_files
from ...widgets.controls import Button, OptionalLabel, Placeholder, action_button, tab_bar, tip
from ...widgets.layouts import clear, column, frame, header
from ...widgets.overflow_row import OverflowRow
from .advice import AdviceStrip
from .editor import SchemaEditor
from .fields_model import FieldColumn
from .fields_pane import FieldsPane
from .orphans import OrphanStrip

_PAUSE_MS = 300
"""How long typing must rest before the schema is checked."""
_MOST_LISTED = 2


class SchemaPane(QWidget):
    room_wanted = Signal()
    """A tab has been chosen that needs more height than the editor."""

    def __init__(self, services: AppServices, commands: Commands) -> None:
        super().__init__()
        self._workspace = workspace = services.workspace
        self._session = services.session
        self._do = do = commands.schema
        self.editor = SchemaEditor()
        self.editor.show_buffer(workspace.schema)
        self.editor.edit_wanted.connect(workspace.changes.edit)
        self.fields = FieldsPane(workspace, do)
        self.summary = OptionalLabel(tone="muted")
        self.summary.setContentsMargins(0, 0, 8, 0)
        self._problems = column()
        self.advice = AdviceStrip(services)
        self.orphans = OrphanStrip(workspace)
        self._empty = Placeholder(
            "Describe what to find",
            "Type or paste a JSON Schema, or list its fields.",
            action_button(do.add_field, "Add a Field", ""),
            action_button(commands.open_schema, "Open a Schema…", ""),
        )
        self._empty.cover(self.editor.viewport())
        self.tabs, self._pages = tab_bar(), QStackedWidget()
        self.tabs.setAccessibleName("Views of the schema")
        self.add_tab("Fields", self.fields)
        self.add_tab("Schema", self.editor)
        self._tidy = action_button(commands.tidy_schema, "Tidy")
        starts, start = QMenu(self), Button("Start From", kind="menu")
        starts.addActions([*do.starts, starts.addSeparator(), commands.open_schema])
        start.setMenu(starts)
        bar = header(self.tabs, self.summary, OverflowRow(self._tidy), start, stretch=self.summary)
        self._advice_place = frame(column(self.advice))
        parts = bar, self._pages, self._problems, self._advice_place, self.orphans
        self.setLayout(column(*parts, stretch=self._pages))
        self.setAcceptDrops(True)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._check)
        self.tabs.currentChanged.connect(self._on_tab)
        self.fields.table.editing.connect(self.advice.hold)
        self.advice.pointed.connect(self._point_at)
        do.field_wanted.connect(self._show_field)
        do.add_field.triggered.connect(self._add_field)
        do.complete.triggered.connect(self._complete)
        workspace.schema.edited.listen(self._wait_for_pause)
        workspace.schema.checked.listen(self._show_check)
        workspace.project_changed.listen(self._follow_project)
        self._empty.setVisible(not workspace.schema.text)
        self._follow_project()
        self._tidy.hide()
        self.tabs.setCurrentIndex(self._session.prefers_json)

    def add_tab(self, title: str, page: QWidget) -> None:
        self._pages.addWidget(page)
        self.tabs.addTab(title)

    def show_tab(self, page: QWidget) -> None:
        """And give it the keyboard."""
        self.tabs.setCurrentIndex(self._pages.indexOf(page))
        page.setFocus()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self.isVisible():
            self._pause.start()
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(self._is_schema_file(event))

    def dropEvent(self, event: QDropEvent) -> None:
        operations.open_schema(self._workspace, local_files(event.mimeData())[0])
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def _on_tab(self, number: int) -> None:
        self._pages.setCurrentIndex(number)
        self._tidy.setVisible(self._pages.currentWidget() is self.editor)
        shows_schema = self._pages.currentWidget() in (self.editor, self.fields)
        self._advice_place.setVisible(shows_schema)
        if shows_schema:
            self._session.prefers_json = self._pages.currentWidget() is self.editor
        if self._pages.currentWidget() is not self.editor:
            self.room_wanted.emit()

    def _show_field(self, path: str, is_to_be_named: bool) -> None:
        self.show_tab(self.fields)
        self.room_wanted.emit()
        self.fields.show_field(path, FieldColumn.NAME if path else None, edit=is_to_be_named)

    def _add_field(self) -> None:
        self._do.go_to_fields.trigger()
        self.fields.add_field()

    def _complete(self) -> None:
        if self.editor.hasFocus():
            self.editor.suggest()

    def _point_at(self, advice: Advice) -> None:
        text = self._workspace.schema.text
        if self._pages.currentWidget() is not self.editor:
            self._show_field(advice.node.path, False)
        elif self._workspace.schema.check().plan:
            parsed = read_yaml(text) if is_yaml(text) else read_json(text)
            self._go_to(span_of(parsed, advice.node.loc))

    def _follow_project(self) -> None:
        self.editor.setReadOnly(self._workspace.project.is_read_only)

    def _is_schema_file(self, event: QDropEvent) -> bool:
        return [path.suffix.lower() for path in local_files(event.mimeData())] == [".json"]

    def _wait_for_pause(self, edit: TextEdit) -> None:
        self._empty.setVisible(not self._workspace.schema.text)
        self._pause.start()

    def _check(self) -> None:
        self._workspace.schema.check()
        self._show_check()

    def _show_check(self) -> None:
        check = self._workspace.schema.check()
        problems = check.problems if self._workspace.schema.text.strip() else ()
        errors = sum(problem.is_error for problem in problems)
        self.editor.mark_problems(problems)
        words = [counted(len(check.plan.leaves), "field")] if check.plan else []
        words += [counted(errors, "error")] if errors else []
        words += [counted(len(problems) - errors, "warning")] if len(problems) > errors else []
        self.summary.setText(" · ".join(words))
        self.summary.set_tone("error" if errors else "muted")
        self.summary.setToolTip(tip("\n".join(map(_sentence, problems[:20]))) if problems else "")
        clear(self._problems)
        for problem in problems[:_MOST_LISTED]:
            go = NoticeAction("Show", partial(self._go_to, problem.span))
            if problem.message.lower().startswith(EXAMPLE_DATA):
                example = self._workspace.schema.text
                go = NoticeAction("Start from It…", partial(self._do.start_from_example, example))
            tone = "error" if problem.is_error else "warning"
            self._problems.addWidget(Banner(tone, _sentence(problem), go))

    def _go_to(self, span: Span) -> None:
        self.show_tab(self.editor)
        self.editor.setTextCursor(self.editor.cursor_over((span[0], span[0])))
        self.editor.centerCursor()


def _sentence(problem: SourceProblem) -> str:
    return f"Line {problem.line}: {one_line(problem.message)}"
