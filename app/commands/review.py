"""The keys for correcting. Most are bare keys, so they work only while the form has the focus."""

from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction

from deg.project import ReviewedArray, ReviewedField

from ..services.app_services import AppServices
from .actions import make_action

_SPAN_MOVES = (
    ("End Later", "Shift+Right", "Alt+Shift+Right", True, 1),
    ("End Earlier", "Shift+Left", "Alt+Shift+Left", True, -1),
    ("Start Earlier", "Ctrl+Left", "Alt+Left", False, -1),
    ("Start Later", "Ctrl+Right", "Alt+Right", False, 1),
)
"""With the keys for a word and for a character, whether the end moves, and which way."""


class ReviewCommands(QObject):
    def __init__(self, services: AppServices, parent: QObject) -> None:
        super().__init__(parent)
        self._services = services
        reviewing, workspace = services.reviewing, services.workspace
        make = partial(make_action, self)
        self.confirm = make("&Confirm and Go On", reviewing.confirm, "Return", "Enter")
        self.confirm_all = make(
            "Confirm &Whole Document", reviewing.confirm_all, "Shift+Return", "Shift+Enter"
        )
        self.edit = make("&Type a Value", None, "E", "F2")
        self.use_selection = make("&Use the Selected Text", None, "U")
        self.search = make("&Find the Value in the Text", None, "/", "F")
        self.absent = make("Mark &Absent", reviewing.mark_absent, "Del", "Backspace")
        self.revert = make("&Back to the Model's Answer", reviewing.revert, "R")
        self.runners_up = [
            make(f"Runner-up &{n}", partial(reviewing.take, n), str(n)) for n in range(1, 10)
        ]
        self.span_moves = [
            make(
                f"{words} by a {'Word' if by_word else 'Character'}",
                partial(reviewing.resize_span, is_end, step, by_word),
                keys if by_word else fine,
            )
            for by_word in (True, False)
            for words, keys, fine, is_end, step in _SPAN_MOVES
        ]
        self.add_row = make("A&dd Row", reviewing.add_row, "+", "Ins")
        self.remove_row = make("Re&move Row", reviewing.remove_row, "-", "Ctrl+Del")
        self.row_up = make("Move Row U&p", partial(reviewing.move_row, -1), "Alt+Up")
        self.row_down = make("Move Row D&own", partial(reviewing.move_row, 1), "Alt+Down")
        self.in_form = self.findChildren(QAction)
        for action in self.in_form:
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        # A key that is held down must not confirm what nobody has seen.
        for action in (self.confirm, self.confirm_all, self.absent, self.remove_row):
            action.setAutoRepeat(False)
        self.leave_text = make("Back to the Form", None)
        self.repair_table = make("Re&pair Table…", None, "Ctrl+R")
        self.next = make("&Next to Review", reviewing.advance, "F8")
        self.previous = make("Pre&vious to Review", partial(reviewing.advance, -1), "Shift+F8")
        workspace.selection.changed.listen(self._refresh)
        workspace.viewer.outcome_changed.listen(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        workspace = self._services.workspace
        entry = workspace.selection.entry
        is_in_row = self._services.reviewing.is_in_row
        for action in (self.edit, self.absent, *self.runners_up, *self.span_moves):
            action.setEnabled(isinstance(entry, ReviewedField))
        for action in (self.remove_row, self.row_up, self.row_down):
            action.setEnabled(is_in_row)
        self.add_row.setEnabled(is_in_row or isinstance(entry, ReviewedArray))
        self.remove_row.setText("Re&move Rows" if workspace.selection.rows else "Re&move Row")
        self.repair_table.setEnabled(bool(workspace.current.id and workspace.project.plan))
        self.use_selection.setEnabled(entry is not None)
        self.revert.setEnabled(bool(entry and entry.annotation))
