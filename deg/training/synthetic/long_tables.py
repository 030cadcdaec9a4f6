"""A seeded generator of long tables of bare codes and figures, where the reader misses rows.

From these the ranker learns that every row under the right headers is an item, except a total.
"""

import random
from typing import Any

from deg.evaluation.cases import Case

_KEYS = "meter,plot,pump,route,tank,seat,trap,pallet,well,kiosk"
_FIGURES = "sent,held,early,late,width,load,visits,faults,score,spare,inflow,errors,age,price"
_NAMES = "readings,entries,lines,records,results,rows"
_ABOUT = ("", "", "One for each line", "All of them")


def _printed(rng: random.Random, lines: list[list[str]]) -> str:
    gap = rng.choice(("  ", "    ", "\t", ",", " | ", " | "))
    widths = [max(map(len, column)) * gap.startswith("  ") for column in zip(*lines, strict=True)]
    printed = [gap.join(map(str.ljust, line, widths)).rstrip(" ") for line in lines]
    if gap == " | " and rng.random() < 0.7:
        printed = [f"| {line} |" for line in printed]
        printed.insert(1, "|" + "---|" * len(widths))
    return "\n".join(printed)


def _table_case(rng: random.Random, name: str, is_short: bool) -> Case:
    key = rng.choice(_KEYS.split(","))
    figures = rng.sample(_FIGURES.split(","), rng.randint(1, 3))
    style, first = rng.choice(("P{}", "{}-A", "T-{:03}", "zn{}")), rng.randrange(1, 300)
    step, top = rng.choice((1, 1, 3)), rng.choice((10, 50, 900))
    rows: list[dict[str, Any]] = [
        {key: style.format(first + step * number)} | {n: rng.randrange(top) for n in figures}
        for number in range(rng.randint(*((0, 3) if is_short else (7, 26))))
    ]
    lines = [[n.title() for n in (key, *figures)], *([*map(str, row.values())] for row in rows)]
    if is_short and rng.random() < 0.5:
        opening = rng.choice(("Brought forward", "Opening balance", "Balance brought forward"))
        lines.insert(1, [opening, *(str(rng.randrange(top)) for _ in figures)])
    if is_short or rng.random() < 0.4:
        lines.append(["Total", *(str(sum(row[n] for row in rows)) for n in figures)])
    asked = {key: {"type": "string"}} | {n: {"type": "integer"} for n in figures[:2]}
    array = {"type": "array", "description": rng.choice(_ABOUT), "items": {"properties": asked}}
    title = rng.choice((f"{key}s", *_NAMES.split(",")))
    gold = {title: [{n: row[n] for n in asked} for row in rows]}
    return Case(name, _printed(rng, lines), {"properties": {title: array}}, gold)


def generate_long_tables(count: int, seed: int = 0, short: bool = False) -> list[Case]:
    """`short` ones have three rows or fewer, and lines of sums around them."""
    rng = random.Random(seed)
    return [_table_case(rng, f"ledger-{seed}-{number}", short) for number in range(count)]
