import json
from dataclasses import replace

import pytest

from deg.documents import Document
from deg.parsers.parsed_value import DateOrder
from deg.project import AmbiguousDate, DocumentStatus, Refused, State
from deg.project import operations as ops

from .scripted import INVOICE, ScriptedEngine, populate, refill, schema, span_of


def snapshot(project, document):
    review = project.review(document)
    states = {pointer: (each.state, each.flag) for pointer, each in review.entries.items()}
    return review.text, review.response.to_dict(), states, project.queries.documents()


def whats(review):
    return [item.get("what") for item in review.result["items"]]


def test_an_untouched_review_is_the_models_response(project, document):
    review = project.review(document)
    assert (
        review.response.to_dict() == ScriptedEngine().fill(project.fill_task(1).request).to_dict()
    )
    assert review.pending == ("/total",)
    assert review.fields["/number"].state is State.ACCEPTED


OPERATIONS = {
    "confirm": lambda p, d: ops.confirm(p, d, "/total"),
    "confirm rows": lambda p, d: ops.confirm(p, d, "/items"),
    "confirm all": lambda p, d: ops.confirm_all(p, d),
    "span": lambda p, d: ops.correct_to_span(p, d, "/note", span_of(INVOICE, "Ada")),
    "move": lambda p, d: ops.move_span(p, d, "/number", span_of(INVOICE, "417")),
    "typed": lambda p, d: ops.correct_to_typed(p, d, "/date", "2 May 2024"),
    "runner-up": lambda p, d: ops.correct_to_alternative(p, d, "/total", 0),
    "absent": lambda p, d: ops.mark_absent(p, d, "/paid"),
    "add": lambda p, d: ops.add_row(p, d, "/items", 1),
    "remove": lambda p, d: ops.remove_row(p, d, "/items/1/price"),
    "reorder": lambda p, d: ops.move_row(p, d, "/items/2", 0),
    "text": lambda p, d: ops.edit_text(p, d, 8, "004", "X"),
    "schema": lambda p, d: ops.edit_schema(p, schema(total=None)),
    "threshold": lambda p, d: ops.change_settings(p, replace(p.settings, threshold=0.99)),
    "rename": lambda p, d: ops.rename_document(p, d, "other"),
    "remove document": lambda p, d: ops.remove_documents(p, [d]),
    "add document": lambda p, d: ops.add_documents(p, [Document("b", "b")])[1],
}


@pytest.mark.parametrize("name", OPERATIONS)
def test_undo_and_redo(project, document, name):
    before = snapshot(project, document)
    inverse = OPERATIONS[name](project, document)
    after = snapshot(project, document)
    assert after != before
    redo = inverse.apply()
    assert snapshot(project, document) == before
    redo.apply()
    assert snapshot(project, document) == after


def test_a_correction_shows_at_once_and_is_pinned(project, document):
    ops.correct_to_span(project, document, "/total", span_of(INVOICE, "subtotal: 90.00\n"))
    review = project.review(document)
    total = review.fields["/total"]
    assert (review.result["total"], total.answer.text, total.state) == (90, "90.00", "corrected")
    assert total.answer.alternatives[0].value == 108
    assert review.needs_rescoring and review.status is DocumentStatus.PARTLY_CHECKED
    assert refill(project, document).result["total"] == 90
    assert not project.review(document).needs_rescoring


def test_undo_after_a_refill_brings_back_the_models_own_answer(project, document):
    inverse = ops.correct_to_typed(project, document, "/total", "7")
    refill(project, document)
    refill(project, document)
    inverse.apply()
    review = project.review(document)
    assert (review.result["total"], review.answers["/total"].confidence) == (108, 0.4)
    assert review.pending == ("/total",) and review.needs_rescoring


@pytest.mark.parametrize(
    ("pointer", "typed", "value"),
    [
        ("/total", "£1,200.50", 1200.5),
        ("/total", "1.234", 1.234),
        ("/paid", "No", False),
        ("/number", " 007 ", " 007 "),
        ("/note", "  ", None),
    ],
)
def test_typed_values(project, document, pointer, typed, value):
    ops.correct_to_typed(project, document, pointer, typed)
    assert project.review(document).answers[pointer].value == value


