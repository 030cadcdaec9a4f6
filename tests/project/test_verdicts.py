"""The window, the index, the response and the exports agree on what needs review."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from deg.api.assembly import Assembly
from deg.api.response import Answer, Status
from deg.api.review import DEFAULT_THRESHOLD
from deg.documents import Document
from deg.exchange import export
from deg.parsers.parsed_value import DateOrder
from deg.project import Project, config
from deg.project import operations as ops
from deg.schema import compile_schema
from deg.schema.plan import Kind

from .scripted import INVOICE, ScriptedEngine, populate, refill, schema, span_of

GUESS = "This could also be 108000."


def pending(project, document):
    """What needs review, once every place that says so has been found to agree."""
    review = project.review(document)
    response = review.response.to_dict()
    said = response["fields"] | response["arrays"]
    assert {at for at, each in said.items() if each["needs_review"]} == set(review.pending)
    queue = project.queries.queue()
    assert {each.pointer for each in queue if each.document == document} == set(review.pending)
    return set(review.pending)


def fill_with(project, document, fields=None, arrays=None):
    task = project.fill_task(document)
    response = ScriptedEngine().fill(task.request)
    for answers, changes in ((response.fields, fields), (response.arrays, arrays)):
        answers.update({at: replace(answers[at], **new) for at, new in (changes or {}).items()})
    project.save_result(task, response)


def set_threshold(project, threshold):
    return ops.change_settings(project, replace(project.settings, threshold=threshold))


def test_a_doubt_needs_review_at_any_threshold_and_is_stored(project, document, tmp_path):
    doubt = {"confidence": 0.99, "doubt": GUESS}
    fill_with(project, document, {"/total": doubt}, {"/items": doubt})
    set_threshold(project, 0)
    ops.edit_text(project, document, 0, "", "Hello\n")
    project.close()
    with Project.open(project.path) as again:
        assert pending(again, document) == {"/total", "/items"}
        assert again.review(document).answers["/total"].doubt == GUESS
        assert export(again, tmp_path / "a.csv").unreviewed == 2
        ops.correct_to_typed(again, document, "/total", "1")
        ops.remove_row(again, document, "/items/0")
        counts = again.queries.statistics()
        assert (pending(again, document), counts.wrong, counts.wrong_above) == (set(), 2, 0)


def test_the_response_follows_the_threshold_flags_and_absences(project, document):
    set_threshold(project, 0.3)
    assert pending(project, document) == set()
    ops.edit_schema(project, schema().replace("{", '{"required": ["paid"],', 1))
    ops.mark_absent(project, document, "/paid")
    ops.confirm(project, document, "/number")
    ops.edit_text(project, document, span_of(INVOICE, "417")[0], "4", "5")
    refill(project, document)
    assert pending(project, document) == {"/number"}
    set_threshold(project, 0)
    ops.add_row(project, document, "/items")
    assert pending(project, document) == {"/number", "/items/3/what", "/items/3/price"}


@pytest.mark.parametrize(
    ("words", "old", "new"), [("40.00", "4", "5"), ("40.00", "", "-"), ("40.00", "", "1,0")]
)
def test_an_answer_whose_words_were_edited_is_not_accepted(project, document, words, old, new):
    ops.edit_text(project, document, span_of(INVOICE, words)[0], old, new)
    assert pending(project, document) == {"/total", "/items/0/price"}


@pytest.mark.parametrize("filled_under", [None, *DateOrder])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("date: 03/04/2025", {None: None, "MDY": "2025-03-04", "DMY": "2025-04-03"}),
        (
            "date: 03/04/2025\n25/04/2025",
            {None: "2025-04-03", "MDY": None, "DMY": "2025-04-03"},
        ),
        ("date: 03/04/48", {None: None, "MDY": None, "DMY": None}),
    ],
)
def test_another_date_order_gives_what_a_refill_would(project, text, expected, filled_under):
    """None stands for a date that needs review."""
    ops.choose_date_order(project, filled_under)
    (document,) = populate(project, text)
    project.close()
    with Project.open(project.path) as again:
        for order in (None, *DateOrder):
            ops.choose_date_order(again, order)
            accepted = None if pending(again, document) else again.review(document).result["date"]
            assert (accepted, again.review(document).stale) == (expected[order], None)


def test_a_selection_that_is_a_guess_is_flagged_with_its_other_reading(project):
    (document,) = populate(project, text := "Weight 1.250\n")
    ops.correct_to_span(project, document, "/total", span_of(text, "1.250"))
    answer = project.review(document).answers["/total"]
    assert {answer.value, answer.alternatives[0].value} == {1.25, 1250}
    assert pending(project, document) == {"/total"}
    ops.correct_to_alternative(project, document, "/total", 0)
    assert pending(project, document) == set()


def test_a_selection_takes_its_scale_from_a_distant_heading(project):
    text = "(in thousands)\n" + "Other 1,000\n" * 200 + "Tax 4,200"
    (document,) = populate(project, text)
    ops.edit_schema(project, schema(total={"type": "number", "description": "In whole dollars"}))
    ops.correct_to_span(project, document, "/total", span_of(text, "4,200"))
    assert project.review(document).result["total"] == 4_200_000


def test_typed_cells_reach_fills_and_selections_until_they_are_edited(project):
    ops.edit_schema(project, schema())
    cells = (((7, 12), 6.125),)
    ops.add_documents(project, [Document("b.xlsx", "total: 6.125", typed_values=cells)])
    ops.edit_text(project, 1, 0, "", "Hi\n")
    assert refill(project, 1).result["total"] == 6.125 and not pending(project, 1)
    ops.correct_to_span(project, 1, "/total", (10, 15))
    assert project.review(1).result["total"] == 6.125 and not pending(project, 1)
    ops.edit_text(project, 1, 15, "", "7")
    assert project.fill_task(1).request.conventions.typed_values == ()


def test_an_optional_list_keeps_its_doubtful_item():
    names = {"type": "array", "minItems": 1, "items": {"type": "string"}}
    plan = compile_schema({"type": "object", "properties": {"crew": names}})
    item = Answer("/crew/*", Kind.EXTRACT, Status.DOUBTFUL, "Ada", 0.2)
    assert Assembly(plan.root, lambda *_: item, {"/crew": 1}).result == {"crew": ["Ada"]}


def test_only_a_threshold_that_was_chosen_is_stored(project):
    def stored():
        with project.store.reading() as connection:
            return config.get_property(connection, "settings")["threshold"]

    ops.choose_date_order(project, DateOrder.DMY)
    assert (project.settings.threshold, stored()) == (DEFAULT_THRESHOLD, None)
    set_threshold(project, 0.7).apply()
    assert stored() is None
    set_threshold(project, 0.7)
    set_threshold(project, DEFAULT_THRESHOLD)
    ops.choose_date_order(project, None)
    assert stored() == DEFAULT_THRESHOLD


@pytest.fixture
def released(tmp_path):
    return shutil.copyfile(Path(__file__).with_name("version-2.deg"), tmp_path / "old.deg")


@pytest.mark.parametrize(("saved", "used"), [(0.7, DEFAULT_THRESHOLD), (0.65, 0.65)])
def test_the_first_releases_default_threshold_gives_way(released, saved, used):
    body = f'{{"model":"deg-latest","options":{{"date_order":"DMY"}},"threshold":{saved}}}'
    with closing(sqlite3.connect(released)) as connection, connection:
        connection.execute("REPLACE INTO properties VALUES ('settings', ?)", (body.encode(),))
    with Project.open(released) as project:
        assert (project.settings.threshold, project.settings.options.date_order) == (used, "DMY")


def test_the_first_releases_answers_are_not_accepted_until_they_are_filled_again(released):
    with Project.open(released) as project:
        before = project.review(2)
        assert before.stale == "DEG Desk" and project.queries.statistics().accepted == 0
        assert pending(project, 2) == set(before.entries)
        ops.forget_taught(project)
        after = refill(project, 2)
        assert (after.result, after.stale, pending(project, 2)) == (before.result, None, set())
