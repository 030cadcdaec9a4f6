"""The corpus's tables printed again in other layouts, so that a record is found in any of them."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from deg.engine.core.comparisons import comparisons
from deg.evaluation.cases import Case
from deg.layout.text_layout import TextLayout
from deg.layout.words import split_name
from deg.schema.compiler import compile_schema
from deg.schema.plan import Array
from deg.training.synthetic.layouts import outline, sections, transposed, typeset
from deg.training.synthetic.questionnaires import spelled

_STYLES: tuple[Callable[[str], str], ...] = (str.capitalize, str.title, str.upper, str.lower)
_MOST_ROWS = 7
_TRANSPOSED = 0.25
_ROLES = (
    "billing,shipping|outbound,return|primary,backup|current,previous|buyer,seller|north,south"
    "|first choice,second choice|ordered,delivered|home,away|morning,evening|planned,actual"
    "|original,replacement|sender,recipient|left,right|old,new|applicant,guarantor|front,rear"
)


@dataclass(frozen=True)
class _CorpusTable:
    case: Case
    name: str

    @property
    def columns(self) -> dict[str, Any]:
        columns = self.case.schema["properties"][self.name]["items"]["properties"]
        return {name: schema for name, schema in columns.items() if schema.get("type") != "array"}

    @property
    def copied(self) -> list[str]:
        """The columns that are not decided."""
        return [name for name, schema in self.columns.items() if _is_copied(schema)]


def _is_copied(schema: dict[str, Any]) -> bool:
    return schema.get("type") in (["string", "null"], ["number", "null"], ["integer", "null"])


def _tables(cases: Sequence[Case]) -> list[_CorpusTable]:
    found = [
        _CorpusTable(case, name)
        for case in cases
        for name, rows in case.gold.items()
        if isinstance(rows, list) and rows and isinstance(rows[0], dict)
    ]
    return [table for table in found if len(table.copied) > 1]


def _label(rng: random.Random, name: str, style: Callable[[str], str]) -> str:
    """Now and then it is not quite the field's name."""
    words = split_name(name) or name
    return style(rng.choice((*[words] * 8, words.split()[-1], words[:4].strip())))


def _is_comparison(text: str, schema: dict[str, Any]) -> bool:
    """Values in columns that the engine does not see as records could not be placed."""
    array = compile_schema(schema).root if text else None
    return isinstance(array, Array) and bool(comparisons(TextLayout(text), array, (0, len(text))))


def _lists(case: Case) -> list[str]:
    """The names of its lists of strings that are long enough to share out among rows."""
    return [
        name
        for name, schema in case.schema["properties"].items()
        if schema.get("items") == {"type": ["string", "null"]} and len(case.gold[name] or ()) > 2
    ]


def _print(
    rng: random.Random, table: _CorpusTable, list_case: Case | None
) -> tuple[str, dict[str, Any], list[Any]]:
    """The text, the schema and the gold. A column may be printed and not asked, or the reverse.

    Each row is also given part of a list from `list_case`.
    """
    style, spell, columns = rng.choice(_STYLES), spelled(rng), table.columns
    copied = rng.sample(table.copied, len(table.copied)) if rng.random() < 0.25 else table.copied
    printed = copied[: rng.choice((1, 1, 2) if list_case else (2, 3, 8, 8, 8, 8))]
    asked = [name for name in copied if rng.random() < (0.85 if name in printed else 0.25)]
    asked = asked if {*asked} & {*printed} and not list_case else printed
    rows = [
        {name: row[name] if name in printed or name not in copied else None for name in columns}
        for row in table.case.gold[table.name][:_MOST_ROWS]
    ]
    rows = [row for row in rows if any(row[name] is not None for name in asked)]
    more = [name for name in columns if name not in copied]
    if list_case and (listed := rng.choice(_lists(list_case))) not in columns:
        values, more = list_case.gold[listed], [listed]
        columns[listed] = {"type": "array", "items": {"type": "string"}}
        rows = [row | {listed: rng.sample(values, rng.randint(1, 3))} for row in rows]
    printed, asked = printed + more, asked + more
    labels = {name: _label(rng, name, style) for name in printed}
    labels = labels if len({*labels.values()}) == len(labels) else {n: n for n in printed}
    item = {"properties": {name: columns[name] for name in asked}}
    schema = table.case.schema["properties"][table.name] | {"items": item}
    shown = [{labels[n]: spell(row[n]) if n in more else row[n] for n in printed} for row in rows]
    gold = [{name: row[name] for name in asked} for row in rows]
    return _typeset(rng, shown, schema) if shown else "", schema, gold


