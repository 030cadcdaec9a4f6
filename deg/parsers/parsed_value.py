"""What a stretch of text means as a typed value, and the conventions that decide it."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Literal

from deg.spans import Span

Scalar = str | int | float | bool


class DateOrder(StrEnum):
    """How to read a date written a/b/yyyy."""

    MDY = "MDY"
    DMY = "DMY"


class Form(StrEnum):
    """A JSON type, or a string format that has a parser of its own."""

    STRING = "string"
    NUMBER = "number"
    INTEGER = "integer"
    BOOLEAN = "boolean"
    DATE = "date"
    TIME = "time"
    DATE_TIME = "date-time"
    DURATION = "duration"
    EMAIL = "email"
    URI = "uri"


@dataclass(frozen=True)
class Conventions:
    """What a request says about how its text is to be parsed."""

    date_order: DateOrder | None = None
    decimal_mark: Literal[".", ","] | None = None
    default_offset: str = "Z"
    typed_values: tuple[tuple[Span, float | str], ...] = ()
    """What a spreadsheet's cells hold, by the spans that show them."""


@dataclass(frozen=True)
class ParsedValue:
    """A span read as a value.

    `value` is None where the text is of the right sort but cannot be settled (an ambiguous,
    impossible or incomplete date); `notes` then say why.
    """

    span: Span
    value: Scalar | None
    rule: str
    """A few words that name how the text became the value."""
    notes: tuple[str, ...] = ()
    """Assumptions made, as sentences for the user."""
    support: tuple[Span, ...] = ()
    """Other places that the value borrows from."""
    others: tuple[Scalar, ...] = ()
    """What else the same text could mean."""
    fragment: bool = False
    """The span is a piece of a longer token, such as the 148 of 148/92 or the year of a date."""
    doubt: str | None = None
    """Why the value is a guess, as a sentence for the user; `others` are the other readings."""
    literal: "ParsedValue | None" = field(default=None, compare=False, repr=False)
    """The same text as it reads for no field in particular, where a field has changed that."""

    def guess(self, doubt: str, *others: Scalar | None) -> "ParsedValue":
        """With one more thing that is open about it."""
        rest = (each for each in (*self.others, *others) if each not in (None, self.value))
        return replace(
            self,
            notes=tuple(dict.fromkeys((*self.notes, doubt))),
            others=tuple(each for each in dict.fromkeys(rest) if each is not None),
            doubt=self.doubt or doubt,
        )

    def settled(self, value: Scalar, note: str) -> "ParsedValue":
        notes = (*(each for each in self.notes if each != self.doubt), note)
        return replace(self, value=value, notes=notes, others=(), doubt=None)

    def unsettled(self, why: str) -> "ParsedValue":
        """With no value. The one that it had is offered among the `others`."""
        return replace(self, value=None).guess(why, self.value)
