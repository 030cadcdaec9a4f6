"""Proposing the blanks of a flat page: lines to write on, empty boxes and tick boxes."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from PIL import Image, ImageStat

from deg.forms.pdf.controls import Control, ControlKind
from deg.forms.pdf.geometry import Rect, Size
from deg.forms.pdf.links import drawn_link
from deg.forms.pdf.pages import TICK_BOXES, Word
from deg.forms.pdf.rules import Rule, find_rules

SCALE = 2.0
"""Pixels a point, at which a page is looked at. All other lengths are in points."""
_NEAR = 3.5
_LINE_HEIGHT = 14.0
_LEAST_HEIGHT = 8.0
_LEAST_WIDTH = 14.0
_SMALLEST_TICK, _LARGEST_TICK = 6.0, 17.0
_LONGER_THAN_A_LETTER = 18.0
_TALLEST_LABEL = 26.0
_WIDEST_CELL = 26.0


def find_blanks(picture: Image.Image, words: list[Word], page: int, size: Size) -> list[Control]:
    grey, scale = picture.convert("L"), picture.width / size[0]
    masked = [word.rect for word in words if not word.is_leader]
    text = [word for word in words if not word.is_leader and word.text not in TICK_BOXES]
    rules = find_rules(grey, scale, masked, _LONGER_THAN_A_LETTER)
    blanks = list(_Finder(grey, text, page, size, *rules).blanks())
    ticks = [_squared(word.rect) for word in words if word.text in TICK_BOXES]
    # OCR often takes a box for a part of the word after it, so short strokes count in words too.
    for square in _squares(page, *find_rules(grey, scale, masked, _SMALLEST_TICK)):
        letters = (x.rect for x in text if not x.is_recognised or square.left > x.rect.left + _NEAR)
        known = (*ticks, *(each.rect for each in blanks), *letters)
        if _is_paper(grey, square, scale) and not any(x.holds_centre_of(square) for x in known):
            ticks.append(square)
    return [*(_control(rect, size, is_tick=True) for rect in ticks), *blanks]


def _squares(page: int, across: list[Rule], down: list[Rule]) -> Iterator[Rect]:
    """Small ones, whose four sides are strokes of their own."""
    longest = _LARGEST_TICK + _NEAR
    flat, upright = ([x for x in rules if x.end - x.start < longest] for rules in (across, down))

    def has(rules: list[Rule], at: float, start: float, end: float) -> bool:
        return any(
            abs(x.middle - at) < 1.5 and x.start < start + 1.5 and x.end > end - 1.5 for x in rules
        )

    for top in flat:
        under = (
            x
            for x in flat
            if abs(x.start - top.start) < _NEAR and 5 < x.middle - top.middle < longest
        )
        if bottom := next(under, None):
            left, right = max(top.start, bottom.start), min(top.end, bottom.end)
            rect = Rect(page, left, top.middle, right, bottom.middle)
            if _is_tick(rect) and all(
                has(upright, x, rect.top, rect.bottom) for x in (left, right)
            ):
                yield rect


def _is_paper(grey: Image.Image, rect: Rect, scale: float) -> bool:
    """Light, with no writing or picture on it."""
    margin = min(2.5, rect.width / 3, rect.height / 3)
    edges = rect.left + margin, rect.top + margin, rect.right - margin, rect.bottom - margin
    left, top, right, bottom = (round(edge * scale) for edge in edges)
    statistics = ImageStat.Stat(grey.crop((left, top, right + 1, bottom + 1)))
    return statistics.mean[0] > 200 and statistics.stddev[0] < 22


def _control(rect: Rect, size: Size, is_tick: bool = False, cells: int | None = None) -> Control:
    kind = ControlKind.TICK if is_tick else ControlKind.TEXT
    return Control(kind, rect, drawn_link(rect.box(size), is_tick, cells), limit=cells)


def _squared(rect: Rect) -> Rect:
    half = min(rect.width, rect.height) / 2
    return Rect(rect.page, rect.x - half, rect.y - half, rect.x + half, rect.y + half)


class _Finder:
    """Of the blanks for text."""

    def __init__(
        self,
        grey: Image.Image,
        words: list[Word],
        page: int,
        size: Size,
        across: list[Rule],
        down: list[Rule],
    ) -> None:
        self._grey, self._words, self._page, self._size = grey, words, page, size
        self._across, self._down = across, down

    def blanks(self) -> Iterator[Control]:
        for floor in self._across:
            spaces = list(self._spaces_over(floor))
            at = 0
            while at < len(spaces):
                rect, is_walled = spaces[at]
                cells = self._comb_length(spaces[at:])
                if cells > 1:
                    whole = Rect.around(each for each, _ in spaces[at : at + cells])
                    yield _control(whole, self._size, cells=cells)
                elif not (is_walled and _is_tick(rect)):
                    beside = spaces[at + 1][0] if at + 1 < len(spaces) else None
                    if free := self._free_part(rect, is_walled, beside):
                        yield _control(free, self._size)
                at += max(cells, 1)

    def _spaces_over(self, floor: Rule) -> Iterator[tuple[Rect, bool]]:
        """Each stretch between two walls, and whether it is a cell rather than an open line."""
        crossings = [
            (wall, x, floor.at(x))
            for wall in self._down
            if floor.start - _NEAR < (x := wall.at(floor.middle)) < floor.end + _NEAR
            and wall.start - _NEAR < floor.at(x) < wall.end + _NEAR
        ]
        rising = [(x, wall.start) for wall, x, y in crossings if wall.start < y - _NEAR]
        if crossings and not rising:  # the top of a box
            return
        for left, right in pairwise(sorted([floor.start, floor.end, *(x for x, _ in rising)])):
            if right - left < 5:
                continue
            bottom = floor.at(middle := (left + right) / 2)
            over = [
                rule.at(middle)
                for rule in self._across
                if min(rule.end, right) - max(rule.start, left) > 0.6 * (right - left)
            ]
            if any(bottom - _NEAR <= y < bottom for y in over):  # the lower of a double line
                continue
            ceiling = max((y for y in over if y < bottom - _NEAR), default=0.0)
            is_walled = any(x in (left, right) and top < ceiling + _NEAR for x, top in rising)
            top = ceiling if is_walled else max(ceiling, bottom - _LINE_HEIGHT)
            yield Rect(self._page, left, top, right, bottom), is_walled

    def _comb_length(self, spaces: list[tuple[Rect, bool]]) -> int:
        """How many equal cells, each for one character, the list starts with."""
        width = spaces[0][0].width
        for count, (rect, is_walled) in enumerate(spaces):
            is_alike = abs(rect.width - width) < 2 and width < _WIDEST_CELL
            if not (is_walled and is_alike and rect.height < 32 and self._is_empty(rect)):
                return count
        return len(spaces)

    def _free_part(self, rect: Rect, is_walled: bool, beside: Rect | None) -> Rect | None:
        """The space itself, or what a label in it leaves free below or after itself."""
        wider = replace(rect, top=rect.top - (0 if is_walled else _NEAR))
        inside = [word for word in self._words if wider.holds_centre_of(word.rect)]
        parts = [rect]
        if inside:
            if is_walled and beside is not None and self._is_empty(beside):
                return None  # this cell is the next one's label
            label = Rect.around(word.rect for word in inside)
            is_label = label.top - rect.top < 6 and label.height < _TALLEST_LABEL
            parts = [replace(rect, top=label.bottom)] if is_label else []
            if any(word.text.endswith(":") and word.rect.right == label.right for word in inside):
                parts.append(replace(rect, left=label.right + 2))
        for part in parts:
            is_roomy = part.height >= _LEAST_HEIGHT and part.width >= _LEAST_WIDTH
            if is_roomy and self._is_empty(part):
                return replace(part, bottom=part.bottom - 0.5)
        return None

    def _is_empty(self, rect: Rect) -> bool:
        has_words = any(rect.holds_centre_of(word.rect) for word in self._words)
        return not has_words and _is_paper(self._grey, rect, self._grey.width / self._size[0])


def _is_tick(rect: Rect) -> bool:
    return rect.width <= _LARGEST_TICK and abs(rect.width - rect.height) < 0.3 * rect.width
