"""Word documents, as they read with every tracked change accepted.

python-docx opens the package. Its paragraphs leave out text boxes, content controls and
insertions, so the XML is walked here.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from itertools import islice
from zipfile import ZipFile

from docx.opc.package import OpcPackage
from docx.oxml.parser import parse_xml
from lxml import etree

from deg import limits
from deg.documents.context import ReadContext
from deg.documents.document import Attachment, Document
from deg.documents.formats import FileKind
from deg.documents.layout.blocks import WIDEST_SPAN, Block, Cell, Grid, Heading
from deg.documents.layout.scripts import Script, TextRun, join_runs
from deg.documents.layout.tables import paragraph_lines
from deg.documents.layout.writing import write
from deg.documents.office.numbering import Numbering
from deg.documents.office.package import damage_reported, open_package, part_sizes
from deg.documents.office.word_styles import RunStyle, Styles, W, is_on, setting
from deg.documents.omissions import Omission, omission_notes
from deg.documents.symbol_fonts import symbol_text

_Element = etree._Element

_MARKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A Fallback repeats its Choice for older programs.
_SKIPPED = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "instrText", "rt"}
_EQUATION_SCRIPTS = {"sup": Script.SUPER, "sub": Script.SUB}
_PARAGRAPH = re.compile(rb"<(?:\w+:)?p[\s/>]")


def read(data: bytes, context: ReadContext) -> Document:
    sizes = part_sizes(data, context)
    if any(size > limits.MAX_MARKUP_BYTES for name, size in sizes.items() if name.endswith(".xml")):
        most = limits.MAX_MARKUP_BYTES >> 20
        raise context.refusal(f"has more than the limit of {most} MiB of XML")
    with damage_reported(context):
        package = open_package(data, context)
        _check_paragraphs(package, context)
        return _document(OpcPackage.open(package), context)


def _check_paragraphs(package: BytesIO, context: ReadContext) -> None:
    """Before it is parsed, since empty ones add nothing to the length of the text."""
    with ZipFile(package) as archive:
        parts = (archive.read(name) for name in archive.namelist() if name.endswith(".xml"))
        found = (paragraph for part in parts for paragraph in _PARAGRAPH.finditer(part))
        if any(islice(found, limits.MAX_PARAGRAPHS, None)):
            raise context.refusal(
                f"has more paragraphs than the limit of {limits.MAX_PARAGRAPHS:,}"
            )


def _document(package: OpcPackage, context: ReadContext) -> Document:
    main = package.main_document_part
    related = [(rel.reltype.rsplit("/", 1)[-1], rel) for rel in main.rels.values()]

    def parts(*roles: str) -> list[_Element]:
        wanted = (rel for role, rel in related if role in roles and not rel.is_external)
        return [parse_xml(rel.target_part.blob) for rel in wanted]

    roots = [*parts("header"), parse_xml(main.blob), *parts("footnotes", "endnotes", "footer")]
    styles = Styles(parts("styles"))
    # A page's colour, a floating picture or a shape may lie behind white text.
    backdrops = ("{*}background", "{*}anchor", "{*}pict")
    is_white = not any(True for root in roots for _ in root.iter(*backdrops))
    story = _Story(context, styles, Numbering(parts("numbering"), styles), is_white)
    # Sections, and first and even pages, mostly repeat one header.
    stories = {write(blocks).text: blocks for blocks in map(story.blocks, roots)}
    written = write(block for blocks in stories.values() for block in ("", *blocks))
    pictures = [rel.target_part for role, rel in related if role == "image" and not rel.is_external]
    if written.text or not pictures:
        notes = omission_notes(context.name, story.omissions)
        return written.document(context.name, FileKind.DOCX, notes)
    note = f"{context.name} has no text, only pictures, which are offered as attachments."
    attachments = tuple(Attachment.named(part.partname, part.blob) for part in pictures)
    return Document(context.name, "", (note,), FileKind.DOCX, attachments=attachments)


def _name(element: _Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _within(parent: _Element, *names: str) -> Iterator[_Element]:
    """Its children of those names, looking through wrappers such as content controls."""
    for child in parent:
        if _name(child) in names:
            yield child
        elif _name(child) not in _SKIPPED:
            yield from _within(child, *names)


class _Story:
    def __init__(
        self, context: ReadContext, styles: Styles, numbering: Numbering, is_white: bool
    ) -> None:
        self.omissions: set[Omission] = set()
        self._context = context
        self._styles = styles
        self._numbering = numbering
        self._is_white = is_white
        self._length = 0

    def blocks(self, parent: _Element) -> list[Block]:
        blocks: list[Block] = []
        for block in _within(parent, "p", "tbl"):
            blocks += (
                self._paragraph(block) if _name(block) == "p" else ["", self._table(block), ""]
            )
        return blocks

    def _paragraph(self, paragraph: _Element) -> list[Block]:
        boxes: list[_Element] = []
        text = join_runs(self._runs(paragraph, paragraph, boxes))
        self._length += len(text)
        self._context.check_length(self._length)
        lines = paragraph_lines(text)
        marker = self._numbering.marker(paragraph)
        if marker and lines[0]:
            lines[0] = f"{marker} {lines[0]}"
        is_heading = self._styles.is_heading(paragraph)
        blocks: list[Block] = ["", *map(Heading, lines)] if is_heading else [*lines]
        for box in boxes:
            blocks += ["", *self.blocks(box), ""]
        return blocks

    def _runs(
        self, parent: _Element, paragraph: _Element, boxes: list[_Element]
    ) -> Iterator[TextRun]:
        """Text boxes are put in `boxes`, to follow the paragraph."""
        style = self._styles.of_run(parent, paragraph) if _name(parent) == "r" else None
        # A table's style may shade any of its cells.
        is_white = self._is_white and next(paragraph.iterancestors(W + "tc"), None) is None
        omission = style and style.omission("FFFFFF" if is_white else None)
        for child in parent:
            name = _name(child)
            if style and (text := _text(child, style)) is not None:
                if omission and text.strip():
                    self.omissions.add(omission)
                if not omission or name in ("tab", "br"):
                    yield text, style.script
            elif name == "txbxContent":
                boxes.append(child)
            elif name == "del" and child.find(f".//{W}r") is not None:
                self.omissions.add(Omission.DELETED)
            elif name in _EQUATION_SCRIPTS:
                runs = self._runs(child, paragraph, boxes)
                yield from ((text, _EQUATION_SCRIPTS[name]) for text, _ in runs)
            elif name not in _SKIPPED and not omission and not _is_placeholder(child):
                if name == "den":  # of a fraction
                    yield "/", Script.BASELINE
                yield from self._runs(child, paragraph, boxes)

    def _table(self, table: _Element) -> Grid:
        cells: list[Cell] = []
        above: dict[int, int] = {}  # by column, the index of the last cell that starts in it
        number = headers = 0
        for row in _within(table, "tr"):
            if row.find(f"{W}trPr/{W}del") is not None:
                self.omissions.add(Omission.DELETED)
                continue
            headers += headers == number and is_on(row.find(f"{W}trPr/{W}tblHeader"))
            column = _count(setting(row, "trPr", "gridBefore"))
            for cell in _within(row, "tc"):
                blocks, width = self.blocks(cell), _count(setting(cell, "tcPr", "gridSpan")) or 1
                merge = cell.find(f"{W}tcPr/{W}vMerge")
                goes_on = merge is not None and merge.get(W + "val") != "restart"
                if goes_on and column in above and not any(blocks):
                    top = cells[above[column]]
                    cells[above[column]] = replace(top, rows=number - top.row + 1)
                else:
                    above[column] = len(cells)
                    cells.append(Cell(blocks, number, column, 1, width))
                column += width
            number += 1
        return Grid(cells, headers or None)


def _count(columns: str) -> int:
    return min(int(columns), WIDEST_SPAN) if columns.isdecimal() else 0


def _text(element: _Element, style: RunStyle) -> str | None:
    """What a part of a run shows, or None for one that only holds other parts."""
    name = _name(element)
    if name == "t":
        return symbol_text((element.text or "").replace("\n", " "), style.font)
    if name == "sym":
        char = chr(int(element.get(W + "char", "20"), 16))
        text = symbol_text(char, element.get(W + "font", ""))
        return text if text.isprintable() else ""
    if (emoji := element.find("{*}Choice/{*}symEx")) is not None:
        return next(chr(int(code, 16)) for key, code in emoji.items() if key.endswith("}char"))
    if (box := element.find(f"{W}ffData/{W}checkBox")) is not None:
        state = box.find(W + "checked")
        return "☒" if is_on(box.find(W + "default") if state is None else state) else "☐"
    if (choices := element.find(f"{W}ffData/{W}ddList")) is not None:
        entries = [each.get(W + "val", "") for each in choices.iterfind(W + "listEntry")]
        chosen = int(setting(choices, "result") or setting(choices, "default") or 0)
        return entries[chosen] if 0 <= chosen < len(entries) else ""
    return _MARKS.get(name)


def _is_placeholder(element: _Element) -> bool:
    """The "Click here to enter text" of a control that was not filled in."""
    return _name(element) == "sdt" and is_on(element.find(f"{W}sdtPr/{W}showingPlcHdr"))
