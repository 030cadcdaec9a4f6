from itertools import combinations

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QShortcut, QWheelEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QLabel

LEFT = Qt.MouseButton.LeftButton


def drag(qtbot, view, start, end):
    qtbot.mousePress(view.viewport(), LEFT, pos=start)
    qtbot.mouseMove(view.viewport(), end)
    qtbot.mouseRelease(view.viewport(), LEFT, pos=end)


def press(qtbot, view, *keys):
    for each in keys:
        qtbot.keySequence(view, QKeySequence(each))


def dark_pixels(view, rect):
    image = view.viewport().grab(rect.toRect()).toImage()
    places = ((x, y) for x in range(image.width()) for y in range(image.height()))
    return sum(image.pixelColor(x, y).lightness() < 110 for x, y in places)


@pytest.mark.parametrize("zoom", [0.8, 2])
def test_a_highlight_lies_over_its_print(reader, zoom):
    reader.view.show_tags(False)
    reader.view.set_zoom(zoom)
    reader.view.reveal(reader.span("149.50"))
    reader.settle()
    [box] = next(e.boxes for e in reader.view.on_screen() if e.highlight.pointer == "/total")
    assert dark_pixels(reader.view, box) == dark_pixels(reader.view, box.adjusted(0, -9, 9, 9)) > 20


def test_clicks_name_the_field_of_a_highlight_or_tag(qtbot, reader):
    view, clicks = reader.view, []
    view.field_clicked.connect(clicks.append)
    for point in (
        reader.point("Tools"),
        view.on_screen()[0].tag.center().toPoint(),
        QPoint(400, 400),
    ):
        qtbot.mouseClick(view.viewport(), LEFT, pos=point)
    assert clicks == ["/seller", "/number", None]


def test_selecting_a_field_scrolls_to_it_or_its_runner_up(reader):
    reader.view.show_selection("/total")
    assert reader.sees("149.50")
    assert "Page 8 of 8" in [label.text() for label in reader.pane.findChildren(QLabel)]
    reader.view.show_selection("/total", preview_span=reader.span("part 4"))
    assert reader.sees("part 4")


def test_a_field_selected_while_hidden_is_there_when_shown(reader):
    reader.pane.hide()
    reader.view.show_selection("/total")
    reader.pane.resize(400, 200)
    reader.pane.show()
    assert reader.sees("149.50")


def test_tags_keep_off_the_print_and_can_be_hidden(reader):
    view = reader.view
    words = [reader.rect_of(word.span).adjusted(2, 3, -2, -3) for word in view.document.words]
    shown = view.on_screen()
    assert [each.is_short for each in shown] == [False, False]
    assert not any(each.tag.intersects(word) for each in shown for word in words)
    reader.pane.findChild(QCheckBox).click()
    assert [each.tag for each in view.on_screen()] == [None, None]


def test_a_dense_table_has_short_tags_that_never_overlap(reader):
    cells = [(60 + 75 * x, 80 + 13 * y, f"{x + 1}{y}.00") for y in range(8) for x in range(5)]
    reader.open([cells])
    reader.highlight(**{f"unit_price_{index}": cell[2] for index, cell in enumerate(cells)})
    reader.settle()
    crowded = next(each for each in reader.view.on_screen()[20:] if each.is_short).highlight.pointer
    for selection in (None, crowded):
        reader.view.show_selection(selection)
        shown = {each.highlight.pointer: each for each in reader.view.on_screen()}
        assert len(shown) == len(cells)
        assert not any(a.tag.intersects(b.tag) for a, b in combinations(shown.values(), 2))
        assert shown[crowded].is_short == (selection is None)


def test_a_correction_moves_only_its_own_tag(reader):
    reader.highlight(number="INV-0042", seller="Invoice")
    before = {each.highlight.pointer: each.tag for each in reader.view.on_screen()}
    reader.highlight(number="INV-0042", seller="today")
    after = {each.highlight.pointer: each.tag for each in reader.view.on_screen()}
    assert after["/number"] == before["/number"] and after["/seller"] != before["/seller"]


