"""The corpus's choices asked as on a form, and answered at random in words or with ticks."""

import random
from collections.abc import Callable, Sequence
from typing import Any

from deg.evaluation.cases import Case
from deg.layout.words import split_name
from deg.training.typesetting import typeset

_YES_NO = (
    *[("Yes", "No")] * 5, ("yes", "no"), ("YES", "NO"), ("Y", "N"), ("true", "false"),
    ("True", "False"), ("1", "0"), ("✓", "✗"),
)  # fmt: skip
_BOXES = (("[x]", "[ ]"), ("[X]", "[ ]"), ("☒", "☐"), ("☑", "☐"), ("●", "○"), ("(x)", "( )"))
_WRITTEN = (
    "{}: {}",
    "{}: {}",
    "{}? {}",
    "{:34}  {}",
    "{}\t{}",
    "{} = {}",
    "{}?\n{}\n",
    "| {} | {} |",
)
_AS_TEXT = 0.3
"""The share of enums that are asked for as plain strings."""
_BLANKS = ("", "", "", "-", "____")


def spelled(chance: random.Random) -> Callable[[Any], Any]:
    """One document's way of writing booleans and the choices of an enum."""
    yes, no = chance.choice(_YES_NO)
    style = chance.choice((str.capitalize, str.lower))

    def spell(value: Any) -> Any:
        if isinstance(value, bool):
            return yes if value else no
        return (
            style(value.replace("_", " ")) if isinstance(value, str) and value.islower() else value
        )

    return spell


def _options(schema: dict[str, Any]) -> list[Any]:
    if schema.get("type") == ["boolean", "null"]:
        return [True, False]
    return [each for each in schema.get("items", schema).get("enum", ()) if each is not None]


class _Form:
    def __init__(self, chance: random.Random) -> None:
        self._chance, self.spell = chance, spelled(chance)
        self._written, self._boxes = chance.choice(_WRITTEN), chance.choice(_BOXES)
        self._item = chance.choice(("{0} {1}", "{0} {1}", "{0} {1}", "{1} {0}"))
        self._joint = chance.choice((" ", "  ", "   ", "\n"))
        self.has_boxes, self.has_lone_boxes = chance.random() < 0.45, chance.random() < 0.35

    def line(self, label: str, options: list[Any], chosen: list[Any]) -> str:
        chance, is_boolean = self._chance, options[0] is True
        if not self.has_boxes:
            offered = f" ({'/'.join(str(self.spell(each)) for each in options)})"
            words = ", ".join(str(self.spell(each)) for each in chosen) or chance.choice(_BLANKS)
            return self._written.format(label + offered * (chance.random() < 0.1), words).rstrip(
                " "
            )
        if is_boolean and self.has_lone_boxes:
            return self._item.format(self._boxes[not chosen[0]], label) if chosen else ""
        shown = ["Yes", "No"] if is_boolean else map(self.spell, options)
        items = (
            self._item.format(self._boxes[each not in chosen], words)
            for each, words in zip(options, shown, strict=True)
        )
        return self._joint.join([f"{label}:", *items]) + "\n" * (self._joint == "\n")


def _label(chance: random.Random, name: str, schema: dict[str, Any]) -> str:
    about = schema.get("description", "").removeprefix("Whether ").removeprefix("True if ")
    words = about if 0 < len(about) < 60 and chance.random() < 0.4 else split_name(name)
    return words[:1].upper() + words[1:].rstrip(".?")


def _questionnaire(chance: random.Random, name: str, cases: list[Case]) -> Case:
    pool = {k: s for case in cases for k, s in case.schema["properties"].items() if _options(s)}
    form, lines = _Form(chance), [cases[0].schema["title"], ""]
    fields: dict[str, Any] = {}
    gold: dict[str, Any] = {}
    for key in chance.sample(list(pool), min(len(pool), chance.randint(2, 7))):
        options, is_many = _options(pool[key]), "items" in pool[key]
        count = min(chance.randint(1, 3), len(options)) if is_many else 1
        is_printed = chance.random() < 0.87
        chosen = chance.sample(options, count * (is_printed and chance.random() < 0.87))
        if is_printed and (line := form.line(_label(chance, key, pool[key]), options, chosen)):
            lines.append(line)
        if not fields or chance.random() < 0.75:
            fields[key], gold[key] = pool[key], chosen if is_many else next(iter(chosen), None)
            if isinstance(options[0], str) and not is_many and chance.random() < _AS_TEXT:
                fields[key], gold[key] = {"type": ["string", "null"]}, form.spell(gold[key])
    text = "\n".join(lines).strip() or "Form"
    return Case(name, text, {"properties": fields}, gold, group=cases[0].group)


def _register(chance: random.Random, name: str, case: Case) -> Case:
    """A row for each respondent, with some answers left out."""
    pool = {k: s for k, s in case.schema["properties"].items() if _options(s) and "items" not in s}
    keys, spell = chance.sample(list(pool), min(len(pool), 2)), spelled(chance)
    rows = [
        {"ref": f"R-{chance.randrange(999)}"}
        | {
            key: chance.choice(_options(pool[key])) if chance.random() < 0.7 else None
            for key in keys
        }
        for _ in range(3)
    ]
    text = typeset(chance, [{split_name(k): spell(v) for k, v in row.items()} for row in rows])
    item = {"properties": {"ref": {"type": "string"}} | {key: pool[key] for key in keys}}
    schema = {"properties": {"entries": {"type": "array", "items": item}}}
    return Case(name, text, schema, {"entries": rows}, group=case.group)


def generate_registers(cases: Sequence[Case], count: int, seed: int = 0) -> list[Case]:
    chance = random.Random(seed)
    asking = [c for c in cases if any("enum" in s for s in c.schema["properties"].values())]
    drawn = chance.sample(asking, min(count, len(asking)))
    return [_register(chance, f"register-{seed}-{n}", case) for n, case in enumerate(drawn)]


def generate_questionnaires(cases: Sequence[Case], count: int, seed: int = 0) -> list[Case]:
    """Each mixes the questions of a few cases from one side of the split."""
    chance, made = random.Random(seed), []
    asking = [case for case in cases if any(map(_options, case.schema["properties"].values()))]
    for number in range(count):
        first, *others = chance.sample(asking, 5)
        drawn = [first, *(case for case in others if case.is_held_out == first.is_held_out)]
        made.append(_questionnaire(chance, f"questionnaire-{seed}-{number}", drawn))
    return made
