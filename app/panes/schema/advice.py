"""Advice on the schema, one piece at a time."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from deg.authoring.advice import Advice
from deg.authoring.errors import AuthoringError
from deg.schema.yamltext import is_yaml

from ...presentation.wording import one_line
from ...services.app_services import AppServices
from ...state.schema_edits import change_schema
from ...widgets.controls import Button, Label
from ...widgets.icons import icon
from ...widgets.layouts import column, row


class AdviceStrip(QFrame):
    pointed = Signal(object)
    """The advice whose field is to be shown."""

    def __init__(self, services: AppServices) -> None:
        super().__init__()
        self.setProperty("part", "info")
        self._services, self._place, self._is_held = services, 0, False
        self._all: Sequence[Advice] = ()
        self._words, sign = Label(wrap=True), Label()
        sign.setPixmap(icon("info").pixmap(16, 16))
        self._fix = Button("", self._apply, "link")
        self._next = Button("", partial(self._step, 1), "link")
        show = Button("Show", lambda: self.pointed.emit(self._advice), "link")
        dismiss = Button("Dismiss", lambda: services.linter.dismiss(self._advice), "link")
        sentence = row(sign, self._words, stretch=self._words)
        buttons = row(self._fix, show, dismiss, None, self._next, spacing=4, margins=(18, 0, 0, 0))
        self.setLayout(column(sentence, buttons, spacing=1, margins=(14, 6, 8, 4)))
        services.linter.changed.listen(partial(self._step, 0))
        self.hide()

    def hold(self, is_held: bool) -> None:
        """Hold back new advice while a cell is edited, such as that a new field has no name."""
        self._is_held = is_held
        if not is_held and self._services.linter.is_current:
            self._step(0)

    @property
    def _advice(self) -> Advice:
        return self._all[self._place]

    def _step(self, step: int) -> None:
        self._all = self._all if self._is_held else self._services.linter.advice
        count, workspace = len(self._all), self._services.workspace
        self.setVisible(count > 0)
        if count:
            self._place = (self._place + step) % count
            fix = self._advice.fix
            is_editable = not (workspace.project.is_read_only or is_yaml(workspace.schema.text))
            self._words.setText(one_line(self._advice.message))
            self._fix.setText(fix.label if fix else "")
            self._fix.setVisible(fix is not None and is_editable)
            self._next.setText(f"{self._place + 1} of {count:,} · Next")
            self._next.setVisible(count > 1)

    def _apply(self) -> None:
        if fix := self._advice.fix:
            try:
                change_schema(self._services.workspace, fix.label, fix.apply)
            except AuthoringError as error:
                self._words.setText(one_line(str(error)))
