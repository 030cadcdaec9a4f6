"""What there is to say about a result as a whole: stale, unfinished, invalid, or with warnings."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from deg import pointers
from deg.api.response import UNCALIBRATED
from deg.parsers.reading import DateOrder
from deg.project import DocumentStatus
from deg.schema.plan import Problem

from ..commands import Commands
from ..desk import Desk
from ..look.widgets import clear, column
from ..models.wording import UNCALIBRATED_WORDS
from ..notices.banner import Banner
from ..results.legend import pointer_words
from ..results.wording import day_words, one_line
from ..state.notices import Remedy
from ..state.outcome import Outcome
from ..state.reviewer import ORDERS, open_readings

_SPELLED_OUT = 2

_Remark = tuple[str, str, str]
"""A tone, the words, and the label of the remedy or nothing."""


class Remarks(QWidget):
    def __init__(self, desk: Desk, commands: Commands, show_all: Callable[[], None]) -> None:
        """`show_all` leads to the full list of problems and warnings."""
        super().__init__()
        self._desk = desk
        self._remedies: dict[str, Callable[[], object]] = {
            "Fill Again": commands.fill.trigger,
            "Show All": show_all,
            "Teach…": commands.teach.show.trigger,
            "Save a Copy…": commands.files.save_project.trigger,
        }
        self._shown: list[_Remark] = []
        self._date: tuple[str, Mapping[DateOrder, str]] | None = None
        self._column = column()
        self.setLayout(self._column)

    @property
    def is_showing(self) -> bool:
        return bool(self._shown)

    def refresh(self) -> None:
        remarks, date = list(self._remarks()), self._unclear_date()
        if (remarks, date) == (self._shown, self._date):
            return
        self._shown, self._date = remarks, date
        clear(self._column)
        if date:
            quote, readings = date
            choose = self._desk.reviewer.choose_date_order
            first, second = (Remedy(day_words(readings[o]), partial(choose, o)) for o in ORDERS)
            self._column.addWidget(Banner("info", f"Which is “{quote}”?", first, other=second))
        for tone, words, label in remarks:
            remedy = Remedy(label, self._remedies[label]) if label else None
            self._column.addWidget(Banner(tone, words, remedy))

    def _unclear_date(self) -> tuple[str, Mapping[DateOrder, str]] | None:
        workspace, outcome = self._desk.workspace, self._desk.workspace.current.outcome
        if outcome and workspace.project.settings.options.date_order is None:
            for field in outcome.fields.values():
                if field.readings and open_readings(field):
                    return one_line(field.answer.text or "", 40), field.readings
        return None

    def _remarks(self) -> Iterator[_Remark]:
        workspace, document = self._desk.workspace, self._desk.workspace.current
        outcome, response = document.outcome, document.response
        if workspace.project.is_read_only:
            yield "info", "This project is read-only.", "Save a Copy…"
        filler = self._desk.filler
        if outcome is None or filler.is_filling_current:
            return
        if workspace.stale_reason and filler.is_about_to_refill:  # Or the form would jump twice.
            return
        if outcome.review is None:
            yield "warning", "The fill was stopped, so this is only part of it.", "Fill Again"
        elif outcome.review.failure and outcome.review.status is DocumentStatus.FAILED:
            yield "error", f"The fill failed. {one_line(outcome.review.failure)}", "Fill Again"
        elif reason := workspace.stale_reason:
            yield "warning", f"Out of date. {reason} has changed since this fill.", "Fill Again"
        elif response:
            if problems := [_plainly(each, outcome) for each in response.problems]:
                yield _listed("error", problems, "Not valid. ")
            if not response.calibrated:
                yield "warning", UNCALIBRATED_WORDS, "Teach…"
            if warnings := [each for each in response.warnings if each.loc != UNCALIBRATED.loc]:
                yield _listed("warning", [_sentence(each) for each in warnings])


def _listed(tone: str, sentences: Sequence[str], lead: str = "") -> _Remark:
    lines = [one_line(sentence, 200) for sentence in sentences[:_SPELLED_OUT]]
    more = len(sentences) - len(lines)
    words = lead + "\n".join(lines) + (f" (and {more:,} more)" if more else "")
    return tone, words, "Show All" if more else ""


def _plainly(problem: Problem, outcome: Outcome) -> str:
    """The validator's "None is not of type 'string'" means little to most people."""
    pointer = pointers.join(problem.loc)
    if (field := outcome.fields.get(pointer)) and field.answer.value is None:
        return f"The schema needs a value for {pointer_words(pointer, field.leaf.path)}."
    steps = [str(step + 1) if isinstance(step, int) else step for step in problem.loc]
    return f"{' › '.join(steps)}: {problem.msg}" if steps else problem.msg


def _sentence(warning: Problem) -> str:
    scaffolding = ("body", "schema", "properties", "$defs", "definitions")
    steps = [str(step) for step in warning.loc if step not in scaffolding]
    return f"{' › '.join(steps)}: {warning.msg}" if steps else warning.msg
