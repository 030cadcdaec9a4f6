"""The headline of a measurement, with its progress and the button that starts or stops it."""

from PySide6.QtWidgets import QProgressBar, QWidget

from deg.wording import counted

from ...presentation.measurements import time_words
from ...presentation.wording import one_line
from ...services.measure_controller import MeasureController
from ...services.measure_report import MeasureScores
from ...state.workspace import Workspace
from ...widgets.controls import Button, Label, heading
from ...widgets.layouts import column, row

_WITH_LAYOUTS = (
    "\nThat is the model alone. What it learned from the other documents of the same layout takes "
    "its saved answers from {:.0%} to {:.0%}."
)
_SCORE = "The score is 100% when every value is right, and none is missed or made up."


class MeasureSummary(QWidget):
    def __init__(self, workspace: Workspace, measuring: MeasureController) -> None:
        super().__init__()
        self._workspace, self._measuring = workspace, measuring
        self._headline, self._figures = heading("", 2), Label(tone="muted", wrap=True)
        self._figures.setToolTip(_SCORE)
        self._caution = Label(tone="warning", wrap=True)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Measuring's progress")
        self._button = Button("Measure", self._press)
        words = column(self._headline, self._figures, spacing=1)
        top = row(words, self._button, stretch=words)
        self.setLayout(column(top, self._bar, self._caution, spacing=5, margins=(14, 9, 14, 4)))

    def refresh(self) -> None:
        measuring, is_read_only = self._measuring, self._workspace.project.is_read_only
        run, report = measuring.run, measuring.report
        scores, due = (report.scores, len(report.due)) if report else (None, 0)
        headline, figures, cautions = "Not measured yet", "", [measuring.error]
        if run:
            headline = f"Measuring {run.done + 1:,} of {len(run.due):,}"
            figures = "Reviewed documents are filled again, without your corrections."
            self._bar.setRange(0, len(run.due))
            self._bar.setValue(run.done)
        elif scores:
            headline = _headline(scores)
            figures = f"{_figures(scores)}\n{scores.figures.review_summary}"
            if gain := scores.layout_gain:
                figures += _WITH_LAYOUTS.format(*gain)
            cautions += _cautions(scores)
        if due and not run:
            cautions.append(f"{counted(due, 'reviewed document')} still to measure.")
            cautions += ["This project is read-only; save a copy to measure it."] * is_read_only
        self._headline.setText(headline)
        self._figures.show_text(figures)
        self._caution.show_text(" ".join(cautions).strip())
        self._bar.setVisible(run is not None)
        has_more = due or measuring.error or (scores and scores.figures.errors)
        self._button.setText("Cancel" if run else "Measure")
        self._button.setVisible(bool(run or has_more) and not is_read_only)

    def _press(self) -> None:
        (self._measuring.cancel if self._measuring.run else self._measuring.measure)()


def _headline(scores: MeasureScores) -> str:
    if scores.comparison is None:
        return f"Score {scores.figures.f1:.0%}"
    return scores.comparison.summary.capitalize()


def _figures(scores: MeasureScores) -> str:
    total, comparison, other = scores.figures, scores.comparison, scores.against
    whole = f"Score {total.f1:.0%} on {counted(total.cases, 'reviewed document')}"
    if comparison is None:
        return f"{whole}, with nothing to compare it with."
    before, after = comparison.before, comparison.after
    since = "as reviewed"
    if other and other.finished:
        since = f"as measured {time_words(other.finished)}"
    if (after.cases, after.f1) == (total.cases, total.f1):
        return f"{whole}; it was {before.f1:.0%} {since}."
    return f"{whole}. On what both have: {before.f1:.0%} {since}, {after.f1:.0%} now."


def _cautions(scores: MeasureScores) -> list[str]:
    cautions = []
    if failed := [card.error for card in scores.cards if card.error is not None]:
        words = f"{counted(len(failed), 'document')} could not be filled"
        cautions.append(f"{words}: {one_line(failed[0], 100)}")
    if scores.taught_on:
        cautions.append(
            f"The model was trained on {scores.taught_on:,} of these, which flatters it. The score "
            "under Learning is of documents held aside, so it differs."
        )
    return cautions
