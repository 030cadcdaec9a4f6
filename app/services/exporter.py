"""Exporting, off the interface thread."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from deg.exchange import ExportCancelled, Format, Summary, export
from deg.exchange.wording import some_of

from .jobs import Failed, JobContext
from .transfers import TransferController, TransferProgress


class Exporter(TransferController):
    def export(self, path: Path, format: Format, documents: Sequence[int] | None) -> None:
        project, notices = self._workspace.project, self._workspace.notices
        words = f"Exporting {path.name}"

        def write(context: JobContext) -> None:
            def on_progress(done: int, total: int) -> None:
                if done % max(1, total // 200) == 0:
                    context.report(TransferProgress(words, done / max(1, total)))

            run = partial(export, project, path, format, documents=documents)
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
