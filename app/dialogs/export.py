"""Choosing what to export, and in which format."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QListWidget, QWidget

from deg.exchange import ExchangeError, Format
from deg.project import ProjectError
from deg.wording import counted

from ..services.app_services import AppServices
from ..widgets.controls import Label, heading
from ..widgets.file_dialogs import ask_where_to_save
from ..widgets.layouts import column, row
from ..widgets.prompts import PromptDialog

_LAST = "export-format"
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
        super().__init__(parent, "Export", "Export…", 580)
        self._services, self._window = services, parent
        workspace, listing = services.workspace, services.workspace.documents.listing
        self.formats = QListWidget()
        self.formats.setProperty("part", "sidebar")
        self.formats.setAccessibleName("Format")
        self.formats.ensurePolished()  # Or the rows are measured without their padding.
        self.formats.addItems([each.title for each in Format])
        self.formats.setFixedSize(190, self.formats.sizeHintForRow(0) * len(Format) + 14)
        scopes: dict[str, list[int] | None] = {f"All {counted(listing.total, 'document')}": None}
        if listing.total < 2:
            scopes = {"This document": None}
        else:
            if 0 < len(listing.entries) < listing.total:
                scopes[f"The {len(listing.entries):,} in the list"] = [*listing.rows]
            scopes["Only the one on screen"] = [workspace.current.id]
        self._scopes, self.scope = list(scopes.values()), QComboBox()
        self.scope.setAccessibleName("Documents")
        self.scope.addItems(list(scopes))
        self._title, self._about = heading("", 2), Label(tone="muted", wrap=True)
        left = listing.statistics.to_review if listing.statistics else 0
        lines = [f"Still to review in this project: {counted(left, 'field')}."] * bool(left)
        lines += [f"With no current result: {counted(listing.due, 'document')}."] * bool(
            listing.due
        )
        words = "\n".join(lines) or "Nothing is left to review."
        summary = Label(words, "warning" if lines else "good", wrap=True)
        side = column(
            self._title, self._about, None, summary, self.scope, spacing=8, margins=(0, 8, 0, 6)
        )
        self.arrange(row(self.formats, side, spacing=20))
        self.formats.currentRowChanged.connect(self._show)
        self.formats.itemDoubleClicked.connect(self.accept)
        last = None
        with suppress(ProjectError):
            last = workspace.project.recall(_LAST)
        self.formats.setCurrentRow(next((n for n, f in enumerate(Format) if f.value == last), 0))
        self.formats.setFocus()

    def accept(self) -> None:
        services, chosen = self._services, list(Format)[self.formats.currentRow()]
        documents, project = self._scopes[self.scope.currentIndex()], services.workspace.project
        super().accept()
        with suppress(ProjectError):
            project.remember(_LAST, chosen.value)

        def write(path: Path) -> None:
            services.exporter.export(path, _format_for(chosen, path), documents)

        name = f"{'results' if project.is_untitled else project.title}{chosen.suffix}"
        kinds = f"{chosen.title} (*{chosen.suffix});;All files (*)"
        ask_where_to_save(self._window, f"Export as {chosen.title}", name, kinds, write)

    def _show(self, number: int) -> None:
        chosen = list(Format)[number]
        self._title.setText(chosen.title)
        self._about.setText(_ABOUT[chosen])
