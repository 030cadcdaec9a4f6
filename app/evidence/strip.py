"""What is behind the selected field's value, and what can be done about it."""

from functools import partial

from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QWidget

from deg.project import ReviewedArray, ReviewedField, State
from deg.schema.plan import Kind
from deg.wording import counted

from ..commands import Commands
from ..desk import Desk
from ..look.icons import icon
from ..look.keycaps import KeyButton
from ..look.spares import Spares
from ..look.symbols import paint_symbol
from ..look.theme import theme
from ..look.widgets import Button, Label, Line, clear, column, heading, row, show_now
from ..pacing import Paced
from ..results.legend import legend, pointer_words
from ..results.verdict import Verdict, answer_words, verdict_of
from ..results.wording import percent
from ..review.typist import Typist
from ..state.outcome import Outcome, is_answered
from .facts import Facts


class EvidenceStrip(QFrame):
    resized = Signal()
    """It has taken room from the document, or given some back."""

    def __init__(self, desk: Desk, commands: Commands) -> None:
        super().__init__()
        self.setProperty("part", "footer")
        self.setAccessibleName("Evidence for the selected field")
        self._desk, self._show_setting = desk, commands.show_setting
        workspace, do = desk.workspace, commands.review
        self._shown: tuple[object, ...] = (None,)
        self._facts: Facts | None = None
        self._column = column(spacing=4)
        self.typist = Typist(workspace, desk.reviewer)
        self.complaint = Label(tone="error", wrap=True)
        self.complaint.setContentsMargins(22, 0, 8, 0)
        self._is_in_text = False
        offers = {
            "Confirm": do.confirm,
            "Edit": do.edit,
            "Find": do.search,
            "Absent": do.absent,
            "Add Row": do.add_row,
            "Revert": do.revert,
            "Why?": commands.inspect,
        }
        buttons = (KeyButton(action, words) for words, action in offers.items())
        self._keys = Spares(*buttons, indent=17)
        in_text = (
            KeyButton(do.use_selection, "Use the Selected Text", "Enter"),
            KeyButton(commands.why_not, "Why Not This?"),
            KeyButton(do.leave_text, "Back to the Form", "Esc"),
        )
        self._text_keys = Spares(*in_text, indent=17)
        self._text_keys.hide()
        parts = self._column, self.typist, self.complaint, self._keys, self._text_keys
        self._whole = column(*parts, spacing=4, margins=(16, 8, 8, 8))
        self.setLayout(self._whole)
        self.hide()
        do.edit.triggered.connect(self._edit)
        self.typist.closed.connect(self._show_keys)
        workspace.selection_changed.listen(self._refresh)
        workspace.outcome_changed.listen(Paced(self, workspace, self._refresh, 10))
        desk.reviewer.changed.listen(self._refresh)

    def follow_focus(self, is_in_text: bool) -> None:
        """It offers only the keys that work where the keyboard is."""
        self._is_in_text = is_in_text
        self._show_keys()

    def _show_keys(self) -> None:
        wanted = self._text_keys if self._is_in_text else self._keys
        (self._keys if self._is_in_text else self._text_keys).hide()
        wanted.setVisible(self.typist.entry is None)

    def _edit(self) -> None:
        self.typist.begin()
        self._show_keys()

    def _refresh(self) -> None:
        workspace, reviewer = self._desk.workspace, self._desk.reviewer
        pointer, entry, outcome = workspace.selection, workspace.selected, workspace.current.outcome
        if (shown := (pointer, entry, reviewer.readings)) != self._shown:
            newly_selected = pointer != self._shown[0]
            self._shown, self._facts = shown, None
            # Or each line that comes or goes would have the document laid out again.
            self._whole.setEnabled(False)
            clear(self._column)
            if pointer is not None and entry and outcome:
                self._facts = Facts(workspace, reviewer, outcome.text)
                self._column.addLayout(self._title(pointer, entry, outcome))
                self._column.addLayout(self._facts)
                if isinstance(entry, ReviewedField):
                    self._facts.tell_field(entry, self._show_setting)
                else:
                    self._facts.tell_array(entry)
                show_now(self._column)
            self._whole.setEnabled(True)
            self._whole.invalidate()
            self.setVisible(entry is not None)
            if newly_selected:
                self.resized.emit()
        if self._facts:
            self._facts.show_spotlight()
        self.complaint.setText(reviewer.complaint)
        self.complaint.setVisible(bool(reviewer.complaint))

    def _title(
        self, pointer: str, entry: ReviewedField | ReviewedArray, outcome: Outcome
    ) -> QHBoxLayout:
        verdict, hue = None, 0
        if isinstance(entry, ReviewedArray):
            name, value = pointer_words(pointer, entry.array.path), counted(len(entry.rows), "row")
            name = name if pointer else "items"
        else:
            answer, hue = entry.answer, legend(outcome.plan)[entry.leaf.path].hue
            verdict = verdict_of(answer, entry.state) if is_answered(entry) else None
            name = pointer_words(pointer, answer.field)
            value = answer_words(answer, 80) if verdict and answer.kind is not Kind.GENERATE else ""
        close = Button("", partial(self._desk.workspace.select, None), "link")
        close.setIcon(icon("close"))
        close.setAccessibleName("Close")
        standing = Line(*_standing(entry, verdict))
        return row(
            _Symbol(verdict, hue), heading(name), Line(value), None, standing, close, spacing=10
        )


def _standing(entry: ReviewedField | ReviewedArray, verdict: Verdict | None) -> tuple[str, str]:
    """Words and their tone."""
    if entry.flag:
        return "check again", "warning"
    if entry.state.is_checked:
        return f"{entry.state.value} by you", "good"
    if not is_answered(entry):
        return "", ""
    sure = percent((entry.answer if isinstance(entry, ReviewedField) else entry).confidence)
    if entry.state is State.ACCEPTED:
        return f"accepted by threshold · {sure} confident", "muted"
    return f"{(verdict or Verdict.UNSURE).value} · {sure} confident", "warning"


class _Symbol(QWidget):
    def __init__(self, verdict: Verdict | None, hue: int) -> None:
        super().__init__()
        self._verdict, self._hue = verdict, hue
        self.setFixedSize(12, 12)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_symbol(painter, QPointF(6, 6), self._verdict, theme().hue(self._hue))
