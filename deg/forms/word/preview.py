"""A filled Word document as HTML: its text and tables, without its pages, pictures and fonts."""

import re
from collections.abc import Iterator

from deg.documents.office.word_styles import W, is_on, setting
from deg.forms.entries import Record
from deg.forms.office.html import ColourOf, page_html, place_html, table_html, text_html
from deg.forms.office.package import Element
from deg.forms.word.filling import Filling
from deg.forms.word.runs import (
    has_heading_style,
    is_bold,
    is_underlined,
    run_text,
    tag_of,
    within,
)
from deg.forms.word.template import Template
from deg.schema.keywords import Keywords

_ALIGNMENTS = {"center": "center", "right": "right", "end": "right"}


def preview(data: bytes, schema: Keywords, record: Record, colour_of: ColourOf) -> str:
    filling = Filling(template := Template(data, "The form"), flatten=True)
    filling.write(schema, record)
    page = _Page(filling.places, colour_of)
    roots = (*template.headers, template.body, *template.footers)
    # Sections, and first and even pages, mostly repeat one header.
    parts = dict.fromkeys(page.blocks(root) for root in roots)
    return page_html("<hr>".join(part for part in parts if re.sub(r"<.*?>|&nbsp;", "", part)))


class _Page:
    def __init__(self, places: dict[Element, tuple[str, str]], colour_of: ColourOf) -> None:
        self._places, self._colour_of = places, colour_of

    def blocks(self, parent: Element) -> str:
        return "".join(
            self._paragraph(block) if tag_of(block) == "p" else self._table(block)
            for block in within(parent, "p", "tbl")
        )

    def _paragraph(self, paragraph: Element) -> str:
        runs = list(within(paragraph, "r"))
        line = "".join(map(self._run, runs)) or "&nbsp;"
        if paragraph.find(f"{W}pPr/{W}numPr") is not None:
            line = f"• {line}"
        tag = "h3" if has_heading_style(paragraph) else "p"
        align = _ALIGNMENTS.get(setting(paragraph, "pPr", "jc"), "left")
        boxes = (box for run in runs for box in within(run, "txbxContent"))
        framed = "".join(table_html([f"<td>{self.blocks(box)}</td>"]) for box in boxes)
        style = "margin-top: 3px; margin-bottom: 3px; white-space: pre-wrap"
        return f'<{tag} align="{align}" style="{style}">{line}</{tag}>{framed}'

    def _run(self, run: Element) -> str:
        if run in self._places:
            pointer, text = self._places[run]
            lead = " " if run_text(run).startswith(" ") else ""
            return lead + place_html(pointer, text, self._colour_of)
        html = text_html(run_text(run))
        looks = {"b": is_bold(run), "i": is_on(run.find(f"{W}rPr/{W}i")), "u": is_underlined(run)}
        for tag in (tag for tag, is_set in looks.items() if is_set and html):
            html = f"<{tag}>{html}</{tag}>"
        return html

    def _table(self, table: Element) -> str:
        return table_html(("".join(self._cells(row)) for row in within(table, "tr")), "100%")

    def _cells(self, row: Element) -> Iterator[str]:
        for cell in within(row, "tc"):
            span = min(int(setting(cell, "tcPr", "gridSpan") or 1), 63)
            shading = cell.find(f"{W}tcPr/{W}shd")
            is_shaded = shading is not None and shading.get(W + "fill") not in ("auto", "FFFFFF")
            colour = ' bgcolor="#ececec"' if is_shaded else ""
            yield f'<td colspan="{span}"{colour}>{self.blocks(cell)}</td>'
