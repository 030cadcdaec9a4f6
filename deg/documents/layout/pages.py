"""From the words found on each page to one text."""

from collections import defaultdict
from collections.abc import Iterator

from deg.documents.geometry import Page, Word
from deg.documents.layout.columns import in_reading_order
from deg.documents.layout.grid import Line, place_on_grid
from deg.documents.layout.hyphens import Dehyphenator
from deg.documents.layout.phrases import Piece, merge_offset_rows, rows_of, spaced


class PagedText:
    """The pages read so far. A blank line parts each from the next."""

    def __init__(self) -> None:
        self.pages: list[Page] = []
        self.words: list[Word] = []
        self.length = 0
        self._parts: list[str] = []
        self._dehyphenator = Dehyphenator()

    @property
    def text(self) -> str:
        return "".join(self._parts)

    def add(self, width: float, height: float, pieces: list[Piece]) -> None:
        if pieces and self.length:
            self._write("\n")
        start = self.length
        self._dehyphenator.learn(piece.text for piece in pieces)
        for line in _lines(pieces, self._dehyphenator):
            margin = self.length
            for column, phrase in line:
                self._write(" " * (margin + column - self.length))
                for index, piece in enumerate(phrase.pieces):
                    self._write(spaced(piece) if index else piece.text)
                    span = (self.length - len(piece.text), self.length)
                    turn = round(piece.angle / 90) % 4
                    self.words.append(Word(span, piece.box, piece.confidence, turn))
            self._write("\n")
        scanned = any(piece.confidence is not None for piece in pieces)
        self.pages.append(Page(len(self.pages) + 1, width, height, (start, self.length), scanned))

    def _write(self, text: str) -> None:
        self._parts.append(text)
        self.length += len(text)


def _lines(pieces: list[Piece], dehyphenator: Dehyphenator) -> Iterator[Line]:
    """The main direction first, then stamps, watermarks and text up the margin."""
    by_angle: dict[int, list[Piece]] = defaultdict(list)
    for piece in pieces:
        by_angle[piece.angle].append(piece)
    groups = sorted(by_angle.values(), key=len, reverse=True)
    stretches = (rows for group in groups for rows in in_reading_order(rows_of(group)))
    for index, rows in enumerate(stretches):
        if index:
            yield []
        yield from place_on_grid(dehyphenator.rejoin(merge_offset_rows(rows)))
