"""Features from how a span looks and where it stands, whatever field it is for."""

import math
import re
from functools import cache, cached_property

from deg.engine.core.candidate_set import Features
from deg.layout.text_layout import TextLayout
from deg.parsers.parsed_value import Form, ParsedValue
from deg.parsers.scanner import Scanner
from deg.spans import Span

_PLACEHOLDER = re.compile(
    r"(?i)\W*(?:n/?a|tb[acd]|none|null|nil|unknown|pending"
    r"|not (?:\w+ )?\w+(?:ed|en|ble|own))?[\W_]*"
)
_MONEY_BEFORE = re.compile(r"(?:[$£€¥₹]|\b[A-Z]{2,3}|Rp|kr)\.?\s*$")
_MONEY_AFTER = re.compile(r"\s?(?:[$£€¥]|[A-Z]{3}\b|euros?|dollars?|pounds?|kr\b)")
_WORD_BEFORE = re.compile(r"(\w+)[ -]$")
_WORD_AFTER = re.compile(r"[ -](\w+)")
_FIRM = re.compile(
    r"(?i)\W+(?:(?:pte|pty|pvt|sdn|co)\W+)?(?:ltd|limited|inc|llc|llp|plc|corp|corporation|company"
    r"|co|gmbh|ag|bhd|b\.?v|n\.?v|s\.?a|s\.?l|s\.?r\.?l|sarl|oy|ab|l\.?p)\b\W*$"
)


class SpanShapes:
    def __init__(self, layout: TextLayout, scanner: Scanner) -> None:
        self._layout, self._scanner = layout, scanner
        self._phrases = cache(lambda sentence: set(layout.phrases(sentence)))
        self._known: dict[ParsedValue, Features] = {}

    def of(self, reading: ParsedValue) -> Features:
        reading = reading.literal or reading
        if reading not in self._known:
            found = self._place(reading.span) | self._look(reading.span) | self._sense(reading)
            self._known[reading] = {name: float(value) for name, value in found.items()}
        return self._known[reading]

    def _place(self, span: Span) -> dict[str, float]:
        layout, (start, end) = self._layout, span
        cell, last = layout.cell_at(start), layout.cell_at(end - 1)
        line = layout.lines[cell.line]
        rest = layout.text[end : last.span[1]][:40]
        starts = not any(map(str.isalnum, layout.text[layout.after_bullet(cell) : start][-40:]))
        ends = not any(map(str.isalnum, rest))
        follows = layout.follows_separator(start)
        return {
            "starts a cell": starts,
            "ends a cell": ends,
            "follows a separator": follows,
            "fills its place": (starts or follows) and ends,
            "is a phrase": span in self._phrases(layout.sentence_at(start)),
            "before a colon": rest.lstrip('" ').startswith((":", "=")),
            "before punctuation": rest.lstrip()[:1] in tuple(',.;()"–—'),
            "crosses cells": last is not cell and last.line == cell.line,
            "lines": math.log1p(last.line - cell.line),
            "crosses lines": last.line != cell.line,
            "crosses sentences": layout.sentence_number(start) != layout.sentence_number(end - 1),
            "under a header": cell.header is not None,
            "in a header": line.is_header,
            "in prose": cell.span[1] - cell.span[0] > 60,
            "first in its line": cell is line.cells[0] if line.cells else False,
            "last in its line": cell is line.cells[-1] if line.cells else False,
        }

    def _look(self, span: Span) -> dict[str, float]:
        layout, (start, end) = self._layout, span
        text = layout[span]
        before, after = layout.text[max(start - 20, 0) : start], layout.text[end : end + 20]
        words, line = text.split() or [text], layout.text[max(start - 60, 0) : start]
        left, right = _WORD_BEFORE.search(before), _WORD_AFTER.match(after)
        return {
            "words": math.log(len(words)),
            "one character": len(text) == 1,
            "digits": sum(map(str.isdigit, text)) / len(text),
            "capitalised": sum(word[0].isupper() for word in words) / len(words),
            "cuts a word at its start": before[-1:].isalnum(),
            "cuts a word at its end": after[:1].isalnum(),
            "cuts a code": bool(re.search(r"\w[-/.@_]$", before) or re.match(r"[-/.@_]\w", after)),
            "cuts a name at its start": bool(left and left[1][0].isupper() and text[0].isupper()),
            "cuts a name at its end": bool(
                right and right[1][0].isupper() and words[-1][0].isupper()
            ),
            "cuts a firm's ending": _FIRM.match(after.split("\n")[0]) is not None,
            "in quotes": before[-1:] in tuple('"“‘') and after[:1] in tuple('"”’'),
            "in brackets": line.count("(") > line.count(")"),
            "unbalanced": text.count("(") != text.count(")") or text.count('"') % 2,
            "placeholder": _PLACEHOLDER.fullmatch(text) is not None,
            "money": bool(_MONEY_BEFORE.search(before) or _MONEY_AFTER.match(after)),
            "percentage": after.lstrip().startswith(("%", "percent")),
        }

    def _sense(self, reading: ParsedValue) -> dict[str, float]:
        value = reading.value
        found: dict[str, float] = {
            "fragment": reading.fragment,
            "incomplete": value is None and not reading.others,
            "has another reading": value is not None and bool(reading.others),
            "borrows": bool(reading.support),
        }
        if isinstance(value, str) and reading.rule == "text":
            for form, spans in self._typed.items():
                found[f"reads as {form}"] = reading.span in spans
        return found

    @cached_property
    def _typed(self) -> dict[Form, set[Span]]:
        forms = (Form.NUMBER, Form.DATE, Form.TIME, Form.EMAIL)
        return {f: {r.span for r in self._scanner.scan(f) if not r.fragment} for f in forms}
