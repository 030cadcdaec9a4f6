"""Reads the model-written, model-labelled documents in resources/corpus."""

import re
import tomllib
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from deg import pointers
from deg.evaluation.cases import Case

EVERYDAY = ("civic", "commerce", "everyday", "office", "technical")
HARD = ("decoys", "forms", "notices", "tills")
MIXED = ("mixed",)
UNTIDY = ("abroad", "agreements", "claims", "letters", "printouts", "reports", "scans")
"""Each is a source of its own."""

_FORMATS = ("date", "time", "date-time", "duration", "email", "uri")
_OFFSET = re.compile(r"(?:Z|[+-]\d\d:\d\d)$")


def read_corpus(topics: Sequence[str] = EVERYDAY) -> list[Case]:
    """The topics are interleaved, so that any stretch of the cases is varied."""
    found = []
    for file in (files("deg_resources") / "corpus").iterdir():
        topic, _, volume = file.name.removesuffix(".toml").rpartition("-")
        if file.name.endswith(".toml") and topic in topics:
            for place, entry in enumerate(tomllib.loads(file.read_text("utf-8"))["case"]):
                found.append(((volume, place, topic), _case(f"{topic}-{volume}-{place}", entry)))
    return [case for _, case in sorted(found, key=lambda pair: pair[0])]


def find_words(text: str, words: str) -> list[tuple[int, int]]:
    """Every place where the words stand, however they are spaced or wrapped."""
    pattern = r"\s*".join(map(re.escape, "".join(words.split())))
    return [match.span() for match in re.finditer(pattern, text)] if pattern else []


def _case(name: str, entry: dict[str, Any]) -> Case:
    schema: dict[str, Any] = {"title": entry.get("title", ""), "type": "object", "properties": {}}
    gold: dict[str, Any] = {}
    spans = {}

    def put(dotted: str, described: dict[str, Any], value: Any) -> None:
        *parents, key = dotted.split(".")
        within, values = schema, gold
        for parent in parents:
            within = within["properties"].setdefault(parent, {"type": "object", "properties": {}})
            values = values.setdefault(parent, {})
        within["properties"][key], values[key] = described, value

    for dotted, kind, description, *answer in entry["fields"]:
        put(dotted, _schema(kind, description), _value(kind, answer[0]) if answer else None)
        if len(answer) > 1 and (places := find_words(entry["text"], answer[1])):
            spans[pointers.join(dotted.split("."))] = list(places[0])
    for table in entry.get("table", ()):
        columns = table["columns"]
        item = {"type": "object", "properties": {c[0]: _schema(c[1], c[2]) for c in columns}}
        rows = [
            {c[0]: _value(c[1], cell) for c, cell in zip(columns, row, strict=True)}
            for row in table["rows"]
        ]
        about = table.get("description", "")
        put(table["name"], {"type": "array", "description": about, "items": item}, rows)
    options = {"date_order": entry["date_order"]} if entry.get("date_order") else {}
    return Case(name, entry["text"], schema, gold, options, spans=spans, group=entry["kind"])


def _schema(kind: Any, description: str) -> dict[str, Any]:
    schema: dict[str, Any]
    if isinstance(kind, dict):
        schema = {"type": "array", "items": {"enum": kind["any"]}}
    elif isinstance(kind, list):
        schema = {"enum": [*kind, None]}
    elif kind.endswith("[]"):
        schema = {"type": "array", "items": _schema(kind.removesuffix("[]"), "")}
    elif kind in _FORMATS:
        schema = {"type": ["string", "null"], "format": kind}
    else:
        schema = {"type": [kind, "null"]}
    return schema | ({"description": description} if description else {})


def _value(kind: Any, value: Any) -> Any:
    if value == "":
        return None
    if kind in ("time", "date-time") and not _OFFSET.search(value):
        return f"{value}Z"
    return value
