"""The threshold's slider, with how much it leaves to review and how often the model errs."""

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QSlider, QWidget

from deg.project import Statistics
from deg.wording import counted

from ...state import operations
from ...state.workspace import Workspace
from ...widgets.controls import Label, heading
from ...widgets.layouts import column, row

_DEBOUNCE_MS = 350


class ThresholdControl(QWidget):
    """The value is previewed while the slider moves, and saved when it stops."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(100)
        self.slider.setPageStep(5)
        self.slider.setAccessibleName("Review values under this confidence, in per cent")
        self.slider.setToolTip("Answers at least this confident are accepted without review")
        self._value, self._left = heading(""), Label()
        self._errors = Label(tone="muted", wrap=True, size=-1.5)
        self._errors.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._errors.setFixedHeight(2 * self._errors.fontMetrics().lineSpacing() + 2)
        top = row(Label("Review values under", "muted"), None, self._value)
        self.setLayout(column(top, self.slider, self._left, self._errors, spacing=3))
        self.setFocusProxy(self.slider)
        self._debounce = QTimer(self, singleShot=True, interval=_DEBOUNCE_MS)
        self._debounce.timeout.connect(self._save)
        self._refresh()
        self.slider.valueChanged.connect(self._try)
        self.slider.sliderReleased.connect(self._save)
        workspace.documents.listed.listen(self._refresh)

    def _try(self, value: int) -> None:
        self._value.setText(f"{value}%")
        self._workspace.documents.set_query(threshold=value / 100)
        self._debounce.start()

    def _save(self) -> None:
        workspace = self._workspace
        if (
            not self.slider.isSliderDown()
            and (tried := workspace.documents.query.threshold) is not None
        ):
            operations.set_threshold(workspace, tried)
            workspace.documents.set_query(threshold=None)

    def _refresh(self) -> None:
        workspace, counts = self._workspace, self._workspace.documents.listing.statistics
        if workspace.documents.query.threshold is None:
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(100 * workspace.project.settings.threshold))
            self._value.setText(f"{self.slider.value()}%")
        if counts:
            self._left.setText(
                f"{counts.to_review:,} of {counted(counts.total, 'field')} to review"
            )
            self._errors.setText(_error_words(counts))


def _error_words(counts: Statistics) -> str:
    if not counts.judged:
        return "Check some fields to see how often the model is wrong."
    overall = f"Wrong: {counts.wrong:,} of {counts.judged:,} checked"
    overall += f" ({counts.wrong / counts.judged:.0%})"
    if counts.error_rate is None:
        return f"{overall}\nNo accepted field checked yet"
    above = f"{counts.wrong_above:,} of {counts.judged_above:,} ({counts.error_rate:.0%})"
    return f"{overall}\nOf those accepted: {above}"
