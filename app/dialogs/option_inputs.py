"""The boxes that the request's options are entered in."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtWidgets import QComboBox, QLineEdit

from deg.api import FillOptions

from ..presentation.settings import Setting

_DEVICES = {"auto": "Automatic", "cpu": "CPU", "mps": "Apple GPU", "cuda": "NVIDIA GPU"}


def device_words(name: str) -> str:
    kind, _, number = name.partition(":")
    return f"{_DEVICES.get(kind, kind)} {number}".strip()


class ChoiceBox(QComboBox):
    def __init__(self, choices: Mapping[Any, str]) -> None:
        super().__init__()
        self._values: list[Any] = []
        for value, words in choices.items():
            self.offer(value, words)

    def offer(self, value: Any, words: str) -> None:
        if value not in self._values:
            self._values.append(value)
            self.addItem(words)

    def value(self) -> Any:
        return self._values[self.currentIndex()]

    def show_value(self, value: Any) -> None:
        self.setCurrentIndex(self._values.index(value))


class OptionEdit(QLineEdit):
    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self._read, self._default = setting.read, getattr(FillOptions(), setting.option)
        self.setPlaceholderText(setting.when_blank or str(self._default))

    def value(self) -> Any:
        """What cannot be read is passed on as typed, for the options' own check to refuse."""
        text = self.text().strip()
        try:
            return self._read(text) if text else self._default
        except ValueError:
            return text

    def show_value(self, value: Any) -> None:
        self.setText("" if value is None else str(value).removesuffix(".0"))


OptionInput = ChoiceBox | OptionEdit
