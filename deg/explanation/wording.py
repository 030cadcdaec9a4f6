"""Values and probabilities as a sentence has them."""

import json

NULL = "“not found”"
_LONGEST = 60


def quoted(value: object) -> str:
    """On one line, and cut short if it is long."""
    if not isinstance(value, str):
        return _cut(json.dumps(value, ensure_ascii=False))
    return f"“{_cut(' '.join(value.split()))}”"


def percent(probability: float) -> str:
    """Never 0% or 100% for what is only nearly so."""
    if probability < 0.01:
        return "under 1%"
    return "over 99%" if probability > 0.99 else f"{probability:.0%}"


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 1]}…"
