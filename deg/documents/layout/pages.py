"""From the words found on each page to one text, and the blocks over it."""

from deg.documents.geometry import Page, Word
from deg.documents.layout.arrangement import PrintedPage, arranged
from deg.documents.layout.continuation import TablePart, whole_tables
from deg.documents.layout.furniture import TextLine, furniture
from deg.documents.layout.grid import Line, place_on_grid
from deg.documents.layout.hyphens import Dehyphenator
from deg.documents.layout.phrases import Piece, merge_offset_rows, spaced
from deg.documents.layout.printed_table import PrintedTable
from deg.layout.structure import Structure, Table, TableCell
from deg.spans import Span


class PagedText:
    """The pages read so far. A blank line parts each from the next."""

    def __init__(self) -> None:
        self.pages: list[Page] = []
        self.words: list[Word] = []
        self.length = 0
        self._parts: list[str] = []
        self._dehyphenator = Dehyphenator()
        self._lines: list[TextLine] = []
        self._tables: list[TablePart] = []
        self._last_table: PrintedTable | None = None

    @property
    def text(self) -> str:
        return "".join(self._parts)

    @property
    def structure(self) -> Structure:
        fixed = furniture(self._lines)
        return Structure(
            tuple(whole_tables(self._tables, self._lines, fixed)),
            furniture=tuple(line.span for line in fixed),
        )

    def add(self, page: PrintedPage) -> None:
        if page.pieces and self.length:
            self._write("\n")
        start = self.length
        self._dehyphenator.learn(piece.text for piece in page.pieces)
        before, self._last_table = self._last_table, None
        for part in filter(None, arranged(page, before)):
            if self.length > start:
                self._write("\n")
            if isinstance(part, PrintedTable):
                self._add_table(part, None if self._last_table else before)
                self._last_table = part
            else:
                for line in place_on_grid(self._dehyphenator.rejoin(merge_offset_rows(part))):
                    self._add_line(line)
        scanned = any(piece.confidence is not None for piece in page.pieces)
        span = (start, self.length)
        self.pages.append(Page(len(self.pages) + 1, page.width, page.height, span, scanned))

    def _add_line(self, line: Line) -> None:
        margin, spans = self.length, []
        for column, phrase in line:
            self._write(" " * (margin + column - self.length))
            spans.append(self._add_words(phrase.pieces))
        if line:
            box, text = self.words[-1].box, " ".join(phrase.text for _, phrase in line)
            height = (box.top + box.bottom) / 2
            self._lines.append(TextLine((spans[0][0], self.length), text, box.page, height))
        self._write("\n")

    def _add_table(self, table: PrintedTable, before: PrintedTable | None) -> None:
        is_repeated = before is not None and bool(table.header) and table.header == before.header
        may_continue = before is not None and table.take_columns_of(before)
        cells = []
        for row in table.rows:
            column = 0
            for cell in row:
                self._write("\t" * (cell.column - column))
                span = self._add_words(self._dehyphenator.run_on(cell.phrases))
                cells.append(TableCell(span, cell.row, cell.column, cell.rows, cell.columns))
                column = cell.column
            self._write("\n")
        repeated = (table.header_rows or 1) if is_repeated else 0
        self._tables.append(
            TablePart(Table(tuple(cells), table.header_rows), may_continue, repeated)
        )

    def _add_words(self, pieces: list[Piece]) -> Span:
        start = self.length
        for index, piece in enumerate(pieces):
            self._write(spaced(piece) if index else piece.text)
            span = (self.length - len(piece.text), self.length)
            self.words.append(Word(span, piece.box, piece.confidence, round(piece.angle / 90) % 4))
        return start, self.length

    def _write(self, text: str) -> None:
        self._parts.append(text)
        self.length += len(text)
