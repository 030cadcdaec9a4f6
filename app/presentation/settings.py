"""The request's options in plain words."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field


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
        Setting(
            "max_new_tokens",
            "Length limit",
            "100 is about 75 words, for each field.",
        ),
        Setting("temperature", "Temperature", "Above 0 varies the wording.", read=_decimal),
        Setting("seed", "Seed", "Needed when the temperature is above 0.", when_blank="None"),
    ),
}
SETTINGS = {setting.option: setting for group in GROUPS.values() for setting in group}


def setting_words(option: str, value: object) -> str:
    """As Settings has it, such as “caution: 2”."""
    setting = SETTINGS.get(option, Setting(option, option, ""))
    return f"{setting.label.lower()}: {setting.choices.get(str(value), value)}"
