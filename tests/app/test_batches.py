"""Changed values, next week's batch, and the notices around them."""

import csv
import json
from dataclasses import replace
from email.message import EmailMessage

import pytest
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog

from deg.parsers.parsed_value import DateOrder
from deg.project import operations as ops
from deg.project.annotations import Key
from deg.project.value_changes import Cause, ValueChange
from deg_app.dialogs.export import ExportDialog
from deg_app.presentation.value_changes import change_words
from deg_app.state import operations
from deg_app.state.listing import Subset
from deg_app.widgets.banner import Banner

from . import invoices
from .invoices import invoice
from .scripted import Say


def banners(user):
    found = user.window.document.findChildren(Banner)
    return [each.label.text() for each in found if each.isVisible()]


def changes(user):
    rows = user.window.changes.rows
    across = range(rows.columnCount())
    return [[rows.index(row, n).data() for n in across] for row in range(rows.rowCount())]


def export(user, path, scope=None):
    user.press("Ctrl+Shift+E")
    dialog = user.dialog(ExportDialog)
    if scope:
        dialog.scope.setCurrentIndex(dialog.scope.findText(scope))
    user.press("Return")
    opened_in = user.dialog(QFileDialog).directory().path()
    user.name_file(path)
    with path.open(encoding="utf-8-sig") as file:
        return [row["file"] for row in csv.DictReader(file)], opened_in


@pytest.fixture
def edited(reviewing):
    """A new description has made the model take another text for each invoice's number."""
    user, schema = reviewing, json.loads(invoices.SCHEMA)
    schema["properties"]["number"]["description"] = "Our reference"

    def read(request):
        found = invoices.read(request)
        return found | {"/number": Say(found["/po"].value)}

    user.backend.script = read
    operations.replace_schema(user.workspace, json.dumps(schema))
    user.press("F5")
    user.settle()
    return user


def test_values_that_a_schema_edit_changed_are_listed_and_can_be_put_back(edited):
    user = edited
    user.click("1 value changed")
    assert changes(user) == [["1.txt", "number", "N-1", "X-1", "a schema edit", "accepted"]]
    assert "More may change: 2 documents to fill." in user.words()
    user.click("Fill All", user.window.changes)
    user.settle()
    assert "3 changed values in 3 documents" in user.words()
    user.press("Down")
    assert (user.workspace.current.name, user.workspace.selection.pointer) == ("2.txt", "/number")
    user.press("Shift+Down")
    user.click("Put Back")
    user.settle()
    assert [row[3] for row in changes(user)] == ["X-1", "N-2", "N-3"]
    assert user.field("/number") == ("N-3", "corrected")
    user.press("Ctrl+Z")
    user.settle()
    assert [row[3] for row in changes(user)] == ["X-1", "X-2", "X-3"]
    user.click("Clear List")
    user.settle()
    assert "No value has changed" in user.words()
    assert "values changed" not in user.words()


def test_the_list_filters_by_changed_values(edited):
    edited.workspace.documents.set_query(subset=Subset.CHANGED)
    edited.settle()
    assert edited.names() == ["1.txt"]
    assert "With changed values: 1 of 3" in edited.words()


def test_a_new_batch_keeps_the_settings_and_offers_only_the_folders_new_files(reviewing, folder):
    user = reviewing
    ops.choose_date_order(user.workspace.project, DateOrder.DMY)
    operations.set_threshold(user.workspace, 0.7)
    settings = user.workspace.project.settings
    (folder / "4.txt").write_text(invoice(4), "utf-8")
    user.press("Ctrl+Shift+N")
    user.settle()
    assert (user.names(), user.workspace.project.settings) == ([], settings)
    assert banners(user) == ["1 new file in in."]
    user.click("Add")
    user.settle()
    assert user.names() == ["4.txt"]
    assert user.field("/number")[0] == "N-4"


def test_ignored_files_and_forgotten_folders_are_not_offered(reviewing, folder, launch):
    (folder / "4.txt").write_text(invoice(4), "utf-8")
    reviewing.close()
    user = launch(reviewing.backend)
    user.click("Ignore")
    user.window.commands.files.add_new_files.trigger()
    user.settle()
    assert "hold no new files" in user.words()
    user.window.commands.files.forget_folders.trigger()
    (folder / "5.txt").write_text(invoice(5), "utf-8")
    user.close()
    assert banners(launch(user.backend)) == []


