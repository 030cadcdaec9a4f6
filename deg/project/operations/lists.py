"""An array's rows. Adding, removing or moving one checks the whole list, and refills keep it."""

import uuid
from collections.abc import Sequence

from deg.api.pins import Row
from deg.project.annotations import ADDED_ROW, Annotation, confidence_of, ids_of
from deg.project.changes import AnnotationChanges, Change, annotate
from deg.project.errors import Refused
from deg.project.project import Project
from deg.project.review import Review, ReviewedArray
from deg.spans import Span, overlap


def add_row(
    project: Project, document: int, pointer: str, index: int | None = None, at: Span | None = None
) -> Change:
    """An empty row in the array at `pointer`, last unless `index` says where.

    `at` is where it starts in the text; else the first span given to one of its cells says so.
    The inverse's `pointer` is the new row's.
    """
    with project.transaction():
        review = project.review(document)
        entry = _array(review, pointer)
        most = entry.array.max_items
        if most is not None and len(entry.rows) >= most:
            raise Refused(f"The schema allows no more than {most} here.")
        if at is not None:
            check_span(review, at)
        rows = list(entry.rows)
        place = len(rows) if index is None else min(max(index - entry.first, 0), len(rows))
        rows.insert(place, Row(f"{ADDED_ROW}{uuid.uuid4().hex[:12]}", at))
        changes = fix_rows(project, review, entry, rows, at=at)
        added = f"{pointer}/{place + entry.first}"
        return annotate(project.store, "Add Row", document, changes, added)


def remove_row(project: Project, document: int, pointer: str) -> Change:
    """The innermost row that `pointer` names or lies in, with its annotations."""
    with project.transaction():
        review = project.review(document)
        above, entry, place = _row(review, pointer)
        rows = list(entry.rows)
        gone = rows.pop(place)
        inside = (*entry.key.row_ids, gone.id)
        changes: AnnotationChanges = {
            key: None
            for key in project.store.record(document).annotations
            if key.row_ids[: len(inside)] == inside and key.field.startswith(f"{entry.array.path}/")
        }
        changes |= fix_rows(project, review, entry, rows, gone)
        return annotate(project.store, "Remove Row", document, changes, above)


def move_row(project: Project, document: int, pointer: str, index: int) -> Change:
    """Give the innermost row that `pointer` names or lies in another index, kept within bounds."""
    with project.transaction():
        review = project.review(document)
        above, entry, place = _row(review, pointer)
        rows = list(entry.rows)
        target = min(max(index - entry.first, 0), len(rows) - 1)
        rows.insert(target, rows.pop(place))
        changes = fix_rows(project, review, entry, rows) if target != place else {}
        moved = f"{above}/{target + entry.first}"
        return annotate(project.store, "Move Row", document, changes, moved)


def fix_rows(
    project: Project,
    review: Review,
    entry: ReviewedArray,
    rows: Sequence[Row],
    gone: Row | None = None,
    at: Span | None = None,
) -> AnnotationChanges:
    """Fixes an array's rows. `gone` was just removed, and `at` is where one was just added."""
    store, earlier = project.store, entry.annotation
    assert store.config.schema is not None
    struck = [*entry.offers, *filter(None, [gone])]
    if earlier:
        struck += (
            store.record(review.document).revisions.since(earlier.revision).rows(earlier.struck)
        )
    struck = [r for r in struck if not (at and r.anchor and overlap(at, r.anchor))]
    corrects = set(ids_of(rows)) != set(ids_of(entry.rows)) or entry.suggestion is None
    annotation = Annotation(
        field=entry.array.path,
        rows=entry.parents,
        items=tuple(rows),
        struck=tuple(_named_apart(struck, rows)),
        corrects=corrects or bool(earlier and earlier.corrects),
        confidence=earlier.confidence if earlier else confidence_of(entry.suggestion),
        revision=review.revision,
        schema=store.config.schema,
    )
    return {entry.key: annotation}


def _named_apart(struck: Sequence[Row], rows: Sequence[Row]) -> list[Row]:
    """After an edit, the model may give a new row the id that an old one has."""
    taken, named = set(ids_of(rows)), []
    for row in dict.fromkeys(struck):
        name = row.id
        while name in taken:
            name += "+"
        taken.add(name)
        named.append(Row(name, row.anchor))
    return named


def check_span(review: Review, span: Span) -> None:
    if not 0 <= span[0] < span[1] <= len(review.text):
        raise Refused("Select some text first.")


def _array(review: Review, pointer: str) -> ReviewedArray:
    if pointer not in review.arrays:
        raise Refused(f"{pointer or 'The result'} is not a list in this document.")
    return review.arrays[pointer]


def _row(review: Review, pointer: str) -> tuple[str, ReviewedArray, int]:
    while pointer:
        pointer, _, last = pointer.rpartition("/")
        if (entry := review.arrays.get(pointer)) and last.isdecimal():
            if 0 <= (place := int(last) - entry.first) < len(entry.rows):
                return pointer, entry, place
            if place >= 0:
                break
    raise Refused("Select a row first.")
