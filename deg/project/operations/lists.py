"""An array's rows. Adding, removing or moving one checks the whole list, and refills keep it."""

import uuid
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from deg.api.pins import Row
from deg.project.annotations import ADDED_ROW, Annotation, confidence_of, ids_of
from deg.project.changes import Change, RecordChanges, annotate
from deg.project.errors import Refused
from deg.project.project import Project
from deg.project.review import Review, ReviewedArray
from deg.spans import Span, overlap

ListedRow = Mapping[int, Row]
"""By document. In a group, several documents may give the same row."""


def add_row(
    project: Project,
    document: int,
    pointer: str,
    index: int | None = None,
    at: Span | None = None,
    *,
    source: int | None = None,
) -> Change:
    """An empty row in the array at `pointer`, last unless `index` says where.

    `at` is where it starts in the text; else the first span given to one of its cells says so.
    In a group, `source` is the document that gets it. The inverse's `pointer` is the new row's.
    """
    with project.transaction():
        review = project.review(document)
        entry = array_at(review, pointer)
        check_length(entry, len(entry.rows) + 1)
        if source is None and at is None:
            holder, _ = max(review.places(pointer), key=lambda p: len(p[0].arrays[p[1]].rows))
        else:
            holder, _ = place_in(review, pointer, source)
        if at is not None:
            check_span(holder, at)
        rows = listed_rows(review, pointer)
        place = len(rows) if index is None else min(max(index - entry.first, 0), len(rows))
        rows.insert(place, new := {holder.document: new_row(at)})
        changes = fix_rows(project, review, pointer, rows, at)
        inverse = annotate(project.store, "Add Row", document, changes)
        # In a group it may have joined another document's row, or have come to stand elsewhere.
        after = enumerate(listed_rows(project.review(document), pointer), entry.first)
        added = (f"{pointer}/{place}" for place, row in after if new.items() <= row.items())
        return replace(inverse, pointer=next(added, pointer))


def remove_row(project: Project, document: int, pointer: str) -> Change:
    """The innermost row that `pointer` names or lies in, with its annotations."""
    return remove_rows(project, document, [pointer])


def remove_rows(project: Project, document: int, pointers: Iterable[str]) -> Change:
    """The innermost row that each pointer names or lies in, with its annotations."""
    with project.transaction():
        review = project.review(document)
        chosen: dict[str, set[int]] = {}
        for pointer in pointers:
            above, _, place = _row(review, pointer)
            chosen.setdefault(above, set()).add(place)
        changes: RecordChanges = {}
        for above in sorted(chosen, key=len):
            if not any(_is_inside(above, review, outer, chosen[outer]) for outer in chosen):
                rows = enumerate(listed_rows(review, above))
                kept = [row for place, row in rows if place not in chosen[above]]
                changes |= fix_rows(project, review, above, kept)
        label = "Remove Row" if sum(map(len, chosen.values())) == 1 else "Remove Rows"
        return annotate(project.store, label, document, changes, min(chosen, key=len, default=None))


def move_row(project: Project, document: int, pointer: str, index: int) -> Change:
    """Give the innermost row that `pointer` names or lies in another index, kept within bounds."""
    with project.transaction():
        review = project.review(document)
        above, entry, place = _row(review, pointer)
        rows = listed_rows(review, above)
        target = min(max(index - entry.first, 0), len(rows) - 1)
        if (sources := review.array_answers[above].sources[-len(rows) :]) and (
            sources[place] != sources[target]
        ):
            raise Refused("In a group, a row moves only among the rows of its own document.")
        rows.insert(target, rows.pop(place))
        changes = fix_rows(project, review, above, rows) if target != place else {}
        moved = f"{above}/{target + entry.first}"
        return annotate(project.store, "Move Row", document, changes, moved)


def new_row(at: Span | None) -> Row:
    return Row(f"{ADDED_ROW}{uuid.uuid4().hex[:12]}", at)


def listed_rows(review: Review, pointer: str) -> list[ListedRow]:
    def own(holder: Review, at: str) -> Row:
        _, entry, place = _row(holder, at)
        return entry.rows[place]

    entry = review.arrays[pointer]
    return [
        {holder.document: own(holder, at) for holder, at in review.places(f"{pointer}/{index}")}
        for index in range(entry.first, entry.first + len(entry.rows))
    ]


def fix_rows(
    project: Project,
    review: Review,
    pointer: str,
    rows: Sequence[ListedRow],
    at: Span | None = None,
) -> RecordChanges:
    """Fixes an array's rows in each document; the others go, with their annotations.

    `at` is where one was just added.
    """
    changes: RecordChanges = {}
    places = review.places(pointer)
    together = tuple(holder.document for holder, _ in places) if review.sources else ()
    for holder, own_pointer in places:
        document, entry = holder.document, holder.arrays[own_pointer]
        own = [row[document] for row in rows if document in row]
        gone, depth = set(ids_of(entry.rows)).difference(ids_of(own)), len(entry.parents)
        inside = {(*entry.key.row_ids, name) for name in gone}
        for key in project.store.record(document).annotations:
            if key.row_ids[: depth + 1] in inside and key.field.startswith(f"{entry.array.path}/"):
                changes[document, key] = None
        struck = [row for row in entry.rows if row.id in gone]
        added = at if any(row.anchor == at for row in own) else None
        annotation = _list_annotation(project, holder, entry, own, struck, added)
        changes[document, entry.key] = replace(
            annotation, checked_with=together, joined_rows=len(rows)
        )
    return changes


def _list_annotation(
    project: Project,
    review: Review,
    entry: ReviewedArray,
    rows: Sequence[Row],
    gone: Sequence[Row],
    at: Span | None,
) -> Annotation:
    store, earlier = project.store, entry.annotation
    assert store.config.schema is not None
    struck = [*entry.offers, *gone]
    if earlier:
        struck += (
            store.record(review.document).revisions.since(earlier.revision).rows(earlier.struck)
        )
    struck = [r for r in struck if not (at and r.anchor and overlap(at, r.anchor))]
    corrects = set(ids_of(rows)) != set(ids_of(entry.rows)) or entry.suggestion is None
    return Annotation(
        field=entry.array.path,
        rows=entry.parents,
        items=tuple(rows),
        struck=tuple(_named_apart(struck, rows)),
        corrects=corrects or bool(earlier and earlier.corrects),
        confidence=earlier.confidence if earlier else confidence_of(entry.suggestion),
        revision=review.revision,
        schema=store.config.schema,
    )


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


def check_length(entry: ReviewedArray, length: int) -> None:
    if (most := entry.array.max_items) is not None and length > most:
        raise Refused(f"The schema allows no more than {most} here.")


def source_in(review: Review, source: int | None) -> Review:
    """The document that a selection was made in."""
    for each in review.documents:
        if each is review or each.document == source:
            return each
    raise Refused("Select the text in one of the group's documents.")


def place_in(review: Review, pointer: str, source: int | None) -> tuple[Review, str]:
    holder = source_in(review, source)
    for place in review.places(pointer):
        if place[0] is holder:
            return place
    raise Refused(f"This row is not in {holder.name}.")


def _is_inside(pointer: str, review: Review, array: str, places: set[int]) -> bool:
    first = review.arrays[array].first
    return any(f"{pointer}/".startswith(f"{array}/{first + place}/") for place in places)


def array_at(review: Review, pointer: str) -> ReviewedArray:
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