@pytest.mark.parametrize(
    ("pointer", "typed", "message"),
    [
        ("/total", "lots", "cannot be read as a number"),
        ("/total", "-4", "minimum"),
        ("/date", "31 February 2025", "."),
        ("/paid", "perhaps", "not one of"),
        ("/items", "x", "is a list"),
        ("/nothing", "x", "no field"),
    ],
)
def test_what_does_not_fit_is_refused(project, document, pointer, typed, message):
    with pytest.raises(Refused, match=message):
        ops.correct_to_typed(project, document, pointer, typed)
    assert not project.review(document).pins


def test_rows_keep_their_ids_order_and_removal_through_edits_and_refills(project, document):
    ops.correct_to_typed(project, document, "/items/2/price", "21")
    ops.remove_row(project, document, "/items/1")
    ops.move_row(project, document, "/items/1", 0)
    ids = [row.id for row in project.review(document).arrays["/items"].rows]
    # This gives Bolts the very place, and so the engine's id, that Nuts had.
    ops.edit_text(project, document, 0, "", "x" * (len("- Bolts | 40.00\n") - 1) + "\n")
    review = refill(project, document)
    assert review.result["items"] == [
        {"what": "Washers", "price": 21},
        {"what": "Bolts", "price": 40},
    ]
    assert [row.id for row in review.arrays["/items"].rows] == ids
    assert not review.arrays["/items"].offers


def test_a_row_written_after_the_list_was_checked_is_offered(project, document):
    ops.confirm(project, document, "/items")
    ops.edit_text(project, document, len(INVOICE), "", "- Pins | 1.00\n")
    items = refill(project, document).arrays["/items"]
    assert len(items.rows) == 3 and items.needs_review
    ops.add_row(project, document, "/items", at=items.offers[0].anchor)
    assert whats(project.review(document)) == ["Bolts", "Nuts", "Washers", "Pins"]


def test_an_added_row_is_anchored_by_its_first_span_and_undone_after_a_refill(project, document):
    added = ops.add_row(project, document, "/items", 0)
    assert project.review(document).pending[1:] == ("/items/0/what", "/items/0/price")
    filled = ops.correct_to_span(
        project, document, f"{added.pointer}/what", span_of(INVOICE, "Ada")
    )
    review = refill(project, document)
    assert whats(review) == ["Ada", "Bolts", "Nuts", "Washers"]
    assert review.pins[0].rows[0].anchor == span_of(INVOICE, "Ada")
    ops.joined("Both", [added, filled]).apply()
    assert whats(project.review(document)) == ["Bolts", "Nuts", "Washers"]


def test_spans_move_with_the_text_or_are_flagged(project, document):
    ops.confirm(project, document, "/total")
    ops.edit_text(project, document, 0, "", "😀 INVOICE\n")
    review = project.review(document)
    assert review.stale == "The text"
    assert all(review.text[slice(*a.span)] == a.text for a in review.answers.values() if a.span)
    at = review.answers["/total"].span[0]
    ops.edit_text(project, document, at + 1, "08", "")
    total = project.review(document).fields["/total"]
    assert (total.answer.value, total.answer.span, total.needs_review) == (108, None, True)
    assert [doubt.pointer for doubt in project.queries.queue()] == ["/total"]
    ops.edit_text(project, document, at + 1, "", "0")
    ops.edit_text(project, document, at + 2, "", "8")
    assert not project.review(document).pending
    ops.edit_text(project, document, at, "", "9")
    assert project.review(document).pending == ("/total",)
    ops.confirm(project, document, "/total")
    assert not project.review(document).pending
    assert project.original(document).text == INVOICE


def test_a_late_result_follows_what_happened_meanwhile(project):
    (document,) = populate(project, INVOICE, filled=False)
    task = project.fill_task(document)
    ops.edit_text(project, document, 0, "", "Hello\n")
    ops.correct_to_typed(project, document, "/total", "5")
    project.save_result(task, ScriptedEngine().fill(task.request))
    review = project.review(document)
    assert (review.result["total"], review.status) == (5, "stale")
    assert review.text[slice(*review.answers["/number"].span)] == "00417"


def test_a_renamed_fields_annotations_are_kept_offered_and_come_back(project, document):
    ops.correct_to_typed(project, document, "/total", "5")
    ops.edit_schema(project, schema(total=None, total_due={"type": "number"}))
    (orphan,) = ops.orphans(project)
    assert (orphan.field, orphan.count, orphan.targets[0]) == ("/total", 1, "/total_due")
    assert not project.fill_task(document).pins
    inverse = ops.reassign(project, "/total", "/total_due")
    assert project.review(document).result["total_due"] == 5 and not ops.orphans(project)
    inverse.apply()
    ops.edit_schema(project, schema())
    review = project.review(document)
    assert (review.result["total"], review.stale) == (5, None)
    assert project.queries.entry(document).checked == 1


