"""A group's review, which is the merge of its documents' reviews.

A group stores only its name and its members. Results and annotations stay with the documents, so
regrouping loses nothing.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, count

from deg.api.checks.duplicates import FindTwin
from deg.api.merging import Alignment, Source, merge_answers
from deg.api.pins import Row
from deg.api.response import ArrayAnswer
from deg.project.annotations import confidence_of
from deg.project.checks import with_checks
from deg.project.config import Config
from deg.project.records import DocumentRecord
from deg.project.review import (
    DocumentStatus,
    Review,
    ReviewedArray,
    ReviewedField,
    State,
)
from deg.schema.values import identity

_REJOINED = "The documents' rows join differently than when this list was checked."


def group_review(
    group: DocumentRecord, members: Sequence[Review], config: Config, find_twin: FindTwin | None
) -> Review:
    # One document may hold only some of the rows, so only the merged record's checks count.
    sources = _by_name([each.before_checks or each for each in members])
    entries: dict[str, ReviewedField | ReviewedArray] = {}
    arrays: dict[str, ArrayAnswer] = {}
    alignment, threshold = None, config.settings.threshold
    if config.plan and members:
        alignment = Alignment(config.plan.root, {n: _source(each) for n, each in sources.items()})
        for pointer, places in alignment.places.items():
            parts = {name: sources[name].entries.get(at) for name, at in places.items()}
            rows, joined = alignment.rows[pointer], alignment.arrays.get(pointer)
            if joined is None:
                fields = {n: part for n, part in parts.items() if isinstance(part, ReviewedField)}
                entries[pointer] = _field(fields, rows, threshold)
                continue
            arrays[pointer] = joined
            if lists := {
                sources[name].document: part
                for name, part in parts.items()
                if isinstance(part, ReviewedArray)
            }:
                entry = _array(lists, rows, joined, alignment.counts[pointer], threshold)
                doubt = entry.doubt if entry.annotation else entry.doubt or joined.doubt
                entries[pointer], arrays[pointer] = entry, replace(joined, doubt=doubt)
    stored = next((each.stored for each in members if each.stored), None)
    changes = (each.stale if each.is_filled else "The group" for each in members)
    stale = next(filter(None, changes), None) if stored else None
    failed = (f"{n}: {r.failure}" for n, r in sources.items() if r.status is DocumentStatus.FAILED)
    review = Review(
        document=group.id,
        name=group.name or next((each.name for each in members), ""),
        origin="",
        text="",
        revision=0,
        plan=config.plan,
        entries=entries,
        array_answers=arrays,
        stale=stale,
        failure=next(failed, None),
        stored=stored,
        threshold=threshold,
        sources=sources,
        alignment=alignment,
    )
    return with_checks(review, config.lists, find_twin)


def _by_name(members: Sequence[Review]) -> dict[str, Review]:
    sources: dict[str, Review] = {}
    for member in members:
        name = member.name or "Untitled"
        names = chain([name], (f"{name} ({number})" for number in count(2)))
        sources[next(each for each in names if each not in sources)] = member
    return sources


def _source(review: Review) -> Source:
    corrected = {
        pointer: each.suggestion
        for pointer, each in review.fields.items()
        if each.suggestion and each.state is State.CORRECTED
    }
    return Source(review.answers, review.array_answers, corrected, review.text)


def _field(
    parts: Mapping[str, ReviewedField], rows: tuple[Row, ...], threshold: float
) -> ReviewedField:
    answer = replace(merge_answers({name: each.answer for name, each in parts.items()}), rows=rows)
    deciding = [parts[answer.source]] if answer.source else [*parts.values()]
    leaf, annotation = deciding[0].leaf, deciding[0].annotation
    if not (answer.pinned and annotation):
        flag = next((each.flag for each in parts.values() if each.flag), None)
        is_answered = any(each.suggestion or each.annotation for each in parts.values())
        own = answer if is_answered else None
        state = State.MODEL if flag else State.unchecked(own, threshold)
        return ReviewedField(leaf, answer, state, own, None, flag, deciding[0].readings)
    suggestions = {name: each.suggestion for name, each in parts.items() if each.suggestion}
    own = replace(merge_answers(suggestions), rows=rows) if suggestions else None
    corrects = own is None or identity(own.value) != identity(answer.value)
    annotation = replace(annotation, corrects=corrects, confidence=confidence_of(own))
    flag = answer.doubt or next((each.flag for each in deciding if each.flag), None)
    return ReviewedField(leaf, answer, State.checked(annotation), own, annotation, flag)


def _array(
    parts: Mapping[int, ReviewedArray],
    parents: tuple[Row, ...],
    joined: ArrayAnswer,
    length: int,
    threshold: float,
) -> ReviewedArray:
    first, rows = next(iter(parts.values())), joined.rows[len(joined.rows) - length :]
    flag = next((each.flag for each in parts.values() if each.flag), None)
    annotations = [each.annotation for each in parts.values() if each.annotation]
    own = joined if annotations or any(each.suggestion for each in parts.values()) else None
    if len(annotations) < len(parts):
        state = State.MODEL if flag else State.unchecked(own, threshold)
        return ReviewedArray(first.array, parents, rows, first.first, state, own, None, flag)
    # Lists that were checked one by one say nothing about whether they join rightly.
    if not all(parts.keys() <= set(each.checked_with) for each in annotations):
        flag = flag or joined.doubt
    elif any(each.joined_rows != length for each in annotations):
        flag = flag or _REJOINED
    annotation = max(annotations, key=lambda each: each.corrects)
    state = State.checked(annotation)
    return ReviewedArray(first.array, parents, rows, first.first, state, own, annotation, flag)
