"""Updates the listing, the grid's rows and the validation when the project changes."""

import gc
import importlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from deg.api.response import Response
from deg.project import Project, ProjectError

from ..presentation.grid import GridRow, grid_row
from ..state.listing import DocumentListing, make_listing
from ..state.notifier import Notifier
from ..state.workspace import Workspace
from .jobs import Failed
from .worker import Worker

_DEBOUNCE_MS = 40
_REMEMBERED_ROWS = 2000


class Indexer(QObject):
    _touched = Signal(object)

    def __init__(self, workspace: Workspace, worker: Worker) -> None:
        super().__init__()
        self.rows_loaded: Notifier[[]] = Notifier()
        self._workspace, self._worker = workspace, worker
        self._project: Project | None = None
        self._unsubscribe: Callable[[], None] = lambda: None
        self._listing: int | None = None
        self._validating: int | None = None
        self._is_behind = False
        self._rows: dict[int, GridRow] = {}
        self._fresh: set[int] = set()
        self._wanted: set[int] = set()
        self._debounce = QTimer(self, singleShot=True, interval=_DEBOUNCE_MS)
        self._debounce.timeout.connect(self._list)
        self._fetch = QTimer(self, singleShot=True, interval=0)
        self._fetch.timeout.connect(self._load_rows)
        self._touched.connect(self._on_touched, Qt.ConnectionType.QueuedConnection)

    @property
    def is_idle(self) -> bool:
        return self._worker.is_idle and not (self._is_behind or self._wanted)

    def start(self) -> None:
        workspace = self._workspace
        workspace.project_changed.listen(self._follow)
        workspace.documents.query_changed.listen(lambda: self._list_soon(is_asked=True))
        workspace.viewer.switched.listen(self._validate)
        workspace.viewer.outcome_changed.listen(self._validate)
        self._follow()
        self._validate()
        self._worker.call(_import_ahead, lambda _: None)

    def stop(self) -> None:
        self._unsubscribe()
        self._project, self._unsubscribe = None, lambda: None
        self._worker.cancel(self._listing)
        self._listing, self._is_behind, self._rows = None, False, {}
        self._fresh.clear()
        self._wanted.clear()

    def grid_row(self, document: int) -> GridRow:
        """The cached row. A missing or outdated one is loaded, and `rows_loaded` is called."""
        if document not in self._fresh:
            self._wanted.add(document)
            self._fetch.start()
        return self._rows.get(document) or GridRow({}, {})

    def read_grid_rows(
        self, documents: Iterable[int], then: Callable[[dict[int, GridRow]], None]
    ) -> None:
        """For sorting and copying, which need rows that have never been drawn."""
        project = self._workspace.project

        def on_report(report: object) -> None:
            if isinstance(report, dict) and project is self._project:
                then(report)

        self._worker.call(partial(_read_rows, project, list(documents)), on_report)

    def _follow(self) -> None:
        if (project := self._workspace.project) is not self._project:
            self.stop()
            self._project, self._unsubscribe = project, project.subscribe(self._touched.emit)
            self._list()

    def _on_touched(self, documents: frozenset[int] | None) -> None:
        if self._project is None:
            return
        self._fresh = set() if documents is None else self._fresh - documents
        if documents is None or self._workspace.current.id in documents:
            self._workspace.refresh()
        self._list_soon()

    def _list_soon(self, *, is_asked: bool = False) -> None:
        """A long list is slow to make, so it is updated less often."""
        total = self._workspace.documents.listing.total
        wait = _DEBOUNCE_MS if is_asked else max(_DEBOUNCE_MS, total // 20)
        self._is_behind = True
        if not self._debounce.isActive() or wait < self._debounce.remainingTime():
            self._debounce.start(wait)

    def _list(self) -> None:
        if self._project and self._listing is None:
            self._is_behind = False
            job = partial(make_listing, self._project, self._workspace.documents.query)
            self._listing = self._worker.call(job, self._on_listing)

    def _on_listing(self, report: object) -> None:
        workspace, self._listing = self._workspace, None
        if isinstance(report, DocumentListing):
            workspace.documents.listing = report
            workspace.documents.listed()
        elif isinstance(report, Failed):
            workspace.notices.error("project", report.message)
        if self._is_behind and not self._debounce.isActive():
            self._debounce.start(_DEBOUNCE_MS)

    def _validate(self) -> None:
        document, outcome = self._workspace.current, self._workspace.current.outcome
        self._worker.cancel(self._validating)

        def on_report(report: object) -> None:
            document.response = report if isinstance(report, Response) else None
            self._workspace.viewer.validated()

        if outcome and outcome.review and (review := document.record) and review.is_filled:
            self._validating = self._worker.call(lambda: review.response, on_report)

    def _load_rows(self) -> None:
        wanted, self._wanted = self._wanted, set()

        def keep(rows: dict[int, GridRow]) -> None:
            if len(self._rows) > _REMEMBERED_ROWS:
                self._rows, self._fresh = {}, set(rows)
            self._rows |= rows
            self.rows_loaded()

        if self._project:
            self._fresh |= wanted
            self.read_grid_rows(wanted, keep)


@cache
def _import_ahead() -> None:
    """Left out of the launch, but the first correction and the first PDF should not wait."""
    for name in ("deg.parsers.scanner", "numpy"):
        importlib.import_module(name)
    gc.freeze()  # Imported objects are never freed, so collections can skip them.


def _read_rows(project: Project, documents: Iterable[int]) -> dict[int, GridRow]:
    rows: dict[int, GridRow] = {}
    for document in documents:
        with suppress(ProjectError):
            rows[document] = grid_row(project, document)
    return rows
