"""The columns and rows of the tables of changes, fields and versions."""

from collections.abc import Callable, Iterator, Sequence

from deg.evaluation.comparison import Difference
from deg.pointers import ANY_ITEM

from ...presentation.measurements import field_words, model_words, time_words
from ...presentation.schema_versions import SchemaVersion
from ...presentation.wording import one_line, told_apart
from ...services.measure_report import MeasureScores
from ...state.history import Location
from .report_table import ReportColumn, ReportRow

CHANGES = (
    *(ReportColumn("Change", 11), ReportColumn("Document", 17), ReportColumn("Field", 18)),
    *(ReportColumn("Before", 18), ReportColumn("Now", 18), ReportColumn("Should be", 18)),
)
FIELDS = (
    ReportColumn("Field", 28),
    *(ReportColumn(title, 13, True) for title in ("Right", "Accuracy", "Change", "Left empty")),
    ReportColumn("Should be empty", 20, True),
)
VERSIONS = (
    *(ReportColumn("When", 16), ReportColumn("What changed", 38), ReportColumn("Model", 23)),
    *(ReportColumn("Documents", 15, True), ReportColumn("Score", 8, True)),
)

_MOST_ROWS = 300
"""Of each kind of change."""
_TONES = {"Broke": "error", "Fixed": "good", "Wrong": "muted"}


def change_rows(scores: MeasureScores, title: Callable[[int, str], str]) -> list[ReportRow]:
    """What broke, what was fixed, and what else is wrong."""
    comparison, rows = scores.comparison, []
    groups = {"Broke": comparison.broken, "Fixed": comparison.fixed} if comparison else {}
    names = {card.case.id: card.case.name for card in scores.cards}
    for kind, found in (groups | {"Wrong": tuple(_other_mistakes(scores))}).items():
        for each in found[:_MOST_ROWS]:
            # A surplus row has no place in the review, so it leads to its list.
            place = Location(int(each.case), each.pointer.split(f"/{ANY_ITEM}/")[0])
            before, after, gold = told_apart((each.before, each.after, each.gold), 300)
            named = one_line(title(place.document, names[each.case])), field_words(each.pointer)
            cells = kind, *named, "" if before == after else before, after, gold
            rows.append(ReportRow(cells, place, {0: _TONES[kind], 3: "muted"}))
    return rows


def _other_mistakes(scores: MeasureScores) -> Iterator[Difference]:
    comparison = scores.comparison
    yield from comparison.still_wrong if comparison else ()
    changed = (*comparison.broken, *comparison.still_wrong) if comparison else ()
    listed = {(each.case, each.pointer) for each in changed}
    for card in scores.cards:
        for each in card.marks:
            pointer = each.field if each.pointer is None else each.pointer
            if not each.is_right and (card.case.id, pointer) not in listed:
                yield Difference(card.case.id, "", pointer, each.gold, each.got, each.got)


def field_rows(scores: MeasureScores) -> list[ReportRow]:
    """Worst first. Each leads to the field's first mistake."""
    mistakes = {
        each.field: Location(int(card.case.id), each.pointer)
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
        tones = {3: "good" if points > 0 else "error"}
        rows.append(ReportRow(cells, mistakes.get(each.field), tones))
    return rows


def version_rows(versions: Sequence[SchemaVersion]) -> list[ReportRow]:
    rows = []
    for each in versions:
        measurement, figures = each.measurement, each.figures
        is_now = each.is_in_use and (measurement is None or measurement.is_current)
        when = (measurement and measurement.finished) or each.revision.adopted
        scored = "not measured", "", ""
        if measurement and figures:
            scored = model_words(measurement), f"{figures.cases:,}", f"{figures.f1:.0%}"
        cells = "In use" if is_now else time_words(when).partition(" ")[2], each.change, *scored
        rows.append(ReportRow(cells, each, {0: "link" if is_now else "muted", 2: "muted"}))
    return rows
