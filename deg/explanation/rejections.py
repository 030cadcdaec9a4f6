"""Text that a field's keywords ruled out. The engine keeps no record, so it is found again."""

from collections.abc import Iterator
from functools import cache

from deg.engine.core.scorer import Scorer
from deg.engine.core.slots import Slot
from deg.explanation.facts import Rejection
from deg.explanation.wording import quoted
from deg.layout.words import share, stems
from deg.parsers.parsed_value import Form, ParsedValue
from deg.schema.constraints import Constraints
from deg.schema.plan import Leaf
from deg.spans import Span

_MOST = 8


def rejection(leaf: Leaf, reading: ParsedValue, text: str) -> Rejection | None:
    """An unsettled reading has no value, and so breaks no keyword."""
    keyword = None if reading.value is None else leaf.constraints.rejects(reading.value)
    if keyword is None:
        return None
    words = text[slice(*reading.span)]
    sentence = f"{quoted(words)} is ruled out by “{keyword}”{_demand(leaf.constraints, keyword)}."
    return Rejection(reading.span, words, reading.value, keyword, sentence)


def rejections(slot: Slot, scorer: Scorer) -> tuple[tuple[Rejection, ...], int]:
    """The few whose labels are most like the field's name, and how many there are in all."""
    layout, leaf = scorer.layout, slot.leaf
    name = stems(scorer.queries[leaf].name)

    @cache
    def likeness(span: Span) -> float:
        label = layout.label(span[0])
        in_table = layout.cell_at(span[0]).header is not None
        return share(name, stems(layout.above(span[0]) if in_table or not label else label))

    found: dict[Span, Rejection] = {}
    valid = {candidate.span for candidate in slot.candidate_set.candidates}
    region = slot.place.own if slot.place else (0, len(layout.text))
    for reading, needs_label in _readings(leaf, scorer, region):
        if reading.span in valid or (needs_label and not likeness(reading.span)):
            continue
        if ruled_out := rejection(leaf, reading, layout.text):
            found.setdefault(reading.span, ruled_out)
    likeliest = sorted(found, key=lambda span: (-likeness(span), span))[:_MOST]
    return tuple(found[span] for span in likeliest), len(found)


def _readings(leaf: Leaf, scorer: Scorer, region: Span) -> Iterator[tuple[ParsedValue, bool]]:
    """Each with whether to list it only under the field's label, since it could be any text."""
    is_limited = leaf.constraints != Constraints(types=leaf.constraints.types)
    for form in leaf.forms if is_limited or Form.INTEGER in leaf.forms else ():
        if form is Form.STRING:
            layout = scorer.layout
            spans = (s for cell in layout.cells_in(region) for s in layout.values(cell)[-1:])
            yield from ((r, True) for span in spans if (r := scorer.scanner.parse(span, form)))
            continue
        for reading in scorer.scanner.scan(Form.NUMBER if form is Form.INTEGER else form):
            if region[0] <= reading.span[0] < region[1] and not reading.fragment:
                yield reading, form is Form.INTEGER and not isinstance(reading.value, int)


def _demand(limits: Constraints, keyword: str) -> str:
    demands = {
        "minimum": f"be at least {limits.minimum}",
        "maximum": f"be at most {limits.maximum}",
        "exclusiveMinimum": f"be above {limits.exclusive_minimum}",
        "exclusiveMaximum": f"be below {limits.exclusive_maximum}",
        "multipleOf": f"be a multiple of {' and '.join(map(str, limits.multiples))}",
        "minLength": f"have at least {limits.min_length} characters",
        "maxLength": f"have at most {limits.max_length} characters",
        "pattern": f"match {' and '.join(limits.patterns)}",
        "format": f"be a valid {' and '.join(limits.formats)}",
        "enum": "be one of the allowed values",
        "type": f"be of type {' or '.join(sorted(limits.types or ()))}",
    }
    return f": the value must {demands[keyword]}" if keyword in demands else ""
