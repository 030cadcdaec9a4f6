"""Fields proposed from a document's labels, tables and sentences."""

import re
from collections.abc import Iterator
from contextlib import suppress

from deg.authoring.errors import AuthoringError
from deg.authoring.field_types import NEW_NAME, BaseType, FieldType
from deg.authoring.guessing import guess_base_type
from deg.authoring.proposals import FieldProposal, from_example, group_of, sampled
from deg.layout.lines import Cell, Line
from deg.layout.mail import quoted_history, without
from deg.layout.text_layout import TextLayout
from deg.layout.words import split_name
from deg.spans import Span

_LABELLED = re.compile(
    r"([^:：]{1,40}?)\s*(?::\s+|：\s*|\.{3,}\s*|(?<=[^\W\d]):(?!//))(\S.*)", re.S
)
_ASIDE = re.compile(r"\(.*?\)|(?:\b(?:at|@)\s*)?\d[\d.,]*\s*%")
_FIGURE = re.compile(r"\s+(?=[$£€¥₹]?\s?\d|[A-Z]+[/-]\d)")
_LINKS = {"is", "was", "are", "of", "the", "a", "an", "on", "at", "by", "in", "for", "our", "your"}
_PERSONS = {"i", "me", "we", "us", "you", "it", "is", "was", "please"}
_LONGEST_LABEL = 4
"""In words."""
_READ = 60_000
"""Characters. A long document has shown its labels by then."""
_PROSE_READ = 12_000
_PROSE_SHARE = 0.25
_AROUND = 3_000
_MOST = 150
_ROWS_WITHIN = 30


def from_document(text: str) -> FieldProposal:
    if text.lstrip().startswith(("{", "[")):
        with suppress(AuthoringError):
            return from_example(text)
    layout, found = _layout(text[:_READ]), dict[object, FieldProposal]()
    prose: list[Line] = []
    for line in layout.lines:
        if line.is_header:
            # A table that runs over pages repeats its header.
            for each in _under_header(layout, line):
                found.setdefault(tuple(c.name for c in each.children) or each.name, each)
        elif not _is_item(layout, line):
            pairs = [pair for pair in _pairs(layout, line) if not _is_sentence(layout, line, *pair)]
            prose += [] if pairs or any(_is_tabled(layout, each) for each in line.cells) else [line]
            for label, value in pairs:
                if (name := _name(label)) not in found and len(found) < _MOST:
                    found[name] = sampled(name, [value])
        else:
            row = [layout[line.cells[at].span] for at in (0, 1, -1)]
            cells = map(sampled, ("quantity", "description", "price"), ([each] for each in row))
            found.setdefault("line_items", group_of(list(cells), "line_items", is_list=True))
    for each in _in_prose(layout, prose, is_all=not found):
        found.setdefault(each.name, each)
    if not found:
        raise AuthoringError(
            "No labels, tables or values were found in this document. "
            "Select a value in it, and choose New Field from This."
        )
    return group_of(list(found.values())[:_MOST])


def from_selection(text: str, span: Span) -> FieldProposal:
    """The selection may be a value, a label with its value, a label, or a table."""
    chosen = text[span[0] : span[1]].strip()
    if not chosen:
        raise AuthoringError("Select a value or a label in the document first.")
    layout, at = _layout_around(text, text.index(chosen, span[0]))
    cell, line = layout.cell_at(at), layout.line_at(at)
    if line.is_header and at + len(chosen) > cell.span[1]:
        return next(_under_header(layout, line))
    if line.is_header:
        return sampled(_name(layout[cell.span]), [layout[c.span] for c in _column(layout, cell)])
    if not _is_tabled(layout, cell):
        for label, value in _pairs(layout, line):
            is_label = chosen.rstrip(":： ") == label.rstrip(":： ")
            if is_label or (chosen.startswith(label) and chosen.endswith(value)):
                return sampled(_name(label), [value])
            if chosen in value:
                return sampled(_name(label), [chosen])
    label = layout[cell.header.span] if cell.header else _last_words(layout.label(at))
    base = guess_base_type(label, [chosen])
    name = _name(label) or (NEW_NAME if base is BaseType.TEXT else _name(str(FieldType(base))))
    return FieldProposal(name, FieldType(base), chosen)


def labels_of(text: str, span: Span) -> list[str]:
    """The words that may name a value: before it, above it, and at the head of its block."""
    layout, at = _layout_around(text, span[0])
    lead = layout.label(at)
    found = (lead if _is_label(lead) else _last_words(lead), layout.above(at), layout.heading(at))
    bare = (" ".join(each.partition(":")[0].split()) for each in found)
    return [each for each in dict.fromkeys(bare) if _is_label(each)]


def _layout_around(text: str, offset: int) -> tuple[TextLayout, int]:
    """With the offset's place in it."""
    start = text.rfind("\n", 0, max(0, offset - _AROUND)) + 1
    start = max(start, offset - 2 * _AROUND)
    return _layout(text[start : offset + 2 * _AROUND]), offset - start


def _in_prose(layout: TextLayout, lines: list[Line], is_all: bool) -> list[FieldProposal]:
    """The lines that have no label count only in a document that is largely sentences."""
    from deg.authoring.prose import from_prose  # It would hold up the window's launch.

    text, kept = layout.text, {line.span for line in lines}
    sentences = (layout[line.span] for line in lines if len(layout[line.span].split()) > 5)
    if not is_all and sum(map(len, sentences)) < _PROSE_SHARE * len(" ".join(text.split())):
        return []
    others = [line.span for line in layout.lines if line.span not in kept]
    own = without(text, sorted([*others, *quoted_history(text)]))[:_PROSE_READ]
    return from_prose(own) if own else []


