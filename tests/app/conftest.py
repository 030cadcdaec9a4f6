import logging
import time
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLabel, QLineEdit, QPushButton

from deg.documents import Document
from deg.project import Project
from deg.project import operations as ops
from deg_app.diagnostics.collector import collecting_here
from deg_app.services.app_services import AppServices
from deg_app.state.examples import examples
from deg_app.state.scratch import note_if_scratch
from deg_app.state.session import SessionStore
from deg_app.widgets import clipboard
from deg_app.widgets.throttle import Throttle
from deg_app.window import MainWindow

from . import invoices
from .scripted import ScriptedBackend


def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.qt_log_level_fail("WARNING"))
            # What the screenless platform says about itself.
            item.add_marker(pytest.mark.qt_log_ignore("This plugin does not support", extend=True))


@pytest.fixture(autouse=True)
def collection(qapp):
    with collecting_here():
        yield


class User:
    """Works the real window with keys, clicks and drops, and reads what it shows."""

    def __init__(self, qtbot, window, backend):
        self.qtbot, self.window, self.backend = qtbot, window, backend
        self.services, self.workspace = window.services, window.services.workspace
        self.view, self.editor = window.document.view, window.schema.editor

    @property
    def text(self):
        return self.workspace.current.text

    def until(self, condition, seconds=60):
        """Unlike `waitUntil`, this lets go of the interpreter, so that the worker gets to run."""
        deadline = time.monotonic() + seconds
        while True:
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            if condition():
                return
            assert time.monotonic() < deadline, f"still showing {self.words()}"
            time.sleep(0.002)

    def settle(self):
        timers = [
            t for each in self.window.findChildren(Throttle) for t in each.findChildren(QTimer)
        ]
        for _ in range(3):  # Layouts and repaints each take a turn of the loop.
            self.until(lambda: self.services.is_idle and not any(map(QTimer.isActive, timers)))

    def press(self, *presses):
        for keys in presses:
            self.qtbot.keySequence(QApplication.focusWidget(), QKeySequence(keys))

    def type(self, text):
        self.qtbot.keyClicks(QApplication.focusWidget(), text)

    def paste_over(self, editor, text):
        clipboard.put(text)
        if editor is self.editor:
            self.window.schema.show_tab(editor)
        editor.setFocus()
        self.press("Ctrl+A")
        self.press("Ctrl+V")

    def fill(self, text, schema, script):
        self.backend.script = script
        self.paste_over(self.editor, schema)
        self.paste_over(self.view, text)
        self.settle()

    def click(self, label, within=None):
        self.until(lambda: True)
        buttons = (within or self.window).findChildren(QPushButton)
        found = [each for each in buttons if each.isVisible() and label in each.text()]
        [button] = [each for each in found if each.text().strip() == label] or found
        self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)

    def click_field(self, pointer, held=Qt.KeyboardModifier.NoModifier):
        [(view, box)] = [(v, b) for v in self.window.result.form.views if (b := v.box_of(pointer))]
        self.qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, held, box.center())
        self.settle()

    def drop(self, widget, paths=(), text=None):
        data = QMimeData() if text is None else clipboard.packed(text)
        if paths:
            data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
        rest = (actions, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(widget, QDragEnterEvent(QPointF(5, 5), *rest))
        QApplication.sendEvent(widget, QDropEvent(QPointF(5, 5), *rest))
        self.settle()

    def words(self, within=None):
        """All that visible labels and buttons say."""
        widget = within or self.window
        found = [*widget.findChildren(QLabel), *widget.findChildren(QPushButton)]
        return "\n".join(each.text() for each in found if each.isVisible() and each.text())

    def form(self):
        """The form's rows, as a screen reader has them."""
        models = [view.cells for view in self.window.result.form.views]
        return [
            " | ".join(filter(None, (m.index(row, c).data() for c in range(m.columnCount()))))
            for m in models
            for row in range(m.rowCount())
        ]

    def highlighted(self):
        """For each highlight on screen, the text that Qt finds between its ends."""
        found = {}
        for placed in self.view.on_screen():
            for box in placed.boxes:
                ends = [
                    QPoint(round(x), round(box.center().y()))
                    for x in (box.left() + 3, box.right() - 3)
                ]
                positions = sorted(self.view.cursorForPosition(end).position() for end in ends)
                start, end = map(self.view.projection.offset, positions)
                found[placed.highlight.pointer] = (
                    found.get(placed.highlight.pointer, "") + self.text[start:end]
                )
        return found

    def dialog(self, kind=QDialog):
        """The dialog that is open, once it has the keyboard."""
        self.until(lambda: isinstance(QApplication.activeModalWidget(), kind))
        dialog = QApplication.activeModalWidget()
        dialog.activateWindow()
        self.until(dialog.isActiveWindow)
        return dialog

    def popup(self):
        return QApplication.activePopupWidget()

    def come_back(self):
        """With no window manager, nothing gives the keyboard back when a dialog closes."""
        self.settle()
        if QApplication.activeModalWidget() is None:
            self.window.activateWindow()
            self.until(self.window.isActiveWindow)

    def name_file(self, path):
        """Types it into the file dialog."""
        dialog = self.dialog(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        self.press("Return")
        self.come_back()

    def names(self):
        return [entry.name for entry in self.workspace.documents.listing.entries]

    def field(self, pointer):
        field = self.workspace.current.review.fields[pointer]
        return field.answer.value, field.state.value

    def close(self):
        self.window.close()
        self.services.close()


@pytest.fixture
def session_file(tmp_path):
    return tmp_path / "state" / "session.json"


def put_example(project):
    ops.edit_schema(project, examples()[0].schema)
    [document], _ = ops.add_documents(project, [Document("", examples()[0].text)])
    note_if_scratch(project, document, examples()[0].text)


@pytest.fixture
def learns():
    """Whether a correction reaches similar documents. The tests' invoices are all alike."""
    return False


@pytest.fixture
def launch(qtbot, session_file, caplog, learns, monkeypatch):
    """Each call starts the application afresh on the same saved state, or on the example."""
    users = []
    if not learns:
        monkeypatch.setattr("deg.memory.layouts.SAME_LAYOUT", 2)

    def launch(backend=None, files=(), settle=True, example=True):
        backend = backend or ScriptedBackend()
        services = AppServices(SessionStore(session_file), backend, files)
        project = services.workspace.project
        if example and project.is_untitled and not (project.plan or project.queries.first()):
            put_example(project)
            services.workspace.open(project)
        window = MainWindow(services)
        window.services.filling.refill_timer.setInterval(
            10**8
        )  # Or a slow machine would refill unasked.
        window.resize(1280, 800)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        users.append(User(qtbot, window, backend))
        window.services.start()
        if settle:
            users[-1].settle()
        return users[-1]

    yield launch
    for user in users:
        user.services.stop()
        user.close()
        user.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    QApplication.clipboard().clear()
    assert not [each for each in caplog.get_records("call") if each.levelno >= logging.WARNING]


@pytest.fixture
def user(launch):
    """With the models present, at the invoice example, filled."""
    return launch()


@pytest.fixture
def folder(tmp_path):
    """Three invoices."""
    (tmp_path / "in").mkdir()
    for number in (1, 2, 3):
        (tmp_path / "in" / f"{number}.txt").write_text(invoices.invoice(number), encoding="utf-8")
    return tmp_path / "in"


@pytest.fixture
def clerk(launch):
    """In an empty project that has the schema of those invoices."""
    with Project.untitled() as project:
        ops.edit_schema(project, invoices.SCHEMA)
    return launch(ScriptedBackend(invoices.read))


@pytest.fixture
def reviewing(clerk, folder):
    """At the first of them, with all three filled."""
    clerk.drop(clerk.view.viewport(), [folder])
    return clerk
