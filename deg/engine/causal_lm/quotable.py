"""Part of a document as the bytes that a model would copy, mapped to the document's offsets."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import cached_property

import regex

from deg.model.causal.copying import Copyable, Stretch
from deg.spans import Span

_LONGEST = 600  # bytes
_UNIT = 4  # characters of a currency or a sign that may be copied before a typed value
_PIECE = re.compile(r"(\s*?[\n\r\f\v]\s*)|[^\S\n\r\f\v]+|.", re.DOTALL)
# A copy cuts no word or number in two, but scripts without spaces may be cut anywhere.
_ATOM = regex.compile(r"(?V1)[[\p{L}\p{M}]&&[\x00-\u0dff\u1e00-\u1fff]]+|\d+|\S\p{M}*")


class Quotable:
    """A line break is one space, as a model writes it within a quotation."""

    def __init__(self, text: str, region: Span) -> None:
        self._text, self._region = text, region
        data = bytearray()
        self._origin: list[int] = []
        """For each byte, the offset of its character in the document."""
        for piece in _PIECE.finditer(text, *region):
            for offset, char in enumerate(" " if piece[1] else piece[0], piece.start()):
                data += (spelled := char.encode(errors="replace"))
                self._origin += [offset] * len(spelled)
        self.data = bytes(data)

    def span(self, stretch: Stretch) -> Span:
        return self._origin[stretch[0]], self._origin[stretch[1] - 1] + 1

    def stretch(self, span: Span) -> Stretch:
        return bisect_left(self._origin, span[0]), bisect_left(self._origin, span[1])

    @cached_property
    def _atoms(self) -> tuple[list[int], set[int]]:
        found = (self.stretch(atom.span()) for atom in _ATOM.finditer(self._text, *self._region))
        atoms = [(start, end) for start, end in found if self.data[start:end].strip()]
        return [start for start, _ in atoms], {end for _, end in atoms}

    def anything(self, is_wanted: Callable[[Span], bool]) -> Copyable:
        starts, ends = self._atoms
        reach = {start: min(start + _LONGEST, len(self.data)) for start in starts}
        return Copyable(self.data, reach, lambda s: s[1] in ends and is_wanted(self.span(s)))

    def only(self, spans: Iterable[Span], typed: bool) -> tuple[Copyable, dict[Stretch, Span]]:
        """Only those spans, and the span of each copy. A `typed` copy may include its unit."""
        meant = {self.stretch(span): span for span in spans}
        meant = {stretch: span for stretch, span in meant.items() if stretch[0] < stretch[1]}
        starts, _ = self._atoms
        for (start, end), span in list(meant.items()) if typed else ():
            before = starts[bisect_left(starts, start) - 1] if starts else start
            unit = self.data[before:start].decode()
            if 0 < len(unit) <= _UNIT and not re.search(r"[\da-z:.,]", unit):
                meant.setdefault((before, end), span)
        reach: dict[int, int] = {}
        for start, end in sorted(meant):
            reach[start] = end
        closers = (b'"', b" ", b"%") if typed else (b'"',)
        return Copyable(self.data, reach, meant.__contains__, closers), meant
