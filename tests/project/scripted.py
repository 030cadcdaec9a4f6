"""An engine with no model. It reads `name: value` lines and `- what | price` rows, doubts any line
that ends in `?`, and treats pins and row ids as the real one does."""

import json
import re

from deg.api import FillFailed
from deg.api.checks import apply_checks
from deg.api.events import Finished, Progress
from deg.api.pins import Row, check_pins
from deg.api.response import Alternative, Answer, ArrayAnswer, Response, Status, Usage
from deg.documents import Document
from deg.parsers.parsed_value import Form
from deg.parsers.scanner import Scanner
from deg.project import operations as ops
from deg.project.fill_all import FillAll
from deg.schema.plan import Array
from deg.spans import overlap

ITEM = {"what": {"type": "string"}, "price": {"type": "number"}}
PROPERTIES = {
    "number": {"type": "string"},
    "date": {"type": "string", "format": "date"},
    "total": {"type": "number", "minimum": 0},
    "paid": {"type": "boolean"},
    "note": {"type": ["string", "null"]},
    "items": {"type": "array", "items": {"type": "object", "properties": ITEM}},
}
INVOICE = """number: 00417
date: 2025-03-14
subtotal: 90.00
total: 108.00 ?
paid: yes
- Bolts | 40.00
- Nuts | 30.00
- Washers | 20.00
Ask for Ada at the desk.
"""


def schema(**changes):
    """The sample schema's source; a property given as None is left out."""
    properties = {name: rule for name, rule in (PROPERTIES | changes).items() if rule}
    return json.dumps({"type": "object", "properties": properties}, indent=1)


def span_of(text, words):
    return text.index(words), text.index(words) + len(words)


def populate(project, *texts, filled=True):
    ops.edit_schema(project, schema())
    named = (Document(f"invoice-{n}.txt", text) for n, text in enumerate(texts, 1))
    ids, _ = ops.add_documents(project, named)
    if filled:
        list(FillAll(project, ScriptedEngine()).run())
    return ids


def refill(project, document):
    task = project.fill_task(document)
    project.save_result(task, ScriptedEngine().fill(task.request, task.pins))
    return project.review(document)


class ScriptedEngine:
    def __init__(self, binding="b1"):
        self.binding = binding
        self.seen = []

    def fill(self, request, pins=()):
        return list(self.run(request, pins))[-1].response

    def run(self, request, pins=()):
        pins = check_pins(pins, request)
        self.seen.append(request.context_text)
        yield Progress("Reading", 0.5)
        if "EXPLODE" in request.context_text:
            raise FillFailed("it exploded")
        yield Finished(_Fill(request, pins).response(self.binding))


class CheckingEngine(ScriptedEngine):
    """It also runs the schema's checks and lookups, as the real one does."""

    def run(self, request, pins=()):
        *progress, last = super().run(request, pins)
        texts = {None: request.context_text}
        yield from progress
        yield Finished(apply_checks(last.response, request.plan, texts, request.lists))


class _Fill:
    def __init__(self, request, pins):
        self.request, self.text = request, request.context_text
        self.scanner = Scanner(self.text, request.conventions)
        self.pins = {(pin.field, tuple(row.id for row in pin.rows)): pin for pin in pins}
        self.fields, self.arrays = {}, {}

    def response(self, binding):
        result = {}
        for node in self.request.plan.root.properties:
            if isinstance(node, Array):
                result[node.name] = self.array(node)
                continue
            line = re.search(rf"^{re.escape(node.name)}: (.+?)( \?)?$", self.text, re.MULTILINE)
            value = self.leaf(node, node.path, line and line.span(1), (), line and line[2])
            if value is not None or node.nullable:
                result[node.name] = value
        usage = Usage(len(self.text), 2.0, "cpu")
        return Response(
            self.request.model, binding, result, self.fields, self.arrays, (), (), usage
        )

    def array(self, array):
        rows = {p.rows[0]: None for p in self.pins.values() if p.field.startswith(f"{array.path}/")}
        for line in re.finditer(r"^- (.+) \| (.+)$", self.text, re.MULTILINE):
            row = next((r for r in rows if r.anchor and overlap(r.anchor, line.span())), None)
            name = f"r{line.start(1)}"
            while name in (other.id for other in rows):
                name += "+"
            rows[row or Row(name, line.span(1))] = line
        ordered = sorted(rows, key=lambda row: (row.anchor is None, row.anchor))
        self.arrays[array.path] = ArrayAnswer(tuple(ordered), 0.96)
        items = []
        for index, row in enumerate(ordered):
            items.append({})
            for column, leaf in enumerate(array.item.properties, 1):
                pointer, span = (
                    f"{array.path}/{index}/{leaf.name}",
                    rows[row] and rows[row].span(column),
                )
                if (value := self.leaf(leaf, pointer, span, (row,), False)) is not None:
                    items[-1][leaf.name] = value
        return items

    def leaf(self, leaf, pointer, span, rows, doubted):
        form = Form.BOOLEAN if leaf.choices == (True, False) else leaf.forms[0]
        reading, extra = span and self.scanner.parse(span, form), {"rows": rows}
        value, span = (reading.value, reading.span) if reading else (None, None)
        status = Status.FILLED if value is not None else Status.UNPARSED if span else Status.ABSENT
        if reading:
            extra |= {"notes": reading.notes, "doubt": reading.doubt}
        confidence = 0.4 if doubted else 0.95
        if pin := self.pins.get((leaf.path, tuple(row.id for row in rows))):
            value, span, confidence = pin.value, pin.span, 1.0
            extra = {"rows": rows, "pinned": True}
            status = Status.ABSENT if value is None else Status.FILLED
        elif doubted and (rival := re.search(rf"^sub{leaf.name}: (.+)$", self.text, re.MULTILINE)):
            other = self.scanner.parse(rival.span(1), form)
            extra["alternatives"] = (Alternative(other.value, other.span, 0.3),) if other else ()
        quote = span and self.text[span[0] : span[1]]
        answer = Answer(leaf.path, leaf.kind, status, value, confidence, span, quote, **extra)
        self.fields[pointer] = answer
        return value
