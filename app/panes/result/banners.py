"""Banners about a result as a whole: stale, unfinished, invalid, doubted, or with warnings."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from deg import pointers
from deg.api.response import UNCALIBRATED
from deg.parsers.parsed_value import DateOrder
from deg.project import DocumentStatus
from deg.schema.plan import Problem

from ...commands.application import Commands
from ...presentation.legend import pointer_words
from ...presentation.models import UNCALIBRATED_WORDS
from ...presentation.status import plain_note, shared_doubts
from ...presentation.wording import day_words, one_line
from ...services.app_services import AppServices
from ...services.form_jobs import PagePreview
from ...state.notices import NoticeAction
from ...state.outcome import FillOutcome
from ...state.review_controller import DATE_ORDERS, open_date_readings
from ...widgets.banner import Banner
from ...widgets.layouts import clear, column

_MOST_LISTED = 2

_BannerText = tuple[str, str, str]
"""A tone, the words, and the label of the action or nothing."""


class ResultBanners(QWidget):
    def __init__(
        self, services: AppServices, commands: Commands, show_all: Callable[[], None]
    ) -> None:
        """`show_all` leads to the full list of problems and warnings."""
        super().__init__()
        self._services = services
        self._actions: dict[str, Callable[[], object]] = {
            "Fill Again": commands.fill.trigger,
            "Show All": show_all,
            "Teach…": commands.teach.show.trigger,
            "Save a Copy…": commands.files.save_project.trigger,
        }
        self._shown: list[_BannerText] = []
        self._date: tuple[str, Mapping[DateOrder, str]] | None = None
        self._column = column()
        self.setLayout(self._column)

    @property
    def is_showing(self) -> bool:
        return bool(self._shown)

    def refresh(self) -> None:
        banners, date = list(self._texts()), self._unclear_date()
        if (banners, date) == (self._shown, self._date):
            return
        self._shown, self._date = banners, date
        clear(self._column)
        if date:
            quote, readings = date
            choose = self._services.reviewing.choose_date_order
            first, second = (
                NoticeAction(day_words(readings[o]), partial(choose, o)) for o in DATE_ORDERS
            )
            self._column.addWidget(Banner("info", f"Which is “{quote}”?", first, other=second))
        for tone, words, label in banners:
            action = NoticeAction(label, self._actions[label]) if label else None
            self._column.addWidget(Banner(tone, words, action))

    def _unclear_date(self) -> tuple[str, Mapping[DateOrder, str]] | None:
        workspace, outcome = self._services.workspace, self._services.workspace.current.outcome
        if outcome and workspace.project.settings.options.date_order is None:
            for field in outcome.fields.values():
                if field.readings and open_date_readings(field):
                    return one_line(field.answer.text or "", 40), field.readings
        return None

    def _texts(self) -> Iterator[_BannerText]:
        workspace, document = self._services.workspace, self._services.workspace.current
        outcome, response = document.outcome, document.response
        if workspace.project.is_read_only:
            yield "info", "This project is read-only.", "Save a Copy…"
        filling = self._services.filling
        if outcome is None or filling.is_filling_current:
            return
        if workspace.stale_reason and filling.is_about_to_refill:  # Or the form would jump twice.
            return
        if outcome.review is None:
            yield "warning", "The fill was stopped, so this is only part of it.", "Fill Again"
        elif outcome.review.failure and outcome.review.status is DocumentStatus.FAILED:
            yield "error", f"The fill failed. {one_line(outcome.review.failure)}", "Fill Again"
        elif reason := workspace.stale_reason:
            yield "warning", f"Out of date. {reason} has changed since this fill.", "Fill Again"
        elif response:
            if problems := [_problem_words(each, outcome) for each in response.problems]:
                yield _listed("error", problems, "Not valid. ")
            if not response.calibrated:
                yield "warning", UNCALIBRATED_WORDS, "Teach…"
            elif doubts := shared_doubts(outcome.review):
                yield _listed(
                    "warning",
                    [f"{plain_note(why)} Check {n:,} answers." for why, n in doubts.items()],
                )
            preview = self._services.forms.preview
            if isinstance(preview, PagePreview) and preview.misfits:
                tone, words, _ = _listed("error", [*map(str, preview.misfits)], "Does not fit. ")
                yield tone, words, ""
            if warnings := [each for each in response.warnings if each.loc != UNCALIBRATED.loc]:
                yield _listed("warning", [plain_note(_sentence(each)) for each in warnings])


def _listed(tone: str, sentences: Sequence[str], lead: str = "") -> _BannerText:
    lines = [one_line(sentence, 200) for sentence in sentences[:_MOST_LISTED]]
    more = len(sentences) - len(lines)
    words = lead + "\n".join(lines) + (f" (and {more:,} more)" if more else "")
    return tone, words, "Show All" if more else ""


def _problem_words(problem: Problem, outcome: FillOutcome) -> str:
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
