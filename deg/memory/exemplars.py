"""What is remembered of one checked document. It holds no value and no readable word."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import regex

from deg import pointers
from deg.api.merging import same_value
from deg.api.response import Answer
from deg.documents import Document
from deg.layout.detection import structure_of
from deg.memory.outline import Keys, Outline, short_hash
from deg.memory.places import Place, place_of
from deg.memory.reading import NIL, ValueReader, is_text
from deg.memory.tables import ANCHOR, TableMemory, remember_table
from deg.parsers.parsed_value import Conventions, DateOrder, Form
from deg.schema.plan import Kind, Leaf
from deg.spans import Span, contains, overlap

_MOST_PLACES = 6
_MOST_LINES = 400
"""Of a longer document, those nearest to its values and its top are kept."""
_MARKED = regex.compile(r"\d[\d.,' ]*([.,])(\d+)")

Mark = Literal[".", ","]


class CheckedValue(NamedTuple):
    leaf: Leaf
    value: Any
    span: Span | None
    """Without one, the value is looked for in the text."""
    model: Answer | None
    """What the model had said."""
    row: str | None = None
    """Names its row, if it is in a list."""

    @property
    def is_correction(self) -> bool:
        return self.model is None or not same_value(self.model.value, self.value)


class CheckedList(NamedTuple):
    anchors: Mapping[str, Span | None]
    """Where each of its rows starts, by the row's name."""
    is_correction: bool


@dataclass(frozen=True)
class FieldMemory:
    places: tuple[Place, ...]
    is_absent: bool
    is_correction: bool
    rejected: Place | None = None
    """Where the model had found a value that was marked absent."""
    exchange: Keys = ()
    """For a corrected choice: hashes of the model's with its passage, and of the right one."""


@dataclass(frozen=True)
class Exemplar:
    fingerprint: tuple[frozenset[int], frozenset[int]]
    signatures: tuple[Keys, ...]
    line_shapes: Keys
    fields: Mapping[str, FieldMemory]
    tables: Mapping[str, TableMemory]
    """Both are by path."""
    date_order: DateOrder | None
    decimal_mark: Mark | None
    overrules: bool
    """Its values were corrected against the options that it was filled with."""

    @property
    def paths(self) -> set[str]:
        return {*self.fields, *self.tables}


def list_of(path: str) -> str | None:
    """The path of the list that a field is in, unless it is in none or in several."""
    above, *below = f"{path}/".split(f"/{pointers.ANY_ITEM}/")
    return above if len(below) == 1 else None


def choice_key(salt: str, choice: Any, passage: Keys = ()) -> int:
    return short_hash(salt, json.dumps([choice, passage]), 24)


def remember(
    document: Document,
    conventions: Conventions,
    values: Sequence[CheckedValue],
    lists: Mapping[str, CheckedList],
    salt: str,
) -> Exemplar | None:
    """`lists` has each list whose rows were checked."""
    reader = ValueReader(document.text, conventions)
    values = [each for each in values if each.leaf.kind in (Kind.EXTRACT, Kind.DECIDE)]
    mentions = [_mentions(reader, each) for each in values]
    private = (
        span
        for each, spans in zip(values, mentions, strict=True)
        for span in (*spans, *filter(None, [each.span]))
        if isinstance(each.value, str) and each.leaf.kind is Kind.EXTRACT and is_text(each.leaf)
    )
    outline = Outline(document.text, salt, private)
    if not outline.lines:
        return None
    found = list(zip(values, mentions, strict=True))
    fields = {
        each.leaf.path: memory
        for each, spans in found
        if each.row is None and (memory := _field(outline, each, spans))
    }
    tables = dict(_tables(outline, document, found, lists))
    order, mark = _conventions(reader, found)
    if not (fields or tables or order or mark):
        return None
    given = (conventions.date_order, order), (conventions.decimal_mark, mark)
    overrules = any(option and shown and option != shown for option, shown in given)
    signatures, shapes = tuple(outline.signatures), outline.line_shapes
    return _shortened(
        Exemplar(outline.fingerprint, signatures, shapes, fields, tables, order, mark, overrules)
    )


