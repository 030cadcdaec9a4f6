"""Where a document's words are on its pages."""

from __future__ import annotations

from dataclasses import dataclass

from deg.spans import Span


@dataclass(frozen=True, slots=True)
class Box:
    """A rectangle, in fractions of its page as shown, from the top left corner."""

    page: int
    """Counted from 1."""
    left: float
    top: float
    right: float
    bottom: float

    def union(self, other: Box) -> Box:
        return Box(
            self.page,
            min(self.left, other.left),
            min(self.top, other.top),
            max(self.right, other.right),
            max(self.bottom, other.bottom),
        )

    def holds_centre_of(self, other: Box) -> bool:
        x, y = (other.left + other.right) / 2, (other.top + other.bottom) / 2
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def to_dict(self) -> dict[str, float]:
        return {
            "page": self.page,
            "left": round(self.left, 5),
            "top": round(self.top, 5),
            "right": round(self.right, 5),
            "bottom": round(self.bottom, 5),
        }


@dataclass(frozen=True, slots=True)
class Word:
    span: Span
    box: Box
    confidence: float | None = None
    """From 0 to 1 for a word read by OCR, else None."""
    turn: int = 0
    """Quarter turns clockwise from upright, as the page is shown."""

    def part(self, span: Span) -> Box:
        """The box of those of its characters that are in `span`, taking them to be equally wide."""
        start, end = self.span
        if span[0] <= start and end <= span[1]:
            return self.box
        a, b = ((min(max(at, start), end) - start) / (end - start) for at in span)
        if self.turn >= 2:
            a, b = 1 - b, 1 - a
        box = self.box
        if self.turn % 2:
            height = box.bottom - box.top
            return Box(box.page, box.left, box.top + a * height, box.right, box.top + b * height)
        width = box.right - box.left
        return Box(box.page, box.left + a * width, box.top, box.left + b * width, box.bottom)


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    """Counted from 1."""
    width: float
    """As shown, after any rotation: points for a PDF, pixels for an image."""
    height: float
    span: Span
    """Its part of the text, which is empty for a blank page."""
    scanned: bool = False
    """Whether any of it was read by OCR."""
