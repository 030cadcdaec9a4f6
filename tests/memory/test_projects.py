import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

import deg
from deg import registry
from deg.api import parse_fill_request
from deg.api.pins import Row
from deg.api.response import Answer, ArrayAnswer, Response, Status, Usage
from deg.cli.main import main
from deg.documents import Document
from deg.documents.geometry import Box, Page, Word
from deg.evaluation.reviewed import layout_gain, project_cases
from deg.memory.responses import apply_memory
from deg.memory.storage import read_layouts
from deg.project import Project
from deg.project import operations as ops
from deg.project.batches import carry_over
from deg.project.layouts import LayoutUpdate
from deg.schema.plan import Kind

from .conftest import NUMBER, Desk, span_in
from .test_recall import FIRST, ITEMS, SECOND, bill, order, prices


@pytest.fixture
def bills(desk):
    """The model takes each one's total, and the user wants the amount due."""
    desk.use(total=NUMBER)
    return [desk.add(bill(f"1{n}.00", f"{n}.50"), total=f"1{n}.00") for n in "1234"]


def totals(desk, documents):
    return [desk.result(each)["total"] for each in documents]


def test_checked_values_stay_and_the_changes_are_listed(desk, bills):
    ops.correct_to_value(desk.project, bills[3], "/total", 99)
    done = desk.correct(bills[0], total="1.50")
    assert totals(desk, bills) == [1.5, 2.5, 3.5, 99]
    assert (done.fixed, done.causes) == ({bills[1], bills[2]}, {(bills[0], "/total")})
    [change] = desk.project.value_changes.of(bills[1])
    assert (change.before, change.after, change.cause) == (12, 2.5, "learning")


def test_confirming_a_fixed_value_and_filling_again_keeps_the_models_own(desk, bills):
    desk.correct(bills[0], total="1.50")
    desk.confirm(bills[1])
    [own] = desk.project.fill_task(bills[1]).suggestions.values()
    assert own.value == 12
    assert layout_gain(desk.project, [*project_cases(desk.project)]) == (0, 1)


def test_removing_and_forgetting_take_it_back_and_can_be_undone(desk, bills):
    desk.correct(bills[0], total="1.50")
    for change in (lambda p: ops.remove_documents(p, bills[:1]), ops.forget_taught):
        inverse = change(desk.project)
        desk.project.layouts.update()
        assert totals(desk, bills[1:]) == [12, 13, 14]
        inverse.apply()
        desk.project.layouts.update()
        assert totals(desk, bills[1:]) == [2.5, 3.5, 4.5]


def test_erasing_leaves_nothing_of_it(desk, bills):
    desk.correct(bills[0], total="1.50")
    folder = desk.project.learning_folder("deg-latest")
    desk.project.erase(bills[0], keep_taught=True)
    assert not (folder.exists() or desk.project.layouts.memory().exemplars)
    desk.project.close()
    with closing(sqlite3.connect(desk.project.path)) as connection:
        assert not connection.execute("SELECT * FROM exemplars").fetchall()
    with Project.open(desk.project.path) as project:
        project.layouts.update()
        assert totals(Desk(project), bills[1:]) == [12, 13, 14]


def test_an_update_that_was_left_off_is_finished_after_a_restart(desk, bills, capsys):
    project, done = desk.project, LayoutUpdate()
    ops.correct_to_span(project, bills[0], "/total", span_in(project.review(bills[0]).text, "1.50"))
    next(_ for _ in project.layouts.updating(done, first=bills[3:]) if done.fixed)
    assert totals(desk, bills) == [1.5, 12, 13, 4.5]
    project.close()
    assert main(["fill", "--project", str(project.path)]) == 0
    out, err = capsys.readouterr()
    assert [json.loads(line)["result"]["total"] for line in out.splitlines()] == [
        1.5,
        2.5,
        3.5,
        4.5,
    ]
    assert "Fixed 2 documents" in err


def test_a_new_batch_has_the_layouts_and_can_forget_them(desk, bills, tmp_path):
    desk.correct(bills[0], total="1.50")
    with Project.open(tmp_path / "next.deg", create=True) as project:
        carry_over(desk.project, project)
        document = Desk(project).add(bill("19.00", "9.50"), total="19.00")
        assert project.review(document).result == {"total": 9.5}
        ops.forget_taught(project)
        project.layouts.update()
        assert project.review(document).result == {"total": 19}


def test_a_badly_scanned_value_stays_in_review(desk, bills):
    desk.correct(bills[0], total="1.50")
    text = bill("19.00", "9.50")
    word = Word(span_in(text, "9.50"), Box(1, 0.1, 0.1, 0.2, 0.2), confidence=0.6)
    scan = Document("scan", text, pages=(Page(1, 100, 100, (0, len(text))),), words=(word,))
    [document], _ = ops.add_documents(desk.project, [scan])
    desk.fill(document, total="19.00")
    assert desk.result(document) == {"total": 9.5} and desk.pending(document) == {"total"}


def test_a_response_gets_the_rows_and_stays_whole(desk):
    desk.use(items=ITEMS)
    first = desk.add(order("\t", *FIRST), items=prices(FIRST[:1]))
    at = span_in(order("\t", *FIRST), "Saw")
    ops.add_row(desk.project, first, "/items", at=at)
    desk.correct(first, items__1__what="Saw", items__1__net="7.00")
    text = order("\t", *SECOND)
    request = parse_fill_request({"context": text, "schema": desk.project.schema})
    row = Row("r", span := span_in(text, "Awl"))
    what = Answer(
        "/items/*/what", Kind.EXTRACT, Status.FILLED, "Awl", 0.7, span, "Awl", rows=(row,)
    )
    net = replace(what, field="/items/*/net", status=Status.ABSENT, value=None, span=None)
    fields, arrays = (
        {"/items/0/what": what, "/items/0/net": net},
        {"/items": ArrayAnswer((row,), 0.6)},
    )
    own = Response("", "", {}, fields, arrays, (), (), Usage(0, 0.0, ""))
    response = apply_memory(own, request, read_layouts(desk.project.learning_folder("deg-latest")))
    assert response.result == {"items": [{"what": w, "net": float(n)} for w, n in prices(SECOND)]}
    assert [*response.fields] == [f"/items/{n}/{name}" for n in "012" for name in ("what", "net")]
    assert all(text[slice(*each.span)] == each.text for each in response.fields.values())


@pytest.mark.parametrize("damage", [('"line": 5', '"line": 99'), ('"label": [', '"label": ["x", ')])
def test_a_damaged_file_of_layouts_is_refused(desk, bills, damage):
    desk.correct(bills[0], total="1.50")
    path = desk.project.learning_folder("deg-latest") / "layouts.json"
    path.write_text(path.read_text().replace(*damage))
    with pytest.raises(registry.RegistryError, match=r"layouts\.json is damaged"):
        read_layouts(path.parent)


@pytest.mark.models
def test_deg_teach_learns_from_one_document_and_like_uses_a_projects(desk, bills, tmp_path, capsys):
    desk.correct(bills[0], total="1.50")
    path, schema, unseen = tmp_path / "one.jsonl", desk.project.schema, bill("19.00", "9.50")
    path.write_text(json.dumps({"context": bill(), "schema": schema, "gold": {"total": 70}}))
    assert main(["teach", str(path), "--name", "once"]) == 0
    assert "Learned 1 layout from 1 document." in capsys.readouterr().out
    assert deg.fill(unseen, schema).result == {"total": 19}
    for response in (deg.fill(unseen, schema, model="once"), deg.fill(unseen, like=desk.project)):
        assert response.result == {"total": 9.5} and not response.fields["/total"].needs_review