def _mentions(reader: ValueReader, checked: CheckedValue) -> list[Span]:
    """Where the value stands. The span that was checked comes first, and alone if it was chosen."""
    leaf, span = checked.leaf, checked.span
    if checked.value is None:
        return []
    if span and leaf.kind is Kind.EXTRACT and (checked.is_correction or checked.row is not None):
        return [span]
    spans = reader.occurrences(leaf, checked.value)
    if leaf.kind is Kind.DECIDE:
        spans = [each for each in spans if reader.read(leaf, each)]
        return [each for each in spans if span and contains(span, each)] or spans
    return [span, *(each for each in spans if not overlap(each, span))] if span else spans


def _field(outline: Outline, checked: CheckedValue, spans: list[Span]) -> FieldMemory | None:
    model, corrects = checked.model, checked.is_correction
    if checked.value is None and checked.leaf.kind is Kind.EXTRACT:
        is_struck = model and model.span and not NIL.fullmatch(model.text or "")
        rejected = place_of(outline, model.span) if model and model.span and is_struck else None
        return FieldMemory((), True, corrects, rejected)
    places = [
        replace(place, is_chosen=span == checked.span or len(spans) == 1)
        for span in spans[:_MOST_PLACES]
        if (place := place_of(outline, span))
    ]
    if checked.leaf.kind is Kind.DECIDE and model and corrects and not places:
        plain = Outline(model.text or "", outline.salt)
        mistake = choice_key(outline.salt, model.value, tuple(plain.keys))
        return FieldMemory(
            (), False, True, None, (mistake, choice_key(outline.salt, checked.value))
        )
    return FieldMemory(tuple(places), False, corrects) if places else None


def _tables(
    outline: Outline,
    document: Document,
    found: Sequence[tuple[CheckedValue, list[Span]]],
    lists: Mapping[str, CheckedList],
) -> Iterator[tuple[str, TableMemory]]:
    by_list = defaultdict[str, list[tuple[CheckedValue, list[Span]]]](list, {p: [] for p in lists})
    for each, spans in found:
        if each.row is not None and (path := list_of(each.leaf.path)) is not None:
            by_list[path].append((each, spans))
    structure = structure_of(document.text, document.structure) if by_list else document.structure
    for path, cells in by_list.items():
        by_row = defaultdict[str | None, dict[str, list[Span]]](dict)
        for each, spans in cells:
            if spans and (each.leaf.kind is Kind.EXTRACT or each.leaf.name):
                by_row[each.row][each.leaf.path] = spans
        anchors, is_changed = lists.get(path, ({}, False))
        rows = [*_placed_rows(outline, [*by_row.values()])]
        rows += [{ANCHOR: span} for name, span in anchors.items() if span and name not in by_row]
        texts = frozenset(each.leaf.path for each, _ in cells if is_text(each.leaf))
        corrected = {each.leaf.path for each, _ in cells if each.is_correction}
        corrected |= {path} if is_changed else set()
        is_whole = path in lists and len(rows) == len(anchors)
        if table := remember_table(
            outline, structure, rows, texts, is_whole, (*sorted(corrected),)
        ):
            absent = {each.leaf.path for each, _ in cells if each.value is None}
            yield path, replace(table, optional=(*sorted(absent),))


