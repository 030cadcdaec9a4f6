"""The Advanced switch, and two settings that can be tried before the project takes them."""

import math
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QFrame, QSlider

from deg.api import ArrayDecode
from deg.wording import counted

from ...dialogs.option_inputs import ChoiceBox
from ...presentation.settings import SETTINGS
from ...services.inspect_controller import InspectController
from ...state.workspace import Workspace
from ...widgets.controls import Button, ElidedLabel, Label
from ...widgets.layouts import column, frame, row

_STEPS = 10
"""Of the slider, to a nat."""
_REACH = 10


class TrialOptionsBar(QFrame):
    def __init__(self, workspace: Workspace, inspecting: InspectController) -> None:
        super().__init__()
        self.setProperty("part", "footer")
        self._workspace, self._inspecting = workspace, inspecting
        margin, decode = SETTINGS["null_margin"], SETTINGS["array_decode"]
        self.margin = QSlider(Qt.Orientation.Horizontal)
        self.margin.setPageStep(_STEPS)
        self.margin.setRange(-_REACH * _STEPS, _REACH * _STEPS)
        self.margin.setProperty("part", "centred")
        self.margin.setAccessibleName(margin.label)
        self.margin.setToolTip(margin.advice)
        self.decode = ChoiceBox({each: decode.choices[each.value] for each in ArrayDecode})
        self.decode.setAccessibleName(decode.label)
        self.decode.setToolTip(decode.advice)
        self._figure, self._effect = Label(), ElidedLabel(tone="muted")
        self._figure.setMinimumWidth(self.fontMetrics().horizontalAdvance("+10.0"))
        self._rows = frame(row(Label(decode.label, "muted"), self.decode, None))
        self._adopt = Button("Use for the Project", inspecting.adopt, "link")
        reset = Button("Reset", inspecting.reset, "link")
        self._offer = frame(row(self._effect, None, reset, self._adopt, spacing=2))
        self.advanced = QCheckBox("Advanced")
        self.advanced.setToolTip("Show the model's figures and steps, and try other settings")
        self._caution = frame(row(Label(margin.label, "muted"), self.margin, self._figure))
        controls = row(self.advanced, self._caution, spacing=16, stretch=self._caution)
        # The buttons appear above the slider, so that it does not move during a drag.
        self.setLayout(column(self._offer, self._rows, controls, spacing=4, margins=(16, 6, 8, 6)))
        self.advanced.toggled.connect(self._switch)
        self.margin.valueChanged.connect(lambda steps: self._try(null_margin=steps / _STEPS))
        self.decode.currentIndexChanged.connect(lambda: self._try(array_decode=self.decode.value()))

    def refresh(self) -> None:
        inspecting, options = self._inspecting, self._inspecting.options
        with QSignalBlocker(self.margin), QSignalBlocker(self.decode):
            reachable = math.copysign(min(abs(options.null_margin), _REACH), options.null_margin)
            self.margin.setValue(round(reachable * _STEPS))
            self.decode.show_value(options.array_decode)
        margin = options.null_margin
        self._figure.setText(f"{margin:+g}".replace("-", "−") if margin else "0")
        self._caution.setVisible(is_advanced := self.advanced.isChecked())
        if (review := inspecting.review) or not is_advanced:
            self._rows.setVisible(bool(is_advanced and review and review.arrays))
        if inspecting.trial is None and self._offer.isAncestorOf(self.window().focusWidget()):
            self.margin.setFocus()
        self._offer.setVisible(inspecting.trial is not None)
        self._adopt.setEnabled(not self._workspace.project.is_read_only)
        if (found := inspecting.report) and found.query.trial:
            changes = counted(found.changes, "change") if found.changes else "No change"
            self._effect.setText(f"{changes} in this document")
        else:
            self._effect.clear()

    def _switch(self, is_advanced: bool) -> None:
        if not is_advanced:
            self._inspecting.reset()

    def _try(self, **changes: Any) -> None:
        self._inspecting.try_out(replace(self._inspecting.options, **changes))
