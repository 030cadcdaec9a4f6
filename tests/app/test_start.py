"""A first launch, and the user's first document after an example."""

import docx
import pytest
from PySide6.QtWidgets import QPushButton

from deg.forms import FormKind
from deg_app.dialogs.schema_proposal import ProposalDialog
from deg_app.state.examples import examples
from deg_app.widgets import clipboard

from .test_access import check

MAIL = "From: Ada Byron\nPhone: 020 7946 0958\nStart date: 3 March 2025\n\nPlease call me back."


def choose(user, title):
    buttons = user.window.findChildren(QPushButton)
    [button] = [each for each in buttons if each.isVisible() and each.accessibleName() == title]
    button.setFocus()
    user.press("Return")
    user.settle()


def paste(user, text):
    clipboard.put(text)
    user.press("Ctrl+V")
    user.settle()


def filled_texts(user):
    return [request.context_text for request, _ in user.backend.requests]


@pytest.fixture
def newcomer(launch):
    return launch(example=False)


def test_a_first_launch_asks_what_is_wanted_and_fills_nothing(newcomer):
    assert "What do you want to do?" in newcomer.words()
    assert filled_texts(newcomer) == []
    check(newcomer.window)
    newcomer.click("See an Example")
    newcomer.settle()
    assert newcomer.field("/invoice_number")[0] == "TVB-73052"
    newcomer.window.commands.files.new_project.trigger()
    assert "What do you want to do?" in newcomer.words()


def test_fill_my_form_opens_the_form_and_asks_for_documents(newcomer, tmp_path):
    form = docx.Document()
    for label in ("Name", "Town"):
        form.add_paragraph(f"{label}: ____________")
    form.save(tmp_path / "form.docx")
    choose(newcomer, "Fill my form")
    newcomer.name_file(tmp_path / "form.docx")
    assert newcomer.workspace.project.form.kind is FormKind.WORD
    assert "Add the documents to fill it from" in newcomer.words()


def test_for_a_spreadsheet_fields_are_proposed_and_the_whole_batch_is_filled(newcomer, tmp_path):
    (tmp_path / "in").mkdir()
    for name in "abc":
        (tmp_path / "in" / f"{name}.txt").write_text(f"{MAIL} {name}", "utf-8")
    choose(newcomer, "Pull fields into a spreadsheet")
    newcomer.drop(newcomer.window, [tmp_path / "in"])
    newcomer.click("Use These", newcomer.dialog(ProposalDialog))
    newcomer.come_back()
    assert "/phone" in newcomer.workspace.current.review.fields
    assert len(set(filled_texts(newcomer))) == 3
    assert newcomer.window.result.isAncestorOf(newcomer.window.focusWidget())


def test_write_a_schema_goes_to_the_editor(newcomer):
    choose(newcomer, "Write a schema")
    assert newcomer.editor.hasFocus()


def test_a_document_that_is_pasted_first_is_shown_beside_the_question(newcomer):
    paste(newcomer, MAIL)
    assert newcomer.view.isVisible()
    assert "What do you want from it?" in newcomer.words()
    assert "Example's Fields" not in newcomer.words()


@pytest.mark.parametrize(
    "keys",
    [
        ["Ctrl+2"],
        ["Ctrl+1"],
        ["Ctrl+1", "Ctrl+A"],
        ["Ctrl+1", "Ctrl+A", "Del"],
        ["Ctrl+N", "Ctrl+1"],
    ],
)
def test_a_pasted_mail_is_not_filled_against_the_example(user, keys):
    user.press(*keys)
    paste(user, MAIL)
    assert (user.text, filled_texts(user)) == (MAIL, [examples()[0].text])
    assert "What do you want from it?" in user.words()


def test_the_examples_fields_are_used_on_the_users_files_when_asked(user, folder):
    user.click_field("/total")
    user.press("1")
    user.drop(user.window, [folder])
    assert set(filled_texts(user)) == {examples()[0].text}
    user.click("Use the Example's Fields")
    user.settle()
    assert len(set(filled_texts(user))) == 4
    user.press("Ctrl+2")
    paste(user, MAIL)
    assert filled_texts(user)[-1] == MAIL