def test_an_export_takes_only_what_is_new_or_not_yet_exported(reviewing, folder, tmp_path):
    user, out = reviewing, tmp_path / "out"
    out.mkdir()
    assert export(user, out / "a.csv")[0] == ["1.txt", "2.txt", "3.txt"]
    user.click_field("/total")
    user.press("1")
    (folder / "4.txt").write_text(invoice(4), "utf-8")
    user.window.commands.files.add_new_files.trigger()
    user.settle()
    for subset, names in ((Subset.NEW, ["4.txt"]), (Subset.UNEXPORTED, ["1.txt", "4.txt"])):
        user.workspace.documents.set_query(subset=subset)
        user.settle()
        assert user.names() == names
    user.workspace.documents.set_query(subset=None)
    user.settle()
    assert export(user, out / "b.csv", "Only the 1 new document") == (["4.txt"], out.as_posix())
    assert export(user, out / "c.csv", "Only those not yet exported")[0] == ["1.txt"]


def test_an_exports_notice_opens_the_file_and_goes_at_the_next_document(
    reviewing, tmp_path, monkeypatch
):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url) or True)
    export(reviewing, tmp_path / "a.csv")
    reviewing.click("Open", reviewing.window.document.findChild(Banner))
    assert [url.toLocalFile() for url in opened] == [(tmp_path / "a.csv").as_posix()]
    export(reviewing, tmp_path / "b.csv")
    assert len(banners(reviewing)) == 1
    reviewing.press("Ctrl+PgDown")
    reviewing.settle()
    assert banners(reviewing) == []


def test_notices_wait_behind_the_newest_and_errors_stay(reviewing):
    user, notices = reviewing, reviewing.workspace.notices
    notices.error("a", "Broken")
    for words in ("One", "Two", "Three"):
        notices.info(words, words)
    notices.post(replace(notices.all[1], is_lasting=True))
    user.settle()
    assert banners(user) == ["Broken", "One"]
    user.click("2 More Notices")
    user.settle()
    assert banners(user) == ["Broken", "One", "Three", "Two"]
    notices.withdraw("One")
    user.press("Ctrl+PgDown")
    user.settle()
    assert banners(user) == ["Broken", "Two"]


def test_attachments_are_offered_only_over_their_own_mail(clerk, folder):
    for number in (2, 3):
        mail = EmailMessage()
        mail["From"], mail["Subject"] = "ada@example.org", f"Invoice {number}"
        mail.set_content("Here it is.")
        mail.add_attachment(invoice(number + 5), filename=f"bill{number}.txt")
        (folder / f"{number}.txt").unlink()
        (folder / f"{number}.eml").write_bytes(bytes(mail))
    clerk.drop(clerk.window, [folder])
    assert banners(clerk) == ["2.eml and 1 other have attachments."]
    more = "There are more in 1 other document."
    for shown in ([f"Attached: bill2.txt. {more}"], [f"Attached: bill3.txt. {more}"], []):
        clerk.press("Ctrl+PgDown")
        clerk.settle()
        assert banners(clerk) == shown
    clerk.press("Ctrl+PgDown")
    clerk.click("Open All as Documents")
    clerk.settle()
    assert clerk.names()[3:] == ["2.eml > bill2.txt", "3.eml > bill3.txt"]
    assert len(clerk.workspace.documents.listing.new) == 5


def test_a_changed_value_in_a_group_is_shown_and_put_back_there(edited):
    user = edited
    user.press("Shift+F5")
    user.settle()
    operations.group_documents(user.workspace, ops.group_by_folder)
    user.settle()
    user.press("Ctrl+Shift+H", "Down")
    assert (len(user.workspace.current.sources), user.workspace.selection.pointer) == (3, "/number")
    user.click("Put Back")
    user.settle()
    assert user.field("/number") == ("N-2", "corrected")


@pytest.mark.parametrize(
    ("before", "after", "shown"),
    [
        (12, "12", ("12", '"12"')),
        (None, "not found", ("null", '"not found"')),
        ("a b", "a  b", ('"a b"', '"a··b"')),
        (f"{'a' * 400}1", f"{'a' * 400}2", tuple(f"{'a' * 149}…{'a' * 148}{n}" for n in "12")),
    ],
)
def test_two_different_values_never_look_the_same(before, after, shown):
    change = ValueChange(1, Key("/a", ()), before, after, Cause.SCHEMA)
    assert change_words("a.txt", change)[2:4] == shown