def _is_sentence(layout: TextLayout, line: Line, label: str, value: str) -> bool:
    """ "Call me on 555-0134" has no label, though "Shipped on: 3 May" has."""
    is_marked = len(line.cells) > 1 or not layout[line.span].endswith(f"{label} {value}")
    return not is_marked and bool(_PERSONS & set(label.lower().split()))


def _layout(text: str) -> TextLayout:
    """Also finds tables whose rows start only after a blank line or a section's heading."""
    layout = TextLayout(text)
    for number, line in enumerate(layout.lines):
        words = [layout[cell.span] for cell in line.cells]
        is_free = not line.is_header and not any(cell.header for cell in line.cells)
        if is_free and len(words) > 2 and all(_is_label(w) and ":" not in w for w in words):
            for row in layout.lines[number + 1 : number + _ROWS_WITHIN]:
                if len(row.cells) == len(words) and not (row.is_header or row.cells[0].header):
                    line.is_header = True
                    for cell, header in zip(row.cells, line.cells, strict=True):
                        cell.header = header
    return layout


def _under_header(layout: TextLayout, header: Line) -> Iterator[FieldProposal]:
    """A table; or, over one row only, the labels of a form."""
    under = [_column(layout, cell) for cell in header.cells]
    columns = [
        sampled(_name(layout[cell.span]) or "column", [layout[each.span] for each in cells])
        for cell, cells in zip(header.cells, under, strict=True)
    ]
    names = {word for column in columns for word in column.name.split("_")}
    is_priced = bool(names & {"qty", "quantity", "price"})
    if max(map(len, under)) == 1 and not is_priced:
        yield from columns
        return
    nearest_first = layout.lines[: header.cells[0].line][:-4:-1]
    above = next((line for line in nearest_first if line.cells), None)
    title = layout[above.cells[0].span] if above and len(above.cells) == 1 else ""
    is_title = _is_label(title.rstrip(":")) and not is_priced and ":" not in title.rstrip(":")
    name = _name(title) if is_title else "line_items" if is_priced else "rows"
    yield group_of(columns, name, is_list=True)


def _pairs(layout: TextLayout, line: Line) -> Iterator[tuple[str, str]]:
    """The line's labels, each with its value."""
    cells = [cell for cell in line.cells if not _is_tabled(layout, cell)]
    while cells:
        cell = cells.pop(0)
        words = layout.text[layout.after_bullet(cell) : cell.span[1]]
        beside = layout[cells[0].span] if cells else ""
        if (inline := _LABELLED.fullmatch(words)) and _is_label(inline[1]):
            yield inline[1], inline[2]
        elif not _is_label(words.rstrip(":：")):
            # "Receipt 004417", alone in its cell.
            parts = _FIGURE.split(words, maxsplit=1)
            if parts[1:] and _is_label(parts[0]) and _is_figure(parts[1], line):
                yield parts[0], parts[1]
        elif cell in layout.columns:
            yield words, layout[layout.columns[cell][0].span]
        elif beside and not beside.endswith(":") and not _is_labelled_above(layout, cell):
            cells.pop(0)
            yield words, beside
        elif words.endswith((":", "：")):
            below = layout.lines[cell.line + 1 : cell.line + 2]
            if below and below[0].cells and not below[0].is_header:
                yield words, layout[below[0].cells[0].span]


def _is_item(layout: TextLayout, line: Line) -> bool:
    """A receipt's row under no header: a quantity, a thing and its price."""
    words = [layout[cell.span] for cell in line.cells]
    return len(words) > 2 and words[0].isdigit() and words[-1][-1].isdigit()


def _is_tabled(layout: TextLayout, cell: Cell) -> bool:
    """A total under a table's last columns is not one of its rows."""
    if cell.header is None or not layout.lines[cell.header.line].is_header:
        return False
    header, cells = layout.lines[cell.header.line], layout.lines[cell.line].cells
    return len(cells) > 2 or cells[0].header is header.cells[0]


def _is_labelled_above(layout: TextLayout, cell: Cell) -> bool:
    return cell.header is not None and not layout.lines[cell.header.line].is_header


def _column(layout: TextLayout, header: Cell) -> list[Cell]:
    return [cell for cell in layout.columns.get(header, ()) if _is_tabled(layout, cell)]


def _is_figure(words: str, line: Line) -> bool:
    """Alone on a line, a word and plain digits are more often a town and its postcode."""
    if " " not in words and not words.endswith((".", ",")):
        return len(line.cells) > 1 or not words.isdigit()
    return guess_base_type("", [words]) is not BaseType.TEXT


def _is_label(words: str) -> bool:
    words = _ASIDE.sub("", words).strip(" *_#")
    if words.lower() == "page":
        return False
    is_short = len(words) <= 40 and len(words.split()) <= _LONGEST_LABEL
    return is_short and words[:1].isalpha() and not re.search(r"\d|[,;!@]|\w{4}\. ", words)


def _last_words(lead: str) -> str:
    """Of the words that lead up to a value in a sentence, those that may name it."""
    words = [word for word in lead.split() if word.isalpha()][-4:]
    while words and words[-1].lower() in _LINKS:
        words.pop()
    while any(word.lower() in _LINKS for word in words):
        words.pop(0)
    return " ".join(words[-2:])


def _name(label: str) -> str:
    words = re.findall(r"[^\W_]+", _ASIDE.sub("", label).replace("#", " no ").replace("'", ""))
    spelled = (split_name(word) if word.isascii() else word.lower() for word in words)
    return "_".join(" ".join(spelled).split())
