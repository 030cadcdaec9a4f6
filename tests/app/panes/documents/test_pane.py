from PySide6.QtCore import Qt

from ...invoices import invoice, read
from ...scripted import ScriptedBackend


def _arrange(user, words):
    menu = user.window.documents.sort_menu
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == words).trigger()
    user.settle()


def _filled(backend):
    return [request.context_text.split()[1] for request, _ in backend.requests]


def _start_held(user, folder):
    user.backend.gate.clear()
    user.services.importer.open([folder])
    user.until(lambda: len(user.names()) == 3 and user.backend.requests)


def test_the_list_is_searched_sorted_and_filtered(reviewing):
    user = reviewing
    _arrange(user, "Most doubtful first")
    assert user.names() == ["3.txt", "2.txt", "1.txt"]
    user.press("Shift+Return")
    _arrange(user, "Reviewed")
    assert user.names() == ["1.txt"]
    _arrange(user, "Every status")
    user.press("Ctrl+K")
    user.type("x-2")
    user.settle()
    user.press("Return")
    assert user.names() == [user.workspace.current.name] == ["2.txt"]
    about = user.window.documents.list.items.index(0).data(
        Qt.ItemDataRole.AccessibleDescriptionRole
    )
    assert about == "2 to review"


def test_the_queue_goes_worst_first_across_documents(reviewing):
    user, visited = reviewing, []
    user.press("F7")
    user.settle()
    for _ in range(4):
        user.press("Return")
        visited.append((user.workspace.current.name, user.workspace.selection.pointer))
    assert visited == [("3.txt", "/po"), ("2.txt", "/po"), ("1.txt", "/po"), ("1.txt", "/total")]
    user.settle()
    assert user.window.documents.queue.items.rowCount() == 3


def test_the_threshold_says_what_it_leaves_and_how_often_the_model_was_wrong(reviewing):
    user = reviewing
    user.click_field("/paid")
    user.press("Del")
    user.click_field("/number")
    user.press("Return", "Ctrl+T")
    user.settle()
    assert "Of those accepted: 1 of 2 (50%)" in user.words()
    user.press("Up")
    user.until(lambda: user.workspace.project.settings.threshold == 0.96)
    user.settle()
    assert "11 of 30 fields to review" in user.words()
    assert "Of those accepted: 0 of 1 (0%)" in user.words()


def test_the_grid_has_a_row_for_each_document_and_opens_its_cells(reviewing):
    user, cells = reviewing, reviewing.window.grid.cells
    user.press("Ctrl+G")
    user.until(lambda: cells.index(1, 1).data())
    assert [cells.index(1, column).data() for column in range(cells.columnCount())] == [
        *("2.txt", "N-2", "2025-03-14", "X-2", "no", "2 rows", "75.0")
    ]
    assert cells.index(1, 3).data(Qt.ItemDataRole.AccessibleDescriptionRole) == "the model's, 58%"
    user.press("Down", "Right", "Right", "Right", "Return")
    assert (user.workspace.current.name, user.workspace.selection.pointer) == ("2.txt", "/po")
    assert user.window.result.form.hasFocus()


def test_fill_all_takes_the_document_on_screen_first_and_pauses(clerk, folder):
    _start_held(clerk, folder)
    clerk.press("Ctrl+PgUp")
    clerk.until(lambda: _filled(clerk.backend)[-1] == "N-3")
    clerk.press("Ctrl+.")
    clerk.settle()
    assert "0 of 3 filled · paused" in clerk.words()
    clerk.backend.gate.set()
    clerk.click("Resume")
    clerk.settle()
    assert _filled(clerk.backend)[-3:] == ["N-3", "N-1", "N-2"]


def test_fill_all_goes_on_after_a_restart_and_past_a_bad_document(clerk, folder, launch):
    (folder / "2.txt").write_text(invoice(2) + "EXPLODE", "utf-8")
    _start_held(clerk, folder)
    clerk.close()
    user = launch(ScriptedBackend(read))
    statuses = [entry.status for entry in user.workspace.documents.listing.entries]
    assert statuses == ["to review", "failed", "to review"]
    assert "1 of 3 documents could not be filled" in user.words()
    user.press("Ctrl+PgDown")
    user.settle()
    assert "The fill failed. It exploded." in user.words()
