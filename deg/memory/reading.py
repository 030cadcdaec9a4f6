"""Reads the text at a remembered place as a field's value."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import regex

from deg.api.merging import same_value
from deg.parsers.excerpts import scanner_around
from deg.parsers.parsed_value import Conventions, Form, ParsedValue
from deg.schema.plan import Kind, Leaf
from deg.spans import Span, contains, overlap

NIL = regex.compile(r"(?i)\W*(?:n/?a|none|nil|null|unknown|not \w+|tb[acd]|keine?|néant|)\W*")
"""What a form says where it has no value."""
_BOX = regex.compile(r"[☐☑☒□■○●✓✔]|\[[ xX_]?\]|\([ xX]\)")


def is_text(leaf: Leaf) -> bool:
    return leaf.kind is Kind.DECIDE or leaf.forms[0] is Form.STRING


class ValueReader:
    def __init__(self, text: str, conventions: Conventions) -> None:
        self.text, self.conventions = text, conventions

    def read(self, leaf: Leaf, span: Span) -> ParsedValue | None:
        """A text is the span itself. A typed value is the longest that the span's start is in."""
        if leaf.kind is Kind.DECIDE:
            return self._choice(leaf, span)
        if is_text(leaf):
            scanner, at = scanner_around(self.text, span, self.conventions)
            found = scanner.parse((span[0] - at, span[1] - at), Form.STRING)
            readings = [_moved(found, at)] if found else []
        else:
            first, region = (span[0], span[0] + 1), (max(span[0] - 30, 0), span[1] + 8)
            readings = [each for each in self._readings(leaf, region) if not each.fragment]
            # A currency's code may stand between the label and the number.
            readings = [each for each in readings if overlap(each.span, first)] or [
                each for each in readings if self._is_unit((span[0], each.span[0]))
            ]
        fitting = (r for r in readings if r.value is None or not leaf.constraints.rejects(r.value))
        best = max(fitting, key=lambda each: each.span[1] - each.span[0], default=None)
        if best and "█" in self.text[max(best.span[0] - 1, 0) : best.span[1] + 1]:
            return best.guess("Part of it is blacked out.")
        return best

    def within(self, leaf: Leaf, cell: Span) -> ParsedValue | None:
        """The one value that a table's cell holds."""
        if is_text(leaf):
            return self.read(leaf, cell)
        inside = [
            r for r in self._readings(leaf, cell) if contains(cell, r.span) and not r.fragment
        ]
        best = max(inside, key=lambda each: each.span[1] - each.span[0], default=None)
        if best is None or not all(overlap(best.span, each.span) for each in inside):
            return None
        return None if best.value is not None and leaf.constraints.rejects(best.value) else best

    def occurrences(self, leaf: Leaf, value: Any) -> list[Span]:
        """Where the text gives this value, in any of its readings."""
        if is_text(leaf):
            return [span for words in _spellings(leaf, value) for span in self._find(words)]
        # A correction may be of the very option that the text was read with.
        unsettled = replace(self.conventions, date_order=None, decimal_mark=None)
        return self._typed(leaf, value) or ValueReader(self.text, unsettled)._typed(leaf, value)

    def _typed(self, leaf: Leaf, value: Any) -> list[Span]:
        return [
            each.span
            for start in range(0, len(self.text), 10_000)
            for each in self._readings(leaf, (start, start + 10_000))
            if not each.fragment
            if any(same_value(value, other) for other in (each.value, *each.others))
        ]

    def _find(self, words: str, region: Span | None = None) -> list[Span]:
        letters = r"\s*".join(map(regex.escape, "".join(words.split())))
        pattern = rf"(?i)(?<![\p{{L}}\d]){letters}(?![\p{{L}}\d])"
        matches = regex.compile(pattern).finditer(self.text, *region or ()) if letters else ()
        return [match.span() for match in matches]

    def _is_unit(self, span: Span) -> bool:
        from deg.parsers.numerals import CURRENCY

        return bool(regex.fullmatch(rf"(?:{CURRENCY})\W*", self.text[slice(*span)].lower()))

    def _readings(self, leaf: Leaf, region: Span) -> Iterator[ParsedValue]:
        from deg.parsers.hints import field_hints  # Like the scanner, it is slow to import.

        scanner, at = scanner_around(self.text, region, self.conventions)
        hints = field_hints(leaf.name, leaf.title, leaf.description)
        for form in leaf.forms:
            found = scanner.within((region[0] - at, region[1] - at), form, hints)
            yield from (_moved(each, at) for each in found)

    def _choice(self, leaf: Leaf, span: Span) -> ParsedValue | None:
        """The choice that the span names, unless it is only one of the options printed there."""
        start = self.text.rfind("\n", 0, span[0]) + 1
        line = start, start + len(self.text[start : span[1] + 200].partition("\n")[0])
        named = {
            index: found
            for index, choice in enumerate(leaf.choices)
            for words in _spellings(leaf, choice)
            if (found := self._find(words, line))
        }
        own = [index for index, spans in named.items() if any(contains(s, span) for s in spans)]
        is_alone = all(overlap(spans[0], span) for spans in named.values())
        if not (own and is_alone) or _BOX.search(self.text, *line):
            return None
        return ParsedValue(span, leaf.choices[own[0]], "choice")


def _spellings(leaf: Leaf, value: Any) -> set[str]:
    if isinstance(value, bool):
        return {"yes", "true"} if value else {"no", "false"}
    titles = (t for c, t in zip(leaf.choices, leaf.choice_titles, strict=False) if c == value)
    words = str(value)
    return {words, *titles} | ({words.replace("_", " ")} if leaf.choices else set())


def _moved(reading: ParsedValue, by: int) -> ParsedValue:
    if not by:
        return reading
    span, *support = ((start + by, end + by) for start, end in (reading.span, *reading.support))
    return replace(reading, span=span, support=tuple(support))
