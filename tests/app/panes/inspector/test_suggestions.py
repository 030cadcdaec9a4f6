import json

import pytest

from deg.documents import Document
from deg.project import Project
from deg.project import operations as ops

from ....explanation.scripted import ScriptedScorer
from .test_pane import PollingBackend, inspect, select_text, shown

TEXTS = {
    "a.txt": "total: 900\nbalance: 75.5\n",
    "b.txt": "total: 800\nbalance: 65.5\n",
    "c.txt": "total: 700\nbalance: 55.5\n",
    "d.txt": "total: 600\nbalance: 45.5\n",
    "e.txt": "total: 500\n",
    "blank.txt": " ",
}


@pytest.fixture
def analyst(launch, monkeypatch):
    """The model looks under the label that the description gives, or else under the name."""

    def features(_, leaf, label):
        described = leaf.description == label
        return {"label has the name": 2 * described + (leaf.name == label)}

    monkeypatch.setattr(ScriptedScorer, "_features", features)
    with Project.untitled() as project:
        ops.edit_schema(project, json.dumps({"properties": {"total": {"type": "number"}}}))
        ops.add_documents(project, [Document(name, text) for name, text in TEXTS.items()])
    user = launch(PollingBackend())
    user.inspector = user.window.inspector
    user.press("Shift+F5")
    user.settle()
    return user


def check(user, name, words):
    [document] = [e.id for e in user.workspace.project.queries.documents() if e.name == name]
    user.workspace.viewer.switch_to(document)
    user.workspace.selection.select("/total")
    at = user.text.index(words)
    user.services.reviewing.use_span((at, at + len(words)))
    user.services.filling.rescore_timer.timeout.emit()
    user.settle()


def test_a_fix_shows_its_effect_on_the_other_documents_before_it_is_applied(analyst):
    for name, words in (("b.txt", "65.5"), ("c.txt", "700"), ("a.txt", "75.5")):
        check(analyst, name, words)
    schema = analyst.workspace.schema.text
    told = inspect(analyst, "/total")
    card = analyst.words(analyst.inspector.suggestion)
    assert "Describe it as “balance”." in card
    assert "Here the model then gives 75.5 in place of 900" in card
    effect = "In 4 other documents it fixes 1 wrong value, breaks 1 right value and changes 1 other"
    assert effect in card
    assert told.splitlines()[1:4] == [
        "breaks total in c.txt: 700 → 55.5",
        "fixes total in b.txt: 800 → 65.5",
        "changes total in d.txt: 600 → 45.5",
    ]
    assert analyst.workspace.schema.text == schema

    analyst.click("Apply")
    analyst.settle()
    assert analyst.workspace.project.plan.leaves[0].description == "balance"
    assert not analyst.inspector.suggestion.isVisible()
    assert "in c.txt" not in shown(analyst)
    analyst.press("Ctrl+Z")
    assert analyst.workspace.schema.text == schema


def test_selected_text_gets_a_fix_with_no_correction(analyst):
    assert "If it is wrong, correct it" in inspect(analyst, "/total")
    assert not analyst.inspector.suggestion.isVisible()
    select_text(analyst, "75.5")
    analyst.press("Ctrl+Shift+I")
    analyst.settle()
    analyst.click("Apply")
    analyst.settle()
    assert analyst.field("/total") == (75.5, "accepted")


def test_an_edit_that_does_not_help_is_not_offered(analyst, monkeypatch):
    def features(_, leaf, label):
        return {"label has the name": leaf.name == label}

    monkeypatch.setattr(ScriptedScorer, "_features", features)
    check(analyst, "a.txt", "75.5")
    inspect(analyst, "/total")
    assert analyst.words(analyst.inspector.suggestion).startswith("No edit that was tried")
