"""Finding the table that the user means, off the interface thread."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from deg.layout.structure import Table, TableRow
from deg.project import Project, Refused
from deg.project import operations as ops
from deg.schema.plan import Array, Leaf
from deg.spans import Span

from ..state.workspace import Workspace
from .jobs import Failed
from .worker import Worker

_COVERED = 0.8
"""A table that the file marks is preferred to the selected lines if it covers this much of them."""


@dataclass(frozen=True)
class ListTarget:
    """A list that the table could fill."""

    pointer: str
    array: Array
    leaves: Sequence[Leaf]
    proposed: Mapping[int, str]
    """By column, the path of the leaf that its heading suggests."""


@dataclass(frozen=True)
class FoundTable:
    record: int
    source: int
    text: str
    table: Table
    rows: Sequence[TableRow]
    targets: Sequence[ListTarget]


class TableFinder:
    def __init__(self, workspace: Workspace, worker: Worker) -> None:
        self._workspace, self._worker = workspace, worker

    def find(self, span: Span, found: Callable[[FoundTable], None]) -> None:
        """If there is none at the span, a notice says so."""
        workspace, document = self._workspace, self._workspace.current

        def on_report(report: object) -> None:
            if isinstance(report, Failed):
                workspace.notices.info("table", report.message)
            elif isinstance(report, FoundTable) and workspace.current is document:
                found(report)

        workspace.notices.withdraw("table")
        job = partial(_find, workspace.project, document.id, document.source, span)
        self._worker.call(job, on_report)


def _find(project: Project, record: int, source: int, span: Span) -> FoundTable:
    from deg.layout.detection import data_rows  # It is slow to import.

    text = project.review(source).text
    table = _table_at(project, source, text, span)
    if table is None or not (rows := data_rows(table, text)):
        raise Refused("Select the table's lines in the text, or draw round it on the page.")
    targets = [
        ListTarget(
            at, each.array, leaves, ops.propose_columns(project, record, at, table, source=source)
        )
        for at, each in project.review(record).arrays.items()
        if (leaves := [*ops.column_fields(project, each).values()])
        and not each.array.is_multi_select
    ]
    if not targets:
        raise Refused("The schema has no table to fill. Add a field of the type Table first.")
    return FoundTable(record, source, text, table, rows, targets)


def _table_at(project: Project, document: int, text: str, span: Span) -> Table | None:
    """Several selected lines are a table themselves; a shorter selection points at one."""
    from deg.layout.detection import structure_of, table_in

    def shared(table: Table) -> int:
        return min(span[1], table.span[1]) - max(span[0], table.span[0])

    known, is_lines = project.structure(document), "\n" in text[slice(*span)].strip()
    is_known = any(shared(table) >= _COVERED * (span[1] - span[0]) for table in known.tables)
    if is_lines and not is_known:
        return table_in(text, span)
    nearest = max(structure_of(text, known).tables, key=shared, default=None)
    return nearest if nearest and shared(nearest) >= 0 else None
