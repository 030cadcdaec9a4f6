#!/usr/bin/env python3
"""Asks for lists that want all of a table's rows or only some, and counts what is accepted.

Each table is also set out in other ways. `--development` takes the half that may be tuned on.
"""

import argparse
import json
import tomllib
from collections import defaultdict
from pathlib import Path

from deg.engine.engine import Engine
from deg.evaluation.cases import Case
from deg.evaluation.figures import figures
from deg.evaluation.marks import mark
from deg.layout.listings import Listings
from deg.layout.text_layout import TextLayout


def schema_of(kind):
    return (
        {"type": ["string", "null"], "format": kind} if kind == "date" else {"type": [kind, "null"]}
    )


def texts_of(text):
    layout = TextLayout(text)
    starts = [table.span[0] for table in layout.structure.tables[:1]]
    yield "table", text
    for listing in Listings(layout).around(starts):
        top, columns = text[: text.rfind("\n", 0, starts[0] + 1) + 1], dict(listing.columns)
        rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        rows = [{label: value for label, value in row.items() if value} for row in rows]
        lines = [
            ", ".join([first, *(f"{label.lower()} {value}" for label, value in rest)])
            for (_, first), *rest in map(dict.items, rows)
        ]
        records = ("\n".join(map(": ".join, row.items())) for row in rows)
        yield "bullets", top + "\n".join(f"- {line}" for line in lines)
        yield "records", top + "\n\n".join(records)
        yield "JSON", json.dumps(rows, indent=1)
        yield "bare lines", top + "\n".join(lines)


def cases_of(table, text):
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
        yield Case(name, text, schema, {name: gold}), bool(wanted)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--development", action="store_true")
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["table"]
    engine, cards = Engine(), defaultdict(list)
    for table in tables[0 if parser.parse_args().development else 1 :: 2]:
        for way, text in texts_of(table["text"]):
            for case, is_partial in cases_of(table, text):
                response = engine.fill(case.request).to_dict()
                cards[way, "some" if is_partial else "all"].append(mark(case, response))
    for (way, wanted), marked in cards.items():
        whole, slips = figures(marked), sum(figures([card]).slipped > 0 for card in marked)
        print(
            f"{way}, {wanted} wanted: F1 {whole.f1:.2f}, accepted {whole.accepted:.2f}; "
            f"{slips} of {len(marked)} lists have an accepted answer that is wrong"
        )
