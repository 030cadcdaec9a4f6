"""The jobs that read documents into a project. Each reports what it has saved."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from deg.documents import Attachment, DocumentError, PasswordNeeded, ReadCancelled, read_document
from deg.exchange import Imported, Table, import_files, import_label_studio, import_table
from deg.project import Change, Project
from deg.project import operations as ops

from .jobs import JobContext
from .transfers import TransferProgress

Source = Path | Attachment
"""A file, or the bytes of one that has no place on the disk."""


@dataclass(frozen=True)
class ImportResult:
    documents: Sequence[int] = ()
    inverse: Change | None = None
    notes: Sequence[str] = ()
    failure: str | None = None
    attachments: Sequence[Attachment] = ()
    locked: Source | None = None
    """It was passed over for want of its password, so that the rest need not wait."""


def read_files(
    project: Project,
    paths: Sequence[Path],
    password: str | None,
    stop: threading.Event,
    context: JobContext,
) -> None:
    done, total, asked = 0, len(paths), 0

    def on_progress(stage: str, fraction: float | None) -> None:
        words = stage if total == 1 else f"File {done + 1:,} of {total:,}: {stage}"
        is_unknown = fraction is None and total == 1
        context.report(
            TransferProgress(words, None if is_unknown else (done + (fraction or 0)) / total)
        )

    def ask(_: PasswordNeeded) -> str | None:
        nonlocal asked
        asked += 1
        return password if asked == 1 else None

    for step in import_files(
        project, paths, ask_password=ask, on_progress=on_progress, cancelled=stop
    ):
        locked = step.path if step.failure and asked else None
        done, total, asked = step.done, step.total, 0
        # A document shows its own notes; what is left is about the batch.
        own = [project.original(each, with_source=False).notes for each in step.documents]
        notes = [note for note in step.notes if not any(note in each for each in own)]
        context.report(
            ImportResult(
                step.documents, step.inverse, notes, step.failure, step.attachments, locked
            )
        )
        context.report(TransferProgress(f"Read {done:,} of {total:,} files", done / total))
        if stop.is_set():
            return


def read_attachments(
    project: Project,
    attachments: Sequence[Attachment],
    password: str | None,
    stop: threading.Event,
    context: JobContext,
) -> None:
    for each in attachments:
        try:
            document = read_document(
                each.data,
                name=each.name,
                password=password,
                on_progress=lambda stage, fraction: context.report(
                    TransferProgress(stage, fraction)
                ),
                cancelled=stop,
            )
        except ReadCancelled:
            return
        except DocumentError as error:
            locked = each if isinstance(error, PasswordNeeded) else None
            context.report(ImportResult(failure=str(error), locked=locked))
        else:
            ids, inverse = ops.add_documents(project, [document])
            context.report(ImportResult(ids, inverse, attachments=document.attachments))


def read_rows(
    project: Project,
    table: Table,
    text: str,
    name: str | None,
    _: threading.Event,
    context: JobContext,
) -> None:
    context.report(_result(import_table(project, table, text, name)))


def read_label_studio(
    project: Project, path: Path, _: threading.Event, context: JobContext
) -> None:
    context.report(_result(import_label_studio(project, path)))


def _result(imported: Imported) -> ImportResult:
    return ImportResult(imported.documents, imported.inverse, imported.notes)
