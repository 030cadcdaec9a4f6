"""How the schema and the model do on the reviewed documents, and what the last change did."""

from contextlib import suppress

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QStackedWidget, QWidget

from deg.authoring.errors import AuthoringError
from deg.authoring.sites import Edited
from deg.evaluation.figures import Figures

from ..look.widgets import Button, Label, Placeholder, column, row
from ..state.authoring import change_schema
from ..state.history import Place
from ..state.workspace import Workspace
from . import tables
from .ledger import Ledger
from .measurer import Measurer
from .plot import ReliabilityPlot
from .summary import Summary
from .versions import Version

PAGES = ("Changes", "Fields", "Reliability", "Versions")

_UNREVIEWED = (
    "Review a few documents first",
    "What you confirm or correct becomes the test. Then change the schema or the model, and see "
    "here what that fixed and what it broke.",
)


class MeasurePane(QWidget):
    def __init__(self, workspace: Workspace, measurer: Measurer) -> None:
        super().__init__()
        self._workspace, self._measurer, self._page = workspace, measurer, 0
        self.summary = Summary(workspace, measurer)
        self.changes = Ledger("Changes and mistakes", *tables.CHANGES)
        self.fields = Ledger("Accuracy by field", *tables.FIELDS)
        self.plot, self._reading = ReliabilityPlot(), Label(tone="muted", wrap=True)
        self.versions = Ledger("Versions of the schema", *tables.VERSIONS)
        self._go_back = Button("Go Back to This Schema", self._restore)
        self._compare = Button("Compare with This", self._compare_with)
        self._empty = Placeholder("", "")
        reliability = row(self.plot, self._reading, spacing=12, margins=(10, 4, 14, 8))
        reliability.setStretch(0, 3)
        reliability.setStretch(1, 2)
        buttons = row(None, self._compare, self._go_back, margins=(14, 4, 14, 8))
        self._pages = QStackedWidget()
        for page in (
            *(self.changes, self.fields, _page(reliability, self.plot)),
            *(_page(column(self.versions, buttons), self.versions), self._empty),
        ):
            self._pages.addWidget(page)
        layout = column(self.summary, self._pages)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.changes.chosen.connect(self._go)
        self.fields.chosen.connect(self._go)
        self.versions.selectionModel().currentChanged.connect(self._offer)
        self._shown: object = None
        measurer.changed.listen(self._refresh)

    def show_page(self, page: int) -> None:
        self._page = page
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._measurer.watch(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._measurer.watch(False)

    def _refresh(self) -> None:
        measurer, survey = self._measurer, self._measurer.survey
        scores = survey.scores if survey else None
        if survey is not self._shown:
            self._shown = survey
            title = self._workspace.title
            self.changes.show_rows(tables.change_rows(scores, title) if scores else [])
            self.fields.show_rows(tables.field_rows(scores) if scores else [])
            self.plot.show_bins(scores.bins if scores else [])
            self._reading.setText(_reading(scores.figures) if scores else "")
            self.versions.show_rows(tables.version_rows(survey.versions if survey else []))
        has_page = [self.changes.rows, scores, scores, self.versions.rows][self._page]
        if survey and not survey.reviewed:
            self._empty.say(*_UNREVIEWED)
        else:
            self._empty.say("", "Every reviewed value is right." if scores else "")
        self._pages.setCurrentIndex(self._page if has_page else len(PAGES))
        self.summary.setVisible(bool(measurer.error or (survey and survey.reviewed)))
        self.summary.refresh()
        self._offer()

    def _offer(self) -> None:
        version = self.versions.key if isinstance(self.versions.key, Version) else None
        measurement = version.measurement if version else None
        is_fixed = self._workspace.project.is_read_only
        self._go_back.setEnabled(bool(version and not version.is_in_use and not is_fixed))
        self._compare.setEnabled(bool(measurement and not measurement.is_current))

    def _go(self, place: Place) -> None:
        if self._workspace.has(place.document):
            self._workspace.go(place)

    def _restore(self) -> None:
        if isinstance(version := self.versions.key, Version):
            self.versions.setFocus()
            with suppress(AuthoringError):  # The button is off in a read-only project.
                edited = Edited(version.revision.source, "")
                change_schema(self._workspace, "Go Back to Schema", lambda _: edited)

    def _compare_with(self) -> None:
        if isinstance(version := self.versions.key, Version) and version.measurement:
            self._measurer.compare_with(version.measurement.id)


def _page(layout: QLayout, focus: QWidget) -> QWidget:
    page = QWidget()
    page.setLayout(layout)
    page.setFocusProxy(focus)
    return page


def _reading(figures: Figures) -> str:
    return (
        "A bar shows how often values of that confidence were right, and how many there are. "
        "Honest confidences meet the dashed line.\n\n"
        f"They are {100 * figures.ece:.0f} points off on average. {figures.auto:.0%} of the values "
        "could be accepted unseen, with 95% of them right."
    )
