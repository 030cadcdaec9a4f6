"""Which setting would settle an answer that the document leaves open."""

from dataclasses import dataclass

from deg.api.response import Answer


@dataclass(frozen=True)
class Setting:
    option: str
    offer: str


DATE_ORDER = Setting("date_order", "Set Date Order…")
_SETTINGS = (
    DATE_ORDER,
    Setting("decimal_mark", "Set Decimal Mark…"),
    Setting("default_offset", "Set Time Zone…"),
    Setting("max_new_tokens", "Set Length…"),
)


def setting_for(answer: Answer) -> Setting | None:
    """The contract has a note name the option that it depends on."""
    named = (each for each in _SETTINGS if any(each.option in note for note in answer.notes))
    return next(named, None)
