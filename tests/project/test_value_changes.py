import json
from dataclasses import replace

from deg.project import Cause, Project
from deg.project import operations as ops

from .scripted import INVOICE, ITEM, PROPERTIES, ScriptedEngine, populate, refill, schema

TEXT = {"type": "string"}


def listed(project, document):
    return [(c.pointer, c.before, c.after) for c in project.value_changes.of(document)]


def answer_from(project, document, old, new, binding="b2"):
    """A refill by a model that reads `new` where the text has `old`."""
    task = project.fill_task(document)
    misread = replace(task.request, context_text=task.request.context_text.replace(old, new))
    project.save_result(task, ScriptedEngine(binding).fill(misread, task.pins))


def test_an_unchecked_value_is_listed_until_it_comes_back(project, document):
    assert not project.value_changes.counts()
    answer_from(project, document, "108.00", "109.00")
    answer_from(project, document, "108.00", "110.00", "b3")
    assert listed(project, document) == [("/total", 108, 110)]
    assert project.value_changes.of(document)[0].cause is Cause.MODEL
    answer_from(project, document, "", "", "b4")
    assert not project.value_changes.counts()


def test_a_checked_value_that_a_new_type_reads_again_is_listed_at_once(project, document):
    ops.confirm_all(project, document)
    undo = ops.edit_schema(project, schema(number={"type": "integer"}))
    assert listed(project, document) == [("/number", "00417", 417)]
    undo.apply()
    assert listed(project, document) == []


def test_a_renamed_field_is_compared_and_a_new_one_is_not(project, document):
    renamed = {"subtotal" if name == "total" else name: rule for name, rule in PROPERTIES.items()}
    ops.edit_schema(project, json.dumps({"type": "object", "properties": renamed}))
    refill(project, document)
    assert listed(project, document) == [("/subtotal", 108, 90)]
    ops.edit_schema(project, json.dumps({"properties": renamed | {"total": TEXT}}))
    refill(project, document)
    assert listed(project, document) == [("/subtotal", 108, 90)]


def test_rows_that_come_and_go_but_not_those_that_get_another_id(project, document):
    answer_from(project, document, "- Bolts | 40.00\n", " \n")
    assert listed(project, document) == [(None, "Bolts", None), (None, 40, None)]
    answer_from(project, document, "", "", "b3")
    assert listed(project, document) == []


def test_the_users_own_changes_are_not_listed(project, document):
    ops.correct_to_typed(project, document, "/total", "5")
    refill(project, document)
    ops.edit_text(project, document, INVOICE.index("00417"), "00417", "00418")
    refill(project, document)
    assert not project.value_changes.counts()


def test_the_list_lasts_until_it_is_cleared_or_its_document_erased(tmp_path):
    with Project.open(tmp_path / "p.deg", create=True) as project:
        ids = populate(project, INVOICE, INVOICE.replace("Bolts", "Rivets"))
        items = {"type": "array", "items": {"properties": ITEM | {"price": TEXT}}}
        ops.edit_schema(project, schema(items=items))
        for document in ids:
            refill(project, document)
    with Project.open(tmp_path / "p.deg") as project:
        assert project.value_changes.counts() == {ids[0]: 3, ids[1]: 3}
        project.value_changes.clear(ids[:1])
        project.erase(ids[1])
        with project.store.reading() as connection:
            assert not connection.execute("SELECT * FROM value_changes").fetchall()
