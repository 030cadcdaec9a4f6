"""How the schema and the model do on the reviewed documents, and what the last change did."""

from contextlib import suppress

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from deg.authoring.edit_targets import Edited
from deg.authoring.errors import AuthoringError
from deg.evaluation.figures import Figures

from ...presentation.schema_versions import SchemaVersion
from ...services.measure_controller import MeasureController
from ...state.history import Location
from ...state.schema_edits import change_schema
from ...state.workspace import Workspace
from ...widgets.controls import Button, Label, Placeholder
from ...widgets.layouts import column, frame, row
from . import report_rows
from .plot import ReliabilityPlot
from .report_table import ReportTable
from .summary import MeasureSummary

PAGES = ("Changes", "Fields", "Reliability", "Versions")

_UNREVIEWED = (
    "Review a few documents first",
    "What you confirm or correct becomes the test. Then change the schema or the model, and see "
    "here what that fixed and what it broke.",
)


class MeasurePane(QWidget):
    def __init__(self, workspace: Workspace, measuring: MeasureController) -> None:
        super().__init__()
        self._workspace, self._measuring, self._page = workspace, measuring, 0
        self.summary = MeasureSummary(workspace, measuring)
        self.changes = ReportTable("Changes and mistakes", *report_rows.CHANGES)
        self.fields = ReportTable("Accuracy by field", *report_rows.FIELDS)
        self.plot, self._reading = ReliabilityPlot(), Label(tone="muted", wrap=True)
        self.versions = ReportTable("Versions of the schema", *report_rows.VERSIONS)
        self._go_back = Button("Go Back to This Schema", self._restore)
        self._compare = Button("Compare with This", self._compare_with)
        self._empty = Placeholder("", "")
        reliability = row(self.plot, self._reading, spacing=12, margins=(10, 4, 14, 8))
        reliability.setStretch(0, 3)
        reliability.setStretch(1, 2)
        buttons = row(None, self._compare, self._go_back, margins=(14, 4, 14, 8))
        self._pages = QStackedWidget()
        plot, versions = frame(reliability), frame(column(self.versions, buttons))
        plot.setFocusProxy(self.plot)
        versions.setFocusProxy(self.versions)
        for page in (self.changes, self.fields, plot, versions, self._empty):
            self._pages.addWidget(page)
        self.setLayout(column(self.summary, self._pages, stretch=self._pages))
        self.changes.chosen.connect(self._go)
        self.fields.chosen.connect(self._go)
        self.versions.selectionModel().currentChanged.connect(self._offer)
        self._shown: object = None
        measuring.changed.listen(self._refresh)

    def show_page(self, page: int) -> None:
        self._page = page
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._measuring.watch(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._measuring.watch(False)

    def _refresh(self) -> None:
        measuring, report = self._measuring, self._measuring.report
        scores = report.scores if report else None
        if report is not self._shown:
            self._shown = report
            title = self._workspace.documents.title
            self.changes.show_rows(report_rows.change_rows(scores, title) if scores else [])
            self.fields.show_rows(report_rows.field_rows(scores) if scores else [])
            self.plot.show_bins(scores.bins if scores else [])
            self._reading.setText(_reading(scores.figures) if scores else "")
            self.versions.show_rows(report_rows.version_rows(report.versions if report else []))
        has_page = [self.changes.rows, scores, scores, self.versions.rows][self._page]
        if report and not report.reviewed:
            self._empty.say(*_UNREVIEWED)
        else:
            self._empty.say("", "Every reviewed value is right." if scores else "")
        self._pages.setCurrentIndex(self._page if has_page else len(PAGES))
        self.summary.setVisible(bool(measuring.error or (report and report.reviewed)))
        self.summary.refresh()
        self._offer()

    def _offer(self) -> None:
        version = self.versions.key if isinstance(self.versions.key, SchemaVersion) else None
        measurement = version.measurement if version else None
        is_fixed = self._workspace.project.is_read_only
        self._go_back.setEnabled(bool(version and not version.is_in_use and not is_fixed))
        self._compare.setEnabled(bool(measurement and not measurement.is_current))

    def _go(self, place: Location) -> None:
        if self._workspace.documents.has(place.document):
            self._workspace.viewer.go(place)

    def _restore(self) -> None:
        if isinstance(version := self.versions.key, SchemaVersion):
            self.versions.setFocus()
            with suppress(AuthoringError):  # The button is off in a read-only project.
                edited = Edited(version.revision.source, "")
                change_schema(self._workspace, "Go Back to Schema", lambda _: edited)

    def _compare_with(self) -> None:
        if isinstance(version := self.versions.key, SchemaVersion) and version.measurement:
            self._measuring.compare_with(version.measurement.id)


def _reading(figures: Figures) -> str:
    return (
        "A bar shows how often values of that confidence were right, and how many there are. "
        "Honest confidences meet the dashed line.\n\n"
        f"They are {100 * figures.ece:.0f} points off on average. {figures.auto:.0%} of the values "
        "could be accepted unseen, with 95% of them right."
    )
