"""A page's elements, as lines, headings and grids."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from lxml import etree

from deg import limits
from deg.documents.context import ReadContext
from deg.documents.html.cascade import Cascade
from deg.documents.html.parsing import parse
from deg.documents.html.styles import ComputedStyle, computed_styles
from deg.documents.layout.blocks import WIDEST_SPAN, Block, Cell, Grid, Heading
from deg.documents.layout.scripts import Script, TextRun, join_runs
from deg.documents.layout.tables import single_spaced
from deg.documents.layout.writing import write
from deg.documents.omissions import Omission
from deg.documents.symbol_fonts import symbol_text

_Element = etree._Element

_UNSHOWN = {
    *("title", "script", "style", "template", "svg", "iframe", "object", "datalist"),
    *("audio", "video", "canvas", "xml"),
}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_PARAGRAPHS = {*_HEADINGS, "p", "ul", "ol", "dl", "blockquote", "hr"}
_BLOCKS = {
    *("div", "li", "dt", "dd", "tr", "td", "th", "caption", "section", "article", "aside"),
    *("header", "footer", "main", "nav", "address", "figure", "figcaption", "form", "fieldset"),
    *("legend", "center", "details", "summary", "body"),
}
_NO_BORDER = re.compile(r"border\s*:\s*(?:none|0)", re.IGNORECASE)


@dataclass
class _StyledPage:
    context: ReadContext
    styles: dict[_Element, ComputedStyle]
    is_mail: bool
    omitted: Counter[Omission] = field(default_factory=Counter)

    def seen(self, text: str | None, holder: _Element) -> str:
        """Text directly inside `holder`. If that is not seen, its words are counted instead."""
        omission = self.styles[holder].omission
        if text and omission and (words := len(re.findall(r"\w+", text))):
            self.omitted[omission] += words
        if omission and text and not self.styles[holder].is_removed:
            return " "  # it still parts its neighbours
        return "" if omission else symbol_text(text or "", self.styles[holder].font)

    def is_shown(self, element: _Element) -> bool:
        if not isinstance(element.tag, str) or element.tag in _UNSHOWN:
            return False
        if self.styles[element].is_removed:
            self.seen(" ".join(element.itertext()), element)
        return not self.styles[element].is_removed

    def is_quotation(self, element: _Element) -> bool:
        """Of an earlier message. Mail programs also indent with a borderless blockquote."""
        if element.tag != "blockquote":
            return False
        is_marked = element.get("type") == "cite" or "_quote" in element.get("class", "")
        style = element.get("style", "")
        is_indent = _NO_BORDER.search(style) and "border-left" not in style
        return is_marked or (self.is_mail and not is_indent)


def html_blocks(
    markup: str,
    context: ReadContext,
    is_mail: bool = False,
    linked: Mapping[str, str] | None = None,
) -> tuple[list[Block], Counter[Omission]]:
    """The blocks, and how many words were left out. `linked` has style sheets by address."""
    data = markup.encode("utf-8", "replace").replace(b"\0", b"")
    if len(data) > limits.MAX_MARKUP_BYTES:
        raise context.refusal(
            f"has more than the limit of {limits.MAX_MARKUP_BYTES >> 20} MiB of HTML"
        )
    # Browsers read on after these, as where a mail server has appended a footer.
    data = re.sub(rb"(?i)</(?:body|html)\s*>", b"", data)
    try:
        if (root := parse(data)) is None:
            return [], Counter()
        page = _StyledPage(context, computed_styles(root, Cascade(root, linked or {})), is_mail)
        return _Flow(page).blocks_of(root), page.omitted
    except etree.LxmlError:
        raise context.refusal("is a damaged web page") from None
    except RecursionError:
        raise context.refusal("has HTML that is nested too deeply to read") from None


def _number(element: _Element, name: str) -> int:
    digits = element.get(name, "").strip()
    return int(digits) if digits.isdecimal() and len(digits) < 9 else 1


class _Flow:
    def __init__(self, page: _StyledPage) -> None:
        self._page = page
        self._lines: list[Block] = []
        self._in_heading = False
        self._open: list[TextRun] = []
        self._marker = ""
        self._counts: dict[_Element | None, int] = {}
        self._quotations: list[int] = []  # the line at which each open one starts

    def blocks_of(self, root: _Element) -> list[Block]:
        # No recursion, as each unclosed <font> in an old page is one more level.
        self._add(root.text, root)
        pending = [(child, root, True) for child in reversed(root)]
        while pending:
            self._page.context.check()
            element, parent, is_opening = pending.pop()
            if not is_opening:
                self._edge(element)
                self._in_heading &= element.tag not in _HEADINGS
                if self._page.is_quotation(element):
                    self._close_quotation()
            elif self._page.is_shown(element) and self._opens(element):
                self._add(element.text, element)
                pending.append((element, parent, False))
                pending += ((child, element, True) for child in reversed(element))
                continue
            self._add(element.tail, parent)
        self._end_line()
        return self._lines

    def _add(self, text: str | None, holder: _Element) -> None:
        if text:
            seen = self._page.seen(text, holder).replace("\t", " ")
            self._open.append((seen, self._page.styles[holder].script))

    def _end_line(self) -> bool:
        cells = [cell for cell in map(single_spaced, join_runs(self._open).split("\t")) if cell]
        self._open.clear()
        if cells:
            line = self._marker + "\t".join(cells)
            self._lines.append(Heading(line) if self._in_heading else line)
            self._marker = ""
        return bool(cells)

    def _close_quotation(self) -> None:
        """Quoted as in plain-text mail."""
        self._end_line()
        start = self._quotations.pop()
        lines = write(self._lines[start:]).text.splitlines()
        self._lines[start:] = [*(f"> {line}".rstrip() for line in lines), ""]

    def _edge(self, element: _Element) -> None:
        display = self._page.styles[element].display
        if self._is_shifted(element) and display == "inline-block":
            return
        if display in ("table-cell", "inline-block"):
            self._open.append(("\t", Script.BASELINE))
        elif display != "inline" and (element.tag in _PARAGRAPHS | _BLOCKS or display == "block"):
            self._end_line()
            # Word and Outlook make each line a paragraph with no margin.
            if element.tag in _PARAGRAPHS and not element.get("class", "").startswith("Mso"):
                self._lines.append("")
            if element.tag == "li":
                self._marker = ""

    def _opens(self, element: _Element) -> bool:
        """False where the element has been written whole."""
        self._edge(element)
        self._in_heading |= element.tag in _HEADINGS
        match element.tag:
            case "br":
                if not self._end_line():
                    self._lines.append("")
            case "blockquote" if self._page.is_quotation(element):
                self._end_line()
                self._quotations.append(len(self._lines))
            case "li":
                self._marker = self._list_marker(element.getparent())
            case "table":
                self._end_line()
                self._lines += ["", self._table(element), ""]
                return False
            case "pre":
                self._end_line()
                text = join_runs(self._preformatted(element))
                self._lines += ["", *(line.rstrip() for line in text.splitlines()), ""]
                return False
            case "input" | "select":
                self._add(f" {_entered(element)} ", element)
                return False
            case "span" | "label" if _abuts(element) and not self._is_shifted(element):
                self._add(" ", element)
        return True

    def _is_shifted(self, element: _Element) -> bool:
        return self._page.styles[element].script is not Script.BASELINE

    def _preformatted(self, element: _Element) -> Iterator[TextRun]:
        script = self._page.styles[element].script
        yield "\n" if element.tag == "br" else self._page.seen(element.text, element), script
        for child in element:
            if self._page.is_shown(child):
                yield from self._preformatted(child)
            yield self._page.seen(child.tail, element), script

    def _list_marker(self, parent: _Element | None) -> str:
        if parent is None or parent.tag != "ol":
            return "- "
        self._counts[parent] = self._counts.get(parent, _number(parent, "start") - 1) + 1
        return f"{self._counts[parent]}. "

    def _table(self, table: _Element) -> Grid:
        cells: list[Cell] = []
        below: dict[int, int] = {}  # by column, the last row that a cell above reaches
        headers = 0
        for row, elements in enumerate(_rows(table, self._page)):
            column, first = 0, len(cells)
            for element in elements:
                while below.get(column, -1) >= row:
                    column += 1
                width = min(max(_number(element, "colspan"), 1), WIDEST_SPAN)
                if (height := max(_number(element, "rowspan"), 1)) > 1:
                    below |= {column + at: row + height - 1 for at in range(width)}
                if blocks := _Flow(self._page).blocks_of(element):
                    cells.append(Cell(blocks, row, column, height, width))
                column += width
            if headers == row and (len(cells) == first or _is_header(elements)):
                headers += 1
        has_header = any(cell.row < headers and cell.column for cell in cells)
        return Grid(cells, headers if has_header else None)


def _is_header(cells: list[_Element]) -> bool:
    """The corner above the rows' own headers is often an empty <td>."""
    row = cells[0].getparent()
    group = None if row is None else row.getparent()
    if any(each is not None and each.tag == "thead" for each in (row, group)):
        return True
    return all(
        cell.tag in ("th", "caption") or not "".join(cell.itertext()).strip() for cell in cells
    )


