"""The result in one line, or the progress of the fill."""

from collections import Counter

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from deg.api.events import Progress
from deg.api.response import UNCALIBRATED
from deg.wording import counted

from ..dialogs.models import ModelsDialog
from ..presentation.status import count_fields
from ..services.app_services import AppServices
from ..services.jobs import Failed
from ..state.notifier import listen_all
from ..widgets.controls import Button, ElidedLabel, Label
from ..widgets.layouts import frame, row
from ..widgets.throttle import Throttle

_FLASH_MS = 2500


class StatusBar(QStatusBar):
    def __init__(self, services: AppServices) -> None:
        super().__init__()
        self._services = services
        self.summary = ElidedLabel(tone="muted")
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedWidth(160)
        self.progress.setAccessibleName("Fill progress")
        self._model_job = ElidedLabel(tone="muted")
        self.flashed = Label(tone="good")
        self._validity = Label()
        self.stop = Button("Cancel", self._cancel, "link")
        self._changes = Button("", services.workspace.documents.changes_wanted, "link")
        self._changes.hide()
        self._fade = QTimer(self, singleShot=True, interval=_FLASH_MS)
        self._fade.timeout.connect(self.flashed.clear)
        left = self.progress, self.summary, self.stop
        right = self._model_job, self.flashed, self._changes, self._validity
        content = row(*left, None, *right, spacing=14, margins=(12, 2, 12, 2))
        self.addPermanentWidget(frame(content), 1)
        self.setSizeGripEnabled(False)
        workspace = services.workspace
        recount = Throttle(self, workspace, self._refresh, 20)
        workspace.viewer.text_edited.listen(recount)
        workspace.viewer.outcome_changed.listen(recount)
        listen_all(self._refresh, workspace.viewer.switched, workspace.viewer.validated)
        listen_all(self._refresh, workspace.schema.checked, workspace.preferences_changed)
        self._movers = services.exporter, services.importer, services.forms
        for service in (services.filling, services.installed, *self._movers):
            service.changed.listen(self._refresh)
        workspace.documents.listed.listen(self._count_changes)
        workspace.notices.announced.listen(self.flash)
        services.installed.job_ended.listen(self._announce_model_job)
        self._refresh()

    def flash(self, words: str) -> None:
        self.flashed.setText(words)
        self._fade.start()

    def _count_changes(self) -> None:
        count = self._services.workspace.documents.listing.changed.total()
        self._changes.setText(f"{counted(count, 'value')} changed")
        self._changes.setVisible(count > 0)

    def _announce_model_job(self) -> None:
        """For a job that ended after the Models dialog was closed."""
        outcome = self._services.installed.outcome
        if outcome is None or self.window().findChild(ModelsDialog):
            return
        if isinstance(outcome, Failed):
            self._services.workspace.notices.error("model-job", outcome.message)
        else:
            self.flash(outcome.words)

    def _cancel(self) -> None:
        for mover in [each for each in self._movers if each.running][:1]:
            mover.cancel()

    def _refresh(self) -> None:
        document, busy = self._services.workspace.current, self._busy()
        self.progress.setVisible(busy is not None)
        self.stop.setVisible(any(each.running for each in self._movers))
        self._validity.hide()
        job, moved = self._services.installed.job, self._services.installed.transferred
        share = f" {moved.done / max(1, moved.total):.0%}" if moved else ""
        self._model_job.setText(f"{job.doing}…{share}" if job else "")
        if busy:
            words, fraction = busy
            self.progress.setRange(0, 0 if fraction is None else 1000)
            self.progress.setValue(round(1000 * (fraction or 0)))
            self.summary.setText(words)
        elif document.outcome and document.review and (stored := document.review.stored):
            count, usage = count_fields(document.outcome), stored.usage
            parts = [f"{count.filled:,} of {count.total:,} filled"]
            parts += [f"{count.to_review:,} to review"] if count.to_review else []
            warnings = sum(each.loc != UNCALIBRATED.loc for each in stored.warnings)
            parts += ["confidences untested"] if warnings < len(stored.warnings) else []
            parts += [counted(warnings, "warning")] if warnings else []
            parts += [f"{usage.seconds:.1f} s", usage.device.upper()]
            run = self._services.filling.run
            parts += ["updating…"] if run and run.document == document.id else []
            self.summary.setText(" · ".join(parts))
            self._show_validity()
        elif not document.text:
            self.summary.setText("Nothing to read yet")
        else:
            self.summary.setText(f"{counted(len(document.text), 'character')} · not filled yet")

    def _busy(self) -> tuple[str, float | None] | None:
        """What is being done, and how much of it. Fill All has its own place."""
        services, current = self._services, self._services.workspace.current.id
        if transfers := [transfer for each in self._movers for transfer in each.running]:
            return f"{transfers[0].progress.words}…", transfers[0].progress.fraction
        if (run := services.filling.run) and not run.is_rescoring:
            other = "" if run.document == current else f" ({run.title})"
            return f"{run.progress.stage}…{other}", run.progress.fraction
        batch = services.filling.batch
        if batch.current_document == current and batch.report:
            event = batch.report.event
            if isinstance(event, Progress):
                return f"{event.stage}…", event.fraction
            return "Filling…", None
        return None

    def _show_validity(self) -> None:
        workspace, response = self._services.workspace, self._services.workspace.current.response
        outcomes = Counter(check.passed for check in response.checks) if response else Counter()
        words = f"✓ {counted(outcomes[True], 'check')} passed" if outcomes[True] else ""
        tone = "muted"
        if workspace.stale_reason:
            words, tone = "Out of date", "warning"
        elif response and not response.valid:
            words, tone = f"Not valid: {counted(len(response.problems), 'problem')}", "error"
        elif outcomes[False]:
            words, tone = f"{counted(outcomes[False], 'check')} failed", "warning"
        self._validity.setText(words)
        self._validity.set_tone(tone)
        self._validity.show()
