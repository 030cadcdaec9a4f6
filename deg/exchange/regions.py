"""From Label Studio's labelled spans and choices to the values of a schema's fields."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from deg import pointers
from deg.api import RequestError
from deg.api.pins import Pin, Row
from deg.exchange.label_studio_out import META_VERSION
from deg.exchange.wording import dotted, labels, some_of
from deg.parsers.parsed_value import Conventions
from deg.project import Refused, values
from deg.project.annotations import ADDED_ROW
from deg.project.operations import ImportedValue
from deg.schema import FillPlan
from deg.schema.plan import Leaf
from deg.spans import Span
from deg.wording import counted


@dataclass(frozen=True)
class Region:
    id: str
    label: str
    words: str
    span: Span | None
    """None for a choice or a typed answer, whose label is its control's name."""


def regions_of(results: list[Any] | None, text: str) -> tuple[list[Region], int]:
    """In the order of the text, and how many results were of no use."""
    regions: list[Region] = []
    lost = 0
    for result in results or ():
        try:
            found = list(_regions(result, text))
        except (LookupError, TypeError, AttributeError):
            found = []
        regions += found
        lost += not found
    return sorted(regions, key=lambda region: (region.span is None, region.span)), lost


def checked_regions(meta: Any, text: str) -> list[Region]:
    """The spans that had been checked when DEG Desk exported the task."""
    pins = _own(meta, len(text))[0].items()
    return [Region(n, dotted(p.field), text[slice(*p.span)], p.span) for n, p in pins if p.span]


def _regions(result: Any, text: str) -> Iterator[Region]:
    value, name = result["value"], str(result.get("id", ""))
    if result["type"] == "labels":
        if span := _span(value["start"], value["end"], value.get("text"), text):
            for label in value["labels"]:
                yield Region(name, str(label), text[span[0] : span[1]], span)
    elif result["type"] in ("choices", "textarea", "number") and "start" not in value:
        given = value["text" if result["type"] == "textarea" else result["type"]]
        for words in given if isinstance(given, list) else [given]:
            yield Region(name, str(result["from_name"]), str(words), None)


def _span(start: Any, end: Any, quote: Any, text: str) -> Span | None:
    """Some versions count UTF-16 units or fold line ends, so the quoted words have the last say."""
    if type(start) is not int or type(end) is not int:
        return None
    if not isinstance(quote, str) or not quote or text[start:end] == quote:
        return (start, end) if 0 <= start < end <= len(text) else None
    lines = re.split(r"\r?\n|\\n", quote)
    places = re.finditer(r"(?:\r?\n|\\n)".join(map(re.escape, lines)), text)
    return min((each.span() for each in places), key=lambda at: abs(at[0] - start), default=None)


