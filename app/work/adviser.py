"""Advice on the schema, and drafts of one, worked out off the interface thread."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from deg.authoring.absences import AbsenceCounter, Absences
from deg.authoring.advice import Advice, advise
from deg.authoring.errors import AuthoringError
from deg.authoring.proposals import Proposal
from deg.project import Entry, ProjectError
from deg.schema import FillPlan

from ..state.notifier import Notifier
from ..state.workspace import Workspace
from .jobs import Errand, Failed
from .worker import Worker

_DISMISSED = "dismissed-advice"


@dataclass(frozen=True)
class _Finding:
    plan: FillPlan
    absences: Absences
    advice: Sequence[Advice]


class Adviser:
    def __init__(self, workspace: Workspace, worker: Worker) -> None:
        self.advice: Sequence[Advice] = ()
        """On the schema as it was last checked, without what the user has dismissed."""
        self.changed: Notifier[[]] = Notifier()
        self._workspace, self._worker = workspace, worker
        self._counter = AbsenceCounter(workspace.project)
        self._entries: Sequence[Entry] = ()
        self._found: _Finding | None = None
        self._job: int | None = None
        self._drafting: int | None = None
        workspace.schema_checked.listen(self._look)
        workspace.listed.listen(self._look)

    @property
    def is_current(self) -> bool:
        """If not, `changed` is still to come."""
        check = self._workspace.last_check
        return (self._found and self._found.plan) is (check and check.plan)

    def dismiss(self, advice: Advice) -> None:
        self._remember([*self._dismissed(), advice.key])

    def restore(self) -> None:
        self._remember([])

    def draft(self, make: Callable[[], Proposal], hear: Callable[[object], None]) -> None:
        """`hear` gets the proposal, or `Failed`. An earlier draft is given up."""
        self.drop_draft()
        self._drafting = self._worker.submit(partial(_draft, make), hear)

    def drop_draft(self) -> None:
        self._worker.cancel(self._drafting)

    def _look(self) -> None:
        workspace, listing = self._workspace, self._workspace.listing
        if self._counter.project is not workspace.project:
            self._counter, self._found = AbsenceCounter(workspace.project), None
        if len(listing.entries) == listing.total:  # A search is no sample of the project.
            self._entries = listing.entries
        self._worker.cancel(self._job)
        if plan := workspace.last_check and workspace.last_check.plan:
            job = partial(_advise, plan, self._counter, self._entries, self._found)
            self._job = self._worker.submit(job, self._hear)
        else:
            self._found = None
            self._publish()

    def _hear(self, report: object) -> None:
        if isinstance(report, _Finding) and report is not self._found:
            self._found = report
            self._publish()

    def _publish(self) -> None:
        found = self._found.advice if self._found else ()
        dismissed = self._dismissed() if found else ()
        self.advice = [each for each in found if each.key not in dismissed]
        self.changed()

    def _dismissed(self) -> list[str]:
        with suppress(ProjectError):
            return list(self._workspace.project.recall(_DISMISSED, []))
        return []

    def _remember(self, keys: list[str]) -> None:
        try:
            self._workspace.project.remember(_DISMISSED, keys)
        except ProjectError as error:
            self._workspace.complain(error)
        self._publish()


def _advise(
    plan: FillPlan,
    counter: AbsenceCounter,
    entries: Sequence[Entry],
    last: _Finding | None,
    errand: Errand,
) -> None:
    absences = counter.count(entries)
    if last is None or last.plan is not plan or last.absences != absences:
        errand.report(_Finding(plan, absences, advise(plan, absences)))


def _draft(make: Callable[[], Proposal], errand: Errand) -> None:
    try:
        errand.report(make())
    except AuthoringError as error:
        errand.report(Failed(str(error)))
