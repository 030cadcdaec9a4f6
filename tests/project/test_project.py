import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from deg.documents import Box, Document, FileKind, Page, Word
from deg.parsers.parsed_value import DateOrder
from deg.project import (
    DiskFull,
    Project,
    ProjectDamaged,
    ProjectError,
    ProjectLocked,
    ProjectReadOnly,
    ProjectTooNew,
    recent_projects,
    remember_project,
    tables,
)
from deg.project import operations as ops
from deg.project.fill_all import FillAll

from .scripted import INVOICE, ScriptedEngine, populate, refill, schema

VERSION_1 = Path(__file__).with_name("version-1.deg")
AWKWARD = "a\x00b \ud83d\ude00 \udc80 😀\r\n"


@pytest.fixture
def saved(tmp_path):
    return Path(shutil.copyfile(VERSION_1, tmp_path / "a #1?%.deg"))


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def test_version_1_opens(saved):
    """The fixture is never made again: every release must open this very file."""
    with Project.open(saved) as project:
        entries = [(each.name, each.status) for each in project.queries.documents()]
        assert entries == [
            ("invoice-1.txt", "stale"),
            ("invoice-2.txt", "stale"),
            ("invoice-3.txt", "failed"),
            ("scan.png", "unfilled"),
        ]
        review = project.review(1)
        assert review.result["items"] == [
            {"what": "Washers", "price": 21},
            {"what": "Bolts", "price": 40},
        ]
        assert (review.result["total"], review.result["note"]) == (90, AWKWARD)
        assert review.text[slice(*review.answers["/total"].span)] == "90.00"
        assert (review.provenance.model, review.provenance.binding) == ("deg-latest", "b1")
        assert project.original(1).text == INVOICE and project.original(4).source == b"\x89PNG"
        assert project.review(2).result["date"] == "2025-04-03"
        assert project.queries.removed() == {5: "removed.txt"}
        assert [orphan.field for orphan in ops.orphans(project)] == ["/paid"]
        assert project.settings.threshold == 0.8 and len(project.schema_revisions()) == 2
        assert refill(project, 1).result == review.result


def test_version_3_opens(tmp_path):
    """The fixture is never made again: every release must open this very file."""
    path = shutil.copyfile(VERSION_1.with_name("version-3.deg"), tmp_path / "old.deg")
    with Project.open(path) as project:
        assert project.settings.threshold == 0.7
        changed, guessed, typed, selected = map(project.review, (1, 2, 3, 4))
        assert project.original(1).text == changed.text and changed.text.startswith("Corrected")
        assert (changed.result["total"], changed.fields["/number"].state) == (100, "confirmed")
        assert "file has changed" in changed.fields["/total"].flag
        assert guessed.answers["/total"].doubt and guessed.pending == ("/date", "/total")
        assert (typed.status, project.original(3).typed_values) == ("accepted", (((7, 12), 6.125),))
        weight = selected.answers["/total"]
        assert selected.pending and {weight.value, weight.alternatives[0].value} == {2.5, 2500}
        ops.choose_date_order(project, DateOrder.DMY)
        assert project.review(2).result["date"] == "2025-04-03"
        moved = ops.FileImport(project).add_file(project.original(1), tmp_path / "a.txt")
        assert moved[0] == (1,)


def test_version_4_opens(tmp_path):
    """The fixture is never made again: every release must open this very file."""
    path = shutil.copyfile(VERSION_1.with_name("version-4.deg"), tmp_path / "old.deg")
    with Project.open(path) as project:
        records = [(each.name, each.members) for each in project.queries.records()]
        assert records == [("Claim 7", (1, 2, 3)), ("alone.txt", ())]
        form = project.form
        assert (form.name, form.kind, form.data) == ("claim.pdf", "pdf", b"%PDF-1.7 blank")
        assert project.output.file_pattern == "{form} {n}"
        assert project.schema["properties"]["sender"]["x-deg-constant"] == "Acme"
        assert len(project.structure(3).tables[0].cells) == 6
        review = project.review(5)
        assert (review.result["total"], review.answers["/total"].source) == (108, "bill.txt")
        assert review.result["items"] == [{"what": "Bolts", "price": 40}, {"what": "Nuts"}]
        assert review.pending == ("/number", "/items/1/price")
        assert review.answers["/items/1/price"].text == "on request"


