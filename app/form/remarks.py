"""What there is to say about a result as a whole: stale, unfinished, invalid, or with warnings."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from deg import pointers
from deg.api.response import Status
from deg.schema.plan import Problem

from ..commands import Commands
from ..desk import Desk
from ..look.widgets import clear, column
from ..notices.banner import Banner
from ..results.legend import pointer_words
from ..results.settling import DATE_ORDER, setting_for
from ..results.wording import one_line
from ..state.notices import Remedy
from ..state.outcome import Outcome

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
            DATE_ORDER.offer: partial(commands.show_setting, DATE_ORDER.option),
        }
        self._shown: list[_Remark] = []
        self._column = column()
        self.setLayout(self._column)

    def refresh(self) -> None:
        remarks = list(self._remarks())
        if remarks != self._shown:
            self._shown = remarks
            clear(self._column)
            for tone, words, label in remarks:
                remedy = Remedy(label, self._remedies[label]) if label else None
                self._column.addWidget(Banner(tone, words, remedy))

    def _remarks(self) -> Iterator[_Remark]:
        workspace = self._desk.workspace
        outcome = workspace.current.outcome
        if outcome is None or self._desk.filler.is_filling_current:
            return
        if reason := workspace.stale_reason(workspace.current):
            yield "warning", f"Out of date. {reason} has changed since this fill.", "Fill Again"
            return
        if outcome.response is None:
            yield "warning", "The fill was stopped, so this is only part of it.", "Fill Again"
            return
        for answer in outcome.fields.values():
            if answer.status is Status.UNPARSED and setting_for(answer) is DATE_ORDER:
                date = one_line(answer.text or "", 40)
                yield "info", f"Does “{date}” have the day or the month first?", DATE_ORDER.offer
                break
        problems, warnings = outcome.response.problems, outcome.response.warnings
        if problems:
            yield _listed("error", [_plainly(each, outcome) for each in problems], "Not valid. ")
        if warnings:
            yield _listed("warning", [_sentence(each) for each in warnings])


def _listed(tone: str, sentences: Sequence[str], lead: str = "") -> _Remark:
    lines = [one_line(sentence, 200) for sentence in sentences[:_SPELLED_OUT]]
    more = len(sentences) - len(lines)
    words = lead + "\n".join(lines) + (f" (and {more:,} more)" if more else "")
    return tone, words, "Show All" if more else ""


def _plainly(problem: Problem, outcome: Outcome) -> str:
    """The validator's "None is not of type 'string'" means little to most people."""
    pointer = pointers.join(problem.loc)
    if (answer := outcome.fields.get(pointer)) and answer.value is None:
        return f"The schema needs a value for {pointer_words(pointer, answer.field)}."
    steps = [str(step + 1) if isinstance(step, int) else step for step in problem.loc]
    return f"{' › '.join(steps)}: {problem.msg}" if steps else problem.msg


def _sentence(warning: Problem) -> str:
    scaffolding = ("body", "schema", "properties", "$defs", "definitions")
    steps = [str(step) for step in warning.loc if step not in scaffolding]
    return f"{' › '.join(steps)}: {warning.msg}" if steps else warning.msg
