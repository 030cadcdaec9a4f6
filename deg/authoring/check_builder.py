"""Checks as sentences with gaps to choose fields for, so that nobody has to type a rule."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from deg.schema import check_digits
from deg.schema.expressions import Type
from deg.schema.plan import Array, FillPlan, Leaf, Node, Record, walk
from deg.schema.rule_edits import spelled
from deg.schema.rules import rule_type

_MOST_CHOICES = 12
_EQUALS = "equals"


class Option(NamedTuple):
    label: str
    text: str
    """As a rule spells it."""


class Operand(NamedTuple):
    label: str
    text: str
    leaf: Leaf


class Gap(NamedTuple):
    words: str
    """What the sentence says before it."""
    options: Sequence[Option | Operand]
    """Empty for a figure, which is typed."""
    spelling: str = "{}"
    """Its part of the rule."""
    is_optional: bool = False


class Template(NamedTuple):
    title: str
    gaps: Sequence[Gap]
    spelling: str = "{}"

    def first_choices(self) -> list[int]:
        """A different field for each gap. An optional gap has the index after its last option."""
        taken: list[str] = []
        chosen = []
        for gap in self.gaps:
            free = [at for at, each in enumerate(gap.options) if each.text not in taken] or [0]
            chosen.append(len(gap.options) if gap.is_optional else free[-(gap.words == _EQUALS)])
            taken += [each.text for each in gap.options[chosen[-1] :][:1]]
        return chosen

    def rule(self, texts: Sequence[str]) -> str:
        """An optional gap that is left open has an empty text."""
        pairs = zip(self.gaps, texts, strict=True)
        return self.spelling.format("".join(gap.spelling.format(t) for gap, t in pairs if t))


@dataclass(frozen=True)
class Scope:
    """What one rule can name: the fields of the whole document, or of one row of a table."""

    record: Record
    title: str

    @cached_property
    def fields(self) -> list[Operand]:
        below = _below(self.record)
        return [Operand(label, text, node) for label, text, node in below if isinstance(node, Leaf)]

    @cached_property
    def sums(self) -> list[Operand]:
        found = []
        for label, text, node in _below(self.record):
            rows = node.item if isinstance(node, Array) else None
            if isinstance(rows, Leaf) and rule_type(rows) is Type.NUMBER:
                found.append(Operand(f"the sum of {label}", f"sum({text})", rows))
            for each in Scope(rows, "").of(Type.NUMBER) if isinstance(rows, Record) else ():
                words = f"the sum of {each.label} in {label}"
                found.append(Operand(words, f"sum({text}.{each.text})", each.leaf))
        return found

    def of(self, wanted: Type) -> list[Operand]:
        return [each for each in self.fields if rule_type(each.leaf) is wanted]


def scopes_of(plan: FillPlan) -> list[Scope]:
    scopes = [Scope(plan.root, "The document")] if isinstance(plan.root, Record) else []
    for node in walk(plan.root):
        if isinstance(node, Array) and isinstance(node.item, Record):
            scopes.append(
                Scope(node.item, f"Each row of {node.label}" if node.name else "Each row")
            )
    return scopes


def templates_of(scope: Scope) -> list[Template]:
    """Those that the scope has the fields for."""
    numbers, dates, texts = map(scope.of, (Type.NUMBER, Type.DATE, Type.TEXT))
    times, terms, fields = scope.of(Type.TIME), [*numbers, *scope.sums], scope.fields
    amounts = _relations("at least", "at most", "more than", "less than", "equal to")
    days = _relations("on or after", "on or before", "after", "before", "the same as")
    hours = _relations("at or after", "at or before", "after", "before", "the same as")
    same = [Option("the same as", "=="), Option("different from", "!=")]
    kinds = [Option(noun, name) for name, (_, noun) in check_digits.COMMON.items()]
    equals = Gap(_EQUALS, numbers, " == {}")
    extras = [
        Gap("plus, if given,", terms, " + ({} or 0)", is_optional=True),
        Gap("minus, if given,", terms, " - ({} or 0)", is_optional=True),
    ]
    adding = [Gap("", terms), Gap("plus", terms, " + {}"), *extras, equals]
    subtracting = [Gap("", terms), Gap("minus", terms, " - {}"), *extras, equals]
    multiplying = [Gap("", numbers), Gap("times", numbers, " * {}"), equals]
    limit = [Gap("", terms), Gap("is", amounts, " {} "), Gap("", ())]
    needing = [Gap("If", [*_conditions(fields)]), Gap("then it must have", fields, ", {}")]
    digits = [Gap("There is a valid", kinds, "{}("), Gap("in", texts, "{})")]
    key = [Gap("No two have the same", fields), *[Gap("and", fields, ", {}", True)] * 2]
    offered = [
        (scope.sums and numbers, Template("Rows add up", [Gap("", scope.sums), equals])),
        (numbers and terms[2:], Template("Numbers add up", adding)),
        (numbers and terms[2:], Template("Numbers subtract", subtracting)),
        (numbers[2:], Template("Numbers multiply", multiplying)),
        (terms[1:], _comparison("Two numbers compare", terms, amounts)),
        (terms, Template("A number has a limit", limit)),
        (dates[1:], _comparison("Dates are in order", dates, days)),
        (times[1:], _comparison("Times are in order", times, hours)),
        (texts[1:], _comparison("Two texts agree", texts, same)),
        (fields[1:], Template("One field needs another", needing, "requires({})")),
        (texts, Template("Check digits are right", digits)),
        (fields, Template("There are no duplicates", key, "unique({})")),
    ]
    return [template for has_fields, template in offered if has_fields]


def _below(record: Record, label: str = "", text: str = "") -> Iterator[tuple[str, str, Node]]:
    """Its fields and lists, and those of its groups, with their names in words and in a rule."""
    for node in (each for each in record.properties if each.name and "`" not in each.name):
        names = f"{label}{node.label}", f"{text}{spelled(node.name)}"
        if isinstance(node, Record):
            yield from _below(node, f"{names[0]} ", f"{names[1]}.")
        else:
            yield *names, node


def _relations(*labels: str) -> list[Option]:
    return list(map(Option, labels, (">=", "<=", ">", "<", "==")))


def _comparison(title: str, sides: Sequence[Operand], relations: Sequence[Option]) -> Template:
    return Template(title, [Gap("", sides), Gap("is", relations, " {} "), Gap("", sides)])


def _conditions(fields: Sequence[Operand]) -> Iterator[Option]:
    for label, text, leaf in fields:
        yield Option(f"{label} is {'yes' if rule_type(leaf) is Type.CONDITION else 'given'}", text)
        for choice in leaf.choices if len(leaf.choices) <= _MOST_CHOICES else ():
            if isinstance(choice, str) and '"' not in choice:
                yield Option(f"{label} is “{choice}”", f'{text} == "{choice}"')
