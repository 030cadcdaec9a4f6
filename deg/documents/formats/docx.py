"""Word documents, as they read with every tracked change accepted.

python-docx opens the package. Its paragraphs leave out text boxes, content controls and
insertions, so the XML is walked here.
"""

from collections.abc import Iterator

from docx.opc.package import OpcPackage
from docx.oxml.parser import parse_xml
from lxml import etree

from deg import limits
from deg.documents.context import ReadContext
from deg.documents.document import Attachment, Document
from deg.documents.formats import FileKind
from deg.documents.layout.tables import WIDEST_SPAN, Cell, joined, single_spaced, table_lines
from deg.documents.office.numbering import Numbering, W, setting
from deg.documents.office.package import damage_reported, open_package, part_sizes

_Element = etree._Element

_MARKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A Fallback repeats its Choice for older programs.
_SKIPPED = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "instrText", "rt"}
_WINGDINGS = {"FE": "☒", "FD": "☒", "78": "☒", "A8": "☐", "6F": "☐", "FC": "✓", "FB": "✗"}
_OFF = ("0", "false", "off")


def read(data: bytes, context: ReadContext) -> Document:
    sizes = part_sizes(data, context)
    if any(size > limits.MAX_MARKUP_BYTES for name, size in sizes.items() if name.endswith(".xml")):
        most = limits.MAX_MARKUP_BYTES >> 20
        raise context.refusal(f"has more than the limit of {most} MiB of XML")
    with damage_reported(context):
        return _document(OpcPackage.open(open_package(data, context)), context)


def _document(package: OpcPackage, context: ReadContext) -> Document:
    main = package.main_document_part
    related = [(rel.reltype.rsplit("/", 1)[-1], rel) for rel in main.rels.values()]

    def parts(*roles: str) -> list[_Element]:
        wanted = (rel for role, rel in related if role in roles and not rel.is_external)
        return [parse_xml(rel.target_part.blob) for rel in wanted]

    story = _Story(context, Numbering(parts("numbering"), parts("styles")))
    roots = [*parts("header"), parse_xml(main.blob), *parts("footnotes", "endnotes", "footer")]
    # Sections, and first and even pages, mostly repeat one header.
    texts = dict.fromkeys(joined(story.lines(root)) for root in roots)
    text = "\n".join(filter(None, texts))
    pictures = [rel.target_part for role, rel in related if role == "image" and not rel.is_external]
    if text or not pictures:
        return Document(context.name, text, kind=FileKind.DOCX)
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


def _is_on(element: _Element, path: str) -> bool:
    found = element.find(path)
    return found is not None and found.get(W + "val") not in _OFF


class _Story:
    def __init__(self, context: ReadContext, numbering: Numbering) -> None:
        self._context = context
        self._numbering = numbering
        self._length = 0

    def lines(self, parent: _Element) -> list[str]:
        lines: list[str] = []
        for block in _within(parent, "p", "tbl"):
            lines += self._paragraph(block) if _name(block) == "p" else self._table(block)
        return lines

    def _paragraph(self, paragraph: _Element) -> list[str]:
        boxes: list[_Element] = []
        text = "".join(_runs(paragraph, boxes))
        self._length += len(text)
        self._context.check_length(self._length)
        lines = [
            "\t".join(filter(None, map(_spaced, line.split("\t")))) for line in text.split("\n")
        ]
        marker = self._numbering.marker(paragraph)
        if marker and lines[0]:
            lines[0] = f"{marker} {lines[0]}"
        if setting(paragraph, "pPr", "pStyle").lower().startswith(("heading", "title")):
            lines.insert(0, "")
        for box in boxes:
            lines += ["", *self.lines(box), ""]
        return lines

    def _table(self, table: _Element) -> list[str]:
        rows: list[list[Cell]] = []
        for row in _within(table, "tr"):
            if row.find(f"{W}trPr/{W}del") is not None:
                continue
            cells = _blanks(setting(row, "trPr", "gridBefore"))
            for cell in _within(row, "tc"):
                cells += [self.lines(cell), *_blanks(setting(cell, "tcPr", "gridSpan"))[1:]]
            rows.append(cells)
        return table_lines(rows)


def _blanks(count: str) -> list[Cell]:
    return [[] for _ in range(min(int(count), WIDEST_SPAN) if count.isdecimal() else 0)]


def _spaced(text: str) -> str:
    """Two spaces may follow a sentence, but more are how some people line up columns."""
    return "  ".join(filter(None, map(single_spaced, text.replace("\xa0", " ").split("   "))))


def _runs(parent: _Element, boxes: list[_Element]) -> Iterator[str]:
    """Text boxes are put in `boxes`, to follow the paragraph."""
    for child in parent:
        name = _name(child)
        if name == "t":
            yield (child.text or "").replace("\n", " ")
        elif name in _MARKS:
            yield _MARKS[name]
        elif name == "sym":
            yield _WINGDINGS.get(child.get(W + "char", "")[-2:].upper(), "")
        elif name == "checkBox":
            state = "checked" if child.find(W + "checked") is not None else "default"
            yield "☒" if _is_on(child, W + state) else "☐"
        elif name == "txbxContent":
            boxes.append(child)
        elif name not in _SKIPPED and not _is_unseen(child):
            yield from _runs(child, boxes)


def _is_unseen(element: _Element) -> bool:
    """Hidden text, or the "Click here to enter text" of a control that was not filled in."""
    return _is_on(element, f"{W}rPr/{W}vanish") or _is_on(element, f"{W}sdtPr/{W}showingPlcHdr")
