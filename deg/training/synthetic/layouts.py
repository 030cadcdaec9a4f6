"""The ways in which people and programs write out records that share their keys."""

import csv
import io
import json
import random
from collections.abc import Callable
from itertools import zip_longest
from typing import Any

Rows = list[dict[str, Any]]
"""Each has every key, in the same order; a blank is None."""

_Layout = Callable[[random.Random, Rows], str]


def _shown(value: Any) -> str:
    return ", ".join(value) if isinstance(value, list) else "" if value is None else str(value)


def _grid(rows: Rows) -> list[list[str]]:
    return [[*rows[0]], *([*map(_shown, row.values())] for row in rows)]


def _padded(rows: Rows) -> list[list[str]]:
    grid = _grid(rows)
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    return [[*map(str.ljust, line, widths)] for line in grid]


def _delimited(rng: random.Random, rows: Rows) -> str:
    out, mark = io.StringIO(), rng.choice(",,,;;\t\t|")
    is_quoted = mark in ",;" and rng.random() < 0.2
    writer = csv.writer(out, delimiter=mark, quoting=csv.QUOTE_ALL if is_quoted else 0)
    writer.writerows(_grid(rows))
    return out.getvalue().replace("\r\n", "\n").removesuffix("\n")


def _loosely_delimited(rng: random.Random, rows: Rows) -> str:
    mark = rng.choice((", ", ", ", "; ", " / ", " - "))
    return "\n".join(mark.join(f'"{c}"' if mark in c else c for c in line) for line in _grid(rows))


def _spaced(rng: random.Random, rows: Rows) -> str:
    gap, lead = " " * rng.randint(2, 4), rng.choice(("", "", "", "  ", "> "))
    lines = [lead + gap.join(line).rstrip() for line in _padded(rows)]
    return rng.choice(("\n", "\n", "\n", "\n\n")).join(lines)


def _sectioned(rng: random.Random, rows: Rows) -> str:
    """Numbered, and broken by a subheading or by the end of a page."""
    if rng.random() < 0.4:
        rows = [{"#": number} | row for number, row in enumerate(rows, 1)]
    head, *body = ("   ".join(line).rstrip() for line in _padded(rows))
    carried = f"{{:{len(head) - 7}}}   {rng.randrange(9000) / 10}"
    breaks = (
        ["", rng.choice(("Other", "Continued", "Section B", "Additional"))],
        [carried.format("Subtotal"), "", "Part 2"],
        ["", "Page 1 of 2", "", head],
        [carried.format("Carried forward"), "Page 1", "", head, carried.format("Brought forward")],
    )
    at = rng.randint(1, len(body))
    return "\n".join([head, *body[:at], *(rng.choice(breaks) if body[at:] else ()), *body[at:]])


def _flattened(rng: random.Random, rows: Rows) -> str:
    """As a table is copied from a PDF or a page's source."""
    lines = _grid(rows)
    if rng.random() < 0.25:
        return "\n".join(f"<tr><td>{'</td><td>'.join(line)}</td></tr>" for line in lines)
    joint = rng.choice(" \n")
    return "\n".join(joint.join(filter(None, line)) for line in lines)


def _ruled(rng: random.Random, rows: Rows) -> str:
    bar, dash, joint = rng.choice(("|-|", "|-+", "│─┼"))
    grid = _padded(rows)
    rule = joint.join(["", *(dash * (len(cell) + 2) for cell in grid[0]), ""])
    head, *body = (bar.join(["", *(f" {cell} " for cell in line), ""]) for line in grid)
    return "\n".join([head, rule, *body])


def _pairs(row: dict[str, Any], form: str, blanks: bool = False) -> list[str]:
    given = ((k, _shown(v)) for k, v in row.items() if blanks or v is not None)
    return [form.format(key, value).rstrip() for key, value in given]


def _blocks(rng: random.Random, rows: Rows) -> str:
    form = rng.choice(("{}: {}", "{}: {}", "{}: {}", "{} = {}", "{:24}  {}", "{}\t{}"))
    between, blanks = rng.choice(("\n\n", "\n\n", "\n", "\n---\n")), rng.random() < 0.3
    title = rng.choice(("", "", "", "Entry {}\n", "[{}]\n"))
    blocks = ("\n".join(_pairs(row, form, blanks)) for row in rows)
    return between.join(title.format(n) + block for n, block in enumerate(blocks, 1))


def _bulleted(rng: random.Random, rows: Rows) -> str:
    bullet = rng.choice(("- ", "- ", "  - ", "* ", "{}. "))
    joint = rng.choice((*["\n" + " " * len(bullet.format(1))] * 4, ", ", "; ", " | "))
    return "\n".join(
        bullet.format(n) + joint.join(_pairs(row, "{}: {}")) for n, row in enumerate(rows, 1)
    )


