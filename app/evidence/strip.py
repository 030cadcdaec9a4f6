"""What is behind the selected field's value."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QWidget

from deg.api.response import Alternative, Answer
from deg.schema.plan import Kind
from deg.spans import Span

from ..look.icons import icon
from ..look.symbols import paint_symbol
from ..look.theme import theme
from ..look.widgets import Button, Label, Line, clear, column, heading, row, tip
from ..results.legend import legend, pointer_words
from ..results.settling import setting_for
from ..results.verdict import MEANINGS, Verdict, answer_words, needs_review, verdict_of
from ..results.wording import as_printed, one_line, percent, value_words
from ..state.outcome import Outcome
from ..state.workspace import Workspace

_CHIPS = 4


class EvidenceStrip(QFrame):
    resized = Signal()
    """It has taken room from the document, or given some back."""

    def __init__(self, workspace: Workspace, show_setting: Callable[[str], None]) -> None:
        super().__init__()
        self.setProperty("part", "footer")
        self.setAccessibleName("Evidence for the selected field")
        self._workspace, self._show_setting = workspace, show_setting
        self._shown: tuple[str | None, Answer | None] = None, None
        self._chips: list[tuple[Button, Span]] = []
        self._column = column(spacing=4, margins=(16, 8, 8, 12))
        self.setLayout(self._column)
        self.hide()
        workspace.selection_changed.listen(self._refresh)
        workspace.outcome_changed.listen(self._refresh)

    def _refresh(self) -> None:
        workspace = self._workspace
        pointer, answer = workspace.selection, workspace.selected_answer
        if (pointer, answer) != self._shown:
            newly_selected = pointer != self._shown[0]
            self._shown, self._chips = (pointer, answer), []
            clear(self._column)
            if pointer is not None and answer and workspace.current.outcome:
                self._column.addLayout(self._title(pointer, answer, workspace.current.outcome))
                self._column.addLayout(self._facts(answer, workspace.current.outcome))
            self.setVisible(answer is not None)
            if newly_selected:
                self.resized.emit()
        for chip, span in self._chips:
            chip.setChecked(span == workspace.spotlight)

    def _title(self, pointer: str, answer: Answer, outcome: Outcome) -> QHBoxLayout:
        verdict = verdict_of(answer)
        symbol = _Symbol(verdict, legend(outcome.question.plan)[answer.field].hue)
        state = "" if verdict is Verdict.FILLED else f"{verdict.value} · "
        tone = "warning" if needs_review(answer) else "muted"
        close = Button("", partial(self._workspace.select, None), "link")
        close.setIcon(icon("close"))
        close.setAccessibleName("Close")
        return row(
            symbol,
            heading(pointer_words(pointer, answer.field)),
            Line("" if answer.kind is Kind.GENERATE else answer_words(answer, 80)),
            None,
            Label(f"{state}{percent(answer.confidence)} confident", tone),
            close,
            spacing=10,
        )

    def _facts(self, answer: Answer, outcome: Outcome) -> QGridLayout:
        facts, text = QGridLayout(), outcome.question.text
        facts.setContentsMargins(22, 0, 8, 0)
        facts.setHorizontalSpacing(14)
        facts.setVerticalSpacing(5)
        facts.setColumnStretch(1, 1)
        top = Qt.AlignmentFlag.AlignTop
        said: dict[str, str] = {}
        meaning = MEANINGS.get(verdict_of(answer), "")
        if answer.kind is Kind.GENERATE and answer.value is not None:
            said["Written"] = value_words(answer.value, 600)
            meaning = "The model wrote this. It is not a quotation."
        elif answer.text:
            name = "Passage" if answer.kind is Kind.DECIDE else "Text read"
            said[name] = f"“{one_line(answer.text, 400)}”"
        if notes := "\n".join(one_line(note, 400) for note in answer.notes) or meaning:
            said["Notes" if len(answer.notes) > 1 else "Note"] = notes
        for number, (name, words) in enumerate(said.items()):
            facts.addWidget(Label(name, "muted"), number, 0, top)
            facts.addWidget(Label(words, wrap=True), number, 1)
        if setting := setting_for(answer):
            offer = Button(setting.offer, partial(self._show_setting, setting.option), "link")
            facts.addWidget(offer, len(said) - 1, 2, top)
        places: dict[str, list[tuple[str, Span | None]]] = {
            "Support": [(f"“{one_line(text[a:b], 28)}”", (a, b)) for a, b in answer.support],
            "Runners-up": [(_other_words(each, text), each.span) for each in answer.alternatives],
        }
        for number, (name, chips) in enumerate(places.items(), len(said)):
            if chips:
                facts.addWidget(Label(name, "muted"), number, 0)
                facts.addLayout(self._chip_row(chips), number, 1, 1, 2)
        return facts

    def _chip_row(self, chips: Sequence[tuple[str, Span | None]]) -> QHBoxLayout:
        layout = row(spacing=6)
        for words, span in chips[:_CHIPS]:
            chip = Button(words, kind="chip")
            chip.setMinimumWidth(48)
            if span:
                chip.setCheckable(True)
                chip.setToolTip("Show it in the document")
                chip.clicked.connect(partial(self._point_at, span))
                self._chips.append((chip, span))
            layout.addWidget(chip)
        if rest := chips[_CHIPS:]:
            more = Label(f"and {len(rest)} more", "muted")
            more.setToolTip(tip("\n".join(words for words, _ in rest)))
            layout.addWidget(more)
        layout.addStretch(1)
        return layout

    def _point_at(self, span: Span, checked: bool = True) -> None:
        workspace = self._workspace
        workspace.select(workspace.selection, None if span == workspace.spotlight else span)


def _other_words(other: Alternative, text: str) -> str:
    read = text[other.span[0] : other.span[1]] if other.span else ""
    if other.value is not None:
        words = as_printed(other.value, read) or value_words(other.value, 26)
    elif read:
        words = f"“{one_line(read, 24)}”"
    else:
        words = "not stated"
    return f"{words}  ·  {percent(other.confidence)}"


class _Symbol(QWidget):
    def __init__(self, verdict: Verdict, hue: int) -> None:
        super().__init__()
        self._verdict, self._hue = verdict, hue
        self.setFixedSize(12, 12)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_symbol(painter, QPointF(6, 6), self._verdict, theme().hue(self._hue))
