"""Styled runs of text, paragraph marks and cell marks, gathered into blocks."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from deg.documents.context import ReadContext
from deg.documents.document import Document
from deg.documents.formats import FileKind
from deg.documents.layout.blocks import Block, Heading
from deg.documents.layout.scripts import Script, TextRun, join_runs
from deg.documents.layout.tables import paragraph_lines
from deg.documents.layout.writing import write
from deg.documents.omissions import Omission, omission_notes
from deg.documents.richtext.row_tables import RowFormat, RowTable
from deg.documents.symbol_fonts import symbol_text

BLACK, WHITE = "000000", "FFFFFF"
_DEEPEST_TABLE = 16


class TextStyle(NamedTuple):
    font: str = ""
    script: Script = Script.BASELINE
    is_deleted: bool = False
    is_hidden: bool = False
    is_struck: bool = False
    colour: str | None = None
    """As RRGGBB. None is the automatic colour, which stands out on any shading."""
    shading: str | None = None
    highlight: str | None = None

    def omission(self, background: str | None) -> Omission | None:
        """`background` is the colour behind the paragraph, if that is known."""
        if self.is_deleted:
            return Omission.DELETED
        colour = self.colour or (BLACK if self.highlight else None)
        if self.is_hidden or (colour and colour == (self.highlight or self.shading or background)):
            return Omission.HIDDEN
        return Omission.STRUCK if self.is_struck else None


class ParagraphStyle(NamedTuple):
    depth: int = 0
    """How many tables it is in."""
    is_heading: bool = False
    shading: str | None = None


@dataclass
class Stories:
    """What one document's stories share: its body, headers, notes, text boxes and cells."""

    context: ReadContext
    omissions: set[Omission] = field(default_factory=set)
    length: int = 0

    def count(self, characters: int) -> None:
        self.length += characters
        self.context.check_length(self.length)

    def document(self, stories: list[list[Block]], kind: FileKind, *notes: str) -> Document:
        """A story that repeats another, as most sections' headers do, is given once."""
        distinct = {repr(blocks): blocks for blocks in stories}.values()
        written = write(block for blocks in distinct for block in (*blocks, ""))
        name = self.context.name
        return written.document(name, kind, (*notes, *omission_notes(name, self.omissions)))


class Story:
    def __init__(self, stories: Stories, background: str | None = None) -> None:
        """`background` is the colour behind it, or None where a picture or a shape may be."""
        self._stories, self._background = stories, background
        stories.count(1)  # so that empty cells, which a file can repeat, count towards the limit
        self._blocks: list[Block] = []
        self._tables: list[RowTable] = []
        self._runs: list[tuple[str, TextStyle]] = []
        self._boxes: list[Block] = []

    def add(self, text: str, style: TextStyle) -> None:
        self._runs.append((text, style))
        self._stories.count(len(text))

    def add_box(self, blocks: list[Block]) -> None:
        """A text box, which follows the paragraph that it is anchored in."""
        self._boxes += ["", *blocks, ""]

    def add_block(self, block: Block) -> None:
        self._at(0).append(block)

    def end_paragraph(self, style: ParagraphStyle, marker: str = "") -> None:
        self.add("\n", TextStyle())  # so that empty paragraphs count towards the limit
        # A table's style may shade any of its cells.
        background = style.shading or (None if style.depth else self._background)
        lines = paragraph_lines(join_runs(self._seen(background)).removesuffix("\n"))
        if marker and lines[0]:
            lines[0] = f"{marker} {lines[0]}"
        blocks = self._at(style.depth)
        if style.is_heading and lines[0]:
            blocks += ["", Heading(lines.pop(0))]
        blocks += [*lines, *self._boxes]
        self._runs, self._boxes = [], []

    def end_cell(self, depth: int) -> None:
        self._at(max(depth, 1))
        self._tables[-1].end_cell()

    def end_row(self, depth: int, row: RowFormat) -> None:
        self._at(max(depth, 1))
        self._tables[-1].end_row(row)

    def blocks(self) -> list[Block]:
        """Ends the story."""
        if self._runs or self._boxes:
            self.end_paragraph(ParagraphStyle())
        return self._at(0)

    def _seen(self, background: str | None) -> list[TextRun]:
        seen: list[TextRun] = []
        for style, runs in groupby(self._runs, key=lambda run: run[1]):
            units = "".join(text for text, _ in runs).encode("utf-16", "surrogatepass")
            text = symbol_text(units.decode("utf-16", "replace"), style.font)
            if (omission := style.omission(background)) is not None:
                if text.strip():
                    self._stories.omissions.add(omission)
                text = "" if style.is_deleted else "".join(c for c in text if c in "\t\n")
            seen.append((text, style.script))
        return seen

    def _at(self, depth: int) -> list[Block]:
        """Where blocks go that are in so many tables. Deeper tables are closed."""
        while len(self._tables) > depth:
            grid = self._tables.pop().grid()
            (self._tables[-1].open_cell if self._tables else self._blocks).append(grid)
        while len(self._tables) < min(depth, _DEEPEST_TABLE):
            self._tables.append(RowTable())
        return self._tables[-1].open_cell if self._tables else self._blocks
