"""Where absence is decided. `features/absence.py` has what the ranker weighs for it."""

import math

from deg.api.response import Status
from deg.schema.plan import Leaf

NOT_FOUND = "The document does not seem to give this, but the schema requires it."


def prefers_null(best: float | None, null: float, margin: float) -> bool:
    """From the probabilities of the best value, if there is one, and of null."""
    return best is None or _log(best) < _log(null) + margin


def may_be_null(leaf: Leaf, required: bool = False) -> bool:
    """`required` overrules a schema that lets the leaf be left out, as a chosen variant may."""
    return leaf.nullable or not (leaf.required or required)


def null_status(leaf: Leaf, required: bool = False) -> Status:
    return Status.ABSENT if may_be_null(leaf, required) else Status.MISSING


def is_forced(leaf: Leaf, best: float, null: float, required: bool = False) -> bool:
    """Whether a value is given only because the schema demands one. The margin plays no part."""
    return null > best and not may_be_null(leaf, required)


def _log(probability: float) -> float:
    return math.log(max(probability, 1e-30))
