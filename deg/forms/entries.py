"""Which of a response's values go into a form. Every kind of form is written from these."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from deg import pointers
from deg.api.response import Answer, ArrayAnswer, Response, Status, Usage
from deg.api.review import needs_review
from deg.forms.form import Remark
from deg.forms.formatting import as_text
from deg.forms.keywords import CONSTANT, LINK, OFF, fields_in, linked_fields
from deg.schema.keywords import Keywords
from deg.wording import percent

NOTHING_FOUND = Response("", "", {}, {}, {}, (), (), Usage(0, 0.0, ""))
"""Fills a form with its constants alone."""


@dataclass(frozen=True)
class Entry:
    """What to write in one linked field. A field that stays blank has None and an empty text."""

    record: int
    pointer: str
    label: str
    schema: Keywords = field(repr=False)
    rows: tuple[int, ...]
    """Its index in each array that holds it, outermost first."""
    value: Any
    """A JSON value. It is a list where the link is on an array of plain values."""
    text: str
    """The value as the form wants it."""
    is_confirmed: bool = False
    """Whether the user gave the value, or asked for doubtful values too."""

    @property
    def link(self) -> Mapping[str, Any]:
        link: Mapping[str, Any] = self.schema[LINK]
        return link

    def remark(self, reason: str) -> Remark:
        return Remark(self.record, self.pointer, self.label, reason, self.text)


@dataclass
class Record:
    """One response, ready to be written. Switched-off fields have no entry."""

    index: int
    entries: list[Entry] = field(default_factory=list)
    row_counts: dict[str, int] = field(default_factory=dict)
    """The length of each array whose items have links, by its pointer."""
    left_blank: list[Remark] = field(default_factory=list)
    misfits: list[Remark] = field(default_factory=list)


def record_of(schema: Keywords, response: Response, index: int, include_doubtful: bool) -> Record:
    builder = _RecordBuilder(Record(index), response, include_doubtful)
    builder.add(schema, "", "", ())
    return builder.record


@dataclass(frozen=True)
class _RecordBuilder:
    record: Record
    response: Response
    include_doubtful: bool

    def add(self, schema: Keywords, pointer: str, label: str, rows: tuple[int, ...]) -> None:
        if schema.get(OFF) is True:
            return
        below = [(name, each) for name, each in fields_in(schema) if any(linked_fields(each))]
        if not below:
            if pointer and isinstance(schema.get(LINK), dict):
                self._add_entry(schema, pointer, label, rows)
        elif "properties" in schema:
            for name, each in below:
                title = each.get("title") or name.replace("_", " ").capitalize()
                title = f"{label}: {title}" if label else title
                self.add(each, pointers.child(pointer, name), title, rows)
        else:
            count = self.record.row_counts[pointer] = self._count(pointer, label)
            for row in range(count):
                self.add(below[0][1], f"{pointer}/{row}", f"{label}, row {row + 1}", (*rows, row))

    def _add_entry(self, schema: Keywords, pointer: str, label: str, rows: tuple[int, ...]) -> None:
        value: Any
        answer = self.response.fields.get(pointer)
        if CONSTANT in schema:
            value = schema[CONSTANT]
        elif pointer in self.response.arrays:
            items = (f"{pointer}/{row}" for row in range(self._count(pointer, label)))
            values = (self._trusted(at, label) for at in items)
            value = [each for each in values if each is not None] or None
        else:
            value = self._trusted(pointer, label)
        try:
            text = as_text(value, schema, answer.text if answer else None)
        except ValueError as error:
            remark = Remark(self.record.index, pointer, label, str(error), str(value))
            self.record.misfits.append(remark)
            value, text = None, ""
        is_confirmed = self.include_doubtful or answer is None or answer.pinned
        self.record.entries.append(
            Entry(self.record.index, pointer, label, schema, rows, value, text, is_confirmed)
        )

    def _trusted(self, pointer: str, label: str) -> Any:
        """The answer's value, or None if it must stay out of the form."""
        answer = self.response.fields.get(pointer)
        if answer is None:
            return None
        is_included = self.include_doubtful and answer.value is not None
        if is_included or not needs_review(answer, self.response.threshold):
            return answer.value
        text = (answer.text or "") if answer.value is None else as_text(answer.value, {})
        remark = Remark(self.record.index, pointer, label, _why_doubtful(answer), text)
        self.record.left_blank.append(remark)
        return None

    def _count(self, pointer: str, label: str) -> int:
        array: ArrayAnswer | None = self.response.arrays.get(pointer)
        if array is None:
            return 0
        if needs_review(array, self.response.threshold) and not self.include_doubtful:
            reason = array.doubt or "The list may be incomplete."
            self.record.left_blank.append(Remark(self.record.index, pointer, label, reason))
        return len(array.rows)


def _why_doubtful(answer: Answer) -> str:
    if answer.doubt is not None:
        return answer.doubt
    if answer.status is Status.UNPARSED:
        return "The text was found, but could not be read as a value."
    if answer.value is None:
        return "Nothing was found, though the documents may give it."
    if answer.status is Status.DOUBTFUL:
        return "The documents may not give it at all."
    return f"It is only {percent(answer.confidence)} likely to be right."
