"""The schema's editor, and what is wrong with the schema."""

from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QWidget

from deg.schema.source import SourceProblem

from ..commands import Commands
from ..editing.clipboard import local_files
from ..editing.code import CodeEditor
from ..look.widgets import Line, Placeholder, action_button, clear, column, header, tab_bar, tip
from ..notices.banner import Banner
from ..results.wording import counted, one_line
from ..state import operations
from ..state.buffer import Buffer, Edit
from ..state.notices import Remedy
from ..state.workspace import Workspace
from .orphans import OrphanStrip

_PAUSE_MS = 300
"""How long typing must rest before the schema is checked."""
_SPELLED_OUT = 2


class SchemaPane(QWidget):
    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._workspace = workspace
        self.editor = CodeEditor()
        self.editor.setAccessibleName("Schema")
        self.editor.show_buffer(workspace.schema)
        self.editor.edit_wanted.connect(self._edit)
        self.summary = Line(tone="muted")
        self.summary.setContentsMargins(0, 0, 8, 0)
        self._problems = column()
        self.orphans = OrphanStrip(workspace)
        self._empty = Placeholder(
            "Describe what to find",
            "Type or paste a JSON Schema, or start from one of the examples.",
            action_button(commands.open_schema, "Open a Schema…", ""),
        )
        self._empty.cover(self.editor.viewport())
        tabs = tab_bar("Schema")
        tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        bar = header(
            tabs,
            self.summary,
            None,
            action_button(commands.tidy_schema, "Tidy"),
            action_button(commands.open_schema, "Open…"),
        )
        layout = column(bar, self.editor, self._problems, self.orphans)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setAcceptDrops(True)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._check)
        workspace.schema.edited.listen(self._wait_for_pause)
        workspace.schema_checked.listen(self._show_check)
        workspace.project_changed.listen(self._follow_project)
        self._empty.setVisible(not workspace.schema.text)
        self._follow_project()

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

    def _follow_project(self) -> None:
        self.editor.setReadOnly(self._workspace.project.is_read_only)

    def _is_schema_file(self, event: QDropEvent) -> bool:
        return [path.suffix.lower() for path in local_files(event.mimeData())] == [".json"]

    def _edit(self, buffer: Buffer, edit: Edit, label: str) -> None:
        self._workspace.edit(buffer, edit, label)

    def _wait_for_pause(self, edit: Edit) -> None:
        self._empty.setVisible(not self._workspace.schema.text)
        self._pause.start()

    def _check(self) -> None:
        self._workspace.check_schema()
        self._show_check()

    def _show_check(self) -> None:
        check = self._workspace.check_schema()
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
        for problem in problems[:_SPELLED_OUT]:
            go = Remedy("Show", partial(self._go_to, problem))
            tone = "error" if problem.is_error else "warning"
            self._problems.addWidget(Banner(tone, _sentence(problem), go))

    def _go_to(self, problem: SourceProblem) -> None:
        self.editor.setTextCursor(self.editor.cursor_over((problem.span[0], problem.span[0])))
        self.editor.centerCursor()
        self.editor.setFocus()


def _sentence(problem: SourceProblem) -> str:
    return f"Line {problem.line}: {one_line(problem.message)}"
