"""Exporting, off the interface thread."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from deg.exchange import ExportCancelled, Format, Summary, export
from deg.exchange.wording import some_of

from ..state.notices import Notice
from .jobs import Errand, Failed
from .transfers import Advanced, Transfers


class Exporter(Transfers):
    def export(self, path: Path, format: Format, documents: Sequence[int] | None) -> None:
        project, notices = self._workspace.project, self._workspace.notices
        words = f"Exporting {path.name}"

        def write(stop: threading.Event, errand: Errand) -> None:
            def tell(done: int, total: int) -> None:
                if done % max(1, total // 200) == 0:
                    errand.report(Advanced(words, done / max(1, total)))

            with suppress(ExportCancelled):
                errand.report(
                    export(
                        project, path, format, documents=documents, on_progress=tell, cancelled=stop
                    )
                )

        def hear(report: object) -> None:
            if isinstance(report, Summary):
                names = some_of([file.name for file in report.files])
                notices.post(Notice("export", f"{report} Written to {names}."))
            elif isinstance(report, Failed):
                text = f"Nothing was exported. {report.message}"
                notices.post(Notice("export", text, is_error=True))

        self._workspace.check_schema()
        notices.withdraw("export")
        self._start(words, write, hear)
