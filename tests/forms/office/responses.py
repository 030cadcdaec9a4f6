"""Responses with given values, in place of a model's."""

from deg.api.pins import Row
from deg.api.response import Answer, ArrayAnswer, Response, Status, Usage
from deg.forms import read_form, write_form
from deg.schema.plan import Kind


def response_with(values, doubtful=()):
    """`doubtful` has the pointers of the values that need review."""
    fields, arrays = {}, {}

    def add(value, pointer):
        if isinstance(value, dict):
            for name, below in value.items():
                add(below, f"{pointer}/{name}")
        elif isinstance(value, list):
            arrays[pointer] = ArrayAnswer(tuple(Row(str(n), None) for n in range(len(value))), 1.0)
            add(dict(enumerate(value)), pointer)
        else:
            status = Status.ABSENT if value is None else Status.FILLED
            confidence = 0.5 if pointer in doubtful else 1.0
            fields[pointer] = Answer(pointer, Kind.EXTRACT, status, value, confidence)

    add(values, "")
    return Response("model", "00", values, fields, arrays, (), (), Usage(1, 0, "cpu"))


def filled(data, *records, doubtful=(), **options):
    responses = [response_with(values, doubtful) for values in records]
    return write_form(data, read_form(data, "form").schema, responses, **options)


def types_in(data):
    """Each field's choices, format or type, by its name."""

    def outline(schema):
        if "properties" in schema:
            return {name: outline(below) for name, below in schema["properties"].items()}
        if "items" in schema:
            return [outline(schema["items"])]
        return schema.get("enum") or schema.get("format") or schema["type"]

    return outline(read_form(data, "form").schema)
