"""The result in one line, or the progress of the fill."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from ..desk import Desk
from ..look.widgets import Label, Line, row
from ..results.verdict import tally
from ..results.wording import counted

_FLASH_MS = 2500


class StatusBar(QStatusBar):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.summary = Line(tone="muted")
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedWidth(160)
        self.progress.setAccessibleName("Fill progress")
        self.flashed = Label(tone="good")
        self._validity = Label()
        self._fade = QTimer(self, singleShot=True, interval=_FLASH_MS)
        self._fade.timeout.connect(self.flashed.clear)
        content = QWidget()
        content.setLayout(
            row(
                self.progress,
                self.summary,
                None,
                self.flashed,
                self._validity,
                spacing=14,
                margins=(12, 2, 12, 2),
            )
        )
        self.addPermanentWidget(content, 1)
        self.setSizeGripEnabled(False)
        workspace = desk.workspace
        for notifier in (
            workspace.switched,
            workspace.text_edited,
            workspace.outcome_changed,
            workspace.schema_checked,
            workspace.preferences_changed,
            desk.filler.changed,
        ):
            notifier.listen(self._refresh)
        self._refresh()

    def flash(self, words: str) -> None:
        self.flashed.setText(words)
        self._fade.start()

    def _refresh(self) -> None:
        workspace, run = self._desk.workspace, self._desk.filler.run
        document = workspace.current
        outcome = document.outcome
        self.progress.setVisible(run is not None)
        self._validity.hide()
        if run:
            fraction = run.progress.fraction
            self.progress.setRange(0, 0 if fraction is None else 1000)
            self.progress.setValue(round(1000 * (fraction or 0)))
            other = "" if run.document is document else f" ({workspace.title(run.document)})"
            self.summary.setText(f"{run.progress.stage}…{other}")
        elif outcome and (response := outcome.response):
            count, usage = tally(outcome), response.usage
            parts = [f"{count.filled:,} of {count.total:,} filled"]
            parts += [f"{count.to_review:,} to review"] if count.to_review else []
            parts += [counted(len(response.warnings), "warning")] if response.warnings else []
            self.summary.setText(
                " · ".join([*parts, f"{usage.seconds:.1f} s", usage.device.upper()])
            )
            words, tone = "✓ Valid against the schema", "muted"
            if workspace.stale_reason(document):
                words, tone = "Out of date", "warning"
            elif not response.valid:
                words, tone = f"Not valid: {counted(len(response.problems), 'problem')}", "error"
            self._validity.setText(words)
            self._validity.set_tone(tone)
            self._validity.show()
        elif not document.text:
            self.summary.setText("Nothing to read yet")
        else:
            self.summary.setText(f"{counted(len(document.text), 'character')} · not filled yet")
