from pathlib import Path

import pytest

from deg_app.state.preferences import Appearance, Preferences
from deg_app.state.session import Session, SessionStore

SESSION = Session(Preferences(appearance=Appearance.DARK, zoom=2), Path("a.deg"), {"side": "00"})


def test_a_session_comes_back(session_file):
    SessionStore(session_file).save(SESSION)
    assert SessionStore(session_file).load() == SESSION


@pytest.mark.parametrize("spoilt", ["", "[]", '{"format": 1}', '{"format": "x"}'])
def test_a_damaged_file_means_the_defaults(tmp_path, spoilt):
    (tmp_path / "session.json").write_text(spoilt)
    assert SessionStore(tmp_path / "session.json").load() == Session()


def test_a_newer_releases_file_is_left_as_it_is(tmp_path):
    (tmp_path / "session.json").write_text('{"format": 2}')
    store = SessionStore(tmp_path / "session.json")
    store.save(store.load())
    assert store.path.read_text() == '{"format": 2}'