def _rows(group: _Element, page: _StyledPage) -> Iterator[list[_Element]]:
    """Anything astray between the cells is kept as a row of its own."""
    cells: list[_Element] = []
    for child in sorted(filter(page.is_shown, group), key=lambda child: child.tag == "tfoot"):
        if child.tag in ("td", "th"):
            cells.append(child)
            continue
        if child.tag in ("tr", "thead", "tbody", "tfoot") or child.find("tr") is not None:
            if cells:
                yield cells
                cells = []
            yield from _rows(child, page)
        else:
            yield [child]
    if cells:
        yield cells


def _abuts(element: _Element) -> bool:
    """A margin usually parts a label from the value next to it."""
    before = element.getprevious()
    if before is None or before.tail or not isinstance(before.tag, str):
        return False
    label, value = "".join(before.itertext()), element.text or ""
    if label.endswith(":"):
        return label[-2:-1].isalpha()
    is_other = before.get("class") != element.get("class")
    return is_other and label[-2:].isalpha() and label[-1].islower() and not value[:1].islower()


def _entered(field: _Element) -> str:
    if field.tag == "select":
        options = list(field.iter("option"))
        chosen = [each for each in options if each.get("selected") is not None] or options[:1]
        return ", ".join(each.text or "" for each in chosen)
    sort = field.get("type", "text").lower()
    if sort in ("checkbox", "radio"):
        return "[ ]" if field.get("checked") is None else "[x]"
    is_shown = sort not in ("hidden", "password", "submit", "button", "reset", "image")
    return field.get("value", "") if is_shown else ""
