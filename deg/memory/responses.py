"""The layout memory applied to a fill's response."""

from collections.abc import Sequence
from dataclasses import replace

from deg import pointers
from deg.api import FillRequest
from deg.api.assembly import Assembly
from deg.api.pins import Pin, is_position
from deg.api.response import Answer, Response, Status
from deg.documents import Document
from deg.memory.exemplars import list_of
from deg.memory.layouts import LayoutMemory
from deg.memory.recall import recall
from deg.schema.plan import Kind
from deg.schema.validation import validate


def apply_memory(
    response: Response, request: FillRequest, memory: LayoutMemory, pins: Sequence[Pin] = ()
) -> Response:
    """For a response that the schema's checks have not yet seen."""
    plan, document = request.plan, request.document or Document("", request.context_text)
    kept = [pin.rows[0].anchor for pin in pins if pin.rows and pin.rows[0].anchor]
    answers, arrays = response.fields.values(), response.arrays
    recalled = recall(memory, document, plan, request.conventions, answers, arrays, kept_rows=kept)
    if not (recalled.answers or recalled.lists):
        return response
    cap = request.options.max_items
    lists = {at: each for at, each in recalled.lists.items() if not cap or len(each.rows) <= cap}
    arrays = {**arrays, **lists}
    indexes = {(at, row): n for at, each in arrays.items() for n, row in enumerate(each.rows)}
    pointer_of = {(each.field, each.rows): at for at, each in response.fields.items()}
    fields: dict[str, Answer] = {}
    for answer in (*answers, *recalled.answers):
        if (above := list_of(answer.field)) not in recalled.lists or above is None:
            fields[pointer_of[answer.field, answer.rows]] = answer
        elif (index := indexes.get((above, answer.rows[0]))) is not None:
            rest = answer.field.removeprefix(f"{above}/{pointers.ANY_ITEM}")
            fields[f"{above}/{index}{rest}"] = answer

    def answer_at(pointer: str, _required: bool) -> Answer:
        """A part that the model left out has no answers for its positions."""
        return fields.get(pointer) or Answer(pointer, Kind.EXTRACT, Status.ABSENT, None, 0.0)

    counts = {at: sum(not is_position(row) for row in each.rows) for at, each in arrays.items()}
    assembly = Assembly(plan.root, answer_at, counts)
    result = assembly.result
    if any(each.rows != response.arrays[at].rows for at, each in lists.items()):
        fields = assembly.fields | fields  # In the schema's order.
    problems = validate(plan, result)
    return replace(response, result=result, fields=fields, arrays=arrays, problems=problems)
