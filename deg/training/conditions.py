"""Reads resources/conditions: like items, with lists that want all of them or only some."""

import hashlib
import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from importlib.resources import files
from itertools import accumulate
from typing import Any

from deg.engine.context.queries import filter_question
from deg.layout.words import split_name
from deg.spans import Span

_HELD_OUT = 16  # one document in so many


@dataclass(frozen=True)
class LabelledRows:
    text: str
    question: str
    rows: list[Span]
    wanted: list[bool]


def read_conditions(held_out: bool = False) -> list[LabelledRows]:
    paths = sorted((files("deg_resources") / "conditions").iterdir(), key=lambda path: path.name)
    return [
        labelled
        for path in paths
        if path.name.endswith(".toml")
        for number, entry in enumerate(tomllib.loads(path.read_text("utf-8"))["document"], 1)
        if (number % _HELD_OUT == 0) == held_out
        for labelled in _lists(entry["text"], entry["lists"])
    ]


def digest_of(conditions: Sequence[LabelledRows]) -> str:
    return hashlib.sha256(json.dumps([*map(astuple, conditions)]).encode()).hexdigest()


def _lists(marked: str, lists: list[list[Any]]) -> Iterator[LabelledRows]:
    """Each item stands in ⟦brackets⟧. A list that wants only some of them gives their numbers."""
    parts = re.split("[⟦⟧]", marked)
    edges = list(accumulate(map(len, parts[:-1])))
    rows = list(zip(edges[::2], edges[1::2], strict=True))
    for name, description, *numbers in lists:
        wanted = [not numbers or number in numbers[0] for number in range(len(rows))]
        question = filter_question(split_name(name), description)
        yield LabelledRows("".join(parts), question, rows, wanted)
