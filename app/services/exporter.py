"""Exporting and saving filled forms, off the interface thread."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from deg.exchange import ExportCancelled, Format, SheetLayout, Summary, export
from deg.exchange.wording import some_of
from deg.project.filled_forms import SavedForm, save_filled_forms

from ..presentation.saved_forms import saved_report
from ..state.notices import Notice, NoticeAction
from .jobs import Failed, JobContext
from .transfers import TransferController, TransferProgress


class Exporter(TransferController):
    def export(
        self, path: Path, format: Format, documents: Sequence[int] | None, layout: SheetLayout
    ) -> None:
        project, notices = self._workspace.project, self._workspace.notices
        words = f"Exporting {path.name}"

        def write(context: JobContext) -> None:
            def on_progress(done: int, total: int) -> None:
                if done % max(1, total // 200) == 0:
                    context.report(TransferProgress(words, done / max(1, total)))

            run = partial(export, project, path, format, documents=documents, layout=layout)
            with suppress(ExportCancelled):
                context.report(run(on_progress=on_progress, cancelled=context.cancelled))

        def on_report(report: object) -> None:
            if isinstance(report, Summary):
                names = some_of([file.name for file in report.files])
                notices.info("export", f"{report} Written to {names}.")
            elif isinstance(report, Failed):
                text = f"Nothing was exported. {report.message}"
                notices.error("export", text)

        self._workspace.schema.check()
        notices.withdraw("export")
        self._start(words, write, on_report)

    def save_forms(
        self, target: Path, records: Sequence[int] | None, *, include_doubtful: bool, flatten: bool
    ) -> None:
        """`target` is the one file, or a folder for a file a record."""
        project, notices = self._workspace.project, self._workspace.notices
        saved: list[SavedForm] = []

        def write(context: JobContext) -> None:
            for each in save_filled_forms(
                project, target, records, include_doubtful=include_doubtful, flatten=flatten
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
            show = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(target))
            action = NoticeAction("View", show) if any(each.path for each in saved) else None
            notices.post(Notice("export", text, is_error, action, details))

        notices.withdraw("export")
        transfer = self._start("Saving the filled form", write, on_report)
