"""A place in a Word document where a value can be written."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, time

from deg.forms.keywords import FORMAT
from deg.forms.office.package import Element
from deg.schema.keywords import Keywords


@dataclass(frozen=True)
class Content:
    """What to show in a blank. The default empties it."""

    text: str = ""
    is_ticked: bool = False
    option: int | None = None
    """Its index in the blank's `options`."""
    moment: date | time | None = None
    flatten: bool = False


Writer = Callable[[Sequence[Element], Content], Element]
"""Writes into a blank's elements, and returns the run or control that then shows the value."""


@dataclass(eq=False)
class Blank:
    elements: Sequence[Element]
    write: Writer
    title: str = ""
    """What the template calls it, as a control's title or a placeholder's name."""
    hint: str = ""
    """A tag or a prompt, for when it has neither a title nor a printed label."""
    key: str = ""
    """Blanks that share a key show one value."""
    keywords: Keywords = field(default_factory=dict)
    options: Sequence[str] = ()
    is_box: bool = False
    is_explicit: bool = True
    """False for one that is inferred from the layout, such as an empty cell."""
    is_filled: bool = False
    is_mention: bool = False
    """Whether it stands in a sentence, where it repeats any other blank with its title."""
    before: str = ""
    """Its paragraph's text, back to the blank before it."""
    after: str = ""


def date_keywords(picture: str) -> Keywords:
    """For one of Word's date pictures, which differ from CLDR's in weekdays, case and AM/PM."""

    def converted(part: re.Match[str]) -> str:
        letters = part[0]
        if letters[0] == "'" or letters[0] in "MmHh":
            return letters
        if letters[0] in "dD" and len(letters) > 2:
            return "E" * len(letters)
        return "a" if "/" in letters else letters.lower()

    pattern = re.sub(r"'[^']*'|(?i:am/pm|d+|y+|s+)|M+|m+|H+|h+", converted, picture)
    units = set(re.sub(r"'[^']*'", "", pattern))
    has_day, has_time = bool(units & set("dMy")), bool(units & set("Hh"))
    kind = ("date-time" if has_day else "time") if has_time else "date"
    return {"type": "string", "format": kind} | ({FORMAT: pattern} if pattern else {})


def number_keywords(picture: str) -> Keywords:
    """A picture with a decimal comma depends on Windows's settings, so it is not followed."""
    positive = picture.partition(";")[0]
    is_plain = re.fullmatch(r"[^\w#'%]*(?:[#0]+,[#0]{3}|[#0]+)(?:\.[#0]+)?[^\w#'%]*", positive)
    return {"type": "number"} | ({FORMAT: positive} if is_plain else {})
