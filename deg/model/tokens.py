"""A document as RoBERTa's tokens, and the windows in which it is read."""

import json
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import ByteLevelBPETokenizer

from deg.layout.text_layout import TextLayout
from deg.layout.view import INSERTED, readable, view_of
from deg.spans import Span

Ints = NDArray[np.int64]

BEGIN, END = 0, 2
"""The ids of <s> and </s>."""
GAP = 1666
"""The id of " ...", which stands where a passage leaves text out."""

WINDOW = 384
_OVERLAP = 48
_WORD = 5  # tokens


class Vocabulary:
    """Built without special tokens, so that "</s>" in a user's text is ordinary text."""

    def __init__(self, folder: Path) -> None:
        # Given paths, the library holds the GIL while it parses them, which stalls the window.
        lines = (folder / "merges.txt").read_text("utf-8").split("\n")
        merges = [line.partition(" ")[::2] for line in lines if line and "#version" not in line]
        self._bpe = ByteLevelBPETokenizer(json.loads((folder / "vocab.json").read_bytes()), merges)

    def ids(self, text: str) -> list[int]:
        return list(self._bpe.encode(readable(text)).ids)

    def located(self, text: str) -> tuple[list[int], list[Span]]:
        encoding = self._bpe.encode(text)
        return encoding.ids, encoding.offsets


@dataclass(frozen=True)
class Window:
    """Tokens `start` to `stop` are read together; those in `core` are scored by this window."""

    start: int
    stop: int
    core: Span


class Tokens:
    def __init__(self, layout: TextLayout, vocabulary: Vocabulary) -> None:
        self.layout = layout
        self.view = view_of(layout)
        self.ids, self.view_spans = vocabulary.located(self.view.text)
        spans = [self._origin(span) for span in self.view_spans]
        self.spans: Ints = np.array(spans, np.int64).reshape(-1, 2)
        self.is_real = self.spans[:, 0] != INSERTED
        """False for white space and for the marks and headers that the view put in."""
        self._real = np.flatnonzero(self.is_real) if self.is_real.any() else np.zeros(1, np.int64)
        self._starts, self._ends = self.spans[self._real].T.copy()

    def __len__(self) -> int:
        return len(self.ids)

    def _origin(self, span: Span) -> Span:
        text, origin = self.view.text, self.view.origin
        kept = [origin[at] for at in range(*span) if origin[at] != INSERTED and text[at] != " "]
        return (kept[0], kept[-1] + 1) if kept else (INSERTED, INSERTED)

    def covering(self, span: Span) -> tuple[int, int]:
        """The first and last tokens of a span of the document."""
        first = min(int(np.searchsorted(self._ends, span[0], "right")), len(self._real) - 1)
        last = max(int(np.searchsorted(self._starts, span[1], "left")) - 1, first)
        return int(self._real[first]), int(self._real[last])

    def stretch(self, span: Span) -> tuple[int, int]:
        """A span's tokens as a range, with the line break or header that the view put before."""
        first, last = self.covering(span)
        place = int(np.searchsorted(self._real, first))
        return int(self._real[place - 1]) + 1 if place else 0, last + 1

    def word(self, at: int) -> range:
        """The token and those that no space parts from it, as far as an ordinary word reaches."""

        def is_joined(place: int) -> bool:
            edge = self.view_spans[place - 1][1]
            return len(self.view.text[edge - 1 : edge + 1].strip()) == 2

        first, stop = at, at + 1
        while first > max(at - _WORD, 0) and is_joined(first):
            first -= 1
        while stop < min(at + _WORD + 1, len(self)) and is_joined(stop):
            stop += 1
        return range(first, stop)

    def viewed(self, span: Span) -> str:
        """A span as the view shows it."""
        start, stop = self.stretch(span)
        return self.view.text[self.view_spans[start][0] : self.view_spans[stop - 1][1]].strip()

    def span(self, first: int, last: int) -> Span:
        return int(self.spans[first, 0]), int(self.spans[last, 1])

    def windows(self) -> list[Window]:
        """Evenly sized windows that overlap and together reach the last token."""
        count = max(-(-(len(self) - _OVERLAP) // (WINDOW - _OVERLAP)), 1)
        step = (len(self) - _OVERLAP) / count
        edges = [0, *(round(n * step) + _OVERLAP // 2 for n in range(1, count)), len(self)]
        return [
            Window(max(a - _OVERLAP // 2, 0), min(b + _OVERLAP // 2, len(self)), (a, b))
            for a, b in pairwise(edges)
        ]
