"""Writes blocks out as one text. A table's row is one line, with a tab between its cells."""

from collections.abc import Iterable
from dataclasses import dataclass

from deg.documents.document import Attachment, Document
from deg.documents.formats import FileKind
from deg.documents.layout.blocks import Block, Grid, Heading, LabelledValue
from deg.documents.layout.regions import Region, regions
from deg.layout.structure import Pair, Structure, Table, TableCell
from deg.spans import Span


@dataclass(frozen=True)
class WrittenText:
    text: str
    structure: Structure
    typed_values: tuple[tuple[Span, float | str], ...]

    def document(
        self,
        name: str,
        kind: FileKind,
        notes: Iterable[str] = (),
        attachments: Iterable[Attachment] = (),
    ) -> Document:
        return Document(
            name,
            self.text,
            tuple(notes),
            kind,
            attachments=tuple(attachments),
            typed_values=self.typed_values,
            structure=self.structure,
        )


def write(blocks: Iterable[Block], start: int = 0) -> WrittenText:
    """With no blank line at either end, nor two together. Spans count from `start`."""
    writer = _Writer(start)
    writer.add(blocks)
    structure = Structure(
        tuple(writer.tables), tuple(writer.pairs), headings=tuple(writer.headings)
    )
    return WrittenText("".join(writer.parts), structure, tuple(writer.typed_values))


class _Writer:
    def __init__(self, start: int) -> None:
        self.parts: list[str] = []
        self.tables: list[Table] = []
        self.pairs: list[Pair] = []
        self.headings: list[Span] = []
        self.typed_values: list[tuple[Span, float | str]] = []
        self._length = start
        self._is_parted = False

    def add(self, blocks: Iterable[Block | Region]) -> None:
        for block in blocks:
            if isinstance(block, Grid):
                self.add(regions(block))
            elif isinstance(block, Region):
                self._table(block)
            elif isinstance(block, Heading):
                if block.text:
                    self.headings.append(self._line(block.text))
            elif isinstance(block, LabelledValue):
                start, end = self._line(f"{block.label}: {block.text}")
                value = (end - len(block.text), end)
                self.pairs.append(Pair((start, start + len(block.label)), value))
                if block.typed is not None:
                    self.typed_values.append((value, block.typed))
            elif block:
                self._line(block)
            else:
                self._is_parted = bool(self.parts)

    def _line(self, text: str) -> Span:
        self.parts.append("\n" * self._is_parted + text + "\n")
        self._length += len(self.parts[-1])
        self._is_parted = False
        return self._length - len(text) - 1, self._length - 1

    def _table(self, region: Region) -> None:
        cells: list[TableCell] = []
        for row in region.rows:
            texts = [""] * (row[-1].column + 1)
            for cell in row:
                texts[cell.column] = str(cell.blocks[0])
            start, _ = self._line("\t".join(texts))
            for cell in row:
                # Each column before it ends in one tab.
                span = (start + cell.column, start + cell.column + len(texts[cell.column]))
                start += len(texts[cell.column])
                cells.append(TableCell(span, cell.row, cell.column, cell.rows, cell.columns))
                if cell.typed is not None:
                    self.typed_values.append((span, cell.typed))
        if len(region.rows) > 1 and any(cell.column for cell in cells):
            self.tables.append(Table(tuple(cells), region.header_rows))
