"""Every option of a request, the device and the theme."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QScrollArea,
    QWidget,
)

from deg.api import FillOptions, RequestError

from ..presentation.settings import GROUPS, SETTINGS
from ..services.app_services import AppServices
from ..state.preferences import Appearance, Preferences
from ..widgets.controls import Label, heading, restyle
from ..widgets.layouts import column, fit_to_screen, frame, row
from .option_inputs import ChoiceBox, OptionEdit, OptionInput, device_words
from .writer_input import WriterInput

_Buttons = QDialogButtonBox.StandardButton


class SettingsDialog(QDialog):
    def __init__(self, services: AppServices, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Settings")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._services = services
        self.options: dict[str, OptionInput] = {}
        self.device = ChoiceBox({name: device_words(name) for name in ("auto", "cpu")})
        self.appearance = ChoiceBox(
            {"system": "Same as the system", "light": "Light", "dark": "Dark"}
        )
        self.fill_on_arrival = QCheckBox("Fill as soon as a document is opened or pasted")
        self.refill_on_edit = QCheckBox("Fill again as the schema is changed")
        self.writer = WriterInput(services.workspace.preferences.model)
        self.advanced = QCheckBox("Show advanced settings")
        self.error_text = Label(tone="error", wrap=True)

        grids = [_Grid() for _ in range(4)]  # Two columns, and two more under Advanced.
        for (title, settings), grid in zip(GROUPS.items(), (0, 2, 3), strict=True):
            grids[grid].add_title(title)
            for setting in settings:
                entry = ChoiceBox(setting.choices) if setting.choices else OptionEdit(setting)
                self.options[setting.option] = entry
                entry.setToolTip(f"The option {setting.option}")
                grids[grid].add(setting.label, entry, setting.advice)
        grids[3].add("Written by", self.writer, "For this model, on this computer.")
        grids[1].add_title("Application")
        grids[1].add("Run on", self.device, "Automatic takes a GPU that works.")
        grids[1].add("Theme", self.appearance, "")
        for box in (self.fill_on_arrival, self.refill_on_edit):
            grids[1].addWidget(box, grids[1].rowCount(), 0, 1, 2)

        self.buttons = QDialogButtonBox(_Buttons.Ok | _Buttons.Cancel | _Buttons.RestoreDefaults)
        self.buttons.button(_Buttons.Ok).setProperty("kind", "primary")
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.buttons.button(_Buttons.RestoreDefaults).clicked.connect(self._restore_defaults)
        self._arrange(grids)
        self._list_devices()
        self._show(services.workspace.preferences)
        services.downloader.devices_listed.listen(self._list_devices)
        services.downloader.list_devices()

    def _arrange(self, grids: list["_Grid"]) -> None:
        """The settings scroll where the screen is too low for them."""
        scroller = QScrollArea(widgetResizable=True)
        plain, rest = (
            frame(row(*(column(grid, None) for grid in pair), spacing=40))
            for pair in (grids[:2], grids[2:])
        )
        sides = frame(column(plain, self.advanced, rest, None, spacing=8, margins=(24, 8, 24, 0)))
        self._advanced_part = rest
        scroller.setWidget(sides)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setProperty("part", "bare")
        sides.setAutoFillBackground(False)
        foot = column(self.error_text, self.buttons, spacing=8, margins=(24, 8, 24, 18))
        self.setLayout(column(scroller, foot))
        self.ensurePolished()
        width = sides.sizeHint().width() + scroller.verticalScrollBar().sizeHint().width()
        scroller.setMinimumWidth(width)

        def show_advanced(is_shown: bool) -> None:
            rest.setVisible(is_shown)
            fit_to_screen(self, QSize(width, sides.sizeHint().height() + foot.sizeHint().height()))

        self.advanced.toggled.connect(show_advanced)
        show_advanced(False)

    def point_at(self, option: str) -> None:
        restyle(self.options[option], "pointed", "yes")
        self._focus(self.options[option])

    def _focus(self, entry: QWidget) -> None:
        if self._advanced_part.isAncestorOf(entry):
            self.advanced.setChecked(True)
        entry.setFocus()

    def accept(self) -> None:
        values: dict[str, Any] = {name: entry.value() for name, entry in self.options.items()}
        try:
            options = FillOptions(**values)
        except RequestError as error:
            problem = error.problems[0]
            option = str(problem.loc[-1])
            self.error_text.setText(f"{SETTINGS[option].label}{problem.msg.removeprefix(option)}.")
            self._focus(self.options[option])
            return
        try:
            before = self._services.workspace.preferences.with_writer(self.writer.value())
        except ValueError as error:
            self.error_text.setText(str(error))
            self._focus(self.writer.folder)
            return
        preferences = replace(
            before,
            options=options,
            device=self.device.value(),
            appearance=Appearance(self.appearance.value()),
            fill_on_arrival=self.fill_on_arrival.isChecked(),
            refill_on_edit=self.refill_on_edit.isChecked(),
        )
        super().accept()
        self._services.apply(preferences)

    def done(self, result: int) -> None:
        self._services.downloader.devices_listed.forget(self._list_devices)
        super().done(result)

    def _restore_defaults(self) -> None:
        self._show(Preferences())

    def _show(self, preferences: Preferences) -> None:
        for name, value in preferences.options.to_dict().items():
            self.options[name].show_value(value)
            is_set = value != getattr(FillOptions(), name)
            if is_set and self._advanced_part.isAncestorOf(self.options[name]):
                self.advanced.setChecked(True)
        self.writer.show_value(preferences.writer)
        self.device.show_value(preferences.device)
        self.appearance.show_value(preferences.appearance.value)
        self.fill_on_arrival.setChecked(preferences.fill_on_arrival)
        self.refill_on_edit.setChecked(preferences.refill_on_edit)
        self.error_text.clear()

    def _list_devices(self) -> None:
        found = self._services.downloader.devices or ()
        for name in (*found, self._services.workspace.preferences.device):
            self.device.offer(name, device_words(name))


class _Grid(QGridLayout):
    def __init__(self) -> None:
        super().__init__()
        self.setHorizontalSpacing(14)
        self.setVerticalSpacing(2)

    def add_title(self, title: str) -> None:
        label = heading(title, 1)
        label.setContentsMargins(0, 12, 0, 6)
        self.addWidget(label, self.rowCount(), 0, 1, 2)

    def add(self, name: str, entry: QWidget, advice: str) -> None:
        number, hint = self.rowCount(), Label(advice, "muted", size=-1.5)
        hint.setContentsMargins(2, 0, 0, 8 if advice else 0)
        entry.setAccessibleName(name)
        entry.setAccessibleDescription(advice)
        label = Label(name)
        label.setMinimumHeight((entry.focusProxy() or entry).sizeHint().height() + 4)
        self.addWidget(label, number, 0, Qt.AlignmentFlag.AlignTop)
        self.addWidget(entry, number, 1)
        self.addWidget(hint, number + 1, 1)
