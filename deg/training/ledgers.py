"""A seeded generator of long tables of bare codes and figures, along which the reader tires.

From these the ranker learns that every row under the right headers is an item, but for a total.
"""

import random
from typing import Any

from deg.evaluation.cases import Case

_KEYS = "meter,plot,pump,route,tank,seat,trap,pallet,well,kiosk"
_FIGURES = "sent,held,early,late,width,load,visits,faults,score,spare,inflow,errors,age,price"
_NAMES = "readings,entries,lines,records,results,rows"
_ABOUT = ("", "", "One for each line", "All of them")


def _printed(chance: random.Random, lines: list[list[str]]) -> str:
    gap = chance.choice(("  ", "    ", "\t", ",", " | ", " | "))
    widths = [max(map(len, column)) * gap.startswith("  ") for column in zip(*lines, strict=True)]
    printed = [gap.join(map(str.ljust, line, widths)).rstrip(" ") for line in lines]
    if gap == " | " and chance.random() < 0.7:
        printed = [f"| {line} |" for line in printed]
        printed.insert(1, "|" + "---|" * len(widths))
    return "\n".join(printed)


def _ledger(chance: random.Random, name: str, is_short: bool) -> Case:
    key = chance.choice(_KEYS.split(","))
    figures = chance.sample(_FIGURES.split(","), chance.randint(1, 3))
    style, first = chance.choice(("P{}", "{}-A", "T-{:03}", "zn{}")), chance.randrange(1, 300)
    step, top = chance.choice((1, 1, 3)), chance.choice((10, 50, 900))
    rows: list[dict[str, Any]] = [
        {key: style.format(first + step * number)} | {n: chance.randrange(top) for n in figures}
        for number in range(chance.randint(*((0, 3) if is_short else (7, 26))))
    ]
    lines = [[n.title() for n in (key, *figures)], *([*map(str, row.values())] for row in rows)]
    if is_short and chance.random() < 0.5:
        opening = chance.choice(("Brought forward", "Opening balance", "Balance brought forward"))
        lines.insert(1, [opening, *(str(chance.randrange(top)) for _ in figures)])
    if is_short or chance.random() < 0.4:
        lines.append(["Total", *(str(sum(row[n] for row in rows)) for n in figures)])
    asked = {key: {"type": "string"}} | {n: {"type": "integer"} for n in figures[:2]}
    array = {"type": "array", "description": chance.choice(_ABOUT), "items": {"properties": asked}}
    title = chance.choice((f"{key}s", *_NAMES.split(",")))
    gold = {title: [{n: row[n] for n in asked} for row in rows]}
    return Case(name, _printed(chance, lines), {"properties": {title: array}}, gold)


def generate_ledgers(count: int, seed: int = 0, short: bool = False) -> list[Case]:
    """`short` ones have three rows or fewer, and lines of sums around them."""
    chance = random.Random(seed)
    return [_ledger(chance, f"ledger-{seed}-{number}", short) for number in range(count)]
