#!/usr/bin/env python3
"""Asks for lists that want all of a document's like items or only some, and scores them.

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
from deg.layout.table_rows import data_rows
from deg.layout.text_layout import TextLayout


def schema_of(kind):
    return (
        {"type": ["string", "null"], "format": kind} if kind == "date" else {"type": [kind, "null"]}
    )


def texts_of(text):
    yield "table", text
    for table in TextLayout(text).structure.tables[:1]:
        top = text[: text.rfind("\n", 0, table.span[0] + 1) + 1]
        rows = [
            {table.header(n, text): cell.words(text) for n, cell in enumerate(row) if cell}
            for row in data_rows(table, text)
        ]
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
    item = {"type": "object", "properties": columns}
    if len(columns) == 1:
        item, rows = {"type": "string"}, [cell for (cell,) in table["rows"]]
    for name, about, *wanted in table["lists"]:
        schema = {"properties": {name: {"type": "array", "description": about, "items": item}}}
        gold = [rows[number] for number in wanted[0]] if wanted else rows
        yield Case(name, text, schema, {name: gold}), bool(wanted)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--development", action="store_true")
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    half = slice(0 if parser.parse_args().development else 1, None, 2)
    engine, cards = Engine(), defaultdict(list)
    for table in entries["table"][half] + entries["document"][half]:
        texts = [(table["kind"], table["text"])] if "kind" in table else texts_of(table["text"])
        for way, text in texts:
            for case, is_partial in cases_of(table, text):
                response = engine.fill(case.request).to_dict()
                cards[way, "some" if is_partial else "all"].append(mark(case, response))
    for (way, wanted), marked in cards.items():
        whole, slips = figures(marked), sum(figures([card]).slipped > 0 for card in marked)
        print(
            f"{way}, {wanted} wanted: F1 {whole.f1:.2f}, accepted {whole.accepted:.2f}; "
            f"{slips} of {len(marked)} lists have an accepted answer that is wrong"
        )
