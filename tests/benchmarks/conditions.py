#!/usr/bin/env python3
"""Asks tables for lists that want all their rows or only some, and counts what is accepted."""

import tomllib
from collections import defaultdict
from pathlib import Path

from deg.engine.engine import Engine
from deg.evaluation.cases import Case
from deg.evaluation.figures import figures
from deg.evaluation.marks import mark


def schema_of(kind):
    return (
        {"type": ["string", "null"], "format": kind} if kind == "date" else {"type": [kind, "null"]}
    )


def cases_of(table):
    """Each list's case, and whether it wants only some rows."""
    columns = {name: schema_of(kind) for name, kind in table["columns"]}
    rows = [
        {name: None if cell == "" else cell for name, cell in zip(columns, row, strict=True)}
        for row in table["rows"]
    ]
    for name, about, *wanted in table["lists"]:
        item = {"type": "object", "properties": columns}
        schema = {"properties": {name: {"type": "array", "description": about, "items": item}}}
        gold = [rows[number] for number in wanted[0]] if wanted else rows
        yield Case(name, table["text"], schema, {name: gold}), bool(wanted)


if __name__ == "__main__":
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["table"]
    engine, cards = Engine(), defaultdict(list)
    for number, table in enumerate(tables):
        for case, is_partial in cases_of(table):
            kind = ("development", "reporting")[number % 2], ("all rows", "some rows")[is_partial]
            cards[kind].append(mark(case, engine.fill(case.request).to_dict()))
    for kind, marked in sorted(cards.items()):
        whole, slips = figures(marked), sum(figures([card]).slipped > 0 for card in marked)
        print(
            f"{', '.join(kind)}: F1 {whole.f1:.3f}, accepted {whole.accepted:.2f}; "
            f"{slips} of {len(marked)} lists have an accepted answer that is wrong"
        )
