"""A text's edits, and where a span of an earlier revision is now."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate

from deg.api.pins import Row
from deg.spans import Span

_MOST_EDITS = 500
"""Each edit costs a step for each span, so more than these become one."""
_ONE_WORD = re.compile(r"[^\W_]\0[^\W_]|\d\0[.,:/'-]\d|\d[.,:/']\0\d|[-−]\0\d")
"""What joins across the NUL: letters and digits, the parts of a number or date, a minus sign."""


@dataclass(frozen=True)
class TextEdit:
    """`old`, which stands at `start`, becomes `new`."""

    start: int
    old: str
    new: str

    @property
    def end(self) -> int:
        return self.start + len(self.old)

    @property
    def inverse(self) -> TextEdit:
        return TextEdit(self.start, self.new, self.old)

    def applied_to(self, text: str) -> str:
        return text[: self.start] + self.new + text[self.end :]


def inverse_of(edits: Sequence[TextEdit]) -> tuple[TextEdit, ...]:
    return tuple(edit.inverse for edit in reversed(edits))


class SpanMap:
    """Maps spans from before a series of edits to after it."""

    def __init__(self, edits: Sequence[TextEdit] = ()) -> None:
        self._edits = tuple(edits)

    def __bool__(self) -> bool:
        return bool(self._edits)

    @property
    def reversed(self) -> SpanMap:
        return SpanMap(inverse_of(self._edits))

    def then(self, edit: TextEdit) -> SpanMap:
        """Edits that touch are merged, so that an edit and its undo leave every span as it was."""
        edits, edit = list(self._edits), _trimmed(edit)
        while edits and edit.old != edit.new and _touches(edits[-1], edit):
            edit = _trimmed(_merged(edits.pop(), edit))
        return SpanMap(edits if edit.old == edit.new else [*edits, edit])

    def span(self, span: Span | None, quote: str | None = None) -> Span | None:
        """None if its words were changed. With their `quote`, lengthening a word counts too."""
        for edit in self._edits:
            if span is None or (quote and _lengthens(edit, span, quote)):
                return None
            span = _moved(edit, span)
        return span

    def row(self, row: Row) -> Row:
        """An anchor stretches over edits, and is lost only with all its text."""
        if row.anchor is None or not self._edits:
            return row
        start, end = row.anchor
        for edit in self._edits:
            if moved := _moved(edit, (start, end)):
                start, end = moved
                continue
            start = min(start, edit.start)
            end = max(end, edit.end) + len(edit.new) - len(edit.old)
            if start == end:
                return Row(row.id, None)
        return Row(row.id, (start, end))

    def rows(self, rows: tuple[Row, ...]) -> tuple[Row, ...]:
        return tuple(map(self.row, rows)) if self._edits else rows


class Revisions:
    """Revision 0 is the text as it was first read, and each edit makes the next."""

    def __init__(self, edits: Sequence[TextEdit] = ()) -> None:
        self._edits = tuple(edits)
        self._span_maps: dict[int, SpanMap] = {}

    @property
    def revision(self) -> int:
        return len(self._edits)

    def then(self, edit: TextEdit) -> Revisions:
        later = Revisions((*self._edits, edit))
        later._span_maps = {
            start: span_map.then(edit) for start, span_map in self._span_maps.items()
        }
        return later

    def until(self, revision: int) -> Revisions:
        return self if revision == self.revision else Revisions(self._edits[:revision])

    def since(self, revision: int) -> SpanMap:
        if revision not in self._span_maps:
            span_map = SpanMap()
            for edit in self._edits[revision:]:
                span_map = span_map.then(edit)
            self._span_maps[revision] = span_map
        return self._span_maps[revision]

    def text_at(self, revision: int, latest: str) -> str:
        for edit in reversed(self._edits[revision:]):
            latest = edit.inverse.applied_to(latest)
        return latest


def edits_between(old: str, new: str) -> tuple[TextEdit, ...]:
    """Edits that turn `old` into `new`, to be made in order. Unchanged lines are left alone."""
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    starts = [0, *accumulate(map(len, after))]
    edits: list[TextEdit] = []
    for tag, i, i_end, j, j_end in SequenceMatcher(None, before, after).get_opcodes():
        if tag != "equal" and i_end - i == j_end - j:
            edits += map(TextEdit, starts[j:j_end], before[i:i_end], after[j:j_end])
        elif tag != "equal":
            edits.append(TextEdit(starts[j], "".join(before[i:i_end]), "".join(after[j:j_end])))
    if len(edits) > _MOST_EDITS:
        return (TextEdit(0, old, new),)
    return tuple(edit for edit in edits if edit.old != edit.new)


def three_way_merge(base: str, ours: str, theirs: str) -> str:
    """`theirs`, with the lines that `ours` has changed in `base` and `theirs` has left alone."""
    span_map = SpanMap(edits_between(base, theirs))
    edits = edits_between(ours, base)
    moved = ((span_map.span((e.start, e.start + len(e.new))), e.old) for e in edits)
    for (start, end), text in sorted(((span, text) for span, text in moved if span), reverse=True):
        theirs = theirs[:start] + text + theirs[end:]
    return theirs


def _moved(edit: TextEdit, span: Span) -> Span | None:
    start, end = span
    if end <= edit.start:
        return span
    if start >= edit.end:
        shift = len(edit.new) - len(edit.old)
        return start + shift, end + shift
    if edit.start <= start and end <= edit.end:  # pasted over, perhaps with much the same text
        quote = edit.old[start - edit.start : end - edit.start]
        if edit.old.count(quote) == 1 == edit.new.count(quote):
            at = edit.new.index(quote)
            before, after = edit.new[:at], edit.new[at + len(quote) :]
            if not (_is_one_word(before, quote) or _is_one_word(quote, after)):
                return edit.start + at, edit.start + at + len(quote)
    return None


def _is_one_word(left: str, right: str) -> bool:
    return bool(_ONE_WORD.search(f"{left[-2:]}\0{right[:2]}"))


def _lengthens(edit: TextEdit, span: Span, quote: str) -> bool:
    return (edit.start == span[1] and _is_one_word(quote, edit.new)) or (
        edit.end == span[0] and _is_one_word(edit.new, quote)
    )


def _touches(first: TextEdit, second: TextEdit) -> bool:
    return second.start <= first.start + len(first.new) and second.end >= first.start


def _merged(first: TextEdit, second: TextEdit) -> TextEdit:
    left = second.old[: max(0, first.start - second.start)]
    right = second.old[first.start + len(first.new) - second.start :]
    start = min(first.start, second.start)
    between = left + first.new + right
    new = between[: second.start - start] + second.new + between[second.end - start :]
    return TextEdit(start, left + first.old + right, new)


def _trimmed(edit: TextEdit) -> TextEdit:
    head = _shared(edit.old, edit.new)
    old, new = edit.old[head:], edit.new[head:]
    tail = _shared(old[::-1], new[::-1])
    return TextEdit(edit.start + head, old[: len(old) - tail], new[: len(new) - tail])


def _shared(a: str, b: str) -> int:
    """The length of the common start. Bisecting compares in C, which a long paste needs."""
    low, high = 0, min(len(a), len(b))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if a[low:middle] == b[low:middle] else (low, middle - 1)
    return low
