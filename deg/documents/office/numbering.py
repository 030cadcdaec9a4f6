"""The numbers and bullets that Word puts before paragraphs, which are not in their text."""

import re
from collections import defaultdict

from lxml import etree

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_Element = etree._Element
_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)


def setting(element: _Element | None, *path: str) -> str:
    """The `val` of an element below, or nothing."""
    found = None if element is None else element.find("/".join(W + step for step in path))
    return "" if found is None else found.get(W + "val", "")


def _by_id(roots: list[_Element], tag: str, key: str) -> dict[str, _Element]:
    return {each.get(W + key, ""): each for root in roots for each in root.findall(W + tag)}


class Numbering:
    def __init__(self, numbering: list[_Element], styles: list[_Element]) -> None:
        self._lists = _by_id(numbering, "num", "numId")
        self._schemes = _by_id(numbering, "abstractNum", "abstractNumId")
        self._styles = _by_id(styles, "style", "styleId")
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str, int]] = set()

    def marker(self, paragraph: _Element) -> str:
        """To be called for each paragraph in turn."""
        list_id = self._inherited(paragraph, "numId")
        scheme = setting(self._lists.get(list_id), "abstractNumId")
        if scheme not in self._schemes:
            return ""
        levels = _by_id([self._schemes[scheme]], "lvl", "ilvl")
        depth = _whole(self._inherited(paragraph, "ilvl"), 0)
        if setting(levels.get(str(depth)), "numFmt") == "bullet":
            return "-"

        def start(level: int) -> int:
            return _whole(setting(levels.get(str(level)), "start"), 1)

        counts = {at: count for at, count in self._counts[scheme].items() if at <= depth}
        counts[depth] = counts.get(depth, start(depth) - 1) + 1
        if (list_id, depth) not in self._begun:
            self._begun.add((list_id, depth))
            override = _by_id([self._lists[list_id]], "lvlOverride", "ilvl").get(str(depth))
            counts[depth] = _whole(setting(override, "startOverride"), counts[depth])
        self._counts[scheme] = counts

        def written(place: re.Match[str]) -> str:
            level = int(place[1]) - 1
            form = setting(levels.get(str(level)), "numFmt")
            return _written(counts.get(level, start(level)), form)

        return re.sub(
            r"%([1-9])", written, setting(levels.get(str(depth)), "lvlText")[:100]
        ).strip()

    def _inherited(self, paragraph: _Element, name: str) -> str:
        value = setting(paragraph, "pPr", "numPr", name)
        style = self._styles.get(setting(paragraph, "pPr", "pStyle"))
        for _ in range(10):  # styles can be based on one another in a ring
            if value or style is None:
                break
            value = setting(style, "pPr", "numPr", name)
            style = self._styles.get(setting(style, "basedOn"))
        return value


def _whole(digits: str, default: int) -> int:
    return int(digits) if digits.isdecimal() and len(digits) < 6 else default


def _written(count: int, form: str) -> str:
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
