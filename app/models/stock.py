"""The models on this computer, and the one chore that is being done to them."""

from collections.abc import Sequence

from deg.registry import Holding

from ..state.notifier import Notifier
from ..work.jobs import Failed, Transferred
from ..work.worker import Worker
from .chores import Chore, Done, Holdings, list_holdings


class Stock:
    """A chore goes on after the dialog is closed, and on a thread of its own, so fills do too."""

    def __init__(self, worker: Worker) -> None:
        self.holdings: Sequence[Holding] = ()
        self.chore: Chore | None = None
        self.transferred: Transferred | None = None
        self.is_ending = False
        """The chore is over or cancelled, and the list has yet to catch up."""
        self.ending: Done | Failed | None = None
        """Of the last chore, unless it was cancelled."""
        self.changed: Notifier[[]] = Notifier()
        self.settled: Notifier[[]] = Notifier()
        """A chore has ended, and the models' files may be different."""
        self._worker = worker
        self._job: int | None = None

    def holding(self, name: str) -> Holding | None:
        return next((each for each in self.holdings if each.name == name), None)

    def refresh(self) -> None:
        if self.chore is None:
            self._list()

    def begin(self, chore: Chore) -> None:
        if self.chore is None:
            self._worker.cancel(self._job)
            self.chore, self.ending = chore, None
            self._job = self._worker.submit(lambda e: e.report(chore.work(e)), self._hear_chore)
            self.changed()

    def cancel(self) -> None:
        if self.chore and self.chore.can_stop and not self.is_ending:
            self._end(None)

    def _end(self, ending: Done | Failed | None) -> None:
        self.ending, self.is_ending = ending, True
        self._list()
        self.changed()

    def _list(self) -> None:
        self._worker.cancel(self._job)
        self._job = self._worker.submit(list_holdings, self._hear_holdings)

    def _hear_chore(self, report: object) -> None:
        if isinstance(report, Transferred):
            self.transferred = report
            self.changed()
        elif isinstance(report, Done | Failed):
            self._end(report)

    def _hear_holdings(self, report: object) -> None:
        if isinstance(report, Holdings):
            self.holdings = report.all
        elif isinstance(report, Failed):
            self.ending = report
        had_chore = self.chore is not None
        self.chore, self.transferred, self.is_ending = None, None, False
        self.changed()
        if had_chore:
            self.settled()
