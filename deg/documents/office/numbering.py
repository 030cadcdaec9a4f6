"""The numbers and bullets that Word puts before paragraphs, which are not in their text."""

import re
from collections import defaultdict

from lxml import etree

from deg.documents.office.word_styles import Styles, by_id, setting

_Element = etree._Element
_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)


class Numbering:
    def __init__(self, numbering: list[_Element], styles: Styles) -> None:
        self._lists = by_id(numbering, "num", "numId")
        self._schemes = by_id(numbering, "abstractNum", "abstractNumId")
        self._styles = styles
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str, int]] = set()

    def marker(self, paragraph: _Element) -> str:
        """To be called for each paragraph in turn."""
        list_id = self._inherited(paragraph, "numId")
        scheme = setting(self._lists.get(list_id), "abstractNumId")
        if scheme not in self._schemes:
            return ""
        levels = by_id([self._schemes[scheme]], "lvl", "ilvl")
        depth = _whole(self._inherited(paragraph, "ilvl"), 0)
        if setting(levels.get(str(depth)), "numFmt") == "bullet":
            return "-"

        def start(level: int) -> int:
            return _whole(setting(levels.get(str(level)), "start"), 1)

        counts = {at: count for at, count in self._counts[scheme].items() if at <= depth}
        counts[depth] = counts.get(depth, start(depth) - 1) + 1
        if (list_id, depth) not in self._begun:
            self._begun.add((list_id, depth))
            override = by_id([self._lists[list_id]], "lvlOverride", "ilvl").get(str(depth))
            counts[depth] = _whole(setting(override, "startOverride"), counts[depth])
        self._counts[scheme] = counts

        def written(place: re.Match[str]) -> str:
            level = int(place[1]) - 1
            form = setting(levels.get(str(level)), "numFmt")
            return list_number(counts.get(level, start(level)), form)

        return re.sub(
            r"%([1-9])", written, setting(levels.get(str(depth)), "lvlText")[:100]
        ).strip()

    def _inherited(self, paragraph: _Element, name: str) -> str:
        sources = [paragraph, *self._styles.chain(setting(paragraph, "pPr", "pStyle"))]
        return next(filter(None, (setting(each, "pPr", "numPr", name) for each in sources)), "")


def _whole(digits: str, default: int) -> int:
    return int(digits) if digits.isdecimal() and len(digits) < 6 else default


def list_number(count: int, form: str) -> str:
    if form.endswith("Letter") and count > 0:
        text = chr(ord("a") + (count - 1) % 26) * ((count + 25) // 26)
    elif form.endswith("Roman"):
        text = ""
        for worth, letters in _ROMAN:
            times, count = divmod(count, worth)
            text += letters * times
    else:
        return "" if form == "none" else str(count).zfill(2 if form == "decimalZero" else 1)
    return text.upper() if form.startswith("upper") else text
