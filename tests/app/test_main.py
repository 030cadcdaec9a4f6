import json
import os
import subprocess
import sys

import pytest

from deg.project import Project
from deg_app.state.preferences import Preferences
from deg_app.state.session import Session, SessionStore

# Runs the real entry point, and closes the window when it is first drawn or has opened its files.
_PROBE = """
import json, sys
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QMainWindow

seen = {}

class Watch(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and isinstance(watched, QMainWindow) and not seen:
            seen["heavy"] = sorted({"torch", "transformers"} & set(sys.modules))
            QTimer.singleShot(0, lambda: finish(watched))
        return False

def finish(window):
    if window.services.workspace.current.name == "":
        return QTimer.singleShot(10, lambda: finish(window))
    seen["title"] = window.windowTitle()
    window.document.view.selectAll()
    window.document.view.copy()
    window.close()

application, watch = QApplication([]), Watch()
application.installEventFilter(watch)
from deg_app.main import main
status = main()
print(json.dumps(seen))
sys.exit(status)
"""


def _run(tmp_path, *arguments, **changes):
    environment = os.environ | {"DEG_DESK_STATE": str(tmp_path)} | changes
    return subprocess.run(
        [sys.executable, *arguments], env=environment, capture_output=True, text=True, timeout=300
    )


def test_the_window_is_drawn_before_torch_is_imported_and_exits_cleanly(tmp_path):
    (tmp_path / "note.txt").write_text("Invoice 17")
    SessionStore(tmp_path / "session.json").save(Session(Preferences(fill_on_arrival=False)))
    done = _run(tmp_path, "-c", _PROBE, str(tmp_path / "note.txt"))
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {"heavy": [], "title": "note.txt — DEG Desk"}
    assert "Traceback" not in done.stderr
    with Project.open(*(tmp_path / "untitled").iterdir()) as project:
        assert project.review(project.recall("current")).text == "Invoice 17"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_without_a_display_it_says_so(tmp_path):
    done = _run(tmp_path, "-m", "deg_app", DISPLAY="", WAYLAND_DISPLAY="", QT_QPA_PLATFORM="")
    assert done.returncode == 1
    assert "no display" in done.stderr


def test_nothing_slow_is_imported_with_the_window():
    script = "import sys, deg_app.window; print(*{'numpy', 'dateutil'} & {*sys.modules})"
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert not ran.stdout.strip()
