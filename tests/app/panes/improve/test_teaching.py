import random
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QCheckBox

from deg import registry
from deg.api.events import Progress
from deg.documents import Document
from deg.memory.storage import read_layouts
from deg.project import Project
from deg.project import operations as ops
from deg_app.services.backend import LocalBackend
from deg_app.services.teach_controller import ActiveTeaching

from ...texts import schema


def learn(user):
    user.press("Ctrl+Shift+L")
    user.settle()


def test_what_is_learned_is_used_by_fills_and_can_be_undone(author):
    learn(author)
    assert (
        "On 3 documents held aside, it scored 50% before training and 90% after" in author.words()
    )
    assert [case.gold["total"] for case in author.backend.lessons[0]] == [1001.5, 1002.5, 1003.5]
    assert (
        author.workspace.current.review.stale is None
        and author.workspace.documents.listing.due == 2
    )
    author.press("Shift+F5")
    author.settle()
    assert all(request.taught for request, _ in author.backend.requests[-3:])
    author.press("F9")
    author.until(lambda: "trained on 3 of these" in author.words())
    author.press("Ctrl+L", "Ctrl+Z")
    author.settle()
    assert "Trained on" not in author.words() and not author.backend.requests[-1][0].taught


def test_it_is_kept_only_if_it_is_better(author):
    author.backend.after = 0.4
    learn(author)
    assert "no better" in author.words() and author.workspace.project.taught is None
    assert "Measure's score differs" in author.words()
    for author.backend.after in (0.9, 0.7):
        learn(author)
    assert "The earlier training scored 90%, so that stays." in author.words()
    author.click("Keep the New One")
    assert author.workspace.project.taught.gain.after == 0.7


def test_reviewing_goes_on_during_deeper_teaching_which_can_be_cancelled(author):
    teaching, author.backend.is_held = author.services.teaching, True
    assert not teaching.can_tune
    teaching.start(is_deep=True)
    author.until(lambda: "Tuning the reader · " in author.words())
    author.backend.requests.clear()
    author.press("F5")
    author.until(lambda: author.backend.requests and not author.services.filling.run)
    author.click("Cancel", author.window.improve)
    author.settle()
    assert author.workspace.project.taught is None
    teaching.start(is_deep=True)
    author.window.improve.hide()
    author.backend.is_held = False
    author.settle()
    assert "The model is trained on your reviews." in author.words()


def test_the_time_left_goes_by_the_pace_of_tuning():
    run = ActiveTeaching(None, 1, True, Progress("Starting", None))
    for stage, done, now in (("Reading", 0.05, 0), ("Tuning", 0.1, 50), ("Tuning", 0.2, 80)):
        run.advance(Progress(stage, done), now)
    assert run.seconds_left == pytest.approx(240)


def test_it_is_exported_and_named_and_not_used_with_another_model(author, tmp_path):
    learn(author)
    author.click("Export…", author.window.improve)
    author.name_file(tmp_path / "taught")
    assert registry.read_taught(tmp_path / "taught").base == "deg-latest"
    author.click("Name as a Model…")
    author.dialog()
    author.type("invoices")
    author.press("Return")
    author.come_back()
    named = registry.find_model("invoices")
    assert named.adapter_file and len(read_layouts(named.taught[0]).exemplars) == 3
    author.services.apply(replace(author.workspace.preferences, model="invoices"))
    author.settle()
    assert "not used: it was taught on deg-latest, and the model is invoices." in author.words()
    assert author.backend.requests[-1][0].taught is None


def test_erasing_offers_to_forget_what_was_learned(author):
    learn(author)
    for is_forgotten in (False, True):
        author.window.commands.files.erase.trigger()
        dialog = author.dialog()
        assert dialog.findChild(QCheckBox).isChecked()
        dialog.findChild(QCheckBox).setChecked(is_forgotten)
        author.click("Erase", dialog)
        author.come_back()
        assert (author.workspace.project.taught is None) is is_forgotten


@pytest.mark.models
def test_the_real_model_learns_that_the_reference_is_the_shelf_mark(launch, engine):
    chance = random.Random(0)
    marks = [[f"{letter}-{chance.randrange(1000, 9999)}" for letter in "TK"] for _ in range(9)]
    with Project.untitled() as project:
        ops.edit_schema(project, schema(reference={"type": ["string", "null"]}))
        texts = (Document(shelf, f"Reference: {ticket}\nShelf: {shelf}") for ticket, shelf in marks)
        ids, _ = ops.add_documents(project, texts)
        for document, (_, shelf) in zip(ids[1:], marks[1:], strict=True):
            ops.correct_to_value(project, document, "/reference", shelf)
    user = launch(LocalBackend())
    user.press("F5")
    user.settle()
    assert user.field("/reference") == (marks[0][1], "accepted")
    learn(user)
    assert "Trained on 8 documents" in user.words()
    own = user.workspace.project.store.own_review(ids[0])
    assert own.result == {"reference": marks[0][1]}
