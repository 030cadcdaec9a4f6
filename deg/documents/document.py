"""What reading a file gives."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from deg.documents.formats import FileKind
from deg.documents.geometry import Box, Page, Word
from deg.layout.structure import Structure
from deg.spans import Span

_APART = re.compile(r"[\n\t]|\s\s")


@dataclass(frozen=True)
class Attachment:
    """A file inside a mail or a PDF, which `read_document(its.data, name=its.name)` reads."""

    name: str
    data: bytes = field(repr=False)

    @staticmethod
    def named(name: str, data: bytes) -> Attachment:
        """With the sender's name for it made safe to show, and free of folders."""
        last = re.split(r"[/\\]", name)[-1]
        safe = "".join(char for char in last if char.isprintable()).strip(" .")
        return Attachment(safe[-200:] or "attachment", data)


@dataclass(frozen=True)
class Document:
    name: str
    text: str
    """Plain text is as saved, line endings included, without a byte-order mark."""
    notes: tuple[str, ...] = ()
    """Assumptions made in reading it, as sentences for the user."""
    kind: FileKind = FileKind.TEXT
    pages: tuple[Page, ...] = field(default=(), repr=False)
    """Only PDFs and images have pages, words and a source."""
    words: tuple[Word, ...] = field(default=(), repr=False)
    """In the order of the text."""
    attachments: tuple[Attachment, ...] = ()
    source: bytes | None = field(default=None, repr=False)
    """The file's bytes, from which `render_page` draws."""
    password: str | None = field(default=None, repr=False, compare=False)
    """What opens `source`. It is never stored."""
    typed_values: tuple[tuple[Span, float | str], ...] = field(default=(), repr=False)
    """What a cell holds, by the span that shows it: a number, or a date or time in ISO 8601."""
    structure: Structure = field(default_factory=Structure, repr=False)
    """What the file's format knows. The engine finds the rest in the text."""

    def text_only(self) -> Document:
        """What the engine reads: no pages, bytes, attachments or password."""
        return Document(
            self.name, self.text, typed_values=self.typed_values, structure=self.structure
        )

    def words_in(self, span: Span) -> tuple[Word, ...]:
        """The words that share a character with the span."""
        if span[0] >= span[1]:
            return ()
        first = bisect_right(self.words, span[0], key=lambda word: word.span[1])
        return self.words[first : bisect_left(self.words, span[1], key=lambda word: word.span[0])]

    def words_on(self, page: int) -> tuple[Word, ...]:
        return self.words_in(self.pages[page - 1].span) if 0 < page <= len(self.pages) else ()

    def boxes(self, span: Span) -> tuple[Box, ...]:
        """A box for each printed line or table cell that the span covers."""
        boxes: list[Box] = []
        before: Word | None = None
        for word in self.words_in(span):
            if before is None or self._are_apart(before, word):
                boxes.append(word.part(span))
            else:
                boxes[-1] = boxes[-1].union(word.part(span))
            before = word
        return tuple(boxes)

    def _are_apart(self, before: Word, word: Word) -> bool:
        a, b = before.box, word.box
        is_level = a.left < b.right and b.left < a.right if word.turn % 2 else _is_level(a, b)
        if not is_level:  # as in a wrapped cell, which is one line of the text
            return True
        if before.span[1] < word.span[0]:
            return bool(_APART.search(self.text, before.span[1], word.span[0]))
        return self.text[word.span[0]] != ","  # the two halves of a word that a line's end broke

    def confidence(self, span: Span) -> float | None:
        """The OCR confidence of the span's least certain word; None if none came from OCR."""
        scores = (word.confidence for word in self.words_in(span))
        return min((score for score in scores if score is not None), default=None)

    def span_at(self, page: int, x: float, y: float, reach: float = 0.004) -> Span | None:
        """The word nearest a point, if within `reach`; all in fractions of the page."""

        def distance(word: Word) -> float:
            box = word.box
            return max(box.left - x, x - box.right, box.top - y, y - box.bottom)

        nearest = min(self.words_on(page), key=distance, default=None)
        return nearest.span if nearest is not None and distance(nearest) <= reach else None

    def span_in(self, box: Box) -> Span | None:
        """From the first to the last word that a dragged rectangle takes in."""
        taken = [word for word in self.words_on(box.page) if _takes(box, word.box)]
        return (taken[0].span[0], taken[-1].span[1]) if taken else None

    def to_dict(self, with_bytes: bool = True) -> dict[str, Any]:
        """Versioned JSON. Without `with_bytes`, the source and attachments are left out."""
        from deg.documents.storage import encode

        return encode(self, with_bytes)

    @staticmethod
    def from_dict(data: Mapping[str, Any], source: bytes | None = None) -> Document:
        """Raises `DocumentError`. `source` is for bytes that were stored apart."""
        from deg.documents.storage import decode

        return decode(data, source)


def _is_level(a: Box, b: Box) -> bool:
    shared = min(a.bottom, b.bottom) - max(a.top, b.top)
    return shared >= 0.4 * min(a.bottom - a.top, b.bottom - b.top)


def _takes(dragged: Box, word: Box) -> bool:
    """A drag may be a thin stroke through a line, but grazing a neighbour does not take it."""

    def enough(a: float, b: float, start: float, end: float) -> bool:
        a, b = sorted((a, b))
        shared = min(b, end) - max(a, start)
        return shared >= 0 and shared >= 0.4 * min(b - a, end - start)

    return enough(dragged.left, dragged.right, word.left, word.right) and enough(
        dragged.top, dragged.bottom, word.top, word.bottom
    )
