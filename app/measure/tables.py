"""The columns and rows of the tables of changes, fields and versions."""

from collections.abc import Callable, Iterator, Sequence

from deg.evaluation.comparison import Difference
from deg.pointers import ANY_ITEM

from ..results.wording import one_line
from ..state.history import Place
from .ledger import Column, Row
from .survey import Scores
from .versions import Version
from .wording import answer_words, field_words, model_words, time_words

CHANGES = (
    *(Column("Change", 11), Column("Document", 17), Column("Field", 18)),
    *(Column("Before", 18), Column("Now", 18), Column("Reviewed", 18)),
)
FIELDS = (
    Column("Field", 28),
    *(Column(title, 13, True) for title in ("Right", "Accuracy", "Change", "Left null")),
    Column("Should be null", 20, True),
)
VERSIONS = (
    *(Column("When", 16), Column("What changed", 38), Column("Model", 23)),
    *(Column("Documents", 15, True), Column("F1", 8, True)),
)

_MOST_ROWS = 300
"""Of each kind of change."""
_TONES = {"Broke": "error", "Fixed": "good", "Wrong": "muted"}


def change_rows(scores: Scores, title: Callable[[int, str], str]) -> list[Row]:
    """What broke, what was fixed, and what else is wrong."""
    comparison, rows = scores.comparison, []
    groups = {"Broke": comparison.broken, "Fixed": comparison.fixed} if comparison else {}
    names = {card.case.id: card.case.name for card in scores.cards}
    for kind, found in (groups | {"Wrong": tuple(_other_mistakes(scores))}).items():
        for each in found[:_MOST_ROWS]:
            # A surplus row has no place in the review, so it leads to its list.
            place = Place(int(each.case), each.pointer.split(f"/{ANY_ITEM}/")[0])
            before = "" if each.before == each.after else answer_words(each.before)
            named = one_line(title(place.document, names[each.case])), field_words(each.pointer)
            cells = kind, *named, before, answer_words(each.after), answer_words(each.gold)
            rows.append(Row(cells, place, {0: _TONES[kind], 3: "muted"}))
    return rows


def _other_mistakes(scores: Scores) -> Iterator[Difference]:
    comparison = scores.comparison
    yield from comparison.still_wrong if comparison else ()
    changed = (*comparison.broken, *comparison.still_wrong) if comparison else ()
    listed = {(each.case, each.pointer) for each in changed}
    for card in scores.cards:
        for each in card.marks:
            pointer = each.field if each.pointer is None else each.pointer
            if not each.is_right and (card.case.id, pointer) not in listed:
                yield Difference(card.case.id, "", pointer, each.gold, each.got, each.got)


def field_rows(scores: Scores) -> list[Row]:
    """Worst first. Each leads to the field's first mistake."""
    mistakes = {
        each.field: Place(int(card.case.id), each.pointer)
        for card in reversed(scores.cards)
        for each in reversed(card.marks)
        if not each.is_right
    }
    rows = []
    for each in sorted(scores.fields, key=lambda each: each.accuracy):
        points = round(100 * scores.field_gains.get(each.field, 0))
        cells = (
            *(field_words(each.field), f"{each.right:,} of {each.count:,}", f"{each.accuracy:.0%}"),
            f"{points:+}".replace("-", "−") if points else "",
            *(f"{each.null_rate:.0%}", f"{each.gold_null_rate:.0%}"),
        )
        rows.append(Row(cells, mistakes.get(each.field), {3: "good" if points > 0 else "error"}))
    return rows


def version_rows(versions: Sequence[Version]) -> list[Row]:
    rows = []
    for each in versions:
        measurement, figures = each.measurement, each.figures
        is_now = each.is_in_use and (measurement is None or measurement.is_current)
        when = (measurement and measurement.finished) or each.revision.adopted
        scored = "not measured", "", ""
        if measurement and figures:
            scored = model_words(measurement), f"{figures.cases:,}", f"{figures.f1:.2f}"
        cells = "In use" if is_now else time_words(when).partition(" ")[2], each.change, *scored
        rows.append(Row(cells, each, {0: "link" if is_now else "muted", 2: "muted"}))
    return rows
