"""The Inspector tab."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from deg.wording import percent

from ...commands.application import Commands
from ...presentation.legend import legend
from ...presentation.suggestions import effect_lines
from ...presentation.wording import one_line
from ...services.app_services import AppServices
from ...services.inspect_job import InspectReport
from ...widgets.controls import Button, Placeholder, keys_of
from ...widgets.layouts import column
from .options_bar import TrialOptionsBar
from .suggestion_card import SuggestionCard
from .view import LineView

_WAIT_MS = 250
"""For this long the last lines stay while the next are worked out, so that nothing flickers."""


class InspectorPane(QWidget):
    def __init__(self, services: AppServices, commands: Commands) -> None:
        super().__init__()
        self._services, self._inspecting = services, services.inspecting
        self._why_not_keys = keys_of(commands.why_not)
        self._shown: InspectReport | None = None
        self.view = LineView()
        self.options_bar = TrialOptionsBar(services.workspace, services.inspecting)
        self.suggestion = SuggestionCard(services.workspace, services.suggesting)
        self._fill = Button("Fill", commands.fill.trigger)
        self._retry = Button("Try Again", services.inspecting.retry)
        self._empty = Placeholder("", "", self._fill, self._retry)
        self._empty.cover(self.view.viewport())
        self._wait_timer = QTimer(self, singleShot=True, interval=_WAIT_MS)
        self._wait_timer.timeout.connect(self._show_wait)
        self.setLayout(column(self.suggestion, self.view, self.options_bar, stretch=self.view))
        self.setFocusProxy(self.view)
        self.view.pointed.connect(services.inspecting.emphasize)
        services.inspecting.changed.listen(self._refresh)
        services.suggesting.changed.listen(self._refresh)
        self.options_bar.advanced.toggled.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._inspecting.watch(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._inspecting.watch(False)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        inspecting, workspace = self._inspecting, self._services.workspace
        found, is_filling = inspecting.report, self._services.filling.is_filling_current
        self.options_bar.refresh()
        self.options_bar.setEnabled(inspecting.review is not None or is_filling)
        self._fill.setVisible(inspecting.review is None and not is_filling)
        self._retry.setVisible(bool(inspecting.failure))
        is_behind = found is None or found.query.pointer != workspace.selection.pointer
        if is_filling or (inspecting.is_busy and is_behind):
            if not self.view.lines:
                self._show_wait()
            elif not self._wait_timer.isActive():
                self._wait_timer.start()
            return
        self._wait_timer.stop()
        if inspecting.failure:
            self._show_message("It could not be explained", inspecting.failure)
        elif inspecting.review is None and workspace.stale_reason:
            self._show_message(
                "Out of date", f"{workspace.stale_reason} has changed since this fill."
            )
        elif inspecting.review is None:
            self._show_message("Nothing to explain yet", "Fill the document, and select a field.")
        elif found and found.lines:
            self._show(found)
        elif span := inspecting.span:
            words = one_line(workspace.current.text[slice(*span)], 60)
            self._show_message(
                "Which field?", f"Select the field that “{words}” should have filled."
            )
        else:
            advice = f"Then select any text and press {self._why_not_keys} to ask “Why not this?”."
            self._show_message("Select a field to see why", advice)

    def _show(self, found: InspectReport) -> None:
        before, now = self._shown.query if self._shown else None, found.query
        suggestion = self._services.suggesting.shown
        is_advanced = self.options_bar.advanced.isChecked()
        lines = [*effect_lines(suggestion)] if suggestion else []
        lines += (line for line in found.lines if line.is_advanced in (None, is_advanced))
        self._shown = found
        field = None if now.pointer is None else now.review.fields.get(now.pointer)
        plan = now.review.plan
        self.view.painter.hue = legend(plan)[field.leaf.path].hue if field and plan else 0
        is_same = before is not None and (before.pointer, before.span) == (now.pointer, now.span)
        self._empty.hide()
        self.view.show_lines(lines, keep_place=is_same)

    def _show_wait(self) -> None:
        progress, words = self._inspecting.progress, ""
        if self._services.filling.is_filling_current:
            words = "The document is being filled."
        elif progress:
            share = "" if progress.fraction is None else f" {percent(progress.fraction)}"
            words = f"{progress.stage}…{share}"
        self._show_message("Working it out", words)

    def _show_message(self, title: str, advice: str) -> None:
        self._shown = None
        self.view.show_lines(())
        self._empty.say(title, advice)
        self._empty.show()
