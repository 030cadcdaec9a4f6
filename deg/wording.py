"""Counts and confidences in sentences, and names in the order in which people list them."""

import re


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def percent(confidence: float) -> str:
    """Rounded down, so that a value under the threshold is never shown as reaching it."""
    return "<1%" if 0 < confidence < 0.01 else f"{int(round(confidence * 100, 6))}%"


def natural_key(name: str) -> str:
    """Sorts scan-2 before scan-10, in any case."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold())
