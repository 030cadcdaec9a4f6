"""Doubts that the ranker's confidence cannot express, because it was never shown such text."""

import regex
from babel import Locale

from deg.engine.core.candidate_set import Candidate
from deg.parsers.scanner import Scanner

_LETTER = regex.compile(r"\p{L}")
_OTHER_SCRIPT = regex.compile(r"[^\P{L}\p{Latin}]")
_MOST_OTHER_SCRIPT = 0.1  # of the letters
_SAMPLE = 200_000  # characters


def language_doubt(scanner: Scanner) -> str | None:
    """Why the default model, which is English, cannot be trusted with this text."""
    if scanner.language not in (None, "en"):
        name = Locale("en").languages[scanner.language]
        return f"The document is in {name}, and the model reads only English well."
    sample = scanner.text[:_SAMPLE]
    if len(_OTHER_SCRIPT.findall(sample)) > _MOST_OTHER_SCRIPT * len(_LETTER.findall(sample)):
        return "Part of the document is in a script that the model cannot read."
    return None


def is_plainly_labelled(candidate: Candidate) -> bool:
    """Whether it is all that stands against the field's own name, which needs no language."""
    features = candidate.features
    is_whole = features.get("fills its place") or (
        candidate.reading and candidate.reading.rule != "text"
    )
    return features.get("own is the name", 0) >= 0.5 and bool(is_whole)
