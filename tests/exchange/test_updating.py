"""A file that is added again is the document that is there, and never another one."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from email.message import EmailMessage
from pathlib import Path

import pytest

from deg.documents import Box, Document, FileKind, Page, Word
from deg.exchange import import_files, import_table, read_table
from deg.project import Project
from deg.project import operations as ops

from ..project.scripted import INVOICE, refill, schema

NEXT_INVOICE = INVOICE.replace("00417", "00418").replace("03-14", "04-14")


@pytest.fixture
def add(project, tmp_path):
    """Writes the files that are given a text, and imports and fills them all."""
    ops.edit_schema(project, schema())

    def add(*names, **texts):
        paths = [tmp_path / name for name in (*names, *texts)]
        for name, text in texts.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        steps = list(import_files(project, paths, with_attachments=True))
        for step in steps:
            refill(project, *step.documents)
        return steps

    return add


def ids(steps):
    return [document for step in steps for document in step.documents]


def names(project):
    return [entry.name for entry in project.queries.documents()]


def snapshot(project):
    review = project.review(1)
    checked = {at: e.flag for at, e in review.entries.items() if e.state.is_checked}
    return review.name, review.origin, review.text, review.pins, checked, project.original(1)


def test_a_changed_file_keeps_the_corrections_that_fit_and_can_be_undone(project, add):
    add(a=INVOICE)
    ops.correct_to_alternative(project, 1, "/total", 0)
    ops.correct_to_typed(project, 1, "/note", "typed")
    ops.confirm_all(project, 1)
    before = snapshot(project)
    changed = "Corrected copy\n" + INVOICE.replace("30.00", "35.00") + "- Pins | 1.00\n"
    (step,) = add(a=changed)
    review, after = project.review(1), snapshot(project)
    assert names(project) == ["a"] and project.original(1).text == review.text == changed
    assert [item["price"] for item in review.result["items"]] == [40, 35, 20, 1]
    assert (review.result["total"], review.result["note"], review.pending) == (90, "typed", ())
    assert review.fields["/items/2/price"].state == "confirmed"
    assert "has changed" in step.notes[0] and "No longer checked: 2 fields" in step.notes[0]
    redo = step.inverse.apply()
    assert snapshot(project) == before
    redo.apply()
    assert snapshot(project) == after
    assert not add("a")[0].inverse


@pytest.mark.parametrize("typed", [None, "91"])
@pytest.mark.parametrize("new", ["190.00", "90.001", "-90.00"])
def test_a_correction_whose_text_has_changed_is_flagged(project, add, typed, new):
    add(a=INVOICE.replace("108.00 ?", "90.00 ?") if typed else INVOICE)
    if typed:
        ops.correct_to_typed(project, 1, "/total", typed)
    else:
        ops.correct_to_alternative(project, 1, "/total", 0)
    add(a=project.review(1).text.replace("90.00", new))
    assert project.review(1).fields["/total"].flag and names(project) == ["a"]
    ops.confirm(project, 1, "/total")
    assert not project.review(1).pending


def test_typed_edits_stay_on_the_lines_that_the_file_has_not_changed(project, add):
    add(a=INVOICE)
    ops.edit_text(project, 1, INVOICE.index("Nuts"), "Nuts", "Pins")
    ops.edit_text(project, 1, INVOICE.index("00417"), "0", "9")
    ops.edit_text(project, 1, 0, "", "Seen\n")
    refill(project, 1)
    ops.confirm(project, 1, "/number")
    before, changed = snapshot(project), INVOICE.replace("30.00", "35.00")
    (step,) = add(a=changed)
    assert project.review(1).text == "Seen\n" + changed.replace("00417", "90417")
    assert project.original(1).text == changed and snapshot(project)[3:5] == before[3:5]
    step.inverse.apply()
    assert snapshot(project) == before


def test_a_confirmed_absence_does_not_hide_a_new_value(project, add):
    add(a=INVOICE)
    ops.confirm_all(project, 1)
    add(a=f"{INVOICE}note: urgent\n")
    assert project.review(1).result["note"] == "urgent"


@pytest.mark.parametrize("text", [INVOICE, "total: 5"])
@pytest.mark.parametrize("name", ["b", "done/a"])
def test_a_moved_or_renamed_file_keeps_its_document(project, add, tmp_path, text, name):
    add(a=text)
    ops.edit_text(project, 1, 0, "", "Seen\n")
    ops.confirm(project, 1, "/total")
    before = snapshot(project)
    (tmp_path / "done").mkdir()
    path = (tmp_path / "a").rename(tmp_path / name)
    (step,) = add(name)
    assert names(project) == [path.name] and project.review(1).origin == str(path.resolve())
    assert snapshot(project)[2:5] == before[2:5]
    step.inverse.apply()
    assert snapshot(project) == before


def test_a_file_that_was_moved_and_changed(project, add, tmp_path):
    add(**{"in/a": INVOICE})
    (tmp_path / "in/a").unlink()
    assert ids(add(**{"may/a": NEXT_INVOICE})) == [2]
    assert ids(add(**{"done/a": INVOICE.replace("108.00", "109.00")})) == [1]


@pytest.mark.parametrize("order", [("a", "b"), ("b", "a")])
def test_a_name_that_is_used_again_for_another_document(project, add, tmp_path, order):
    add(a=INVOICE)
    (tmp_path / "a").rename(tmp_path / "b")
    (tmp_path / "a").write_text(f"{NEXT_INVOICE}\n")
    assert dict(zip(order, ids(add(*order)), strict=True)) == {"b": 1, "a": 2}


@pytest.mark.parametrize("text", [NEXT_INVOICE, "Dear Ada, we write to say that all is well here."])
def test_another_document_saved_over_a_file_does_not_replace_it(project, add, text):
    add(a=INVOICE)
    (step,) = add(a=text)
    assert step.documents == (2,) and "both are kept" in step.notes[0]
    assert project.review(1).text == INVOICE


def test_files_that_only_look_alike_stay_apart(project, add):
    assert ids(add(**{"x/a": INVOICE, "y/a": INVOICE, "b": INVOICE})) == [1, 2, 3]
    assert ids(add(**{"z/a": INVOICE.replace("108.00", "109.00")})) == [4]
    assert ids(add(**{"x/answer": "yes"}) + add(**{"y/answer": "yes"})) == [5, 6]


def test_a_copied_folder_is_not_counted_twice(project, add, tmp_path):
    add(**{"x/a": INVOICE, "x/b": NEXT_INVOICE})
    shutil.copytree(tmp_path / "x", tmp_path / "copy")
    assert ids(add("copy")) == [1, 2]


def mail(*attachments):
    message = EmailMessage()
    message["From"], message["Subject"] = "a@example.com", "Invoices"
    message.set_content("See attached.")
    for name, text in attachments:
        message.add_attachment(text.encode(), "application", "octet-stream", filename=name)
    return bytes(message)


def test_attachments_are_told_apart_by_text_and_name_and_not_by_place(project, add, tmp_path):
    first = add(**{"m.eml": mail(("i.txt", "total: 1"), ("i.txt", "total: 2"), ("j.txt", INVOICE))})
    assert ids(first) == [1, 2, 3, 4]
    changed = INVOICE.replace("108.00", "109.00")
    again = mail(("k.txt", "total: 3"), ("j.txt", changed), ("i.txt", "total: 2"))
    assert ids(add(**{"m.eml": again})) == [1, 5, 4, 3]
    (tmp_path / "m.eml").rename(tmp_path / "n.eml")
    assert ids(add("n.eml")) == [1, 5, 4, 3] and project.review(4).name == "n.eml > j.txt"


@pytest.fixture
def add_rows(project, tmp_path):
    def add_rows(rows, name_column=None, file="t.csv"):
        (tmp_path / file).write_text("\n".join(["id,body", *rows]))
        return list(
            import_table(project, read_table(tmp_path / file), "body", name_column).documents
        )

    return add_rows


ROWS = ["a,total: 1", "b,total: 2", "c,thanks", "d,thanks"]


@pytest.mark.parametrize("name_column", ["id", None])
def test_rows_that_were_added_changed_or_moved(project, add_rows, tmp_path, name_column):
    assert add_rows(ROWS, name_column) == [1, 2, 3, 4]
    changed = ["z,hello", "a,total: 1", "b,total: 22", *ROWS[2:], "e,thanks"]
    if name_column is None:
        changed = [*changed[1:], changed[0]]
    found = add_rows(changed, name_column)
    assert sorted(found) == [1, 2, 3, 4, 5, 6] and project.review(2).text == "total: 22"
    (tmp_path / "t.csv").unlink()
    assert add_rows(changed, name_column, "moved.csv") == found


@pytest.mark.parametrize("name_column", ["id", None])
def test_another_table_under_the_same_name_replaces_no_rows(project, add_rows, name_column):
    add_rows(ROWS, name_column)
    assert add_rows([f"n{n},total: {n}0" for n in range(1, 5)], name_column) == [5, 6, 7, 8]


def scan(text, left):
    word = Word((len(text) - 1, len(text)), Box(1, left, 0.1, 0.9, 0.2), 0.5)
    pages = (Page(number=1, width=100, height=100, span=(0, len(text))),)
    return Document("s.png", text, (), FileKind.IMAGE, pages, (word,), source=text.encode())


def test_a_new_scan_brings_its_own_pages(project, add, tmp_path):
    old, new = scan("total: 5", 0.1), scan("Hello\ntotal: 6", 0.5)
    for each in (old, new):
        *_, inverse = ops.FileImport(project).add_file(each, tmp_path / "s.png")
    for shown in (new, old):
        assert refill(project, 1).answers["/total"].confidence == 0.95 * 0.5
        assert project.placed_response(1).fields["/total"].boxes == (shown.words[0].box,)
        assert project.original(1) == shown
        inverse = inverse.apply()


def test_a_cell_that_changed_behind_its_text_needs_a_fill(project, add, tmp_path):
    sheet = Document("b.xlsx", "total: 6.13", typed_values=(((7, 11), 6.125),))
    ops.FileImport(project).add_file(sheet, tmp_path / "b.xlsx")
    refill(project, 1)
    changed = replace(sheet, typed_values=(((7, 11), 6.134),))
    ops.FileImport(project).add_file(changed, tmp_path / "b.xlsx")
    assert names(project) == ["b.xlsx"] and project.review(1).stale


def test_documents_of_the_first_release_are_found_again(tmp_path):
    path = shutil.copyfile(Path(__file__).parents[1] / "project/version-1.deg", tmp_path / "p.deg")
    file, table = tmp_path.resolve() / "no #1.txt", tmp_path.resolve() / "t.csv"
    with closing(sqlite3.connect(path)) as connection, connection:
        for document, origin in ((1, f"{file}"), (3, f"{table}##1")):
            query = "UPDATE documents SET origin = ? WHERE id = ?"
            connection.execute(query, (origin.encode(), document))
    file.write_text(INVOICE.replace("108.00", "109.00"))
    with Project.open(path) as project:
        table.write_text(f"body\n{project.review(3).text}\n")
        assert ids(import_files(project, [file])) == [1]
        assert import_table(project, read_table(table), "body").documents == (3,)
