"""The request's options in plain words, and the boxes that they are entered in."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtWidgets import QComboBox, QLineEdit

from deg.api import FillOptions


@dataclass(frozen=True)
class Setting:
    option: str
    label: str
    advice: str
    choices: Mapping[str | None, str] = field(default_factory=dict)
    read: Callable[[str], object] = int
    when_blank: str = ""
    """What leaving it empty means, where that is not simply the default's value."""


def _decimal(text: str) -> float:
    return float(text.replace(",", ".").replace("−", "-"))


GROUPS = {
    "Reading values": (
        Setting(
            "date_order",
            "Date order",
            "How to read a date such as 03/04/2025.",
            {
                None: "Go by the document",
                "DMY": "Day first (3 April)",
                "MDY": "Month first (March 4)",
            },
        ),
        Setting(
            "decimal_mark",
            "Decimal mark",
            "How to read a number such as 1,250.",
            {None: "Go by the document", ".": "Point (1,234.50)", ",": "Comma (1.234,50)"},
        ),
        Setting(
            "default_offset",
            "Time zone",
            "For times that state none: Z (UTC) or ±HH:MM.",
            read=str.upper,
        ),
    ),
    "Blanks and rows": (
        Setting(
            "null_margin",
            "Caution",
            "Above 0 leaves more blank; below 0 guesses more.",
            read=_decimal,
            when_blank="0",
        ),
        Setting(
            "array_decode",
            "Choose rows",
            "How the rows of a list are picked.",
            {
                "count_peaks": "Count them, then take the best",
                "threshold": "Take each likely one",
                "hybrid": "Each likely one, or else count",
            },
        ),
        Setting(
            "max_items", "Row limit", "For lists with no limit of their own.", when_blank="No limit"
        ),
    ),
    "Written fields": (
        Setting("max_new_tokens", "Length limit", "In tokens, for each field the model writes."),
        Setting("temperature", "Temperature", "Above 0 varies the wording.", read=_decimal),
        Setting("seed", "Seed", "Needed when the temperature is above 0.", when_blank="None"),
    ),
}
SETTINGS = {setting.option: setting for group in GROUPS.values() for setting in group}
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
