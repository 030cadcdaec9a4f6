import os
import sys

import pytest

from deg.project import state_folder
from deg_app.diagnostics import log


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mode bits")
def test_all_that_the_window_stores_is_for_the_owner_only(launch, session_file, monkeypatch):
    monkeypatch.setattr(log.faulthandler, "is_enabled", lambda: False)
    for name in ("enable", "disable"):
        monkeypatch.setattr(log.faulthandler, name, lambda *_: None)
    before = os.umask(0)
    try:
        with log.logging_to(state_folder()):
            log.logging.root.handlers[-1].doRollover()
            user = launch()
            user.paste_over(user.view, "My own text")
            user.services.save()
    finally:
        os.umask(before)
    stored = {session_file, *state_folder().rglob("*")}
    assert {"session.json", "deg-desk.log", "crash.log", "untitled"} <= {p.name for p in stored}
    assert not [path for path in stored if path.stat().st_mode & 0o077]
