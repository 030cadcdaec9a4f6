"""The scores of the project's measurements, against the values reviewed so far."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from deg.api import FillFailed
from deg.evaluation.cases import Case
from deg.evaluation.comparison import Comparison, compare
from deg.evaluation.figures import Bin, FieldFigures, Figures, by_field, figures, reliability
from deg.evaluation.marks import Mark, Scorecard, mark
from deg.evaluation.reviewed import as_reviewed, layout_gain, project_cases
from deg.project import Measurement, Project
from deg.schema.plan import walk

from ..presentation.schema_versions import SchemaVersion, list_versions

MOST_DOCUMENTS = 500
"""If more documents are reviewed, only the latest are measured."""

_Filter = Callable[[Scorecard, Mark], bool]


@dataclass(frozen=True)
class MeasureScores:
    figures: Figures
    fields: Sequence[FieldFigures]
    bins: Sequence[Bin]
    cards: Sequence[Scorecard]
    taught_on: int
    """How many of the documents the model has been taught on."""
    comparison: Comparison | None = None
    """Over the documents and the fields that both sides have."""
    against: Measurement | None = None
    """None for the answers that were reviewed."""
    field_gains: Mapping[str, float] = field(default_factory=dict)
    """What each field's accuracy has gained in that comparison."""
    layout_gain: tuple[float, float] | None = None
    """The stored answers' F1 without the layout memory and with it."""


@dataclass(frozen=True)
class MeasureReport:
    reviewed: int
    due: Sequence[int]
    """The documents that are not yet measured with today's schema, model and options."""
    scores: MeasureScores | None
    versions: Sequence[SchemaVersion]
    runs: Mapping[Measurement, Sequence[Scorecard]]
    """The marks of each finished measurement, which the next report need not make again."""


def make_report(
    project: Project, failures: Mapping[int, str], against: int | None, last: MeasureReport | None
) -> MeasureReport:
    """Finishes today's measurement if it lacks nothing. `against` is the one to compare it with."""
    checked = [entry.id for entry in project.queries.documents() if entry.checked]
    cases = list(project_cases(project, checked[-MOST_DOCUMENTS:]))
    measurements = project.measurements.all()
    today = next((each for each in measurements if each.is_current), None)
    responses = {document: FillFailed(why).body() for document, why in failures.items()}
    responses |= project.measurements.responses(today) if today else {}
    due = [int(case.id) for case in cases if int(case.id) not in responses]
    is_news = today and not (today.finished and today is measurements[0])
    if today and is_news and not (due or project.is_read_only):
        project.measurements.finish(today)
        measurements = project.measurements.all()
    cards = _marked(project, cases, responses)
    known = last.runs if last else {}
    made = {each.id: found for each, found in known.items() if not each.is_current}
    runs = {
        each: cards if each.is_current else _earlier(project, each, cases, made.get(each.id, ()))
        for each in measurements
        if each.finished
    }
    scores = _scores(project, cards, runs, against) if cards else None
    totals = {each: figures(found) for each, found in runs.items() if found}
    versions = list_versions(project.schema_revisions(), totals)
    return MeasureReport(len(cases), due, scores, versions, runs)


def _scores(
    project: Project,
    cards: list[Scorecard],
    runs: Mapping[Measurement, list[Scorecard]],
    against: int | None,
) -> MeasureScores:
    taught = project.taught
    sources = taught.sources if taught and not taught.obstacle(project.settings.model) else ()
    taught_on = sum(int(card.case.id) in sources for card in cards)
    scores = MeasureScores(figures(cards), by_field(cards), reliability(cards), cards, taught_on)
    scores = replace(scores, layout_gain=layout_gain(project, [card.case for card in cards]))
    others = [each for each, found in runs.items() if found and not each.is_current]
    other = next((each for each in others if each.id == against), next(iter(others), None))
    if other:
        earlier, was_asked = runs[other], _asked_by(project, other)
    else:
        earlier = list(as_reviewed(project, (card.case for card in cards)))
        was_asked = _asked_in_review(project, cards)
    shared = {card.case.id for card in earlier} & {card.case.id for card in cards}
    if not shared:
        return scores
    before, after = (
        [_only(card, was_asked) for card in side if card.case.id in shared]
        for side in (earlier, cards)
    )
    was = {each.field: each.accuracy for each in by_field(before)}
    gains = {f.field: f.accuracy - was[f.field] for f in by_field(after) if f.field in was}
    return replace(scores, comparison=compare(before, after), against=other, field_gains=gains)


def _marked(
    project: Project, cases: Sequence[Case], responses: Mapping[int, Any]
) -> list[Scorecard]:
    answered = (case for case in cases if int(case.id) in responses)
    return [mark(case, responses[int(case.id)], project.settings.threshold) for case in answered]


def _earlier(
    project: Project, measurement: Measurement, cases: Sequence[Case], made: Sequence[Scorecard]
) -> list[Scorecard]:
    by_id, was_asked = {case.id: case for case in cases}, _asked_by(project, measurement)
    cards = {card.case.id: card for card in made if card.case == by_id.get(card.case.id)}
    changed = [case for case in cases if case.id not in cards]
    for card in _marked(project, changed, project.measurements.responses(measurement)):
        cards[card.case.id] = _only(card, was_asked)
    return [cards[case.id] for case in cases if case.id in cards]


def _asked_by(project: Project, measurement: Measurement) -> _Filter:
    """Keeps the fields of that measurement's schema, so that a new one does not count as fixed."""
    plan = project.measurements.plan(measurement)
    paths = {node.path for node in walk(plan.root)} if plan else set()
    return lambda _, each: each.field in paths


def _asked_in_review(project: Project, cards: Sequence[Scorecard]) -> _Filter:
    results = {card.case.id: project.store.record(int(card.case.id)).result for card in cards}
    own = {case: {key.field for key in r.answers} if r else set() for case, r in results.items()}
    # A document in which no row was found has no answers for the rows' fields.
    in_rows = {key.field for r in results.values() if r for key in r.answers if key.row_ids}
    return lambda card, each: each.field in own[card.case.id] or each.field in in_rows


def _only(card: Scorecard, is_wanted: _Filter) -> Scorecard:
    return replace(card, marks=tuple(each for each in card.marks if is_wanted(card, each)))