def _logged(rng: random.Random, rows: Rows) -> str:
    def pair(key: str, value: str) -> str:
        return f"{key.replace(' ', '_')}=" + (f'"{value}"' if " " in value else value)

    joint = rng.choice((" ", " ", ", ", "; "))
    lines = ((pair(k, _shown(v)) for k, v in row.items() if v is not None) for row in rows)
    return "\n".join(map(joint.join, lines))


def _json(rng: random.Random, rows: Rows) -> str:
    if rng.random() < 0.5:
        return "\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    return json.dumps(rows, ensure_ascii=False, indent=rng.choice((None, 2, 2)))


def _xml(rng: random.Random, rows: Rows) -> str:
    tag, joint = rng.choice(("item", "record", "entry")), rng.choice(("", "\n  "))
    named = ({key.replace(" ", ""): value for key, value in row.items()} for row in rows)
    return "\n".join(
        joint.join([f"<{tag}>", *_pairs(row, "<{0}>{1}</{0}>")]) + f"{joint[:1]}</{tag}>"
        for row in named
    )


def transposed(rng: random.Random, rows: Rows) -> str:
    """A column for each record, under its first value or its number, and perhaps one of sums."""
    keys, *records = _grid(rows)
    if rng.random() < 0.25:
        title = rng.choice(("No. {}", "Option {}", "#{}"))
        keys, records = ["", *keys], [[title.format(n), *r] for n, r in enumerate(records, 1)]
    tops = [rng.choice((keys[0], keys[0], "")), *(record[0] for record in records)]
    if len({*tops}) < len(tops) or len(records) < 2 or len(keys) < 2:
        return ""
    if rng.random() < 0.2:
        tops.append(rng.choice(("Total", "Change", "Average", "Unit", "Notes")))
        records.append([str(rng.randrange(200)) for _ in keys])
    _, *lines = zip(keys, *records, strict=True)
    layout = rng.choice((_delimited, _spaced, _ruled))
    return layout(rng, [dict(zip(tops, line, strict=True)) for line in lines]).replace("\n\n", "\n")


def outline(rng: random.Random, rows: Rows) -> str:
    """Each record's first value as a heading, and its last, which is a list, as bullets."""
    heading, bullet = rng.choice(("{1}", "{1}:", "## {1}", "{0} {1}")), rng.choice("-*•")
    blocks = []
    for row in rows:
        (key, first), *middle, (_, members) = row.items()
        lines = [heading.format(key, _shown(first)), *_pairs(dict(middle), "{}: {}")]
        blocks.append("\n".join([*lines, *(f"{bullet} {each}" for each in members)]))
    return rng.choice(("\n", "\n\n", "\n\n")).join(blocks)


def sections(rng: random.Random, titled: dict[str, dict[str, Any]]) -> str:
    """Records with the same keys, each under or beside its title."""
    blanks, layout = rng.random() < 0.3, rng.randrange(8)
    if layout == 0:
        return json.dumps(titled, ensure_ascii=False, indent=rng.choice((None, 2, 2)))
    if layout == 1:
        return _spaced(rng, [{"For": title} | row for title, row in titled.items()])
    if layout == 2:
        keys = next(iter(titled.values()))
        lines = [{"": key} | {title: row[key] for title, row in titled.items()} for key in keys]
        return rng.choice((_spaced, _ruled, _delimited))(rng, lines)
    heading, lead = rng.choice((("{}", ""), ("{}:", "  "), ("[{}]", ""), ("## {}", "- ")))
    blocks = [
        [heading.format(t), *_pairs(row, lead + "{}: {}", blanks)] for t, row in titled.items()
    ]
    if layout in (3, 4):
        width = max(len(line) for block in blocks for line in block) + 4
        beside = zip_longest(*blocks, fillvalue="")
        return "\n".join("".join(each.ljust(width) for each in line).rstrip() for line in beside)
    return rng.choice(("\n", "\n\n")).join(map("\n".join, blocks))


_LAYOUTS: dict[_Layout, int] = {
    _delimited: 4, _loosely_delimited: 2, _spaced: 3, _ruled: 1, _sectioned: 3, _flattened: 3,
    _blocks: 5, _bulleted: 4, _logged: 1, _json: 2, _xml: 1,
}  # fmt: skip


def typeset(rng: random.Random, rows: Rows) -> str:
    (layout,) = rng.choices(list(_LAYOUTS), list(_LAYOUTS.values()))
    return layout(rng, rows)
