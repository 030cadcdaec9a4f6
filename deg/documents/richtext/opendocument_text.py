"""The paragraphs, lists and tables of an OpenDocument file, as blocks."""

import re
from collections import defaultdict
from collections.abc import Iterator

from deg.documents.layout.blocks import WIDEST_SPAN, Block, Cell, Grid
from deg.documents.omissions import Omission
from deg.documents.richtext.lists import ListCounter, ListLevel
from deg.documents.richtext.markup import Element, attributes, count_of, local_name
from deg.documents.richtext.opendocument import Styles, background_of
from deg.documents.richtext.story import ParagraphStyle, Stories, Story, TextStyle

_SKIPPED = {
    *("annotation", "forms", "placeholder", "ruby-text", "title", "desc", "binary-data", "number"),
    *("note-citation", "object", "image"),
}
_ROW_GROUPS = ("table-header-rows", "table-rows", "table-row-group")
_NUMBER_FORMS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_SPACES = re.compile(r"[ \t\r\n]+")
_PLAIN = TextStyle()


def table_rows(table: Element) -> Iterator[Element]:
    for child in table:
        if local_name(child) == "table-row":
            yield child
        elif local_name(child) in _ROW_GROUPS:
            yield from table_rows(child)


class TextReader:
    def __init__(self, stories: Stories, styles: Styles, part: Element) -> None:
        self.footnotes: list[list[Block]] = []
        self._stories, self._styles = stories, styles
        self._counters: dict[str, ListCounter] = defaultdict(ListCounter)
        self._marker = ""
        forms = (each for holder in part.iter("{*}forms") for each in holder.iter("{*}*"))
        self._controls = {attributes(each).get("id"): each for each in forms}

    def blocks(
        self, parent: Element, background: str | None = None, style: TextStyle = _PLAIN
    ) -> list[Block]:
        story = Story(self._stories, background)
        self._add_blocks(parent, story, style, "", 0)
        return story.blocks()

    def _add_blocks(
        self, parent: Element, story: Story, style: TextStyle, list_style: str, depth: int
    ) -> None:
        for child in parent:
            name, own = local_name(child), attributes(child)
            if name in ("p", "h"):
                self._add_paragraph(child, story, style)
            elif name == "table":
                story.add_block(self._grid(child))
            elif name == "list":
                self._add_list(child, story, style, own.get("style-name", list_style), depth)
            elif name == "tracked-changes":
                if child.find(".//{*}deletion") is not None:
                    self._stories.omissions.add(Omission.DELETED)
            elif name == "section" and _is_hidden(own):
                self._stories.omissions.add(Omission.HIDDEN)
            elif _is_drawing(child):
                story.add_box(self.blocks(child))
            elif name and name not in _SKIPPED:
                self._add_blocks(child, story, style, list_style, depth)

    def _add_list(
        self, element: Element, story: Story, style: TextStyle, list_style: str, depth: int
    ) -> None:
        own = attributes(element)
        if depth == 0 and own.get("continue-numbering") != "true" and "continue-list" not in own:
            self._counters.pop(list_style, None)
        definition = self._styles.element("list", list_style)
        levels = dict(_levels(definition)) if definition is not None else {}
        for item in element:
            if local_name(item) == "list-item" and len(item) and local_name(item[0]) != "list":
                start = count_of(attributes(item), "start-value", 0) or None
                self._marker = self._counters[list_style].marker(levels, depth, start)
            self._add_blocks(item, story, style, list_style, depth + 1)

    def _add_paragraph(self, paragraph: Element, story: Story, outer: TextStyle) -> None:
        name = attributes(paragraph).get("style-name", "")
        marker, self._marker = self._marker, ""
        style = self._styles.text_style("paragraph", name, outer)
        if any(_is_hidden(attributes(each)) for each in paragraph.iter("{*}hidden-paragraph")):
            style = style._replace(is_hidden=True)
        self._add_runs(paragraph, story, style)
        shading = background_of(self._styles.properties("paragraph", name))
        story.end_paragraph(ParagraphStyle(0, local_name(paragraph) == "h", shading), marker)

    def _add_runs(self, parent: Element, story: Story, style: TextStyle) -> None:
        story.add(_SPACES.sub(" ", parent.text or ""), style)
        for child in parent:
            name, own = local_name(child), attributes(child)
            if (text := self._fixed_text(child, own)) is not None:
                story.add(text, style)
            elif name == "note-body":
                self.footnotes.append(self.blocks(child))
            elif _is_drawing(child) and name != "a":
                story.add_box(self.blocks(child))
            elif name and name not in _SKIPPED:
                inner = self._styles.text_style("text", own.get("style-name", ""), style)
                is_hidden = inner.is_hidden or _is_hidden(own)
                if own.get("showing-place-holder") != "true":
                    self._add_runs(child, story, inner._replace(is_hidden=is_hidden))
            story.add(_SPACES.sub(" ", child.tail or ""), style)

    def _fixed_text(self, element: Element, own: dict[str, str]) -> str | None:
        """What a space, a break or a form's field shows. None for any other element."""
        match local_name(element):
            case "s":
                return " " * min(count_of(own, "c"), 100)
            case "tab":
                return "\t"
            case "line-break":
                return "\n"
            case "fieldmark":
                return _form_field(element, own)
            case "control" if (control := self._controls.get(own.get("control"))) is not None:
                return _control(control)
        return None

    def _grid(self, table: Element) -> Grid:
        cells: list[Cell] = []
        header_rows = 0
        for number, row in enumerate(table_rows(table)):
            header_rows += any(True for _ in row.iterancestors("{*}table-header-rows"))
            column = 0
            for cell in row.iterchildren("{*}*"):
                own = attributes(cell)
                height = count_of(own, "number-rows-spanned")
                width = min(count_of(own, "number-columns-spanned"), WIDEST_SPAN)
                for _ in range(min(count_of(own, "number-columns-repeated"), WIDEST_SPAN)):
                    if local_name(cell) == "table-cell":
                        cells.append(Cell(self.blocks(cell), number, column, height, width))
                    column += 1
        return Grid(cells, header_rows or None)


