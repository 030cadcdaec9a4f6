"""The Inspector tab."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from ..commands import Commands
from ..desk import Desk
from ..look.widgets import Button, Placeholder, column, keys_of
from ..results.legend import legend
from ..results.wording import one_line, percent
from .bench import Findings
from .knobs import Knobs
from .view import LineView

_PATIENCE_MS = 250
"""For this long the last lines stay while the next are worked out, so that nothing flickers."""


class InspectorPane(QWidget):
    def __init__(self, desk: Desk, commands: Commands) -> None:
        super().__init__()
        self._desk, self._inspection = desk, desk.inspection
        self._why_not_keys = keys_of(commands.why_not)
        self._shown: Findings | None = None
        self.view = LineView()
        self.knobs = Knobs(desk.workspace, desk.inspection)
        self._fill = Button("Fill", commands.fill.trigger)
        self._retry = Button("Try Again", desk.inspection.retry)
        self._empty = Placeholder("", "", self._fill, self._retry)
        self._empty.cover(self.view.viewport())
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._show_wait)
        self.setLayout(column(self.view, self.knobs))
        self.setFocusProxy(self.view)
        self.view.pointed.connect(desk.inspection.light)
        desk.inspection.changed.listen(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._inspection.watch(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._inspection.watch(False)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        inspection, workspace = self._inspection, self._desk.workspace
        found, is_filling = inspection.findings, self._desk.filler.is_filling_current
        self.knobs.refresh()
        self.knobs.setEnabled(inspection.review is not None or is_filling)
        self._fill.setVisible(inspection.review is None and not is_filling)
        self._retry.setVisible(bool(inspection.failure))
        is_behind = found is None or found.inquiry.pointer != workspace.selection
        if is_filling or (inspection.is_busy and is_behind):
            if not self.view.lines:
                self._show_wait()
            elif not self._patience.isActive():
                self._patience.start()
            return
        self._patience.stop()
        if inspection.failure:
            self._say("It could not be explained", inspection.failure)
        elif inspection.review is None and workspace.stale_reason:
            self._say("Out of date", f"{workspace.stale_reason} has changed since this fill.")
        elif inspection.review is None:
            self._say("Nothing to explain yet", "Fill the document, and select a field.")
        elif found and found.lines:
            self._show(found)
        elif span := inspection.span:
            words = one_line(workspace.current.text[slice(*span)], 60)
            self._say("Which field?", f"Select the field that “{words}” should have filled.")
        else:
            self._say(
                "Select a field to see why",
                f"Then select any text and press {self._why_not_keys} to ask “Why not this?”.",
            )

    def _show(self, found: Findings) -> None:
        before, now = self._shown.inquiry if self._shown else None, found.inquiry
        if found is self._shown:
            return
        self._patience.stop()
        self._shown = found
        field = None if now.pointer is None else now.review.fields.get(now.pointer)
        plan = now.review.plan
        self.view.painter.hue = legend(plan)[field.leaf.path].hue if field and plan else 0
        is_same = before is not None and (before.pointer, before.span) == (now.pointer, now.span)
        self._empty.hide()
        self.view.show_lines(found.lines, keep_place=is_same)

    def _show_wait(self) -> None:
        progress, words = self._inspection.progress, ""
        if self._desk.filler.is_filling_current:
            words = "The document is being filled."
        elif progress:
            share = "" if progress.fraction is None else f" {percent(progress.fraction)}"
            words = f"{progress.stage}…{share}"
        self._say("Working it out", words)

    def _say(self, title: str, advice: str) -> None:
        self._shown = None
        self.view.show_lines(())
        self._empty.say(title, advice)
        self._empty.show()
