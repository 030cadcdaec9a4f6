"""A date such as 03/04/2025 as the engine would read it under each date order.

They are stored with the result, so that choosing the project's order needs no refill.
"""

from collections.abc import Mapping
from dataclasses import replace

from deg.api.response import Alternative, Answer, Status
from deg.parsers.parsed_value import Conventions, DateOrder, ParsedValue
from deg.project.values import date_form, date_readings, misfit, parse
from deg.schema.plan import Leaf

ByOrder = Mapping[DateOrder | None, Answer]


def under_each_order(leaf: Leaf, answer: Answer, text: str, given: Conventions) -> ByOrder:
    """`answer` was read with `given`. Empty unless it is a date whose day and month can swap."""
    span, form = answer.span, date_form(leaf)
    if not (span and form and date_readings(leaf, text, span, given, answer.support)):
        return {}
    readings = {
        order: parse(leaf, text, span, form, replace(given, date_order=order))
        for order in (None, *DateOrder)
    }
    old = readings[given.date_order]
    return {
        order: _reread(leaf, answer, old, new) if old and new and new != old else answer
        for order, new in readings.items()
    }


def _reread(leaf: Leaf, answer: Answer, old: ParsedValue, new: ParsedValue) -> Answer:
    if fault := misfit(leaf, new.value):
        new = new.unsettled(fault)
    elif answer.value not in (old.value, new.value):  # The engine went by a distant part.
        new = new.guess("The rest of the document suggests the other date order.", answer.value)
    # What the engine said apart from the reading still holds, and may be a second doubt.
    notes = tuple(note for note in answer.notes if note not in old.notes)
    doubt = next(iter(notes), None) if answer.doubt and answer.doubt == old.doubt else answer.doubt
    status = Status.FILLED if answer.status is Status.UNPARSED else answer.status
    others = [Alternative(value, answer.span, answer.confidence / 2) for value in new.others]
    return replace(
        answer,
        status=Status.UNPARSED if new.value is None else status,
        value=new.value,
        notes=(*new.notes, *notes),
        alternatives=(*others, *(a for a in answer.alternatives if a.span != answer.span)),
        doubt=new.doubt or doubt,
    )
