import json

import pytest
from PySide6.QtCore import Qt

from deg_app.dialogs.checks import ChecksDialog
from deg_app.dialogs.lookup import LookupDialog
from deg_app.dialogs.new_check import NewCheckDialog


@pytest.fixture
def dialog(reviewing):
    reviewing.press("Ctrl+5")
    reviewing.click("Checks…")
    return reviewing.dialog(ChecksDialog)


def listed(user, dialog):
    user.settle()
    items = map(dialog.checks.topLevelItem, range(dialog.checks.topLevelItemCount()))
    return [(e.text(0), e.text(1), e.checkState(0) is Qt.CheckState.Checked) for e in items]


def rules(user):
    return json.loads(user.workspace.schema.text).get("x-deg-checks")


def test_a_check_that_the_documents_obey_is_ticked_on_and_off(reviewing, dialog):
    offered = "No two records have the same number.", "3 of 3 documents"
    assert listed(reviewing, dialog) == [(*offered, False)]
    dialog.checks.setFocus()
    reviewing.press("Space")
    assert listed(reviewing, dialog) == [(*offered, True)]
    assert rules(reviewing) == ["unique(number)"]
    reviewing.press("Space")
    assert (listed(reviewing, dialog), rules(reviewing)) == ([(*offered, False)], None)


def test_a_check_is_built_without_typing_and_sends_its_fields_to_review(reviewing, dialog):
    user = reviewing
    user.click("New Check…", dialog)
    new = user.dialog(NewCheckDialog)
    assert "The sum of price in items = total. It holds in 0 of 3 documents." in user.words(new)
    user.click("Add Check", new)
    assert rules(user) == ["sum(items.price) == total"]
    answer = user.workspace.current.review.answers["/total"]
    assert answer.doubt == "The rows add up to 70.00; the total says 75.00."
    assert not user.workspace.stale_reason


def test_a_lookup_brings_a_column_and_is_one_undo_step(reviewing, dialog, tmp_path):
    user, before = reviewing, reviewing.workspace.schema.text
    (tmp_path / "orders.csv").write_text("Buyer;Order;Site\nAda;X-1;Leeds\nBo;X-2;York\n")
    user.click("Look Up in a List…", dialog)
    user.name_file(tmp_path / "orders.csv")
    lookup = user.dialog(LookupDialog)
    user.until(lookup.ok.isEnabled)
    assert (lookup.field.currentText(), lookup.column.currentText()) == ("po", "the column Order")
    lookup.brought["Buyer"].setCurrentText("Add as a new field")
    user.settle()
    user.click("Look Up", lookup)
    assert "Po is in your list “orders”, which gives Buyer." in dict.fromkeys(
        words for words, _, is_used in listed(user, dialog) if is_used
    )
    assert (user.field("/Buyer")[0], user.workspace.stale_reason) == ("Ada", None)
    user.click("Done", dialog)
    user.come_back()
    user.press("Ctrl+Z")
    assert (user.workspace.schema.text, user.workspace.project.lists.tables) == (before, {})


def test_a_file_that_is_no_list_is_explained(reviewing, dialog, tmp_path):
    (tmp_path / "empty.csv").write_text("Name\n")
    reviewing.click("Look Up in a List…", dialog)
    reviewing.name_file(tmp_path / "empty.csv")
    lookup = reviewing.dialog(LookupDialog)
    assert "empty.csv has no rows" in reviewing.words(lookup)
    assert not lookup.ok.isEnabled()