def _placed_rows(
    outline: Outline, rows: Sequence[Mapping[str, list[Span]]]
) -> Iterator[dict[str, Span]]:
    """Where values came without spans, each takes a free mention nearest to its row's rarest.

    Of two on one line, as a price and an amount may be, it takes the column that most rows have.
    """

    def line(span: Span) -> int:
        return outline.line_of(outline.tokens_in(span).start)

    def column(span: Span) -> int:
        return outline.lines[line(span)].stop - outline.tokens_in(span).stop

    used, after, nearest = set[Span](), 0, []
    for row in rows:
        rarest = min(row.values(), key=len)
        pivot = next((span for span in rarest if span[0] >= after), rarest[0])
        near: dict[str, list[Span]] = {}
        for field, spans in row.items():
            others = [each[0] for name, each in row.items() if name != field and not each[1:]]
            ranks = {
                span: (
                    span in used or any(contains(o, span) for o in others),
                    abs(line(span) - line(pivot)),
                )
                for span in spans
            }
            near[field] = [span for span in spans if ranks[span] == min(ranks.values())]
        used.update(span for spans in near.values() for span in spans)
        after = max(pivot[1], *(spans[0][1] for spans in near.values()))
        nearest.append(near)
    votes = Counter((f, column(s)) for near in nearest for f, spans in near.items() for s in spans)
    for near in nearest:
        placed: dict[str, Span] = {}
        for field, spans in near.items():
            most = max(votes[field, column(span)] for span in spans)
            best, *rivals = (span for span in spans if votes[field, column(span)] == most)
            placed |= {} if rivals else {field: best}
        yield placed


def _conventions(
    reader: ValueReader, found: Sequence[tuple[CheckedValue, list[Span]]]
) -> tuple[DateOrder | None, Mark | None]:
    """The date order and the decimal mark that the checked values show, if they show only one."""
    orders, marks = set[DateOrder](), set[Mark]()
    for checked, spans in found:
        leaf, value = checked.leaf, checked.value
        if not spans or leaf.kind is not Kind.EXTRACT:
            continue
        written = reader.text[slice(*spans[0])]
        if {Form.DATE, Form.DATE_TIME} & {*leaf.forms} and isinstance(value, str):
            orders.update(_orders(written, value))
        elif isinstance(value, int | float) and (match := _MARKED.search(written)):
            digits, mark = int(regex.sub(r"\D", "", match[0])), match[1]
            if abs(value) == digits / 10 ** len(match[2]):
                marks.add("." if mark == "." else ",")
            elif abs(value) == digits and len(match[2]) == 3:
                marks.add("," if mark == "." else ".")
    return orders.pop() if len(orders) == 1 else None, marks.pop() if len(marks) == 1 else None


def _orders(written: str, iso: str) -> Iterator[DateOrder]:
    numbers = regex.search(r"(?<![\d:/.-])(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?\d\d", written)
    day = regex.match(r"\d{4}-(\d\d)-(\d\d)", iso)
    if numbers and day and day[1] != day[2]:
        pair, month_first = (int(numbers[1]), int(numbers[3])), (int(day[1]), int(day[2]))
        if pair in (month_first, month_first[::-1]):
            yield DateOrder.MDY if pair == month_first else DateOrder.DMY


def _shortened(exemplar: Exemplar) -> Exemplar:
    count, fields = len(exemplar.signatures), exemplar.fields
    if count <= _MOST_LINES:
        return exemplar
    places = [p for each in fields.values() for p in (*each.places, each.rejected) if p]
    wanted = {0, *(line for each in exemplar.tables.values() for line in each.bounds)}
    wanted.update(line for p in places for line in range(p.line, p.line + p.line_count))
    nearest = sorted(range(count), key=lambda line: min(abs(line - each) for each in wanted))
    kept = sorted(nearest[: max(_MOST_LINES, len(wanted))])
    numbers = {-1: -1, count: len(kept)} | {line: number for number, line in enumerate(kept)}

    def moved(place: Place) -> Place:
        return replace(place, line=numbers[place.line])

    return replace(
        exemplar,
        signatures=tuple(exemplar.signatures[line] for line in kept),
        line_shapes=tuple(exemplar.line_shapes[line] for line in kept),
        fields={
            path: replace(
                each,
                places=tuple(map(moved, each.places)),
                rejected=each.rejected and moved(each.rejected),
            )
            for path, each in fields.items()
        },
        tables={
            path: replace(each, bounds=(numbers[each.bounds[0]], numbers[each.bounds[1]]))
            for path, each in exemplar.tables.items()
        },
    )