def _is_drawing(element: Element) -> bool:
    return ":drawing:" in str(element.tag)


def _is_hidden(own: dict[str, str]) -> bool:
    return own.get("display") == "none" or own.get("is-hidden") == "true"


def _levels(definition: Element) -> Iterator[tuple[int, ListLevel]]:
    for level in definition.iterchildren("{*}list-level-style-number"):
        own = attributes(level)
        depth, form = min(count_of(own, "level"), 9) - 1, own.get("num-format", "")
        first = max(depth + 1 - count_of(own, "display-levels"), 0)
        numbers = ".".join(map(chr, range(first, depth + 1))) if form else ""
        template = own.get("num-prefix", "") + numbers + own.get("num-suffix", "")
        start = count_of(own, "start-value")
        yield depth, ListLevel(template, _NUMBER_FORMS.get(form, "decimal"), start)


def _form_field(field: Element, own: dict[str, str]) -> str:
    """One of Word's kind."""
    parameters = [attributes(each) for each in field]
    values = {each.get("name"): each.get("value", "") for each in parameters}
    if own.get("type", "").endswith("CHECKBOX"):
        return "☒" if values.get("Checkbox_Checked") == "true" else "☐"
    entries = [each.get("value", "") for each in parameters if each["name"] == "Dropdown_ListEntry"]
    return dict(enumerate(entries)).get(int(values.get("Dropdown_Selected") or 0), "")


def _control(control: Element) -> str:
    """One of LibreOffice's kind."""
    own = attributes(control)
    if local_name(control) in ("checkbox", "radio"):
        is_ticked = own.get("current-state") == "checked" or own.get("current-selected") == "true"
        return f" {'☒' if is_ticked else '☐'} {own.get('label', '')} "
    options = map(attributes, control.iterchildren("{*}option"))
    chosen = [each.get("label", "") for each in options if each.get("current-selected") == "true"]
    return "" if local_name(control) == "password" else own.get("current-value", ", ".join(chosen))
