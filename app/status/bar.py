"""The result in one line, or the progress of the fill."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from deg.api.events import Progress
from deg.api.response import UNCALIBRATED
from deg.wording import counted

from ..desk import Desk
from ..look.widgets import Button, Label, Line, row
from ..models.dialog import ModelsDialog
from ..pacing import Paced
from ..results.verdict import tally
from ..state.notices import Notice
from ..work.jobs import Failed

_FLASH_MS = 2500


class StatusBar(QStatusBar):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.summary = Line(tone="muted")
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedWidth(160)
        self.progress.setAccessibleName("Fill progress")
        self._chore = Line(tone="muted")
        self.flashed = Label(tone="good")
        self._validity = Label()
        self.stop = Button("Cancel", self._cancel, "link")
        self._fade = QTimer(self, singleShot=True, interval=_FLASH_MS)
        self._fade.timeout.connect(self.flashed.clear)
        content = QWidget()
        content.setLayout(
            row(
                self.progress,
                self.summary,
                self.stop,
                None,
                self._chore,
                self.flashed,
                self._validity,
                spacing=14,
                margins=(12, 2, 12, 2),
            )
        )
        self.addPermanentWidget(content, 1)
        self.setSizeGripEnabled(False)
        workspace = desk.workspace
        recount = Paced(self, workspace, self._refresh, 20)
        workspace.text_edited.listen(recount)
        workspace.outcome_changed.listen(recount)
        for notifier in (
            workspace.switched,
            workspace.schema_checked,
            workspace.preferences_changed,
            workspace.validated,
            desk.filler.changed,
            desk.intake.changed,
            desk.exporter.changed,
            desk.stock.changed,
        ):
            notifier.listen(self._refresh)
        for said in (desk.reviewer.said, desk.intake.said, desk.filler.batch.said):
            said.listen(self.flash)
        desk.stock.settled.listen(self._tell_of_chore)
        self._refresh()

    def flash(self, words: str) -> None:
        self.flashed.setText(words)
        self._fade.start()

    def _tell_of_chore(self) -> None:
        """One that ended after the Models dialog was closed."""
        ending = self._desk.stock.ending
        if ending is None or self.window().findChild(ModelsDialog):
            return
        if isinstance(ending, Failed):
            self._desk.workspace.notices.post(Notice("chore", ending.message, is_error=True))
        else:
            self.flash(ending.words)

    def _cancel(self) -> None:
        (self._desk.exporter if self._desk.exporter.running else self._desk.intake).cancel()

    def _refresh(self) -> None:
        document, busy = self._desk.workspace.current, self._busy()
        self.progress.setVisible(busy is not None)
        self.stop.setVisible(bool(self._desk.exporter.running or self._desk.intake.running))
        self._validity.hide()
        chore, moved = self._desk.stock.chore, self._desk.stock.transferred
        share = f" {moved.done / max(1, moved.total):.0%}" if moved else ""
        self._chore.setText(f"{chore.doing}…{share}" if chore else "")
        if busy:
            words, fraction = busy
            self.progress.setRange(0, 0 if fraction is None else 1000)
            self.progress.setValue(round(1000 * (fraction or 0)))
            self.summary.setText(words)
        elif document.outcome and document.review and (stored := document.review.stored):
            count, usage = tally(document.outcome), stored.usage
            parts = [f"{count.filled:,} of {count.total:,} filled"]
            parts += [f"{count.to_review:,} to review"] if count.to_review else []
            warnings = sum(each.loc != UNCALIBRATED.loc for each in stored.warnings)
            parts += ["uncalibrated"] if warnings < len(stored.warnings) else []
            parts += [counted(warnings, "warning")] if warnings else []
            parts += [f"{usage.seconds:.1f} s", usage.device.upper()]
            run = self._desk.filler.run
            parts += ["rescoring…"] if run and run.document == document.id else []
            self.summary.setText(" · ".join(parts))
            self._show_validity()
        elif not document.text:
            self.summary.setText("Nothing to read yet")
        else:
            self.summary.setText(f"{counted(len(document.text), 'character')} · not filled yet")

    def _busy(self) -> tuple[str, float | None] | None:
        """What is being done, and how much of it. Fill All has its own place."""
        desk, current = self._desk, self._desk.workspace.current.id
        if transfers := desk.exporter.running or desk.intake.running:
            return f"{transfers[0].progress.words}…", transfers[0].progress.fraction
        if (run := desk.filler.run) and not run.is_rescoring:
            other = "" if run.document == current else f" ({run.title})"
            return f"{run.progress.stage}…{other}", run.progress.fraction
        batch = desk.filler.batch
        if batch.in_hand == current and batch.report:
            event = batch.report.event
            return (
                (f"{event.stage}…", event.fraction)
                if isinstance(event, Progress)
                else ("Filling…", None)
            )
        return None

    def _show_validity(self) -> None:
        workspace, response = self._desk.workspace, self._desk.workspace.current.response
        words, tone = "✓ Valid against the schema" if response else "", "muted"
        if workspace.stale_reason:
            words, tone = "Out of date", "warning"
        elif response and not response.valid:
            words, tone = f"Not valid: {counted(len(response.problems), 'problem')}", "error"
        self._validity.setText(words)
        self._validity.set_tone(tone)
        self._validity.show()