def _typeset(rng: random.Random, rows: list[dict[str, Any]], schema: dict[str, Any]) -> str:
    if isinstance([*rows[0].values()][-1], list):
        return rng.choice((outline, typeset, typeset))(rng, rows)
    text = transposed(rng, rows) if rng.random() < _TRANSPOSED else ""
    return text if _is_comparison(text, schema) else typeset(rng, rows)


def _object_pair(rng: random.Random, name: str, table: _CorpusTable) -> Case:
    """Two rows as two objects with like fields, nested or flat, of which some are absent."""
    roles = rng.sample(rng.choice(_ROLES.split("|")).split(","), 2)
    keys, style = table.copied[:4], rng.choice(_STYLES)
    rows = {
        role: {key: row[key] if rng.random() < 0.8 else None for key in keys}
        for role, row in zip(roles, table.case.gold[table.name], strict=False)
    }
    labels = {key: style(split_name(key)) for key in keys}
    titled = {style(r): {labels[k]: v for k, v in row.items()} for r, row in rows.items()}
    text = sections(rng, titled)
    gold: dict[str, Any] = {role: rows.get(role, dict.fromkeys(keys)) for role in sorted(roles)}
    fields = {role: {"properties": {key: table.columns[key] for key in keys}} for role in gold}
    if rng.random() < 0.35:
        fields = {f"{role}_{key}": table.columns[key] for role in gold for key in keys}
        gold = {f"{role}_{key}": row[key] for role, row in gold.items() for key in keys}
    return Case(name, text, {"properties": fields}, gold, group=table.case.group)


def _relayout(
    rng: random.Random, name: str, tables: list[_CorpusTable], list_case: Case | None = None
) -> Case:
    case = tables[0].case
    known = case.schema["properties"]
    scalars = [key for key, schema in known.items() if _is_copied(schema)]
    fields = {key: known[key] for key in scalars[: rng.choice((0, 0, 2, 3))]}
    gold = {key: case.gold[key] for key in fields}
    lines = [f"{split_name(k).capitalize()}: {v}" for k, v in gold.items() if v is not None]
    parts = []
    for table in tables:
        text, schema, rows = _print(rng, table, list_case)
        is_titled = len(tables) > 1 or rng.random() < 0.4
        parts.append(f"{split_name(table.name).capitalize()}\n" * is_titled + text)
        if table is tables[0] or rng.random() < 0.3:
            fields[table.name], gold[table.name] = schema, rows
    rng.shuffle(parts)
    title = case.schema["title"] * (rng.random() < 0.5)
    text = "\n\n".join(filter(None, [title, "\n".join(lines), *parts]))
    return Case(name, text, {"properties": fields}, gold, group=case.group)


def generate_relayouts(cases: Sequence[Case], count: int, seed: int = 0) -> list[Case]:
    """Some have a second table or a list in each row, from the same side of the split."""
    rng, tables, made = random.Random(seed), _tables(cases), []
    list_cases = [case for case in cases if _lists(case)]
    for number in range(count):
        name, (table, other) = f"reprint-{seed}-{number}", rng.sample(tables, 2)
        side, list_case = table.case.is_held_out, rng.choice(list_cases)
        is_pair = (
            other.case.is_held_out == side
            and other.name not in table.case.gold
            and len(other.columns.keys() & table.columns.keys()) < 2
            and rng.random() < 0.5
        )
        if number % 5 == 0:
            made.append(_object_pair(rng, name, table))
        elif number % 5 == 1 and list_case.is_held_out == side:
            made.append(_relayout(rng, name, [table], list_case))
        else:
            made.append(_relayout(rng, name, [table, other][: 1 + is_pair]))
    return made
