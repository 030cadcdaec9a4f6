"""The formats, and the one way in which all are written."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from enum import StrEnum
from os import PathLike
from pathlib import Path
from threading import Event

from deg.exchange import records
from deg.exchange.batch import ExportBatch, has_answers
from deg.exchange.delimited import write_csv
from deg.exchange.errors import ExchangeError
from deg.exchange.label_studio_out import write_label_studio
from deg.exchange.layout import SheetLayout
from deg.exchange.output import OutputFiles
from deg.exchange.report import write_html
from deg.exchange.summary import Summary
from deg.exchange.wording import some_of
from deg.project import Project, ProjectError
from deg.project.export_log import ExportState


class Format(StrEnum):
    CSV = "csv"
    XLSX = "xlsx"
    JSON = "json"
    JSONL = "jsonl"
    EVIDENCE = "evidence"
    HTML = "html"
    LABEL_STUDIO = "label-studio"
    DOCCANO = "doccano"
    LANGEXTRACT = "langextract"

    @property
    def title(self) -> str:  # type: ignore[override]
        return _FORMATS[self][0]

    @property
    def suffix(self) -> str:
        return _FORMATS[self][1]

    @property
    def has_sheets(self) -> bool:
        """Whether a `SheetLayout` applies to it."""
        return self in (Format.CSV, Format.XLSX)

    @property
    def is_annotated_text(self) -> bool:
        """Whether each record is one text, so that a group's documents are given one by one."""
        return self in (Format.LABEL_STUDIO, Format.DOCCANO, Format.LANGEXTRACT)

    @property
    def hands_on_values(self) -> bool:
        """Whether its records then count as exported. The other formats are for looking at."""
        return not (self.is_annotated_text or self is Format.HTML)

    @classmethod
    def of(cls, path: str | PathLike[str]) -> Format:
        """The plainest format with the file's suffix. Raises `ExchangeError`."""
        suffix = Path(path).suffix.lower()
        suffix = {".htm": ".html", ".ndjson": ".jsonl"}.get(suffix, suffix)
        if (found := next((each for each in cls if each.suffix == suffix), None)) is None:
            known = ", ".join(dict.fromkeys(each.suffix for each in cls))
            raise ExchangeError(f"{Path(path).name} names no format; end it with one of {known}.")
        return found


def _write_xlsx(batch: ExportBatch, output: OutputFiles) -> None:
    from deg.exchange.workbook import write_xlsx  # openpyxl is slow to import

    write_xlsx(batch, output)


_FORMATS: dict[Format, tuple[str, str, Callable[[ExportBatch, OutputFiles], None]]] = {
    Format.CSV: ("CSV", ".csv", write_csv),
    Format.XLSX: ("Excel workbook", ".xlsx", _write_xlsx),
    Format.JSON: ("JSON", ".json", records.write_json),
    Format.JSONL: ("JSON Lines", ".jsonl", records.write_jsonl),
    Format.EVIDENCE: ("JSON with evidence", ".json", records.write_evidence),
    Format.HTML: ("HTML report", ".html", write_html),
    Format.LABEL_STUDIO: ("Label Studio", ".json", write_label_studio),
    Format.DOCCANO: ("doccano", ".jsonl", records.write_doccano),
    Format.LANGEXTRACT: ("LangExtract", ".jsonl", records.write_langextract),
}


def export(
    project: Project,
    path: str | PathLike[str],
    format: Format | None = None,
    *,
    documents: Iterable[int] | None = None,
    only_unexported: bool = False,
    layout: SheetLayout | None = None,
    on_progress: Callable[[int, int], None] | None = None,
    cancelled: Event | None = None,
) -> Summary:
    """Write all records, or those given, with their corrections. A group is one record.

    `only_unexported` leaves out those that were exported with the values that they have now, and
    those that have no values yet.
    No file is replaced until all are whole. `on_progress` is given the documents done and their
    total. Raises `ExchangeError`, which is `ExportCancelled` once `cancelled` is set.
    """
    format = format or Format.of(path)
    write = _FORMATS[format][2]
    if documents is None:
        documents = (entry.id for entry in project.queries.records())
    changed, unfilled = list[str](), 0
    if only_unexported:
        documents, changed, unfilled = _unexported(project, documents, Path(path))
    if format.is_annotated_text:
        documents = dict.fromkeys(each for record in documents for each in project.members(record))
    layout, folder = layout or SheetLayout(), Path(path).absolute().parent.resolve()
    batch = ExportBatch(project, list(documents), layout, folder, on_progress, cancelled)
    batch.summary.unfilled += unfilled
    if changed:
        batch.summary.notes.append(
            f"Exported before with other values, which these replace: {some_of(changed)}."
        )
    with OutputFiles(project, Path(path)) as output:
        write(batch, output)
        batch.summary.files = output.publish()
    try:
        with project.transaction():
            project.arrivals.mark_seen(batch.summary.files)
            project.exports.record(batch.digests if format.hands_on_values else {})
    except ProjectError as error:
        if only_unexported:
            batch.summary.notes.append(f"The project could not note this export: {error}")
    return batch.summary


def _unexported(
    project: Project, records: Iterable[int], path: Path
) -> tuple[list[int], list[str], int]:
    """The records to write, the names of those written before, and how many have no values."""
    if path.is_file():
        raise ExchangeError(
            f"{path.name} exists, and the earlier records in it would be lost; name a new file."
        )
    states = project.exports.states(records)
    due = [record for record, state in states.items() if state is not ExportState.EXPORTED]
    ready = [record for record in due if has_answers(project.review(record))]
    if not ready:
        raise ExchangeError("Every filled document has been exported, and none has changed since.")
    changed = (record for record in ready if states[record] is ExportState.CHANGED)
    names = [project.queries.entry(record).name or "Untitled" for record in changed]
    return ready, names, len(due) - len(ready)
