"""What a stretch of text means as a typed value, and the habits that decide it."""

from dataclasses import dataclass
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
    """The request's options that bear on parsing."""

    date_order: DateOrder | None = None
    decimal_mark: Literal[".", ","] | None = None
    default_offset: str = "Z"


@dataclass(frozen=True)
class Reading:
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
