"""The jobs that read documents into a project. Each reports what it has saved."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from deg.documents import Attachment, DocumentError, PasswordNeeded, ReadCancelled, read_document
from deg.exchange import Imported, import_files
from deg.project import Change, Project
from deg.project import operations as ops

from .jobs import JobContext
from .transfers import TransferProgress


@dataclass(frozen=True)
class InMemoryFile:
    """An attachment, or a pasted picture."""

    name: str
    data: bytes = field(repr=False)
    container: Path | None = None
    part: str = ""
    """Its place in `container`, by which it is recognised if it is added again."""


Source = Path | InMemoryFile


@dataclass(frozen=True)
class ImportResult:
    documents: Sequence[int] = ()
    inverse: Change | None = None
    notes: Sequence[str] = ()
    failure: str | None = None
    attachments: Sequence[InMemoryFile] = ()
    locked: Source | None = None
    """The file, if it was skipped because it needs a password."""


def read_files(
    project: Project, paths: Sequence[Path], password: str | None, context: JobContext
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
        project, paths, ask_password=ask, on_progress=on_progress, cancelled=context.cancelled
    ):
        locked = step.path if step.failure and asked else None
        done, total, asked = step.done, step.total, 0
        # A document shows its own notes; what is left is about the batch.
        own = [project.original(each, with_source=False).notes for each in step.documents]
        notes = [note for note in step.notes if not any(note in each for each in own)]
        inner = _attached(step.attachments, step.path)
        context.report(
            ImportResult(step.documents, step.inverse, notes, step.failure, inner, locked)
        )
        context.report(TransferProgress(f"Read {done:,} of {total:,} files", done / total))
        if context.cancelled.is_set():
            return


def read_in_memory(
    project: Project, attachments: Sequence[InMemoryFile], password: str | None, context: JobContext
) -> None:
    def on_progress(stage: str, fraction: float | None) -> None:
        context.report(TransferProgress(stage, fraction))

    read = partial(read_document, password=password, on_progress=on_progress)
    files = ops.FileImport(project)
    for each in attachments:
        try:
            document = read(each.data, name=each.name, cancelled=context.cancelled)
        except ReadCancelled:
            return
        except DocumentError as error:
            locked = each if isinstance(error, PasswordNeeded) else None
            context.report(ImportResult(failure=str(error), locked=locked))
            continue
        if each.container:
            ids, notes, inverse = files.add_file(document, each.container, each.part)
        else:
            added, inverse = ops.add_documents(project, [document])
            ids, notes = tuple(added), ()
        inner = _attached(document.attachments, each.container, each.part)
        context.report(ImportResult(ids, inverse, notes, attachments=inner))


def _attached(found: Sequence[Attachment], path: Path | None, part: str = "") -> list[InMemoryFile]:
    return [InMemoryFile(a.name, a.data, path, f"{part}#{n}") for n, a in enumerate(found)]


def read_whole(read: Callable[[], Imported], context: JobContext) -> None:
    """For a table or a file of annotations, which is imported in one step."""
    imported = read()
    context.report(ImportResult(imported.documents, imported.inverse, imported.notes))
