"""How values, confidences and sizes are put into words."""

import json
import re
from collections.abc import Iterable
from datetime import date
from typing import Any

from deg.schema.values import identity
from deg.shortening import cut

WHOLE = 10_000
"""A limit for a value that a widget will fit to its own room."""
_UNSHOWABLE = re.compile("[\ud800-\udfff\ufffe\uffff]")
_PLACES = re.compile(r"[.,](\d{1,8})\D*$")
_VISIBLE = re.compile(r"\S")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1b]")


def showable(text: str) -> str:
    """Text that survives the trip into Qt, which drops lone surrogates and trips on U+FFFE."""
    text = _UNSHOWABLE.sub("\ufffd", text)
    return _CONTROL.sub(lambda found: chr(0x2400 + ord(found.group())), text)


def one_line(text: str, limit: int = 300) -> str:
    line = " ".join(showable(text[: limit * 4]).split())
    is_whole = len(line) <= limit and not _VISIBLE.search(text, limit * 4)
    return line if is_whole else line[: limit - 1] + "…"


def value_words(value: Any, limit: int = 300) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    spelled = value if isinstance(value, str) and value else json.dumps(value, ensure_ascii=False)
    return one_line(spelled, limit)


def found_words(value: Any, limit: int = 300) -> str:
    return "not found" if value is None else value_words(value, limit)


def told_apart(values: Iterable[Any], limit: int = WHOLE) -> list[str]:
    """Words for values that are shown together. Different values get different words."""
    values = list(values)
    words = [found_words(value, WHOLE) for value in values]
    pairs = list(zip(values, words, strict=True))
    for number, (value, plain) in enumerate(pairs):
        if any(plain == same and identity(value) != identity(other) for other, same in pairs):
            # They differ in type or in spacing, as 12 and "12" do.
            words[number] = one_line(json_text(value).replace("  ", "··"), WHOLE)
    return [cut(each, limit, words) for each in words]


def as_printed(value: Any, text: str) -> str | None:
    """A number with the decimal places that it has in the text: 149.50, not 149.5."""
    places = _PLACES.search(text)
    if not places or type(value) not in (int, float) or abs(value) >= 1e15:
        return None
    printed = f"{value:.{len(places[1])}f}"
    # Not if those were thousands, or the text was scaled, as in 1.5 million.
    same_digits = re.sub(r"\D", "", printed) == re.sub(r"\D", "", text)
    return printed if same_digits and float(printed) == value else None


def size_words(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 999.5e6 else f"{size / 1e6:.0f} MB"


def day_words(iso: str) -> str:
    """With the month by name, so that it cannot be misread."""
    day = date.fromisoformat(iso[:10])
    return f"{day.day} {day:%B} {day.year}"


def time_left_words(seconds: float) -> str:
    if seconds < 50:
        return f"{max(5, round(seconds / 5) * 5)} s left"
    minutes = round(seconds / 60)
    return f"{minutes} min left" if minutes < 90 else f"{minutes / 60:.1f} h left"


def json_text(value: Any) -> str:
    """Indented JSON that any program can read: a lone surrogate is written as its escape."""
    text = json.dumps(value, ensure_ascii=False, indent=2)
    return text.encode("utf-8", "backslashreplace").decode("utf-8")
