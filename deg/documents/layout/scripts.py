"""Superscripts and subscripts, written so that they do not fuse with the number beside them."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from itertools import groupby


class Script(Enum):
    BASELINE = auto()
    SUPER = auto()
    SUB = auto()


TextRun = tuple[str, Script]

_FIGURES = {
    Script.SUPER: str.maketrans("0123456789+-−–()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾"),
    Script.SUB: str.maketrans("0123456789+-−–()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₍₎"),
}
_LETTERS = str.maketrans("abcdefghijklmnoprstuvwxyz", "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ")
_NUMBERS = re.compile(r"\s*[(+−–-]?\d[\d\s,()+−–-]*")
_NOTE_MARKS = re.compile(r"\d*[a-pr-z](?:, ?\d*[a-pr-z]?)*\s*")
_ORDINAL = re.compile(r"(?:st|nd|rd|th|e|er|re|ère|[eè]me|de|ste|o)\b", re.IGNORECASE)


def join_runs(runs: Iterable[TextRun]) -> str:
    """240 with a raised 1 gives `240¹`. Ordinals and raised words keep their ordinary letters."""
    groups = groupby((run for run in runs if run[0]), key=lambda run: run[1])
    merged = [("".join(text for text, _ in group), script) for script, group in groups]
    if not any(text.strip() and script is Script.BASELINE for text, script in merged):
        return "".join(text for text, _ in merged)  # a whole line, raised to make it small
    parts = [""]
    for text, script in merged:
        parts.append(text if script is Script.BASELINE else _shifted(text, script, parts[-1]))
    return "".join(parts)


def _shifted(text: str, script: Script, before: str) -> str:
    if _NUMBERS.fullmatch(text):
        return text.translate(_FIGURES[script])
    if not before[-1:].isdigit() or not text[0].isalnum() or _ORDINAL.match(text):
        return text
    if script is Script.SUPER and _NOTE_MARKS.fullmatch(text):
        return text.translate(_FIGURES[script] | _LETTERS)
    return " " + text
