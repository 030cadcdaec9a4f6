"""A project whose model says only what a test tells it to, so that the memory does the rest."""

import json

import pytest

from deg.api.pins import Row
from deg.api.response import Answer, ArrayAnswer, Response, Status, Usage
from deg.documents import Document
from deg.project import Project
from deg.project import operations as ops
from deg.project.values import parse
from deg.schema.plan import Array, Kind

TEXT, NUMBER = {"type": ["string", "null"]}, {"type": ["number", "null"]}
DATE = TEXT | {"format": "date"}


def span_in(text, words):
    """`words` may be "before ‹value› after", to pick one of several mentions."""
    before, _, rest = words.rpartition("‹")
    value, _, after = rest.partition("›")
    start = text.index(before + value + after) + len(before)
    return start, start + len(value)


class Desk:
    def __init__(self, project):
        self.project = project

    def use(self, **properties):
        ops.edit_schema(self.project, json.dumps({"type": "object", "properties": properties}))

    def add(self, text, sure=0.6, **said):
        """The model gives each field these words, a choice this value, and a list these rows."""
        [document], _ = ops.add_documents(self.project, [Document("", text)])
        self.fill(document, sure, **said)
        return document

    def fill(self, document, sure=0.6, **said):
        task = self.project.fill_task(document)
        text, fields, arrays = task.request.context_text, {}, {}

        def answer(leaf, words, rows=()):
            if leaf.kind is Kind.DECIDE:
                return Answer(leaf.path, leaf.kind, Status.FILLED, words, sure)
            if words is None:
                return Answer(leaf.path, leaf.kind, Status.ABSENT, None, sure, rows=rows)
            span = span_in(text, words)
            read = parse(leaf, text, span, leaf.forms[0], task.request.conventions)
            status = Status.UNPARSED if read.value is None else Status.FILLED
            parts = read.value, sure, read.span, text[slice(*read.span)]
            return Answer(leaf.path, leaf.kind, status, *parts, rows=rows, doubt=read.doubt)

        for node in task.request.plan.root.properties:
            if not isinstance(node, Array):
                fields[node.path] = answer(node, said.get(node.name))
                continue
            rows = []
            for index, cells in enumerate(said.get(node.name, ())):
                anchor = span_in(text, cells[0])
                rows.append(Row(f"r{anchor[0]}", anchor))
                for leaf, words in zip(node.item.properties, cells, strict=True):
                    fields[f"{node.path}/{index}/{leaf.name}"] = answer(leaf, words, (rows[-1],))
            arrays[node.path] = ArrayAnswer(tuple(rows), sure)
        response = Response("deg-latest", "b1", {}, fields, arrays, (), (), Usage(0, 0.0, "cpu"))
        self.project.save_result(task, response)

    def correct(self, document, **values):
        """Selects these words for each field. None marks it absent."""
        text = self.project.review(document).text
        for name, words in values.items():
            pointer = "/" + name.replace("__", "/")
            if words is None:
                ops.mark_absent(self.project, document, pointer)
            else:
                ops.correct_to_span(self.project, document, pointer, span_in(text, words))
        return self.project.layouts.update()

    def confirm(self, document):
        ops.confirm_all(self.project, document)
        return self.project.layouts.update()

    def result(self, document):
        return self.project.review(document).result

    def pending(self, document):
        return {pointer[1:] for pointer in self.project.review(document).pending}


@pytest.fixture
def desk(tmp_path):
    with Project.open(tmp_path / "work.deg", create=True) as project:
        yield Desk(project)
