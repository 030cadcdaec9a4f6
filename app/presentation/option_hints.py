"""Which setting would settle an answer that the document leaves open."""

from dataclasses import dataclass

from deg.api.response import Answer


@dataclass(frozen=True)
class OptionHint:
    option: str
    offer: str


DATE_ORDER = OptionHint("date_order", "Set Date Order…")
_HINTS = (
    DATE_ORDER,
    OptionHint("decimal_mark", "Set Decimal Mark…"),
    OptionHint("default_offset", "Set Time Zone…"),
    OptionHint("max_new_tokens", "Set Length…"),
)


def option_hint(answer: Answer) -> OptionHint | None:
    """The contract has a note name the option that it depends on."""
    named = (each for each in _HINTS if any(each.option in note for note in answer.notes))
    return next(named, None)
