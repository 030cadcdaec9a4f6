"""Labelled cases, as case files hold them."""

import io
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from deg.api import FillRequest, RequestError, parse_fill_request
from deg.api.decoding import decode_json
from deg.documents import Document, DocumentError
from deg.documents.files import read_file
from deg.documents.plaintext import read_plain_text
from deg.limits import MAX_CONTEXT
from deg.schema.values import NotJson, plain_copy


def _is_span(value: object) -> bool:
    return value is None or (isinstance(value, list) and [type(n) for n in value] == [int, int])


_TABLES: dict[str, tuple[Callable[[object], bool], str]] = {
    "options": (lambda _: True, ""),
    "accept": (lambda values: isinstance(values, list), " with a list of values for each pointer"),
    "spans": (_is_span, " with [start, end] for each pointer"),
    "anchors": (_is_span, " with [start, end] for each pointer"),
}


class CaseError(ValueError):
    """A file of cases, or of responses to them, cannot be read."""


@dataclass(frozen=True)
class Case:
    id: str
    context: Any
    schema: Any
    gold: Any
    options: dict[str, Any] = field(default_factory=dict)
    accept: dict[str, list[Any]] = field(default_factory=dict)
    """Other right values, by JSON Pointer."""
    spans: dict[str, list[int]] = field(default_factory=dict)
    group: str = ""
    """Cases of one group stay on one side of any split."""
    known: frozenset[str] | None = None
    """Where the gold is partial, the pointers of the leaves whose value is known, and of the arrays
    whose rows are known to be all there are. None if the gold is whole."""
    anchors: dict[str, list[int]] = field(default_factory=dict)
    """Where a row starts, by the row's pointer."""
    name: str = ""
    """What to call it, if not by its id."""
    document: Document | None = field(default=None, repr=False)
    """The context with its typed cells and its structure, for a case from a project."""

    def knows(self, pointer: str) -> bool:
        """Whether this leaf or array is labelled. If it is not, its null is not an answer."""
        return self.known is None or pointer in self.known

    @cached_property
    def request(self) -> FillRequest:
        context = self.context if self.document is None else self.document
        body = {"context": context, "schema": self.schema, "options": self.options}
        return parse_fill_request(body)

    @property
    def is_held_out(self) -> bool:
        """Whether the reader never trains on it, so that the ranker can be fitted on it."""
        return zlib.crc32((self.group or self.id).encode()) % 10 < 3


def read_cases(path: Path) -> list[Case]:
    """A case a line; one with no id is named by its line's number. Raises `CaseError`."""
    cases = []
    for number, record in read_records(path, "case"):
        if fault := _fault(record):
            raise CaseError(f"{path}:{number}: {fault}")
        given = {key: record[key] for key in _TABLES if record.get(key) is not None}
        name = str(number if record.get("id") is None else record["id"])
        known = None if record.get("known") is None else frozenset(record["known"])
        parts = record["context"], record["schema"], record["gold"]
        cases.append(Case(name, *parts, **given, known=known))
    return cases


def read_records(path: Path, noun: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """The objects of a file of JSON lines, with their lines' numbers. Raises `CaseError`."""
    try:
        text = read_plain_text(str(path), read_file(path)).text
        for number, line in enumerate(io.StringIO(text, newline=None), 1):
            if line := line.lstrip("\ufeff").strip(" \t\n\x1a"):
                record = decode_json(f"{path}:{number}", line, noun)
                if not isinstance(record, dict):
                    raise CaseError(f"{path}:{number}: a {noun} must be a JSON object")
                yield number, record
    except (DocumentError, RequestError) as error:
        raise CaseError(str(error)) from None


def _fault(record: dict[str, Any]) -> str | None:
    if missing := [key for key in ("context", "schema", "gold") if key not in record]:
        return f"the case has no {' and no '.join(missing)}"
    try:
        plain_copy([record["gold"], record.get("accept")], MAX_CONTEXT)
    except NotJson as error:
        return f"gold {error}"
    for key, (is_fit, wanted) in _TABLES.items():
        table = record.get(key)
        if table is not None and not (isinstance(table, dict) and all(map(is_fit, table.values()))):
            return f"{key} must be an object{wanted}"
    known = record.get("known") or []
    if not (isinstance(known, list) and all(isinstance(pointer, str) for pointer in known)):
        return "known must be a list of JSON Pointers"
    return None
