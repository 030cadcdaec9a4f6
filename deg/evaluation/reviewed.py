"""A project's reviewed documents as cases. Only what the user confirmed or corrected is gold."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from deg import pointers
from deg.api import FillOptions
from deg.evaluation.cases import Case
from deg.evaluation.figures import figures
from deg.evaluation.marks import Scorecard, mark
from deg.project import Project, Review, ReviewedArray, ReviewedField
from deg.project.config import chosen
from deg.project.overlay import Overlay
from deg.project.records import DocumentRecord
from deg.schema.plan import Array, FillPlan, Kind, Leaf, Node, Record


def project_cases(
    project: Project, documents: Iterable[int] | None = None, plan: FillPlan | None = None
) -> Iterator[Case]:
    """One for each document with something checked, under today's text, schema and options.

    `plan` stands in for the project's schema, as if it had been adopted. A case's id is its
    document's number. It holds no pins, so a fill of it is not told the answers.
    """
    if documents is None:
        listed = project.queries.documents()
        documents = [entry.id for entry in listed if entry.checked or plan]
    options = project.settings.options
    for document in documents:
        record = project.store.record(document)
        review = _review_under(project, record, plan) if plan else project.review(document)
        if case := review_case(review, options):
            yield replace(case, document=project.store.context(document))


def as_reviewed(
    project: Project, cases: Iterable[Case], with_layouts: bool = False
) -> Iterator[Scorecard]:
    """How the model's stored answers fare: for checked fields, those from before they were checked.

    `with_layouts` adds what the layout memory makes of them, going by the other documents.
    """
    for case in cases:
        record = project.store.record(int(case.id))
        result = record.result and (record.result if with_layouts else record.result.own)
        record = replace(record, annotations={}, result=result or record.result)
        review = _review_under(project, record, case.request.plan)
        if review.is_filled:
            yield mark(case, replace(review.response, threshold=project.settings.threshold))


def layout_gain(project: Project, cases: Sequence[Case]) -> tuple[float, float] | None:
    """The stored answers' F1 without the layout memory and with it; None if it changed none."""
    results = (project.store.record(int(case.id)).result for case in cases)
    if not any(each and each.own for each in results):
        return None
    own, helped = (figures([*as_reviewed(project, cases, each)]).f1 for each in (False, True))
    return own, helped


def _review_under(project: Project, record: DocumentRecord, plan: FillPlan) -> Review:
    return Overlay(record, replace(project.store.config, plan=plan)).review()


def review_case(review: Review, options: FillOptions) -> Case | None:
    """None if nothing in it is known. An annotation that is flagged for another look is not."""
    if review.plan is None or not review.text.strip():
        return None
    gold = _Gold(review)
    value = gold.value(review.plan.root, "")
    if not gold.known:
        return None
    return Case(
        id=str(review.document),
        context=review.text,
        schema=review.plan.schema,
        gold=value,
        options=chosen(options),
        spans=gold.spans,
        known=frozenset(gold.known),
        anchors=gold.anchors,
        name=review.name,
    )


def _is_checked(entry: ReviewedField | ReviewedArray) -> bool:
    return entry.state.is_checked and entry.flag is None


class _Gold:
    """Every row and leaf is kept, so that a pointer into the gold is one into the review."""

    def __init__(self, review: Review) -> None:
        self._review = review
        self.known: set[str] = set()
        self.spans: dict[str, list[int]] = {}
        self.anchors: dict[str, list[int]] = {}

    def value(self, node: Node, pointer: str) -> Any:
        if isinstance(node, Leaf):
            return self._leaf(pointer, is_chosen=False)
        if isinstance(node, Record):
            return {n.name: self.value(n, pointers.child(pointer, n.name)) for n in node.properties}
        fixed = () if isinstance(node, Array) else node.items
        values = [self.value(below, f"{pointer}/{index}") for index, below in enumerate(fixed)]
        entry = self._review.arrays.get(pointer)
        return values + (self._rows(entry, pointer) if entry else [])

    def _rows(self, entry: ReviewedArray, pointer: str) -> list[Any]:
        if _is_checked(entry):
            self.known.add(pointer)
        rows = []
        for index, row in enumerate(entry.rows, entry.first):
            at = f"{pointer}/{index}"
            if entry.array.is_multi_select:
                # Its rows are its values, so to check the list is to check them.
                rows.append(self._leaf(at, is_chosen=_is_checked(entry)))
                continue
            if row.anchor:
                self.anchors[at] = list(row.anchor)
            rows.append(self.value(entry.array.item, at))
        return rows

    def _leaf(self, pointer: str, is_chosen: bool) -> Any:
        entry = self._review.fields[pointer]
        answer = entry.answer
        if not (_is_checked(entry) or (is_chosen and answer.value is not None)):
            return None
        self.known.add(pointer)
        # A choice's span is a passage that the model picked, which nobody has vouched for.
        if answer.span and answer.value is not None and answer.kind is Kind.EXTRACT:
            self.spans[pointer] = list(answer.span)
        return answer.value
