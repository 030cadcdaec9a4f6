"""Labelled cases, as case files hold them."""

import json
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from deg.api import FillRequest, parse_fill_request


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

    def knows(self, pointer: str) -> bool:
        """Whether the gold speaks for this leaf or array; if not, a null there says nothing."""
        return self.known is None or pointer in self.known

    @cached_property
    def request(self) -> FillRequest:
        return parse_fill_request(
            {"context": self.context, "schema": self.schema, "options": self.options}
        )

    @property
    def is_held_out(self) -> bool:
        """Whether the reader never trains on it, so that the ranker can be fitted on it."""
        return zlib.crc32((self.group or self.id).encode()) % 10 < 3


def read_cases(path: Path) -> list[Case]:
    keys = ("id", "context", "schema", "gold", "options", "accept", "spans")
    with path.open(encoding="utf-8-sig") as lines:
        records = [json.loads(line) for line in lines if line.strip()]
    return [
        Case(**{key: record[key] for key in keys if record.get(key) is not None})
        for record in records
    ]
