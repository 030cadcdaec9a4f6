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
_LARGEST_TICK = 17.0
_WIDEST_CELL = 26.0


def find_blanks(picture: Image.Image, words: list[Word], page: int, size: Size) -> list[Control]:
    text = [word for word in words if not word.is_leader]
    finder = _Finder(
        picture, [word for word in text if word.text not in TICK_BOXES], page, size, text
    )
    ticks = [_squared(word.rect) for word in text if word.text in TICK_BOXES]
    return [*(_control(rect, size, is_tick=True) for rect in ticks), *finder.blanks()]


def _control(rect: Rect, size: Size, is_tick: bool = False, cells: int | None = None) -> Control:
    kind = ControlKind.TICK if is_tick else ControlKind.TEXT
    return Control(kind, rect, drawn_link(rect.box(size), is_tick, cells), limit=cells)


def _squared(rect: Rect) -> Rect:
    half = min(rect.width, rect.height) / 2
    return Rect(rect.page, rect.x - half, rect.y - half, rect.x + half, rect.y + half)


class _Finder:
    def __init__(
        self, picture: Image.Image, words: list[Word], page: int, size: Size, masked: list[Word]
    ) -> None:
        self._grey, self._words, self._page, self._size = picture.convert("L"), words, page, size
        self._scale = picture.width / size[0]
        self._across, self._down = find_rules(self._grey, self._scale, [w.rect for w in masked])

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
                elif is_walled and _is_tick(rect):
                    if self._is_empty(rect):
                        yield _control(rect, self._size, is_tick=True)
                else:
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
            parts = [replace(rect, top=label.bottom)] if label.top - rect.top < 6 else []
            if any(word.text.endswith(":") and word.rect.right == label.right for word in inside):
                parts.append(replace(rect, left=label.right + 2))
        for part in parts:
            is_roomy = part.height >= _LEAST_HEIGHT and part.width >= _LEAST_WIDTH
            if is_roomy and self._is_empty(part):
                return replace(part, bottom=part.bottom - 0.5)
        return None

    def _is_empty(self, rect: Rect) -> bool:
        """Of light paper, with no writing or picture on it."""
        margin = min(2.5, rect.width / 3, rect.height / 3)
        edges = rect.left + margin, rect.top + margin, rect.right - margin, rect.bottom - margin
        left, top, right, bottom = (round(edge * self._scale) for edge in edges)
        statistics = ImageStat.Stat(self._grey.crop((left, top, right + 1, bottom + 1)))
        has_words = any(rect.holds_centre_of(word.rect) for word in self._words)
        return not has_words and statistics.mean[0] > 200 and statistics.stddev[0] < 22


def _is_tick(rect: Rect) -> bool:
    return rect.width <= _LARGEST_TICK and abs(rect.width - rect.height) < 0.3 * rect.width