def bill(n):
    return (
        f"Invoice from Tools Yard\nsupplier: TERN TOOLS\nnumber: A-{n}\n"
        f"- Bolts | {n}.75\n- Wing nuts | {n}.25\ntotal: {n}.00\nAmount to pay {n}.20\n"
    )


def slip(name):
    return f"Delivery slip\nLeft at the back door\nSigned for by {name}\nKeep this copy\n"


def test_version_5_opens(tmp_path):
    """The fixture is never made again: every release must open this very file."""
    path = shutil.copyfile(VERSION_1.with_name("version-5.deg"), tmp_path / "old.deg")
    with Project.open(path) as project:
        fixed = project.review(2)
        assert (fixed.result["supplier"], fixed.result["account"]) == ("Tern Tools", "0071")
        assert "“bill-3.txt” has the same number" in fixed.answers["/number"].doubt
        [change] = project.value_changes.of(2)
        assert (change.before, change.after, change.cause) == (2, 2.2, "learning")
        states = project.exports.states([1, 2, 3]).values()
        assert [each.name for each in states] == ["EXPORTED", "CHANGED", "NEVER"]
        arrivals = project.arrivals
        assert [folder.name for folder in arrivals.folders] == ["invoices"]
        assert (arrivals.seen(), arrivals.new_records()) == ({b"seen"}, {4})
        # The bills' layout is its own, without the note, and the slips' is an earlier batch's.
        texts = Document("", bill(7)), Document("", slip("Li Wei"))
        own, inherited = (refill(project, each) for each in ops.add_documents(project, texts)[0])
        assert (own.result["total"], own.result["note"]) == (7.2, None)
        assert own.answers["/items/1/price"].confidence == 0.99
        assert inherited.result["note"] == "Li Wei"
        project.erase(1)
        project.layouts.update()
        assert (project.review(2).result["total"], project.value_changes.of(2)) == (2, [])


def test_a_migration_is_all_or_nothing(saved, monkeypatch):
    def add(connection):
        connection.execute("CREATE TABLE lessons (body BLOB)")

    before, released = saved.read_bytes(), tables.MIGRATIONS
    monkeypatch.setattr(tables, "MIGRATIONS", [*released, add, add])
    with pytest.raises(ProjectError):
        Project.open(saved)
    monkeypatch.setattr(tables, "MIGRATIONS", [*released, add])
    with Project.open(saved, read_only=True) as project:
        assert project.review(1).result["total"] == 90
    assert saved.read_bytes() == before
    Project.open(saved).close()
    assert execute(saved, "PRAGMA user_version") == [(len(released) + 1,)]
    assert execute(saved, "SELECT * FROM lessons") == []


def overwrite(path, at, data):
    old = path.read_bytes()
    path.write_bytes(old[:at] + data + old[at + len(data) :])


@pytest.mark.parametrize(
    ("spoil", "error"),
    [
        (lambda path: execute(path, "PRAGMA user_version = 999"), ProjectTooNew),
        (lambda path: execute(path, "PRAGMA application_id = 0"), ProjectDamaged),
        (lambda path: path.write_text("Dear Ada, " * 50), ProjectDamaged),
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), ProjectDamaged),
        (lambda path: overwrite(path, 4096 * 6, b"\xff" * 4096), ProjectDamaged),
        (lambda path: execute(path, "UPDATE properties SET body = x'ff'"), ProjectDamaged),
        (lambda path: path.chmod(0o444), ProjectReadOnly),
    ],
)
def test_a_refused_file_is_left_untouched(saved, spoil, error):
    spoil(saved)
    before = saved.read_bytes()
    with pytest.raises(error, match=r"a #1\?%\.deg"):
        Project.open(saved, create=True)
    assert saved.read_bytes() == before and list(saved.parent.iterdir()) == [saved]


def test_a_read_only_project_can_be_read_and_saved_elsewhere(saved):
    saved.chmod(0o444)
    with Project.open(saved, read_only=True) as project:
        with pytest.raises(ProjectReadOnly):
            ops.confirm(project, 2, "/date")
        project.save_as(saved.with_name("copy.deg"))
        assert ops.confirm(project, 2, "/date")
    assert saved.read_bytes() == VERSION_1.read_bytes()


def test_an_open_project_is_neither_shared_nor_overwritten(project, saved):
    with pytest.raises(ProjectLocked):
        Project.open(project.path)
    with Project.open(saved) as other, pytest.raises(ProjectLocked):
        other.save_as(project.path)


