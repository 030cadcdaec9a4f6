"""The highlights and tags of one page, in pixels from its corner.

Paper is light in both themes, so whatever has to stand out from it takes the light theme's ink.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter, QPen

from deg.documents import Document

from ....presentation.highlights import Highlights
from ....widgets.symbols import paint_box
from ....widgets.theme import LIGHT, mix, theme
from ..tags import PlacedHighlight, TagStyle, paint_highlight
from .geometry import on_page, padded
from .ink_map import InkMap
from .tag_placer import TagPlacer

_AT_A_TIME = 48
"""Placings in one turn of the event loop, which a crowded page would otherwise hold up."""


class PageOverlay:
    def __init__(
        self, document: Document, number: int, highlights: Highlights, size: QSizeF
    ) -> None:
        start, end = document.pages[number - 1].span
        self.highlights, self.size = highlights, size
        self.style: TagStyle | None = None
        """None until tags are wanted."""
        self._placer: TagPlacer | None = None
        self._waiting: deque[tuple[int, bool]] = deque()
        self._placed = [
            PlacedHighlight(highlight, [padded(on_page(box, size)) for box in boxes])
            for highlight in highlights.within((start, end))
            if (
                boxes := document.boxes(
                    (max(start, highlight.span[0]), min(end, highlight.span[1]))
                )
            )
        ]

    @property
    def is_settled(self) -> bool:
        return not self._waiting

    def begin_tags(self, style: TagStyle, ink: InkMap, before: "PageOverlay | None") -> None:
        """Every tag gets room for its confidence first, then for its name if that hides little."""
        highlights = [box for each in self._placed for box in each.boxes]
        self.style, self._placer = style, TagPlacer(self.size, ink, highlights, len(self._placed))
        # After a correction the tags stay put. With new highlights, all are placed afresh.
        known: dict[str, PlacedHighlight] = {}
        if before and before.is_settled and len(before._placed) >= len(self._placed):
            known = {each.highlight.pointer: each for each in before._placed if each.tag}
        for index, each in enumerate(self._placed):
            if (old := known.get(each.highlight.pointer)) and old.tag and old.boxes == each.boxes:
                kept = replace(old, highlight=each.highlight)
                if style.width(kept.shown) == old.tag.width():
                    self._keep(index, kept)
        untagged = [
            index
            for index, each in enumerate(self._placed)
            if each.tag is None and not each.highlight.is_continuation
        ]
        self._waiting.extend((index, first) for first in (True, False) for index in untagged)

    def place_some(self) -> None:
        for _ in range(min(_AT_A_TIME, len(self._waiting))):
            index, first = self._waiting.popleft()
            # A passage's name is also its answer, which is printed nowhere else.
            short = first and not self._placed[index].highlight.is_passage
            self._keep(index, self._tagged(index, short=short, insist=first))

    def placed(self, selection: str | None) -> list[PlacedHighlight]:
        """The selected field is named even where that hides print."""
        return [
            self._tagged(index, short=False, insist=True)
            if each.is_short and each.highlight.pointer == selection
            else each
            for index, each in enumerate(self._placed)
        ]

    def _keep(self, index: int, placed: PlacedHighlight) -> None:
        self._placed[index] = placed
        if self._placer and placed.tag is not None:
            self._placer.take(index, placed.tag)

    def _tagged(self, index: int, *, short: bool, insist: bool) -> PlacedHighlight:
        """As it was, if there is no place for such a tag."""
        assert self.style and self._placer
        wanted = replace(self._placed[index], is_short=short)
        size = QSizeF(self.style.width(wanted.shown), self.style.height)
        tag = self._placer.find(index, wanted.boxes[0], size, insist=insist)
        return self._placed[index] if tag is None else replace(wanted, tag=tag)


def paint_highlights(
    painter: QPainter, placed: Sequence[PlacedHighlight], style: TagStyle, selection: str | None
) -> None:
    for each in placed:
        selected = each.highlight.pointer == selection
        for box in each.boxes:
            paint_highlight(painter, each.highlight, box, selected)
            if selected and theme().is_dark:
                ring = QPen(LIGHT.ink(each.highlight.entry.hue), 1.5)
                paint_box(painter, box.adjusted(-1, -1, 1, 1), 3, None, ring)
        if each.tag is not None:
            _paint_stem(painter, each.tag, each.boxes[0], each.highlight.entry.hue)
    for each in placed:
        if each.tag is not None:
            # Dark stands out on paper, so in the dark theme it is the selected tag that is dark.
            reverse = (each.highlight.pointer == selection) != theme().is_dark
            style.paint_tag(painter, each.shown, each.tag, reverse)
            # An edge tells a tag from the print around it.
            paint_box(
                painter,
                each.tag.adjusted(0.5, 0.5, -0.5, -0.5),
                3.5,
                None,
                QPen(mix(LIGHT.surface, LIGHT.hue(each.highlight.entry.hue), 0.6), 1),
            )


def _paint_stem(painter: QPainter, tag: QRectF, box: QRectF, hue: int) -> None:
    """To a corner, where it strikes through no letters on its way."""
    inside = tag.adjusted(4, 0, -4, 0)
    corners = box.bottomLeft(), box.bottomRight(), box.topLeft(), box.topRight()
    stems = [QLineF(_closest(inside, corner), corner) for corner in corners]
    if not tag.adjusted(-3, -3, 3, 3).intersects(box):
        painter.setPen(QPen(LIGHT.hue(hue), 1))
        painter.drawLine(min(stems, key=QLineF.length))


def _closest(rect: QRectF, point: QPointF) -> QPointF:
    return QPointF(
        min(max(point.x(), rect.left()), rect.right()),
        min(max(point.y(), rect.top()), rect.bottom()),
    )
