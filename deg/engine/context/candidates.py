"""The valid spans that a leaf's answer is chosen from."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np
import regex

from deg.engine.context.document import EncodedDocument
from deg.layout.lines import trim
from deg.layout.structure import TableCell
from deg.layout.text_layout import TextLayout
from deg.model.embedder import Floats
from deg.parsers.hints import Hints, field_hints
from deg.parsers.parsed_value import Form, ParsedValue
from deg.parsers.scanner import Scanner
from deg.schema.plan import Leaf
from deg.spans import Span, overlap

_LONGEST = 70  # tokens
_LEADING = ' \t\r\n"“”‘’*`|:,;=>'
_TRAILING = ' \t\r\n"“”*`|:,;=<'
_BLANK = regex.compile(r"(?i)[\p{P}\p{C}\s|=]*(?:n/a|tb[acd]|null)?[\p{P}\p{C}\s|=]*")
_PAIRS = {"(": ")", "[": "]", "{": "}", "<": ">"}


def peaks(scores: Floats, count: int) -> list[int]:
    """The places of the highest scores, best first."""
    return [int(place) for place in np.argsort(-scores, kind="stable")[:count]]


def pointed_spans(
    document: EncodedDocument, places: Sequence[int], starts: Floats, ends: Floats, count: int
) -> list[Span]:
    """The spans with the best start and end scores; `places` gives each score's token."""
    real = document.tokens.is_real[places]
    starts, ends = np.where(real, starts, -np.inf), np.where(real, ends, -np.inf)
    pairs = [
        (-float(starts[first] + ends[last]), first, last)
        for first in peaks(starts, count // 2 + 1)
        for last in (first + offset for offset in peaks(ends[first : first + _LONGEST], 3))
        if real[first] and real[last] and places[last] - places[first] == last - first
    ]
    return [document.tokens.span(places[a], places[b]) for _, a, b in sorted(pairs)[:count]]


def tidy(layout: TextLayout, span: Span) -> Span:
    """Drop punctuation that a token glued on, and close or shed a bracket that is left open."""
    start, end = trim(layout.text, span, _LEADING)[0], span[1]
    end = start + len(layout.text[start:end].rstrip(_TRAILING))
    start -= (
        "/" in layout.text[start:end] and layout.text[max(start - 2, 0) : start].strip(' "') == "/"
    )
    for opening, closing in _PAIRS.items():
        text = layout.text[start:end]
        surplus = text.count(opening) - text.count(closing)
        if surplus > 0 and layout.text[end : end + 1] == closing:
            start, end = (start + 1, end) if text.startswith(opening) else (start, end + 1)
        elif surplus > 0 and text.startswith(opening):
            start += 1
        elif surplus < 0 and text.rstrip(".").endswith(closing):
            end = start + text.rindex(closing)
    return trim(layout.text, (start, end), _TRAILING[:4] + '"')


def whole_words(layout: TextLayout, span: Span) -> Span:
    """The span, grown so that it cuts no word of a spaced script in two."""

    def joined(offset: int) -> bool:
        pair = layout.text[offset - 1 : offset + 1]
        return len(pair) == 2 and (pair.isalpha() or pair.isdigit()) and max(pair) < "\u0e00"

    start, end = span
    while start > span[0] - 30 and joined(start):
        start -= 1
    while end < span[1] + 30 and joined(end):
        end += 1
    return start, end


class Scanned(Protocol):
    @property
    def layout(self) -> TextLayout: ...

    @property
    def scanner(self) -> Scanner: ...


def valid_readings(
    document: Scanned, leaf: Leaf, region: Span, spans: Iterable[Span]
) -> list[ParsedValue]:
    """All that starts in the region and is valid: typed values, patterns, and the given spans."""
    layout, scanner = document.layout, document.scanner
    found: dict[Span, ParsedValue] = {}

    def offer(readings: Iterable[ParsedValue | None]) -> None:
        for reading in readings:
            if reading and region[0] <= reading.span[0] < region[1] and is_valid(leaf, reading):
                found.setdefault(reading.span, reading)

    words = [
        regex.escape(choice, literal_spaces=True)
        for choice in leaf.choices
        if isinstance(choice, str)
    ]
    patterns = [*leaf.constraints.patterns, *([f"^(?:{'|'.join(words)})$"] if words else [])]
    matches = [
        span
        for pattern in patterns
        for span in scanner.matches(pattern)
        if region[0] <= span[0] < region[1]
    ]
    for form in leaf.forms:
        if form is Form.STRING:
            tidied = (tidy(layout, whole_words(layout, span)) for span in spans)
            offer(scanner.parse(span, form) for span in [*matches, *tidied] if span[0] < span[1])
        else:
            offer(_allowed(leaf, each) for each in scanner.within(region, form, hints_of(leaf)))
    return list(found.values())


def hints_of(leaf: Leaf) -> Hints:
    return field_hints(leaf.name, leaf.title, leaf.description)


def _allowed(leaf: Leaf, reading: ParsedValue) -> ParsedValue:
    """A guess without the readings that the field's limits rule out."""
    if not (reading.doubt and reading.others) or reading.value is None:
        return reading
    values = [v for v in (reading.value, *reading.others) if leaf.constraints.rejects(v) is None]
    if len(values) == 1:
        return reading.settled(values[0], "The field's limits allow no other reading.")
    return replace(reading, value=values[0], others=tuple(values[1:])) if values else reading


def is_valid(leaf: Leaf, reading: ParsedValue) -> bool:
    """An unsettled reading stays in, so that the leaf does not fall through to another value."""
    if isinstance(reading.value, str) and not leaf.choices and _BLANK.fullmatch(reading.value):
        return False
    return reading.value is None or leaf.constraints.rejects(reading.value) is None


def cell_reading(document: Scanned, leaf: Leaf, cell: TableCell) -> ParsedValue | None:
    """The whole cell as the leaf's value. Its further lines, if it has any, are its support."""
    if cell.wrapped and leaf.forms[0] is Form.STRING:
        words = cell.words(document.layout.text)
        joined = ParsedValue(cell.span, words, "text", support=cell.wrapped)
        return joined if is_valid(leaf, joined) else None
    found = valid_readings(document, leaf, cell.span, [cell.span])
    longest = max(found, key=lambda each: each.span[1] - each.span[0], default=None)
    if longest is None or any(not overlap(each.span, longest.span) for each in found):
        return None
    return longest if longest.span == cell.span or not longest.fragment else None
