"""The one place that converts between offsets in a Python string and positions in Qt.

Qt counts UTF-16 units, gives CRLF one position, and drops or garbles some characters. So an editor
is handed a stand-in for the text, made only of characters that Qt leaves alone.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate, pairwise
from operator import add

from deg.project.revisions import TextEdit
from deg.spans import Span

LONGEST_PARAGRAPH = 3000
"""Qt lays a paragraph out whole, so a longer one is shown folded into several."""

_BREAKS = "\n\r\x0b\x0c\x85\u2028\u2029"
_STAND_INS = {
    **{chr(code): chr(0x2400 + code) for code in range(0x20) if chr(code) != "\t"},
    **dict.fromkeys(_BREAKS, "\n"),
    "\x7f": "\u2421",
    "\ufeff": "\u2060",
}
_AWKWARD = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f\x85\u2028\u2029\ud800-\udfff\ufdd0\ufdd1\ufeff\ufffc\ufffe\uffff]"
)
_CRLF = re.compile("\r\n")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def units(text: str) -> int:
    """The length of a text to Qt."""
    return len(text) if text.isascii() else len(text) + len(_ASTRAL.findall(text))


def stand_in(text: str) -> str:
    text = text.replace("\r\n", "\n")
    return _AWKWARD.sub(lambda found: _STAND_INS.get(found.group(), "\ufffd"), text)


class Projection:
    """`folds` are the offsets before which a line break is shown that the text does not have."""

    def __init__(self, text: str, folds: Iterable[int] = ()) -> None:
        self.text = text
        self.folds = _fold(text, folds)
        # By where it ends, the length of each CRLF (2) and each character that Qt counts twice (1).
        self._uneven = {found.end(): 2 for found in _CRLF.finditer(text)}
        if not text.isascii():
            self._uneven |= {found.end(): 1 for found in _ASTRAL.finditer(text)}
        gains = {end: 1 if length == 1 else -1 for end, length in self._uneven.items()}
        for fold in self.folds:
            gains[fold] = gains.get(fold, 0) + 1
        # After each irregularity the two counts run in step again, from these pairs.
        self._offsets = [0, *sorted(gains)]
        drifts = accumulate(gains.get(offset, 0) for offset in self._offsets)
        self._positions: list[int] = list(map(add, self._offsets, drifts))

    @cached_property
    def shown(self) -> str:
        edges = [0, *self.folds, len(self.text)]
        return "\n".join(stand_in(self.text[a:b]) for a, b in pairwise(edges))

    @cached_property
    def paragraphs(self) -> list[str]:
        return self.shown.split("\n")

    def position(self, offset: int) -> int:
        """Where the character at `offset` starts."""
        if self._uneven.get(offset + 1) == 2:
            offset -= 1  # Qt has no place between CR and LF.
        index = bisect_right(self._offsets, offset) - 1
        return self._positions[index] + offset - self._offsets[index]

    def positions(self, span: Span) -> Span:
        """The positions around a span's characters, with no fold at either end."""
        start, end = span
        if start == end:
            return self.position(start), self.position(start)
        end += self._uneven.get(end + 1) == 2
        return self.position(start), self.position(end) - self.is_fold(end)

    def offset(self, position: int) -> int:
        index = bisect_right(self._positions, position) - 1
        offset = self._offsets[index] + position - self._positions[index]
        if index + 1 < len(self._offsets):
            following = self._offsets[index + 1]
            if position >= self._positions[index + 1] - self.is_fold(following):
                return following
            offset = min(offset, following - self._uneven.get(following, 0))
        return min(offset, len(self.text))

    def is_fold(self, offset: int) -> bool:
        index = bisect_left(self.folds, offset)
        return self.folds[index : index + 1] == [offset]

    def after(self, edit: TextEdit) -> "Projection":
        """Folds stay where they were, so that typing does not reflow the rest of a paragraph."""
        shift = len(edit.new) - len(edit.old)
        kept = [
            fold if fold <= edit.start else fold + shift
            for fold in self.folds
            if not edit.start < fold <= edit.end
        ]
        return Projection(edit.applied_to(self.text), kept)


def _fold(text: str, wanted: Iterable[int]) -> list[int]:
    kept = sorted({at for at in wanted if 0 < at < len(text) and text[at - 1] not in _BREAKS})
    folds: list[int] = []
    for start, end in pairwise([0, *kept, len(text)]):
        if start:
            folds.append(start)
        while end - start > LONGEST_PARAGRAPH:
            window = text[start : start + LONGEST_PARAGRAPH + 1]
            last_break = max(map(window.rfind, _BREAKS))
            if last_break >= 0:
                start += last_break + 1
            else:
                start += _natural_end(window[: LONGEST_PARAGRAPH * 2 // 3])
                folds.append(start)
    return folds


def _natural_end(text: str) -> int:
    for ending in (". ", "。", " ", ","):
        if (found := text.rfind(ending, len(text) // 2)) >= 0:
            return found + len(ending)
    return len(text)
