import pytest
from PySide6.QtCore import Qt

from deg.documents import Box
from deg_app.dialogs.repair_table import RepairTableDialog

from ..scripted import Say
from ..test_access import check
from ..texts import NUMBER, STRING, array, record, schema

SCHEMA = schema(items=array(record(what=STRING, price=NUMBER)))
ROWS = [("Bolts", "4", "40.00"), ("Nuts", "3", "30.00"), ("Pins", "9", "7.50")]
LINES = [("Article", "Qty", "Cost"), *ROWS, ("Total", "", "77.50")]
TEXT = "Order 7\n\n" + "".join(f"{a:<12}{b:<8}{c}\n" for a, b, c in LINES)
WRONG = {"/items/0/what": Say("Bolts"), "/items/0/price": Say(4.0, "4", after="Bolts")}
RIGHT = [{"what": what, "price": float(price)} for what, _, price in ROWS]


def items(user):
    return user.workspace.current.review.result["items"]


def repair(user):
    user.press("Ctrl+R")
    check(dialog := user.dialog(RepairTableDialog))
    for box, name in zip(dialog.columns, ("what", "Leave out", "price"), strict=True):
        box.setCurrentText(name)
    user.click("Fill 3 Rows", dialog)
    user.come_back()


@pytest.fixture
def repaired(user):
    user.fill(TEXT, SCHEMA, WRONG)
    user.view.select_span((TEXT.index("Article"), len(TEXT)))
    repair(user)
    return user


def test_the_selected_lines_fill_all_the_rows_as_one_step(repaired):
    assert items(repaired) == RIGHT
    repaired.press("Ctrl+Z")
    assert items(repaired) == [{"what": "Bolts", "price": 4.0}]


def test_a_table_is_drawn_round_on_the_page(user, make_pdf, tmp_path):
    user.fill(TEXT, SCHEMA, WRONG)
    cells = [
        (60 + 120 * x, 100 + 16 * y, each)
        for y, line in enumerate(LINES)
        for x, each in enumerate(line)
    ]
    (tmp_path / "order.pdf").write_bytes(
        make_pdf([[(60, 50, "Order 7"), *(c for c in cells if c[2])]])
    )
    user.drop(user.window, [tmp_path / "order.pdf"])
    view = user.window.document.pages.view
    band = view.page_geometry.place(Box(1, 0.05, 0.09, 0.7, 0.22)).translated(-view.offset).toRect()
    user.qtbot.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=band.topLeft())
    user.qtbot.mouseMove(view.viewport(), band.bottomRight())
    user.qtbot.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, pos=band.bottomRight())
    repair(user)
    assert items(user) == RIGHT


def test_with_no_table_selected_it_says_what_to_do(user):
    user.fill(TEXT, SCHEMA, WRONG)
    user.view.select_span((0, 5))
    user.press("Ctrl+R")
    user.settle()
    assert "Select the table's lines" in user.words()


def test_several_rows_are_removed_as_one_step(repaired):
    repaired.click_field("/items/0/price")
    repaired.press("Shift+Down", "-")
    assert items(repaired) == RIGHT[2:]
    repaired.press("Ctrl+Z")
    repaired.click_field("/items/0/what")
    repaired.click_field("/items/2/what", Qt.KeyboardModifier.ControlModifier)
    repaired.press("Del")
    assert items(repaired) == RIGHT[1:2]


def test_each_line_of_a_wrapped_cell_is_highlighted(user):
    text = "Article      Cost\nHex bolts,   40.00\nzinc plated\n"
    wrapped = Say("Hex bolts, zinc plated", "Hex bolts,", support=("Article", "zinc plated"))
    user.fill(text, SCHEMA, {"/items/0/what": wrapped, "/items/0/price": Say(40.0, "40.00")})
    assert user.highlighted()["/items/0/what"] == "Hex bolts,zinc plated"
    assert [each.tag is not None for each in user.view.on_screen()] == [True, True, False]
