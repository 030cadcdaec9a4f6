"""The corpus's choices asked as on a form, and answered at random in words or with ticks."""

import random
from collections.abc import Callable, Sequence
from typing import Any

from deg.evaluation.cases import Case
from deg.layout.words import split_name
from deg.training.synthetic.layouts import typeset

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


def spelled(rng: random.Random) -> Callable[[Any], Any]:
    """One document's way of writing booleans and the choices of an enum."""
    yes, no = rng.choice(_YES_NO)
    style = rng.choice((str.capitalize, str.lower))

    def spell(value: Any) -> Any:
        if isinstance(value, bool):
            return yes if value else no
        is_choice = isinstance(value, str) and value.islower()
        return style(value.replace("_", " ")) if is_choice else value

    return spell


def _options(schema: dict[str, Any]) -> list[Any]:
    if schema.get("type") == ["boolean", "null"]:
        return [True, False]
    return [each for each in schema.get("items", schema).get("enum", ()) if each is not None]


class _FormStyle:
    def __init__(self, rng: random.Random) -> None:
        self._rng, self.spell = rng, spelled(rng)
        self._written, self._boxes = rng.choice(_WRITTEN), rng.choice(_BOXES)
        self._item = rng.choice(("{0} {1}", "{0} {1}", "{0} {1}", "{1} {0}"))
        self._joint = rng.choice((" ", "  ", "   ", "\n"))
        self.has_boxes, self.has_lone_boxes = rng.random() < 0.45, rng.random() < 0.35

    def line(self, label: str, options: list[Any], chosen: list[Any]) -> str:
        rng, is_boolean = self._rng, options[0] is True
        if not self.has_boxes:
            offered = f" ({'/'.join(str(self.spell(each)) for each in options)})"
            words = ", ".join(str(self.spell(each)) for each in chosen) or rng.choice(_BLANKS)
            return self._written.format(label + offered * (rng.random() < 0.1), words).rstrip(" ")
        if is_boolean and self.has_lone_boxes:
            return self._item.format(self._boxes[not chosen[0]], label) if chosen else ""
        shown = ["Yes", "No"] if is_boolean else map(self.spell, options)
        items = (
            self._item.format(self._boxes[each not in chosen], words)
            for each, words in zip(options, shown, strict=True)
        )
        return self._joint.join([f"{label}:", *items]) + "\n" * (self._joint == "\n")


def _label(rng: random.Random, name: str, schema: dict[str, Any]) -> str:
    about = schema.get("description", "").removeprefix("Whether ").removeprefix("True if ")
    words = about if 0 < len(about) < 60 and rng.random() < 0.4 else split_name(name)
    return words[:1].upper() + words[1:].rstrip(".?")


def _questionnaire(rng: random.Random, name: str, cases: list[Case]) -> Case:
    pool = {k: s for case in cases for k, s in case.schema["properties"].items() if _options(s)}
    form, lines = _FormStyle(rng), [cases[0].schema["title"], ""]
    fields: dict[str, Any] = {}
    gold: dict[str, Any] = {}
    for key in rng.sample(list(pool), min(len(pool), rng.randint(2, 7))):
        options, is_many = _options(pool[key]), "items" in pool[key]
        count = min(rng.randint(1, 3), len(options)) if is_many else 1
        is_printed = rng.random() < 0.87
        chosen = rng.sample(options, count * (is_printed and rng.random() < 0.87))
        if is_printed and (line := form.line(_label(rng, key, pool[key]), options, chosen)):
            lines.append(line)
        if not fields or rng.random() < 0.75:
            fields[key], gold[key] = pool[key], chosen if is_many else next(iter(chosen), None)
            if isinstance(options[0], str) and not is_many and rng.random() < _AS_TEXT:
                fields[key], gold[key] = {"type": ["string", "null"]}, form.spell(gold[key])
    text = "\n".join(lines).strip() or "Form"
    return Case(name, text, {"properties": fields}, gold, group=cases[0].group)


def _answer_table(rng: random.Random, name: str, case: Case) -> Case:
    """A row for each respondent, with some answers left out."""
    pool = {k: s for k, s in case.schema["properties"].items() if _options(s) and "items" not in s}
    keys, spell = rng.sample(list(pool), min(len(pool), 2)), spelled(rng)
    rows = [
        {"ref": f"R-{rng.randrange(999)}"}
        | {key: rng.choice(_options(pool[key])) if rng.random() < 0.7 else None for key in keys}
        for _ in range(3)
    ]
    text = typeset(rng, [{split_name(k): spell(v) for k, v in row.items()} for row in rows])
    item = {"properties": {"ref": {"type": "string"}} | {key: pool[key] for key in keys}}
    schema = {"properties": {"entries": {"type": "array", "items": item}}}
    return Case(name, text, schema, {"entries": rows}, group=case.group)


def generate_answer_tables(cases: Sequence[Case], count: int, seed: int = 0) -> list[Case]:
    rng = random.Random(seed)
    asking = [c for c in cases if any("enum" in s for s in c.schema["properties"].values())]
    drawn = rng.sample(asking, min(count, len(asking)))
    return [_answer_table(rng, f"register-{seed}-{n}", case) for n, case in enumerate(drawn)]


def generate_questionnaires(cases: Sequence[Case], count: int, seed: int = 0) -> list[Case]:
    """Each mixes the questions of a few cases from one side of the split."""
    rng, made = random.Random(seed), []
    asking = [case for case in cases if any(map(_options, case.schema["properties"].values()))]
    for number in range(count):
        first, *others = rng.sample(asking, 5)
        drawn = [first, *(case for case in others if case.is_held_out == first.is_held_out)]
        made.append(_questionnaire(rng, f"questionnaire-{seed}-{number}", drawn))
    return made