def test_a_file_that_was_replaced_takes_no_more_changes(project, document, saved):
    try:
        saved.replace(project.path)
    except PermissionError:
        pytest.skip("this system does not let an open file be replaced")
    with pytest.raises(ProjectError, match="Save As"):
        ops.confirm(project, document, "/total")
    project.save_as(saved)
    assert project.review(document).text == INVOICE and ops.confirm(project, document, "/total")


def test_a_full_disk_loses_nothing(project, document):
    ops.confirm(project, document, "/total")
    with project.store.reading() as connection:
        connection.execute("PRAGMA max_page_count = 1")
    with pytest.raises(DiskFull), project.transaction():
        ops.edit_schema(project, schema(paid=None))
        ops.edit_text(project, document, 0, "", "x" * 100_000)
    assert (project.review(document).text, project.schema_source) == (INVOICE, schema())
    project.close()
    with Project.open(project.path) as again:
        assert again.review(document).status == "partly checked"


def test_untitled_projects():
    first, second = Project.untitled(), Project.untitled()
    populate(first, INVOICE)
    assert first.path != second.path and Project.recover() is None
    first.close()
    second.close()
    with Project.recover() as recovered:
        assert recovered.is_untitled and recovered.review(1).text == INVOICE
        assert Project.recover() is None


def test_save_as_carries_on_in_one_file(tmp_path):
    with Project.untitled() as project:
        untitled = project.path
        populate(project, INVOICE)
        inverse = ops.correct_to_typed(project, 1, "/total", "5")
        project.save_as(tmp_path / "named.deg")
        inverse.apply()
        remember_project(tmp_path / "gone.deg")
        remember_project(project.path)
    assert list(tmp_path.iterdir()) == recent_projects() == [tmp_path / "named.deg"]
    assert not list(untitled.parent.iterdir())
    with Project.open(tmp_path / "named.deg") as again:
        assert again.review(1).result["total"] == 108


def test_erasing_leaves_no_trace(project):
    populate(project, INVOICE, f"note: SECRET\n{'SECRET ' * 3000}", INVOICE)
    ops.rename_document(project, 2, "SECRET")
    ops.edit_text(project, 2, 6, "SECRET", "x")
    inverse = ops.correct_to_typed(project, 2, "/note", "SECRET")
    project.erase(2)
    assert not inverse.apply()
    assert [entry.id for entry in project.queries.documents()] == [1, 3]
    project.close()
    assert b"SECRET" not in project.path.read_bytes()


def test_any_string_survives(project):
    ops.edit_schema(project, source := schema(**{"\x00\udc80": {"type": "string"}}))
    ops.FileImport(project).add_file(Document(AWKWARD, AWKWARD), Path("a"), AWKWARD)
    ops.correct_to_typed(project, 1, "/\x00\udc80", AWKWARD)
    refill(project, 1)
    project.close()
    with Project.open(project.path) as again:
        review = again.review(1)
        assert {review.name, review.text, review.result["\x00\udc80"]} == {AWKWARD}
        assert review.origin.endswith(AWKWARD)
        assert again.schema_source == source and again.queries.documents("B \udc80")


def scan():
    word = Word((7, 8), Box(1, 0.1, 0.1, 0.2, 0.2), 0.5)
    pages = (Page(number=1, width=100, height=100, span=(0, 8)),)
    return Document("scan.png", "total: 5", (), FileKind.IMAGE, pages, (word,), source=b"\x89PNG")


def test_a_scan_keeps_its_geometry_through_edits(project):
    ops.edit_schema(project, schema())
    ops.add_documents(project, [scan()])
    ops.edit_text(project, 1, 0, "", "Hi\n")
    assert refill(project, 1).answers["/total"].confidence == 0.95 * 0.5
    assert project.original(1) == scan()
    assert project.placed_response(1).fields["/total"].boxes == (scan().words[0].box,)


def test_reviewing_while_a_worker_fills(project):
    ids, heard = populate(project, *[INVOICE] * 12, filled=False), set()
    project.subscribe(lambda changed: heard.update(changed or ()))
    with ThreadPoolExecutor(1) as pool:
        filling = pool.submit(list, FillAll(project, ScriptedEngine()).run())
        for document in ids:
            ops.correct_to_typed(project, document, "/total", str(document))
            project.queries.queue()
        filling.result()
    assert [project.review(document).result["total"] for document in ids] == ids == sorted(heard)
    assert {entry.status for entry in project.queries.documents()} == {"partly checked"}
