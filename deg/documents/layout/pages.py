"""From the words found on each page to one text, and the blocks over it."""

from deg.documents.geometry import Page, Word
from deg.documents.layout.arrangement import Arrangement, PrintedPage, arranged
from deg.documents.layout.continuation import TablePart, whole_tables
from deg.documents.layout.furniture import TextLine, furniture
from deg.documents.layout.grid import Line, place_on_grid
from deg.documents.layout.hyphens import Dehyphenator
from deg.documents.layout.phrases import Piece, merge_offset_rows, spaced
from deg.documents.layout.printed_table import PrintedTable
from deg.layout.structure import Choice, Pair, Structure, Table, TableCell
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
        self._pairs: list[Pair] = []
        self._choices: list[Choice] = []
        self._last_table: PrintedTable | None = None

    @property
    def text(self) -> str:
        return "".join(self._parts)

    @property
    def structure(self) -> Structure:
        fixed = furniture(self._lines)
        return Structure(
            tuple(whole_tables(self._tables, self._lines, fixed, self.text)),
            tuple(sorted(self._pairs, key=lambda pair: pair.label)),
            tuple(sorted(self._choices, key=lambda choice: choice.option)),
            furniture=tuple(line.span for line in fixed),
        )

    def add(self, page: PrintedPage) -> None:
        if page.pieces and self.length:
            self._write("\n")
        start, first_part = self.length, len(self._parts)
        self._dehyphenator.learn(piece.text for piece in page.pieces)
        before = self._last_table
        self._last_table = None if page.pieces else before  # a blank page parts no table
        arrangement, first_word = arranged(page, before), len(self.words)
        for part in filter(None, arrangement.parts):
            if self.length > start:
                self._write("\n")
            if isinstance(part, PrintedTable):
                self._add_table(part, None if self._last_table else before)
                self._last_table = part
            else:
                for line in place_on_grid(self._dehyphenator.rejoin(merge_offset_rows(part))):
                    self._add_line(line)
        if arrangement.entries or arrangement.ticks:
            self._add_form(
                arrangement, self.words[first_word:], "".join(self._parts[first_part:]), start
            )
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

    def _add_form(self, page: Arrangement, words: list[Word], text: str, start: int) -> None:
        """`text` is the page's, which begins at `start`."""
        spans = {word.box: word.span for word in words}

        def span_of(pieces: list[Piece], otherwise: int = 0) -> Span:
            """Of as many of them as are written one after the other, without a closing colon."""
            found = [spans[piece.box] for piece in pieces if piece.box in spans]
            first, end = found[0] if found else (otherwise, otherwise)
            for following, after in found[1:]:
                if following < end or text[end - start : following - start].strip():
                    break
                end = after
            return first, end - (end - first > 1 and text[end - start - 1] == ":")

        for entry in page.entries:
            label = span_of(entry.label)
            self._pairs.append(Pair(label, span_of(entry.value, spans[entry.label[-1].box][1])))
        for tick in page.ticks:
            option = span_of(tick.option)
            self._choices.append(Choice(span_of(tick.question, option[0]), option, tick.is_ticked))

    def _add_words(self, pieces: list[Piece]) -> Span:
        start = self.length
        for index, piece in enumerate(word for each in pieces for word in each.words or (each,)):
            self._write(spaced(piece) if index else piece.text)
            span = (self.length - len(piece.text), self.length)
            self.words.append(Word(span, piece.box, piece.confidence, round(piece.angle / 90) % 4))
        return start, self.length

    def _write(self, text: str) -> None:
        self._parts.append(text)
        self.length += len(text)
