"""Values and probabilities as a sentence has them."""

import json

from deg import wording
from deg.shortening import cut

NULL = "“not found”"
_LONGEST = 60


def quoted(value: object, *others: object) -> str:
    """On one line. If it is long it is cut short, in a way that tells it from the `others`."""
    words = cut(_line(value), _LONGEST, map(_line, others))
    return f"“{words}”" if isinstance(value, str) else words


def percent(probability: float) -> str:
    """Never 0% or 100% for what is only nearly so."""
    if probability < 0.01:
        return "under 1%"
    return "over 99%" if probability > 0.99 else wording.percent(probability)


def _line(value: object) -> str:
    is_text = isinstance(value, str)
    return " ".join(str(value).split()) if is_text else json.dumps(value, ensure_ascii=False)
