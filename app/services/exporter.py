"""Exporting and saving filled forms, off the interface thread."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from deg.exchange import ExportCancelled, Format, SheetLayout, Summary, export
from deg.exchange.wording import some_of
from deg.forms import FormError
from deg.project import ProjectError
from deg.project.batches import LAST_EXPORT_FOLDER
from deg.project.filled_forms import SavedForm, save_filled_forms

from ..presentation.saved_forms import saved_report
from ..state.notices import Notice, NoticeAction
from .jobs import Failed, JobContext
from .transfers import TransferController, TransferProgress


class Exporter(TransferController):
    @property
    def folder(self) -> Path:
        """Where the project's last export went. It is relative if there is no such folder."""
        with suppress(ProjectError, OSError):
            if (last := self._workspace.project.recall(LAST_EXPORT_FOLDER)) and Path(last).is_dir():
                return Path(last)
        return Path()

    def export(
        self,
        path: Path,
        format: Format,
        documents: Sequence[int] | None,
        layout: SheetLayout,
        only_unexported: bool = False,
    ) -> None:
        project, notices = self._workspace.project, self._workspace.notices
        words = f"Exporting {path.name}"

        def write(context: JobContext) -> None:
            def on_progress(done: int, total: int) -> None:
                if done % max(1, total // 200) == 0:
                    context.report(TransferProgress(words, done / max(1, total)))

            run = partial(export, project, path, format, documents=documents, layout=layout)
            run = partial(run, only_unexported=only_unexported)
            with suppress(ExportCancelled):
                context.report(run(on_progress=on_progress, cancelled=context.cancelled))

        def on_report(report: object) -> None:
            if isinstance(report, Summary):
                names = some_of([file.name for file in report.files])
                self._tell(f"{report} Written to {names}.", report.files[0])
            elif isinstance(report, Failed):
                text = f"Nothing was exported. {report.message}"
                notices.error("export", text)

        self._workspace.schema.check()
        notices.withdraw("export")
        self._start(words, write, on_report)

    def save_forms(
        self,
        target: Path,
        records: Sequence[int] | None,
        *,
        include_doubtful: bool,
        flatten: bool,
        only_unexported: bool = False,
    ) -> None:
        """`target` is the one file, or a folder for a file a record."""
        project, notices = self._workspace.project, self._workspace.notices
        saved: list[SavedForm] = []

        def write(context: JobContext) -> None:
            due = records
            if only_unexported and not (
                due := project.exports.unexported(each.id for each in project.queries.records())
            ):
                raise FormError("Every record has been exported, and none has changed since.")
            for each in save_filled_forms(
                project, target, due, include_doubtful=include_doubtful, flatten=flatten
            ):
                context.report(each)
                words = f"Saved {each.done:,} of {each.total:,} forms"
                context.report(TransferProgress(words, each.done / each.total))
                if context.cancelled.is_set():
                    return

        def on_report(report: object) -> None:
            if isinstance(report, SavedForm):
                saved.append(report)
                return
            text, details, is_error = saved_report(saved, include_doubtful=include_doubtful)
            if isinstance(report, Failed):
                text, is_error = f"{text}\n{report.message}", True
            elif saved and saved[-1].done < saved[-1].total and transfer.stop.is_set():
                text += "\nThe rest were cancelled."
            self._tell(text, target if any(e.path for e in saved) else None, is_error, details)

        notices.withdraw("export")
        transfer = self._start("Saving the filled form", write, on_report)

    def _tell(
        self, text: str, written: Path | None, is_error: bool = False, details: str = ""
    ) -> None:
        """The notice can open the `written` file or folder, and the next export goes there."""
        open_file = show_folder = None
        if written:
            folder = written if written.is_dir() else written.parent
            with suppress(ProjectError):
                self._workspace.project.remember(LAST_EXPORT_FOLDER, str(folder.absolute()))
            show_folder = NoticeAction("Show Folder", partial(self._open, folder))
            if written != folder:
                open_file = NoticeAction("Open", partial(self._open, written))
        self._workspace.notices.post(
            Notice("export", text, is_error, open_file, details, show_folder)
        )

    def _open(self, path: Path) -> None:
        if not (path.exists() and QDesktopServices.openUrl(QUrl.fromLocalFile(path))):
            why = "No program here opens it" if path.exists() else "It is no longer there"
            self._workspace.notices.error("export", f"{path} could not be opened. {why}.")
