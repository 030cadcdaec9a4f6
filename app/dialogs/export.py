"""Choosing what to export, and in which format."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from PySide6.QtWidgets import QListWidget, QWidget

from deg.exchange import ExchangeError, Format, SheetLayout
from deg.project import ProjectError
from deg.project import operations as ops
from deg.project.batches import LAST_EXPORT_FORMAT
from deg.wording import counted

from ..services.app_services import AppServices
from ..widgets.controls import Label, heading
from ..widgets.file_dialogs import ask_where_to_save
from ..widgets.layouts import column, row
from ..widgets.prompts import PromptDialog
from .scope import ScopeBox
from .sheet_options import SheetOptions

_ABOUT = {
    Format.CSV: "A row for each document, a file for each list.",
    Format.XLSX: "A row for each document and a further sheet for each list, with real dates.",
    Format.JSON: "The values alone, as the schema describes them.",
    Format.JSONL: "The values alone, with a line for each document.",
    Format.EVIDENCE: "The values with their places in the text, confidences and states.",
    Format.HTML: "One page for any browser, with the documents and their highlights.",
    Format.LABEL_STUDIO: "Tasks to import into Label Studio.",
    Format.DOCCANO: "Texts with their labelled spans, to import into doccano.",
    Format.LANGEXTRACT: "Annotated documents in LangExtract's layout.",
}


def _format_for(chosen: Format, path: Path) -> Format:
    """A typed suffix overrules the chosen format, unless both are kinds of JSON."""
    try:
        named = Format.of(path)
    except ExchangeError:
        return chosen
    return chosen if {named.suffix, chosen.suffix} <= {".json", ".jsonl"} else named


class ExportDialog(PromptDialog):
    def __init__(self, services: AppServices, parent: QWidget) -> None:
        super().__init__(parent, "Export", "Export…", 660)
        self._services, self._window = services, parent
        workspace, listing = services.workspace, services.workspace.documents.listing
        self.formats = QListWidget()
        self.formats.setProperty("part", "sidebar")
        self.formats.setAccessibleName("Format")
        self.formats.ensurePolished()  # Or the rows are measured without their padding.
        self.formats.addItems([each.title for each in Format])
        self.formats.setFixedSize(190, self.formats.sizeHintForRow(0) * len(Format) + 14)
        self.scope = ScopeBox(workspace)
        plan = workspace.project.plan
        self.sheet = SheetOptions(
            plan, SheetLayout.from_dict(workspace.project.output.layout, plan)
        )
        self._title, self._about = heading("", 2), Label(tone="muted", wrap=True)
        left = listing.statistics.to_review if listing.statistics else 0
        lines = [f"Still to review in this project: {counted(left, 'field')}."] * bool(left)
        lines += [f"With no current result: {counted(listing.due, 'document')}."] * bool(
            listing.due
        )
        words = "\n".join(lines) or "Nothing is left to review."
        summary = Label(words, "warning" if lines else "good", wrap=True)
        room = self.sheet.sizePolicy()
        room.setRetainSizeWhenHidden(True)
        self.sheet.setSizePolicy(room)
        parts = self._title, self._about, self.sheet, summary, self.scope
        side = column(*parts, spacing=8, margins=(0, 8, 0, 6), stretch=self.sheet)
        self.arrange(row(column(self.formats, None), side, spacing=20))
        self.formats.currentRowChanged.connect(self._show)
        self.formats.itemDoubleClicked.connect(self.accept)
        last = None
        with suppress(ProjectError):
            last = workspace.project.recall(LAST_EXPORT_FORMAT)
        self.formats.setCurrentRow(next((n for n, f in enumerate(Format) if f.value == last), 0))
        self.formats.setFocus()

    def accept(self) -> None:
        services, chosen = self._services, list(Format)[self.formats.currentRow()]
        documents, layout, project = (
            self.scope.records,
            self.sheet.chosen,
            services.workspace.project,
        )
        only_unexported = self.scope.only_unexported
        super().accept()
        with suppress(ProjectError):
            project.remember(LAST_EXPORT_FORMAT, chosen.value)
            ops.change_output(project, replace(project.output, layout=layout.to_dict()))

        def write(path: Path) -> None:
            services.exporter.export(
                path, _format_for(chosen, path), documents, layout, only_unexported
            )

        stem = "results" if project.is_untitled else project.title
        # A part of the project must not take the place of an earlier part's file.
        is_part = only_unexported or (documents and services.workspace.documents.listing.total > 1)
        stem += f" {datetime.now().astimezone():%Y-%m-%d %H%M%S}" if is_part else ""
        name = str(services.exporter.folder / f"{stem}{chosen.suffix}")
        kinds = f"{chosen.title} (*{chosen.suffix});;All files (*)"
        ask_where_to_save(self._window, f"Export as {chosen.title}", name, kinds, write)

    def _show(self, number: int) -> None:
        chosen = list(Format)[number]
        self._title.setText(chosen.title)
        self._about.setText(_ABOUT[chosen])
        self.sheet.setVisible(chosen.has_sheets)