class LabelReader:
    def __init__(self, plan: FillPlan, conventions: Conventions) -> None:
        self._conventions = conventions
        self._leaves = {leaf.path: leaf for leaf in plan.leaves}
        self._exact = {name: path for path, name in labels(plan).items()}
        self._loose: dict[str, str] = {}
        named = list(self._exact.items())
        named += [
            (n, leaf.path) for leaf in plan.leaves for n in (leaf.path, leaf.name, leaf.title)
        ]
        for name, path in named:
            self._loose.setdefault(values.plain_name(name), path)
        self._unknown: dict[str, None] = {}
        self._repeats = self._nested = 0

    def read_values(self, text: str, regions: list[Region], meta: Any) -> list[ImportedValue]:
        pins, unchecked, imported = _own(meta, len(text))
        found = {(p.field, p.rows): _imported(p) for p in pins.values() if p.span is None}
        by_array: dict[str, list[dict[str, Region]]] = defaultdict(list)
        singles = set()
        for region in regions:
            path, pin = self._path(region.label), pins.get(region.id, unchecked.get(region.id))
            if pin and pin.span and pin.field == path:
                if pin.span != region.span:
                    found[path, pin.rows] = self._read(text, region, pin.rows)
                elif pin.value is not None:
                    found[path, pin.rows] = _imported(pin)
            elif (depth := path.count("/*") * (path in self._leaves)) > 1:
                self._nested += 1
            elif depth:
                rows = by_array[path.partition("/*")[0]]
                if not rows or path in rows[-1] or self._starts_row(text, rows[-1], region):
                    rows.append({})
                rows[-1][path] = region
            elif path in singles:
                self._repeats += 1
            else:
                singles.add(path)
                found[path, ()] = self._read(text, region, ())
        for rows in by_array.values():
            for number, cells in enumerate(rows):
                anchor = next(iter(cells.values())).span
                row = Row(f"{ADDED_ROW}-{anchor[0] if anchor else ''}-{number}", anchor)
                imported += [self._read(text, region, (row,)) for region in cells.values()]
        return [*found.values(), *imported]

    def notes(self) -> list[str]:
        said = {
            f"The schema lacks these labels, whose annotations are kept for reassigning: "
            f"{some_of(list(self._unknown))}.": self._unknown,
            f"Left out, as their field holds one value: {counted(self._repeats, 'repeat')}.": (
                self._repeats
            ),
            f"Left out, as they lie in a list within a list: {counted(self._nested, 'span')}.": (
                self._nested
            ),
        }
        return [sentence for sentence, applies in said.items() if applies]

    def _path(self, label: str) -> str:
        if (path := self._exact.get(label, self._loose.get(values.plain_name(label)))) is not None:
            return path
        self._unknown[label] = None
        return pointers.child("", label)

    def _starts_row(self, text: str, row: dict[str, Region], region: Region) -> bool:
        """On a new line, with a field that the schema lists before all those of the last row."""
        last = next(reversed(row.values()))
        if not (last.span and region.span) or "\n" not in text[last.span[1] : region.span[0]]:
            return False
        order = list(self._leaves)
        return all(order.index(self._path(region.label)) < order.index(path) for path in row)

    def _read(self, text: str, region: Region, rows: tuple[Row, ...]) -> ImportedValue:
        """Words that cannot be read as the field's type are kept, and flagged for review."""
        path, value, span = self._path(region.label), region.words, region.span
        leaf: Leaf | None = self._leaves.get(path)
        with suppress(Refused):
            if leaf and span:
                return ImportedValue(
                    path, rows, *values.read_span(leaf, text, span, self._conventions)
                )
            if leaf:
                value = values.read_typed(leaf, region.words, self._conventions)
        return ImportedValue(path, rows, value, span)


def _imported(pin: Pin) -> ImportedValue:
    return ImportedValue(pin.field, pin.rows, pin.value, pin.span)


def _own(meta: Any, length: int) -> tuple[dict[str, Pin], dict[str, Pin], list[ImportedValue]]:
    """The checked values, unchecked values and rows from our own export; none if it is mangled."""

    def rows(listed: Any) -> tuple[Row, ...]:
        given = [{"id": name, "anchor": anchor} for name, anchor in listed]
        return Pin.from_dict({"field": "", "value": None, "rows": given}).rows

    try:
        if meta["version"] != META_VERSION:
            return {}, {}, []
        pins, unchecked = (
            {name: Pin.from_dict(pin) for name, pin in given.items()}
            for given in (meta["pins"], meta.get("unchecked", {}))
        )
        lists = [
            ImportedValue(str(each["field"]), rows(each["rows"]), items=rows(each["items"]))
            for each in meta["lists"]
        ]
    except (RequestError, LookupError, TypeError, ValueError, AttributeError):
        return {}, {}, []
    every = [row for p in (*pins.values(), *unchecked.values()) for row in p.rows]
    every += [row for each in lists for row in (*each.rows, *(each.items or ()))]
    spans = [*(row.anchor for row in every), *(pin.span for pin in pins.values())]
    fits = all(0 <= start <= end <= length for start, end in filter(None, spans))
    return (pins, unchecked, lists) if fits else ({}, {}, [])
