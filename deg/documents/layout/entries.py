"""What a form holds: its fields, and the entries that they make with their labels."""

import re
from dataclasses import dataclass, replace

from deg.documents.layout.phrases import Phrase, Piece, upright

_SENTENCE_END = re.compile(r".*(?:[a-z]{3}|[)”])[.?:]\*?")


@dataclass(eq=False)
class Field:
    """A place where something is written or ticked. Lengths are as in `phrases`."""

    left: float
    top: float
    right: float
    bottom: float
    pieces: list[Piece]
    tip: Piece | None = None
    """Its tool tip, as one piece that is not printed."""
    is_tick: bool = False
    is_printed: bool = False
    """Whether it is only text that stands on a rule, and so may be no field at all."""

    @staticmethod
    def around(pieces: list[Piece]) -> "Field":
        top = min(piece.middle - piece.size / 2 for piece in pieces)
        bottom = max(piece.middle + piece.size / 2 for piece in pieces)
        left, right = min(piece.left for piece in pieces), max(piece.right for piece in pieces)
        return Field(left, top, right, bottom, pieces)

    def turned(self, angle: int) -> "Field":
        """From the page as shown to where text in that direction is upright."""
        (x0, y0), (x1, y1) = (
            upright(self.left, self.top, angle),
            upright(self.right, self.bottom, angle),
        )
        return replace(
            self, left=min(x0, x1), top=min(y0, y1), right=max(x0, x1), bottom=max(y0, y1)
        )

    def is_level_with(self, phrase: Phrase) -> bool:
        return self.top - 0.15 * phrase.size < phrase.middle < self.bottom + 0.15 * phrase.size


@dataclass(eq=False)
class Entry:
    """A label and its value, which are written together wherever each was printed."""

    label: list[Piece]
    value: list[Piece]
    left: float
    right: float
    middle: float

    @property
    def words(self) -> list[Piece]:
        *start, last = self.label
        if not last.text.rstrip("*").endswith((":", "?")):
            is_sentence = _SENTENCE_END.fullmatch(last.text) and len(start) > 1
            last = replace(last, text=last.text[: -1 if is_sentence else None] + ":")
        return [*start, last, *self.value]

    def as_piece(self) -> Piece:
        text = " ".join(word.text for word in self.words)
        piece = replace(self.label[0], text=text, words=tuple(self.words))
        return replace(piece, left=self.left, right=self.right, middle=self.middle)


@dataclass(frozen=True)
class Tick:
    question: list[Piece]
    option: list[Piece]
    is_ticked: bool


def first_sentence(lines: list[Phrase]) -> list[Piece]:
    """Instructions often follow a label."""
    pieces = [piece for line in lines for piece in line.pieces]
    for at, piece in enumerate(pieces[1:-1], 1):
        if _SENTENCE_END.fullmatch(piece.text) and pieces[at + 1].text[0].isupper():
            return pieces[: at + 1]
    return pieces
