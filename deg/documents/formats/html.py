"""The text that a browser would show. Nothing is run, and nothing is fetched."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lxml import etree

from deg import limits
from deg.documents.context import ReadContext
from deg.documents.document import Document
from deg.documents.formats import FileKind
from deg.documents.layout.tables import WIDEST_SPAN, Cell, joined, single_spaced, table_lines
from deg.documents.plaintext import decode_declared, read_plain_text

_Element = etree._Element

_UNSHOWN = {
    *("title", "script", "style", "template", "svg", "iframe", "object", "datalist"),
    *("audio", "video", "canvas", "xml"),
}
_PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "dl", "blockquote", "hr"}
_BLOCKS = {
    *("div", "li", "dt", "dd", "tr", "td", "th", "caption", "section", "article", "aside"),
    *("header", "footer", "main", "nav", "address", "figure", "figcaption", "form", "fieldset"),
    *("legend", "center", "details", "summary", "body"),
}
_HIDDEN = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_DISPLAY = re.compile(r"(?<![\w-])display\s*:\s*([\w-]+)", re.IGNORECASE)
_CHARSET = re.compile(
    rb"""<(?:meta[^>]{0,200}?charset|\?xml[^>]{0,80}?encoding)=["']?([\w-]+)""", re.I
)
_PAGE = re.compile(
    r"\s*+(?:<\?xml[^>]*+>\s*+|<!--.*?-->\s*+)*+<(?:!doctype\s+html|html|head|body|meta)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_TAG = re.compile(r"<(?:div|p|table|h[1-6]|ul|ol|section|span|br|b|pre|style|title)[\s/>]", re.I)


def recognises(start: str, suffix: str) -> bool:
    if _PAGE.match(start):
        return True
    if suffix in FileKind.HTML.suffixes:
        return _TAG.search(start) is not None
    is_markup = suffix in (".md", ".markdown", ".xml")
    return not is_markup and _TAG.match(start.lstrip()) is not None and "</" in start


def read(data: bytes, context: ReadContext) -> Document:
    if not context.encoding and (declared := _CHARSET.search(data[:4096])):
        page = Document(context.name, decode_declared(data, declared[1].decode()))
    else:
        page = read_plain_text(context.name, data, context.encoding)
    if not (text := html_text(page.text, context)):
        why = "is a web page that shows no text, unless by a script; print it to PDF"
        raise context.refusal(why)
    return replace(page, text=text, kind=FileKind.HTML)


def html_text(markup: str, context: ReadContext) -> str:
    data = markup.encode("utf-8", "replace").replace(b"\0", b"")
    if len(data) > limits.MAX_MARKUP_BYTES:
        raise context.refusal(
            f"has more than the limit of {limits.MAX_MARKUP_BYTES >> 20} MiB of HTML"
        )
    # Browsers read on after these, as where a mail server has appended a footer.
    data = re.sub(rb"(?i)</(?:body|html)\s*>", b"", data)
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True)
    try:
        root = etree.fromstring(data, parser) if data.strip() else None
        if any("depth" in error.message for error in parser.error_log):
            raise RecursionError  # the parser drops whatever follows
        return "" if root is None else joined(_Flow(context).lines_of(root))
    except etree.LxmlError:
        raise context.refusal("is a damaged web page") from None
    except RecursionError:
        raise context.refusal("has HTML that is nested too deeply to read") from None


def _is_shown(element: _Element) -> bool:
    if not isinstance(element.tag, str) or element.tag in _UNSHOWN:
        return False
    return element.get("hidden") is None and not _HIDDEN.search(element.get("style", ""))


def _number(element: _Element, name: str) -> int:
    digits = element.get(name, "").strip()
    return int(digits) if digits.isdecimal() and len(digits) < 9 else 1


class _Flow:
    def __init__(self, context: ReadContext) -> None:
        self._context = context
        self._lines: list[str] = []
        self._open: list[str] = []
        self._marker = ""
        self._counts: dict[_Element | None, int] = {}

    def lines_of(self, root: _Element) -> list[str]:
        # No recursion, as each unclosed <font> in an old page is one more level.
        self._add(root.text)
        pending = [(child, True) for child in reversed(root)]
        while pending:
            self._context.check()
            element, is_opening = pending.pop()
            if not is_opening:
                self._edge(element)
            elif _is_shown(element) and self._opens(element):
                self._add(element.text)
                pending += [(element, False), *((child, True) for child in reversed(element))]
                continue
            self._add(element.tail)
        self._end_line()
        return self._lines

    def _add(self, text: str | None) -> None:
        self._open.append((text or "").replace("\t", " "))

    def _end_line(self) -> bool:
        cells = [cell for cell in map(single_spaced, "".join(self._open).split("\t")) if cell]
        self._open.clear()
        if cells:
            self._lines.append(self._marker + "\t".join(cells))
            self._marker = ""
        return bool(cells)

    def _edge(self, element: _Element) -> None:
        style = _DISPLAY.search(element.get("style", ""))
        display = style[1].lower() if style else ""
        if display in ("table-cell", "inline-block"):
            self._open.append("\t")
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
        match element.tag:
            case "br":
                if not self._end_line():
                    self._lines.append("")
            case "li":
                self._marker = self._list_marker(element.getparent())
            case "table":
                self._end_line()
                self._lines += self._table(element)
                return False
            case "pre":
                self._end_line()
                parts = element.xpath(".//text() | .//br")
                text = "".join(part if isinstance(part, str) else "\n" for part in parts)
                self._lines += ["", *(line.rstrip() for line in text.splitlines()), ""]
                return False
            case "input" | "select":
                self._add(f" {_entered(element)} ")
                return False
            case "span" | "label" if _abuts(element):
                self._add(" ")
        return True

    def _list_marker(self, parent: _Element | None) -> str:
        if parent is None or parent.tag != "ol":
            return "- "
        self._counts[parent] = self._counts.get(parent, _number(parent, "start") - 1) + 1
        return f"{self._counts[parent]}. "

    def _table(self, table: _Element) -> list[str]:
        rows: list[list[Cell]] = []
        below: dict[int, int] = {}  # by column, the last row that a cell above reaches
        for number, elements in enumerate(_rows(table)):
            row: list[Cell] = []
            for element in elements:
                while below.get(len(row), -1) >= number:
                    row.append([])
                width = min(max(_number(element, "colspan"), 1), WIDEST_SPAN)
                if (height := _number(element, "rowspan")) > 1:
                    below |= {len(row) + at: number + height - 1 for at in range(width)}
                row += [_Flow(self._context).lines_of(element), *([] for _ in range(width - 1))]
            rows.append(row)
        return table_lines(rows)


def _rows(group: _Element) -> Iterator[list[_Element]]:
    """Anything astray between the cells is kept as a row of its own."""
    cells: list[_Element] = []
    for child in sorted(filter(_is_shown, group), key=lambda child: child.tag == "tfoot"):
        if child.tag in ("td", "th"):
            cells.append(child)
            continue
        if child.tag in ("tr", "thead", "tbody", "tfoot") or child.find("tr") is not None:
            if cells:
                yield cells
                cells = []
            yield from _rows(child)
        else:
            yield [child]
    if cells:
        yield cells


def _abuts(element: _Element) -> bool:
    """A style sheet, which is not read, usually parts a label from the value next to it."""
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