def test_dragging_selects_words_in_reading_order(qtbot, reader):
    spans, clicks = [], []
    reader.view.span_selected.connect(spans.append)
    reader.view.field_clicked.connect(clicks.append)
    drag(qtbot, reader.view, reader.point("Due"), reader.point("Tools"))
    assert reader.selected == "Tools Limited\nDue"
    assert (spans, clicks) == ([reader.span("Tools Limited\nDue")], [])
    press(qtbot, reader.view, "Ctrl+C")
    assert QApplication.clipboard().text() == "Tools Limited\nDue"
    QApplication.clipboard().clear()


def test_dragging_from_blank_paper_takes_what_is_inside(qtbot, reader):
    box = reader.rect("Due today").toRect()
    drag(qtbot, reader.view, box.bottomRight() + QPoint(30, 30), box.topLeft() + QPoint(-9, 3))
    assert reader.selected == "Due today"


def test_a_drag_held_below_the_view_scrolls_on_to_later_pages(qtbot, reader):
    qtbot.mousePress(reader.view.viewport(), LEFT, pos=reader.point("today"))
    qtbot.mouseMove(reader.view.viewport(), QPoint(300, 900))
    qtbot.waitUntil(lambda: "part 3" in reader.selected, timeout=60_000)
    qtbot.mouseRelease(reader.view.viewport(), LEFT, pos=QPoint(300, 900))
    assert reader.selected.startswith("today")


def test_a_double_click_selects_a_word(qtbot, reader):
    qtbot.mouseDClick(reader.view.viewport(), LEFT, pos=reader.point("Acme"))
    assert reader.selected == "Acme"


def test_words_can_be_selected_by_keyboard_alone(qtbot, reader):
    view = reader.view
    assert view.hasFocus() and view.accessibleName()
    view.show_selection("/seller")
    press(qtbot, view, "Right", "Shift+Left")
    assert reader.selected == "Acme Tools"
    assert "Acme Tools" in view.accessibleDescription()
    press(qtbot, view, "Down")
    assert reader.selected == "today"
    press(qtbot, view, "Down")
    assert reader.selected == "Terms" and reader.sees("Terms")
    press(qtbot, view, "Esc", "End")
    assert reader.selected is None and view.page_number == 8


def test_zoom_keys_come_before_the_windows_and_other_keys_do_not(qtbot, reader):
    view, heard = reader.view, []
    for keys in ("Ctrl+=", "Esc", "2"):
        QShortcut(QKeySequence(keys), reader.pane, lambda keys=keys: heard.append(keys))
    fitted = view.zoom
    press(qtbot, view, "Ctrl+=", "Ctrl+=", "Ctrl+=", "Ctrl+-", "Esc", "2")
    assert (view.zoom, heard) == (1, ["Esc", "2"])
    assert view.horizontalScrollBar().maximum() > 0
    press(qtbot, view, "Ctrl+0")
    assert view.zoom == fitted and view.horizontalScrollBar().maximum() == 0


def test_the_wheel_zooms_around_the_pointer(reader):
    view = reader.view
    view.reveal(reader.span("149.50"))
    at, width = reader.rect("149.50").center(), reader.rect("149.50").width()
    rest = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.ControlModifier, Qt.ScrollPhase(0), False)
    QApplication.sendEvent(
        view.viewport(), QWheelEvent(at, QPointF(), QPoint(), QPoint(0, 600), *rest)
    )
    assert reader.rect("149.50").width() > 1.7 * width
    assert (reader.rect("149.50").center() - at).manhattanLength() < 2


def test_pages_go_on_fitting_as_the_pane_is_resized(reader):
    reader.view.reveal(reader.span("part 5"))
    reader.pane.resize(500, 480)
    QApplication.processEvents()
    assert reader.view.page_geometry.rect(1).width() == reader.view.viewport().width() - 24
    assert reader.sees("part 5")


def test_nothing_is_left_of_a_closed_document(qtbot, reader):
    view = reader.view
    view.select_span(reader.span("Acme"))
    view.show_document(None)
    press(qtbot, view, "Right", "Ctrl+=")
    drag(qtbot, view, QPoint(50, 50), QPoint(90, 90))
    view.grab()
    assert view.on_screen() == [] and view.selected_span is None
