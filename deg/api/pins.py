"""Values that the user has fixed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from deg.spans import Span


@dataclass(frozen=True)
class Row:
    """An array item's identity: an id that lasts, and the place where the item starts."""

    id: str
    anchor: Span | None


@dataclass(frozen=True)
class Pin:
    """A fixed value; None fixes the leaf as absent.

    `field` has `*` for each anchored array's index, and `rows` names the item of each of those
    arrays, outermost first.
    """

    field: str
    value: Any
    span: Span | None = None
    rows: tuple[Row, ...] = ()
