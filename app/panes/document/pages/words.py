"""Finding a document's words by where they are printed."""

from bisect import bisect_left, bisect_right

from deg.documents import Box, Document, Word
from deg.spans import Span

_OFF_LINE = 8
"""A pointer that has left the words is still taken to be on its own line."""


def nearest(document: Document, point: Box) -> Span | None:
    words = document.words_on(point.page)
    return min(words, key=lambda word: _distance(word, point)).span if words else None


def beside(document: Document, span: Span, step: int) -> Span:
    """The word before (-1) or after (1) a span in the text; at either end, the span itself."""
    words = document.words
    if step > 0:
        index = bisect_left(words, span[1], key=lambda word: word.span[0])
    else:
        index = bisect_right(words, span[0], key=lambda word: word.span[1]) - 1
    return words[index].span if 0 <= index < len(words) else span


def across(document: Document, span: Span, step: int) -> Span:
    """The closest word on the line above (-1) or below (1), which may be on another page."""
    for box in document.boxes(span)[:1]:
        edge, x = box.bottom if step > 0 else box.top, (box.left + box.right) / 2
        words = document.words_on(box.page)
        beyond = [w for w in words if ((w.box.top + w.box.bottom) / 2 - edge) * step > 0]
        if beyond:
            point = Box(box.page, x, edge, x, edge)
            return min(beyond, key=lambda word: _distance(word, point)).span
        page = document.pages[box.page - 1].span
        if (word := beside(document, page, step)) != page:
            return word
    return span


def _distance(word: Word, point: Box) -> float:
    box = word.box
    x = max(0, box.left - point.left, point.left - box.right)
    y = max(0, box.top - point.top, point.top - box.bottom)
    return x * _OFF_LINE + y if word.turn % 2 else x + y * _OFF_LINE
