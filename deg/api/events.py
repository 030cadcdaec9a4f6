"""What a running fill reports. It is cancelled by closing the iterator between two events."""

from collections.abc import Mapping
from dataclasses import dataclass

from deg.api.response import Answer, ArrayAnswer, Response


@dataclass(frozen=True)
class Progress:
    stage: str
    """A few words for the user, such as "Reading the document"."""
    fraction: float | None
    """Of the whole fill, from 0 to 1; None while a model loads."""


@dataclass(frozen=True)
class Draft:
    """All that has been found so far. Later rounds may still change it."""

    fields: Mapping[str, Answer]
    arrays: Mapping[str, ArrayAnswer]


@dataclass(frozen=True)
class Finished:
    response: Response


Event = Progress | Draft | Finished
