"""The filled form."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QScrollArea

from ...presentation.sections import Section, lines_of
from ...presentation.wording import json_text
from ...state.workspace import Workspace
from ...widgets import clipboard
from ...widgets.layouts import column, frame
from . import rows
from .section_view import SectionView

_SHIFT, _CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


class FormView(QScrollArea):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._sections: list[Section] = []
        self._is_unrevealed = False
        self.views: list[SectionView] = []
        self._column = column(None, margins=(0, 8, 0, 8))
        self.setWidget(frame(self._column, "surface"))
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName("Form")
        workspace.selection.changed.listen(self._reveal_selection)

    def show_sections(self, sections: list[Section]) -> None:
        self._sections = sections
        while len(self.views) > len(sections):
            spare = self.views.pop()
            spare.hide()
            spare.deleteLater()
        while len(self.views) < len(sections):
            view = SectionView()
            view.picked.connect(self._click)
            view.set_room(self.height())
            self._column.insertWidget(len(self.views), view)
            self.views.append(view)
        width = rows.name_width(sections)
        for view, section in zip(self.views, sections, strict=True):
            view.selection = self._workspace.selection.pointer
            view.select_rows(self._workspace.selection.rows)
            view.show_section(section, width)
        if self._is_unrevealed:
            self._reveal_selection()

    def set_faded(self, faded: bool) -> None:
        for view in self.views:
            if view.faded != faded:
                view.faded = faded
                view.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        for view in self.views:
            view.set_room(self.height())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key
        moves = {
            key.Key_Up: (-1, 0),
            key.Key_Down: (1, 0),
            key.Key_Left: (0, -1),
            key.Key_Right: (0, 1),
        }
        if event.key() in moves:
            self._move(*moves[Qt.Key(event.key())], event.modifiers())
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def copy(self) -> None:
        """The selected field's value alone."""
        if (answer := self._workspace.selection.answer) and answer.value is not None:
            clipboard.put(
                answer.value if isinstance(answer.value, str) else json_text(answer.value)
            )

    def _move(self, down: int, right: int, held: Qt.KeyboardModifier) -> None:
        lines = [line for section in self._sections for line in lines_of(section)]
        selection = self._workspace.selection.pointer
        here = next((number for number, line in enumerate(lines) if selection in line), None)
        if here is not None and selection is not None:
            line = lines[max(0, min(here + down, len(lines) - 1))]
            across = lines[here].index(selection) + right
            self._pick(line[max(0, min(across, len(line) - 1))], held & _SHIFT)
        elif lines:
            self._workspace.selection.select(lines[0][0])

    def _click(self, pointer: str, held: Qt.KeyboardModifier) -> None:
        self.setFocus()
        self._pick(pointer, held)

    def _pick(self, pointer: str, held: Qt.KeyboardModifier) -> None:
        if held & (_SHIFT | _CONTROL):
            self._workspace.selection.extend(pointer, one_row=bool(held & _CONTROL))
        else:
            self._workspace.selection.select(pointer)

    def _reveal_selection(self) -> None:
        selection = self._workspace.selection.pointer
        self._is_unrevealed = selection is not None  # Until its row is there.
        for view in self.views:
            view.select(selection)
            view.select_rows(self._workspace.selection.rows)
            if selection is not None and (box := view.box_of(selection)):
                self._is_unrevealed = False
                self.ensureVisible(0, view.y() + box.center().y(), 0, box.height() * 2)
