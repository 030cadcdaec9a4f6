"""A list that wants only some of a table's rows, such as the overdue invoices.

The models take rows that look alike together, so the condition is read from the list's own words.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

from deg.engine.core.candidate_set import CandidateSet, Task
from deg.engine.ranking.ranker import Ranker
from deg.layout.structure import Table, TableRow
from deg.layout.table_rows import data_rows, is_figure, row_span
from deg.layout.text_layout import TextLayout
from deg.layout.words import split_name, stem, stems
from deg.schema.plan import Array, Leaf, walk

_ILLUSTRATION = re.compile(
    r"\b(?:such as|e\.g\.|for example|like|includ\w+|whether|even|also|with (?:its|their))[^.;)]*"
)
_NEGATION = re.compile(
    r"\b(?:not|no|non|never|except|exclud\w+|without|other than|apart from|skip|omit|ignore"
    r"|leave out)\b[^.;:)]*"
)
_OPPOSITE = re.compile(r"\b(?:un|ab|non|in|dis)(\w{4,})")
_COMPARISON = re.compile(
    r"(?:[<>≤≥]=?|\b(?:over|under|above|below|than|least|most|exceed\w*|between|top|first|last))"
    r" \W?(?:\d|two|three|four|five|ten\b|zero)|\b(?:before|after|since|until) (?:\w+ )?\d"
    r"|\b(?:largest|biggest|highest|lowest|smallest|latest|earliest|negative|positive)\b"
)
_SELECTION = re.compile(r"\b(?:only|still|yet|whose|that|which|who|where|with an?|with no)\b")
_COMMON = stems("all each every one list line item row entry table record detail individual data")
_LONGEST_VALUE = 3  # words
_EXCLUDED, _UNTESTED = 0.05, 0.85
"""The most probability of a row that fails the condition, and of one that was not tested."""


def apply_condition(
    array: Array, found: list[CandidateSet], layout: TextLayout, ranker: Ranker
) -> tuple[list[CandidateSet], str | None]:
    """The ranked candidate sets of its items, and why the list needs review, if it does."""
    found, doubt = list(found), None
    starts = {
        index: span[0]
        for index, each in enumerate(found)
        if each.task is not Task.CHOICE and (span := each.candidates[0].span)
    }
    for table in layout.structure.tables:
        first, last = table.span
        inside = {index: at for index, at in starts.items() if first <= at < last}
        if not table.header_rows or sum(found[index].presence > 0.5 for index in inside) < 2:
            continue
        condition = _Condition(array, table, layout.text)
        numbers = {index: bisect_right(condition.starts, at) - 1 for index, at in inside.items()}
        taken = {number for index, number in numbers.items() if found[index].presence > 0.5}
        for index, number in numbers.items():
            if number in condition.excluded:
                found[index] = ranker.capped(found[index], _EXCLUDED)
        if taken & condition.excluded:
            doubt = f"Rows were left out because of their “{condition.header}”."
        if (
            taken >= set(range(len(condition.starts))) - condition.excluded
            and condition.is_untested
        ):
            doubt = "It may ask for only some of the table's rows. Remove those that do not belong."
            for index in numbers:
                found[index] = ranker.capped(found[index], _UNTESTED)
    return found, doubt


def _columns(
    table: Table, rows: list[TableRow], text: str
) -> Iterator[tuple[str, list[frozenset[str]], bool]]:
    """Each one's header, its cells' stems, and whether it sorts the rows into categories."""
    for column in range(len(table.grid[0])):
        written = [cell.words(text) if (cell := row[column]) else "" for row in rows]
        values = [
            frozenset() if is_figure(each) or len(each.split()) > _LONGEST_VALUE else stems(each)
            for each in written
        ]
        is_category = any(values) and 1 < len(set(written)) < len(written)
        yield table.header(column, text), values, is_category


class _Condition:
    def __init__(self, array: Array, table: Table, text: str) -> None:
        self._array, self._text, rows = array, text, data_rows(table, text)
        self.starts = [row_span(row)[0] for row in rows]
        self._columns = list(_columns(table, rows, text))
        wording = f"{split_name(array.name)}. {array.description or array.title}".lower()
        self._wording = _ILLUSTRATION.sub("", wording)
        self.header, self.excluded = next(self._exclusions(), ("", set[int]()))

    def _exclusions(self) -> Iterator[tuple[str, set[int]]]:
        """The rows whose cell is refused, or is not among the categories that are asked for."""
        asked, every = stems(_NEGATION.sub("", self._wording)), stems(self._wording)
        opposites = {stem(each) for each in _OPPOSITE.findall(self._wording)}
        refused = (every | opposites) - asked
        for header, values, is_category in self._columns:
            wanted = {v for v in values if v and v <= (every if "not" in v else asked) - _COMMON}
            if is_category and wanted:
                rows = {n for n, value in enumerate(values) if value not in wanted}
            else:
                rows = {n for n, value in enumerate(values) if value and value <= refused}
            if 0 < len(rows) < len(values):
                yield header, rows

    @property
    def is_untested(self) -> bool:
        """Whether the words set a condition that could not be tested on the cells."""
        if _COMPARISON.search(self._wording):
            return True
        if self.excluded:
            return False
        asked = stems(self._wording) - _COMMON
        if any(value and value <= asked for _, values, _ in self._columns for value in values):
            return True
        categories = [stems(header) for header, _, is_category in self._columns if is_category]
        modifiers = self._modifiers() - self._subject(categories)
        return bool(modifiers or _SELECTION.search(self._wording))

    def _modifiers(self) -> frozenset[str]:
        """The word before the list's noun, as in `open invoices`, and an opening participle."""
        noun = split_name(self._array.name).rpartition(" ")[2]
        before = re.findall(rf"(\w+) {re.escape(noun)}\b", self._wording)
        participles = re.findall(r"(?:^|\. )(\w{3,}ed)\b", self._wording)
        return stems(" ".join(["item", *before, *participles]))

    def _subject(self, categories: list[frozenset[str]]) -> frozenset[str]:
        """The words for the table as a whole: its title and headers, and the item's fields."""
        fields = (split_name(node.name) for node in walk(self._array) if isinstance(node, Leaf))
        above = stems(
            " ".join([self._text[max(self.starts[0] - 1000, 0) : self.starts[0]], *fields])
        )
        return _COMMON | above.difference(*categories)