def test_a_renamed_array_takes_its_rows_along(project, document):
    ops.remove_row(project, document, "/items/0")
    ops.correct_to_typed(project, document, "/items/0/price", "5")
    ops.edit_schema(
        project, schema().replace('"items": {\n   "type": "array"', '"lines": {"type": "array"')
    )
    assert [(o.field, o.count) for o in ops.orphans(project)] == [
        ("/items", 2),
        ("/items/*/price", 1),
    ]
    ops.reassign(project, "/items", "/lines")
    lines = refill(project, document).result["lines"]
    assert lines == [{"what": "Nuts", "price": 5}, {"what": "Washers", "price": 20}]


def test_a_changed_type_converts_an_annotation_or_flags_it(project, document):
    ops.confirm(project, document, "/number")
    ops.correct_to_typed(project, document, "/note", "Ada")
    ops.edit_schema(project, schema(number={"type": "integer"}, note={"type": "number"}))
    review = refill(project, document)
    assert review.result["number"] == 417
    assert "no longer fits" in review.fields["/note"].flag
    assert project.queries.queue()[0].pointer == "/note"


def test_a_schema_that_does_not_compile_is_saved_but_not_used(project, document):
    ops.edit_schema(project, '{"type": ')
    assert project.schema_source == '{"type": ' and project.review(document).stale is None
    inverse = ops.edit_schema(project, schema(paid=None))
    assert [each.source for each in project.schema_revisions()] == [schema(paid=None), schema()]
    inverse.apply()
    assert project.review(document).stale is None


def test_the_date_order_is_chosen_once_for_the_project(project):
    first, second = populate(project, "date: 03/04/2025", "date: 05/06/2025")
    with pytest.raises(AmbiguousDate) as raised:
        ops.confirm(project, first, "/date")
    assert raised.value.readings == {DateOrder.MDY: "2025-03-04", DateOrder.DMY: "2025-04-03"}
    with pytest.raises(AmbiguousDate):
        ops.correct_to_span(project, first, "/date", (6, 16))
    assert project.queries.statistics().to_review == 2
    inverse = ops.choose_date_order(project, DateOrder.DMY)
    assert project.review(second).result["date"] == "2025-06-05"
    assert project.queries.entry(second).status is DocumentStatus.ACCEPTED
    refill(project, second)
    inverse.apply()
    assert project.review(second).pending == ("/date",)
    assert project.queries.statistics().to_review == 2


def test_any_shape_can_be_annotated_with_no_model(project):
    text = {"type": "string"}
    kinds = [{"properties": {"kind": {"const": k}, k: text}, "required": ["kind"]} for k in "ab"]
    properties = {
        "tags": {"type": "array", "items": {"enum": ["x", "y"]}},
        "a/b": {"type": "object", "properties": {"name": text}},
        "pair": {"type": "array", "prefixItems": [text], "items": {"type": "integer"}},
        "grid": {"type": "array", "items": {"type": "array", "items": text}},
        "either": {"oneOf": kinds},
    }
    ops.edit_schema(project, json.dumps({"type": "object", "properties": properties}))
    (document,), _ = ops.add_documents(project, [Document("d", "words")])
    assert project.review(document).result == {"tags": [], "grid": []}
    for array in ("/tags", "/tags", "/pair", "/grid", "/grid/0"):
        ops.add_row(project, document, array)
    typed = {"/tags/0": "X", "/a~1b/name": "n", "/pair/0": "p", "/pair/1": "2", "/grid/0/0": "g"}
    for pointer, words in (typed | {"/either/kind": "b", "/either/b": "e"}).items():
        ops.correct_to_typed(project, document, pointer, words)
    with pytest.raises(Refused, match="already in the list"):
        ops.correct_to_value(project, document, "/tags/1", "x")
    ops.mark_absent(project, document, "/tags/1")
    response = project.review(document).response
    assert response.valid and response.result == {
        "tags": ["x"],
        "a/b": {"name": "n"},
        "pair": ["p", 2],
        "grid": [["g"]],
        "either": {"kind": "b", "b": "e"},
    }
