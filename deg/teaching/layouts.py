"""Labelled cases as exemplars for the layout memory."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from deg import pointers
from deg.api.checks import without_checks
from deg.api.events import Progress
from deg.api.merging import same_value
from deg.api.response import Answer, Response
from deg.documents import Document
from deg.engine.engine import Engine
from deg.evaluation.cases import Case
from deg.memory.exemplars import CheckedList, CheckedValue, Exemplar, remember
from deg.memory.layouts import LayoutMemory
from deg.schema.plan import Array, Leaf, Node, Record
from deg.spans import Span


def learn_layouts(
    engine: Engine, cases: Sequence[Case], model: str, responses: Mapping[int, Response]
) -> Generator[Progress, None, LayoutMemory]:
    """A case is filled unless `responses` has one for its `id()`."""
    salt, exemplars = LayoutMemory().salt, {}
    for number, case in enumerate(cases):
        yield Progress(f"Learning the layout of document {number + 1:,}", number / len(cases))
        response = responses.get(id(case)) or engine.fill(replace(case.request, model=model))
        if exemplar := exemplar_of(case, without_checks(response), salt):
            exemplars[number] = exemplar
    return LayoutMemory(exemplars, salt)


def exemplar_of(case: Case, response: Response, salt: str) -> Exemplar | None:
    """`response` is the model's own, which tells what the gold corrects."""
    request, lists = case.request, dict[str, CheckedList]()

    def visit(node: Node, gold: Any, pointer: str, row: str | None) -> Iterator[CheckedValue]:
        if isinstance(node, Leaf) and case.knows(pointer) and not isinstance(gold, dict | list):
            yield _checked(case, node, gold, pointer, row, response)
        elif isinstance(node, Record):
            for below in node.properties:
                value = gold.get(below.name) if isinstance(gold, dict) else None
                yield from visit(below, value, pointers.child(pointer, below.name), row)
        elif isinstance(node, Array) and row is None and isinstance(gold, list):
            if case.knows(pointer) and (own := response.arrays.get(pointer)):
                given = {str(n): case.anchors.get(f"{pointer}/{n}") for n in range(len(gold))}
                anchors = {name: _span(case, each) for name, each in given.items()}
                lists[node.path] = CheckedList(anchors, len(own.rows) != len(gold))
            for index, item in enumerate(gold):
                yield from visit(node.item, item, f"{pointer}/{index}", str(index))

    values = [*visit(request.plan.root, case.gold, "", None)]
    document = request.document or Document("", request.context_text)
    return remember(document, request.conventions, values, lists, salt)


def _checked(
    case: Case, leaf: Leaf, gold: Any, pointer: str, row: str | None, response: Response
) -> CheckedValue:
    own: Answer | None = response.fields.get(pointer)
    if row is not None:  # The model's rows may be numbered otherwise.
        answers = (each for each in response.fields.values() if each.field == leaf.path)
        own = next((each for each in answers if same_value(each.value, gold)), own)
    span = _span(case, case.spans.get(pointer))
    if span is None and row is None and own and same_value(own.value, gold):
        span = own.span
    return CheckedValue(leaf, gold, span, own, row)


def _span(case: Case, given: list[int] | None) -> Span | None:
    is_inside = given and 0 <= given[0] < given[1] <= len(case.request.context_text)
    return (given[0], given[1]) if given and is_inside else None
