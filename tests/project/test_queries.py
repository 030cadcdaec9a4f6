import random
from dataclasses import replace

import pytest

from deg.documents import Document
from deg.parsers.parsed_value import DateOrder
from deg.project import DocumentStatus, Refused, SortOrder
from deg.project import operations as ops

from .scripted import INVOICE, populate, refill, schema


@pytest.fixture
def queries(project):
    populate(project, "note: Straße", INVOICE, "date: 03/04/2025\nnumber: 7 ?")
    ops.add_documents(project, [Document("invoice-10.txt", "later")])
    return project.queries


def ids(entries):
    return [entry.id for entry in entries]


def test_the_list(queries):
    statuses = [entry.status for entry in queries.documents()]
    assert statuses == ["accepted", "to review", "to review", "unfilled"]
    assert ids(queries.documents(order=SortOrder.DOUBT)) == [3, 2, 1, 4]
    assert ids(queries.documents(order=SortOrder.NAME)) == [1, 2, 3, 4]
    assert ids(queries.documents("STRASSE invoice")) == [1]
    assert ids(queries.documents(statuses=[DocumentStatus.UNFILLED])) == [4]


def test_the_queue_is_worst_first(queries):
    queue = [(doubt.document, doubt.pointer) for doubt in queries.queue()]
    assert queue == [(3, "/date"), (2, "/total"), (3, "/number")]
    assert queries.queue(1) == queries.queue()[:1]


def test_the_threshold(project, queries):
    assert queries.statistics().error_rate is None
    ops.correct_to_typed(project, 2, "/total", "1")
    ops.correct_to_typed(project, 2, "/number", "1")
    for pointer in ("/date", "/paid", "/note"):
        ops.confirm(project, 2, pointer)
    strict, lax = queries.statistics(), queries.statistics(0.1)
    assert (strict.to_review, strict.checked, strict.error_rate) == (2, 5, 1 / 4)
    assert (lax.to_review, lax.accepted, lax.error_rate) == (1, strict.accepted + 1, 2 / 5)


def test_the_grid(project, queries):
    assert project.grid_columns() == ["/number", "/date", "/total", "/paid", "/note", "/items"]
    row = project.grid_row(2)
    assert (row["/total"].value, row["/total"].needs_review, row["/items"].value) == (108, True, 3)
    assert project.grid_row(4) == {}


@pytest.mark.parametrize("seed", range(3))
def test_whatever_is_done_the_index_agrees_with_the_reviews_and_all_can_be_undone(project, seed):
    chance = random.Random(seed)
    (document,) = populate(project, INVOICE.replace("2025-03-14", "03/04/2025"))
    first, inverses = project.review(document), []
    for _ in range(60):
        review = project.review(document)
        pointer, at = chance.choice(list(review.entries)), chance.randrange(len(review.text))
        options = replace(project.settings.options, date_order=chance.choice([None, *DateOrder]))
        settings = replace(project.settings, options=options, threshold=chance.random())
        operation, *arguments = chance.choice(
            [
                (ops.confirm, document, pointer),
                (ops.correct_to_span, document, pointer, (at, at + 4)),
                (ops.mark_absent, document, pointer),
                (ops.clear, document, pointer),
                (ops.add_row, document, "/items"),
                (ops.remove_row, document, pointer),
                (ops.move_row, document, pointer, 0),
                (ops.edit_text, document, at, review.text[at : at + 2], chance.choice(["", " 1"])),
                (ops.change_settings, settings),
                (ops.edit_schema, chance.choice([schema(), schema(total=None, items=None)])),
            ]
        )
        try:
            inverses.append(operation(project, *arguments))
        except Refused:
            refill(project, document)
        review = project.review(document)
        assert all(review.text[slice(*a.span)] == a.text for a in review.answers.values() if a.span)
        assert project.queries.entry(document).status is review.status
        if not review.stale:
            assert {doubt.pointer for doubt in project.queries.queue()} == set(review.pending)
    ops.joined("All", inverses).apply()
    assert refill(project, document).response.to_dict() == first.response.to_dict()
