import pytest

from deg.project import operations as ops
from deg_app.presentation.layouts import layout_lines
from deg_app.widgets.notice_strip import NoticeStrip

from ..project.scripted import span_of
from . import invoices


@pytest.fixture
def learns():
    return True


def correct_total(user):
    workspace = user.workspace
    span = span_of(user.text, "1,001.50")
    workspace.changes.perform(
        lambda: ops.correct_to_span(workspace.project, workspace.current.id, "/total", span)
    )
    user.settle()


def totals(user):
    project = user.workspace.project
    return [project.review(each.id).result["total"] for each in project.queries.documents()]


def test_a_correction_fixes_similar_documents_and_the_notice_shows_them(reviewing):
    reviewing.backend.requests.clear()
    reviewing.services.filling.rescore_timer.setInterval(10**8)
    correct_total(reviewing)
    assert "Fixed 2 similar documents." in reviewing.words()
    assert totals(reviewing) == [1001.5, 1002.5, 1003.5] and not reviewing.backend.requests
    [strip] = [each for each in reviewing.window.findChildren(NoticeStrip) if each.isVisible()]
    reviewing.click("Show", strip)
    reviewing.settle()
    assert reviewing.workspace.documents.listing.changed.total() == 2
    reviewing.press("Ctrl+L")
    assert "Learned 1 layout from 1 document" in reviewing.words()


def test_the_notices_undo_keeps_the_correction_and_the_menus_takes_it_back(reviewing):
    correct_total(reviewing)
    reviewing.press("Ctrl+PgDown")
    reviewing.settle()
    reviewing.click("Undo")
    reviewing.settle()
    assert totals(reviewing) == [1001.5, 75, 75] and "Fixed" not in reviewing.words()
    for expected in ([1001.5, 1002.5, 1003.5], [75, 75, 75]):
        reviewing.workspace.changes.history.undo()
        reviewing.settle()
        assert totals(reviewing) == expected
    assert "Fixed" not in reviewing.words()


def test_the_inspector_names_the_document_that_was_learned_from(reviewing):
    correct_total(reviewing)
    project = reviewing.workspace.project
    lines = layout_lines(project.review(2), "/total", lambda each: project.review(each).name)
    words = " ".join(each.text for each in lines)
    assert "laid out like “1.txt”" in words and "The model alone: 75" in words


def test_a_new_batch_keeps_the_layouts(reviewing, tmp_path):
    correct_total(reviewing)
    reviewing.press("Ctrl+Shift+N")
    reviewing.settle()
    (tmp_path / "4.txt").write_text(invoices.invoice(4), encoding="utf-8")
    reviewing.drop(reviewing.view.viewport(), [tmp_path / "4.txt"])
    assert totals(reviewing) == [1004.5]


def test_erasing_the_checked_document_restores_the_others(reviewing):
    correct_total(reviewing)
    reviewing.window.commands.files.erase.trigger()
    reviewing.click("Erase", reviewing.dialog())
    reviewing.come_back()
    assert totals(reviewing) == [75, 75] and "Fixed" not in reviewing.words()
