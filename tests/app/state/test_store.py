import errno
import json
import os

import pytest
from hypothesis import given

from deg_app.state.document import Document
from deg_app.state.examples import examples
from deg_app.state.store import Session, Store
from deg_app.state.workspace import Workspace

from ..texts import awkward_texts


def _saved(path, text="mine"):
    Store(path).save(Session(Workspace([Document(text)], text)))
    return path


@given(text=awkward_texts)
def test_any_text_comes_back_exactly(tmp_path_factory, text):
    workspace = Store(_saved(tmp_path_factory.getbasetemp() / "any.json", text)).load().workspace
    assert (workspace.current.text, workspace.schema.text) == (text, text)


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda text: text[:40], "is damaged"),
        (lambda text: "", "is damaged"),
        (lambda text: "[]", "is damaged"),
        (lambda text: text.replace('"current": 0', '"current": 7'), "is damaged"),
        (lambda text: text.replace('"seed": null', '"seed": "x"'), "is damaged"),
        (lambda text: text.replace('["mine"]', "[1]"), "is damaged"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "newer version"),
    ],
)
def test_an_unusable_file_is_set_aside_and_reported(session_file, spoil, why):
    for number in (1, 2):
        spoilt = spoil(_saved(session_file).read_text())
        session_file.write_text(spoilt)
        workspace = Store(session_file).load().workspace
        kept = session_file.with_name(f"session.kept-{number}.json")
        assert kept.read_text() == spoilt
        assert workspace.current.text == examples()[0].text
        [notice] = workspace.notices.all
        assert why in notice.text
        assert str(kept) in notice.text


def test_a_full_disk_leaves_the_last_save_whole(session_file, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    _saved(session_file)
    monkeypatch.setattr(os, "fsync", full)
    session = Session(Workspace([Document("newer")]))
    assert not Store(session_file).save(session)
    assert "No space left" in session.workspace.notices.all[0].text
    assert json.loads(session_file.read_text())["documents"][0]["text"] == ["mine"]
    assert list(session_file.parent.iterdir()) == [session_file]
