"""Advice on the schema, and drafts of one, worked out off the interface thread."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from deg.authoring.absences import AbsenceCounter, Absences
from deg.authoring.advice import Advice, advise
from deg.authoring.check_suggestions import Suggestion, as_advice, sample, suggest
from deg.project import DocumentEntry, ProjectError, Review
from deg.project.batches import DISMISSED_ADVICE
from deg.schema import FillPlan

from ..state.notifier import Notifier
from ..state.workspace import Workspace
from .jobs import JobContext
from .worker import Worker


@dataclass(frozen=True)
class _LintReport:
    plan: FillPlan
    absences: Absences
    advice: Sequence[Advice]
    samples: Sequence[Review]
    suggestions: Sequence[Suggestion]


class SchemaLinter:
    def __init__(self, workspace: Workspace, worker: Worker) -> None:
        self.advice: Sequence[Advice] = ()
        """On the schema as it was last checked, without what the user has dismissed."""
        self.changed: Notifier[[]] = Notifier()
        self._workspace, self._worker = workspace, worker
        self._counter = AbsenceCounter(workspace.project)
        self._entries: Sequence[DocumentEntry] = ()
        self._report: _LintReport | None = None
        self._job: int | None = None
        self._proposal_job: int | None = None
        workspace.schema.checked.listen(self._submit_lint)
        workspace.documents.listed.listen(self._submit_lint)

    @property
    def is_current(self) -> bool:
        """Whether `advice` is for the latest schema. If not, `changed` will be called."""
        check = self._workspace.schema.last_check
        return (self._report and self._report.plan) is (check and check.plan)

    @property
    def samples(self) -> Sequence[Review]:
        """The first filled records, to try a check on."""
        return self._report.samples if self._report else ()

    @property
    def suggestions(self) -> Sequence[Suggestion]:
        return self._report.suggestions if self._report else ()

    def dismiss(self, advice: Advice) -> None:
        self._remember([*self._dismissed(), advice.key])

    def restore(self) -> None:
        self._remember([])

    def propose(self, make: Callable[[], object], on_report: Callable[[object], None]) -> None:
        """`on_report` gets the proposal, or `Failed`. An earlier request is cancelled."""
        self.cancel_proposal()
        self._proposal_job = self._worker.call(make, on_report)

    def cancel_proposal(self) -> None:
        self._worker.cancel(self._proposal_job)

    def _submit_lint(self) -> None:
        workspace, listing = self._workspace, self._workspace.documents.listing
        if self._counter.project is not workspace.project:
            self._counter, self._report = AbsenceCounter(workspace.project), None
        if len(listing.entries) == listing.total:  # A filtered list would skew the counts.
            self._entries = listing.entries
        self._worker.cancel(self._job)
        if plan := workspace.schema.last_check and workspace.schema.last_check.plan:
            job = partial(_lint, plan, self._counter, self._entries, self._report)
            self._job = self._worker.submit(job, self._on_report)
        else:
            self._report = None
            self._publish()

    def _on_report(self, report: object) -> None:
        if isinstance(report, _LintReport) and report is not self._report:
            self._report = report
            self._publish()

    def _publish(self) -> None:
        found = self._report.advice if self._report else ()
        dismissed = self._dismissed() if found else ()
        self.advice = [each for each in found if each.key not in dismissed]
        self.changed()

    def _dismissed(self) -> list[str]:
        with suppress(ProjectError):
            return list(self._workspace.project.recall(DISMISSED_ADVICE, []))
        return []

    def _remember(self, keys: list[str]) -> None:
        with self._workspace.notices.reporting(ProjectError):
            self._workspace.project.remember(DISMISSED_ADVICE, keys)
        self._publish()


def _lint(
    plan: FillPlan,
    counter: AbsenceCounter,
    entries: Sequence[DocumentEntry],
    last: _LintReport | None,
    context: JobContext,
) -> None:
    absences = counter.count(entries)
    samples = sample(counter.project, entries)
    if (
        last is None
        or last.plan is not plan
        or (last.absences, last.samples) != (absences, samples)
    ):
        found = suggest(plan, samples)
        advice = [*advise(plan, absences), *map(as_advice, found)]
        context.report(_LintReport(plan, absences, advice, samples, found))
