import json

import pytest

from deg.api.checks import apply_checks
from deg.parsers.parsed_value import DateOrder
from deg.project import DocumentStatus, Project
from deg.project import operations as ops

from .scripted import ScriptedEngine, populate, schema
from .test_groups import check_index

ADDS_UP = "sum(items.price) == total"
WRONG = "total: 237.50\n- Bolts | 88.00\n- Nuts | 49.50\n"
FIELDS = ("/total", "/items", "/items/0/price", "/items/1/price")


def filled(project, *texts, rule=ADDS_UP):
    """As the real engine does, this one checks its response before it is saved."""
    documents = populate(project, *texts, filled=False)
    ops.edit_schema(project, json.dumps(json.loads(schema()) | {"x-deg-checks": [rule]}))
    for document in documents:
        task = project.fill_task(document)
        texts = {None: task.request.context_text}
        response = apply_checks(ScriptedEngine().fill(task.request), task.request.plan, texts)
        project.save_result(task, response)
    return documents


def pending(project, document):
    check_index(project)
    review = project.review(document)
    body = review.response.to_dict()
    flagged = {at for at, each in (body["fields"] | body["arrays"]).items() if each["needs_review"]}
    assert flagged == set(review.pending)
    return review.pending


def test_checks_run_again_after_a_correction_and_its_undo(project):
    (document,) = filled(project, WRONG)
    assert pending(project, document) == FIELDS
    undo = ops.correct_to_typed(project, document, "/total", "137.50")
    assert pending(project, document) == ()
    assert project.review(document).response.checks[0].passed
    undo.apply()
    assert pending(project, document) == FIELDS
    ops.correct_to_typed(project, document, "/total", "138")
    assert pending(project, document) == FIELDS[1:]
    doubt = project.review(document).answers["/items/0/price"].doubt
    assert doubt == "The rows add up to 137.50; the total says 138."


def test_a_document_that_really_does_not_add_up_can_be_confirmed(project):
    (document,) = filled(project, WRONG)
    for pointer in FIELDS:
        ops.confirm(project, document, pointer)
    assert pending(project, document) == ()
    ops.correct_to_typed(project, document, "/total", "173.50")  # a slip of the user's
    assert "/total" in pending(project, document)
    ops.confirm(project, document, "/total")
    ops.confirm_all(project, document)
    project.close()
    with Project.open(project.path) as again:
        review = again.review(document)
        assert (review.status, review.checks[0].passed) == (DocumentStatus.REVIEWED, False)


def test_a_preferred_runner_up_gives_way_when_a_correction_makes_it_wrong(project):
    (document,) = filled(project, "subtotal: 90.00\ntotal: 108.00 ?\n- Bolts | 90.00\n")
    assert project.review(document).result["total"] == 90
    ops.correct_to_value(project, document, "/items/0/price", 108)
    assert project.review(document).result["total"] == 108
    check_index(project)


def test_adding_and_removing_a_rule_needs_no_refill_to_reach_the_queue(project):
    (document,) = populate(project, WRONG)
    checks = {"x-deg-checks": [ADDS_UP]}
    undo = ops.edit_schema(project, json.dumps(json.loads(schema()) | checks))
    assert project.review(document).status is DocumentStatus.TO_REVIEW
    assert pending(project, document) == FIELDS
    undo.apply()
    assert pending(project, document) == ()


@pytest.mark.parametrize(("order", "fields"), [("MDY", ("/date",)), ("DMY", ())])
def test_a_check_on_a_date_follows_the_date_order(project, order, fields):
    (document,) = filled(project, "date: 03/04/2025\n", rule='date >= "2025-04-01"')
    ops.choose_date_order(project, DateOrder(order))
    assert pending(project, document) == fields


def test_a_group_is_checked_as_one_record(project):
    first, second = filled(project, "total: 137.50\n- Bolts | 88.00\n", "- Nuts | 49.50\n")
    assert "/total" in pending(project, first)
    group = ops.group_documents(project, [first, second]).document
    assert "/total" not in pending(project, group)
    ops.correct_to_value(project, group, "/items/1/price", 50)
    assert "/total" in pending(project, group)
    ops.confirm_all(project, group)
    assert pending(project, group) == ()
