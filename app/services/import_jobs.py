"""The jobs that read documents into a project. Each reports what it has saved."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from deg.documents import PasswordNeeded, ReadCancelled, read_document
from deg.exchange import AttachedFile, Imported, ImportStep, import_files
from deg.project import Change, Project
from deg.project import operations as ops

from .jobs import JobContext
from .transfers import TransferProgress

Source = Path | AttachedFile


@dataclass(frozen=True)
class ImportResult:
    documents: Sequence[int] = ()
    inverse: Change | None = None
    notes: Sequence[str] = ()
    failure: str | None = None
    attachments: Sequence[AttachedFile] = ()
    locked: Source | None = None
    """The file, if it was skipped because it needs a password."""


def read_files(
    project: Project,
    paths: Sequence[Source],
    password: str | None,
    context: JobContext,
    only_new: bool = False,
) -> None:
    done, total, asked = 0, len(paths), 0

    def on_progress(stage: str, fraction: float | None) -> None:
        words = stage if total == 1 else f"File {done + 1:,} of {total:,}: {stage}"
        share = fraction if total == 1 else (done + (fraction or 0)) / total
        context.report(TransferProgress(words, share))

    def ask(_: PasswordNeeded) -> str | None:
        nonlocal asked
        asked += 1
        return password if asked == 1 else None

    for step in import_files(
        project,
        paths,
        only_new=only_new,
        ask_password=ask,
        on_progress=on_progress,
        cancelled=context.cancelled,
    ):
        locked = _source_of(step, paths) if step.failure and asked else None
        done, total, asked = step.done, step.total, 0
        # A document shows its own notes; what is left is about the batch.
        own = [project.original(each, with_source=False).notes for each in step.documents]
        notes = [note for note in step.notes if not any(note in each for each in own)]
        inner = _attached(step)
        context.report(
            ImportResult(step.documents, step.inverse, notes, step.failure, inner, locked)
        )
        context.report(TransferProgress(f"Read {done:,} of {total:,} files", done / total))
        if context.cancelled.is_set():
            return


def read_new_files(project: Project, context: JobContext) -> None:
    read_files(project, project.arrivals.folders, None, context, only_new=True)


def read_picture(project: Project, name: str, data: bytes, context: JobContext) -> None:
    def on_progress(stage: str, fraction: float | None) -> None:
        context.report(TransferProgress(stage, fraction))

    with suppress(ReadCancelled):
        document = read_document(
            data, name=name, on_progress=on_progress, cancelled=context.cancelled
        )
        context.report(ImportResult(*ops.add_documents(project, [document])))


def _source_of(step: ImportStep, sources: Sequence[Source]) -> Source | None:
    """What to read again, to get at the step's file."""
    for each in (each for each in sources if isinstance(each, AttachedFile)):
        if each.container == step.path and f"{step.part}#".startswith(f"{each.part}#"):
            return each
    return step.path


def _attached(step: ImportStep) -> list[AttachedFile]:
    """Named after their mail, by which a changed one is told from the mail's other files."""
    return [
        AttachedFile(f"{step.name} > {each.name}", each.data, step.path, f"{step.part}#{number}")
        for number, each in enumerate(step.attachments)
        if step.path
    ]


def read_whole(read: Callable[[], Imported], context: JobContext) -> None:
    """For a table or a file of annotations, which is imported in one step."""
    imported = read()
    context.report(ImportResult(imported.documents, imported.inverse, imported.notes))
