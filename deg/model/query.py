"""What the models are asked about one part of a schema, and what they answer."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from deg.parsers.parsed_value import Form


class Role(IntEnum):
    VALUE = 0
    """One span, or none."""
    CELL = 1
    """A property of an array's items: a span in each."""
    ITEM = 2
    """The items of an array of scalars."""
    ANCHOR = 3
    """The places where an array's objects start."""
    CHOICE = 4
    """One of the options, or none, and the words that show it."""
    CHOICES = 5
    """Any number of the options."""


@dataclass(frozen=True, order=True)
class Query:
    role: Role
    form: Form
    name: str
    description: str = ""
    parent: str = ""
    """The names of the objects and arrays around it."""
    options: tuple[str, ...] = ()

    @property
    def subject(self) -> str:
        return f"{self.parent} {self.name}".strip()

    @property
    def text(self) -> str:
        return ": ".join(filter(None, (self.subject, self.description)))


@dataclass(frozen=True)
class Scores:
    """A model's answer to a query, as log odds."""

    tokens: NDArray[np.float32]  # [tokens, channels]
    options: NDArray[np.float32]
