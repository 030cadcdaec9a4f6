import json
from dataclasses import replace
from itertools import combinations

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from deg_app.state.preferences import Appearance

from ...scripted import INVOICE, Say
from ...texts import NUMBER, STRING, array, record, schema


def _x(user, text):
    at = user.text.index(text)
    return user.view.cursorRect(user.view.cursor_over((at, at))).left()


def _assert_tags_cover_nothing(user):
    view = user.view
    tags = [each.tag for each in view.on_screen() if each.tag]
    assert tags
    assert not any(a.intersects(b) for a, b in combinations(tags, 2))
    block = view.firstVisibleBlock()
    while block.isValid():
        corner = view.blockBoundingGeometry(block).translated(view.contentOffset()).topLeft()
        if corner.y() > view.height():
            break
        for number in range(block.layout().lineCount()):
            line = block.layout().lineAt(number).naturalTextRect().translated(corner)
            assert not any(tag.intersects(line) for tag in tags)
        block = block.next()


def test_every_value_is_highlighted_and_tagged_with_its_name_and_confidence(user):
    expected = {at: say.text or str(say.value) for at, say in INVOICE.items() if say.value}
    assert user.highlighted() == expected
    tags = {
        e.highlight.pointer: (e.highlight.name, e.highlight.confidence, e.highlight.sign)
        for e in user.view.on_screen()
        if e.tag
    }
    assert tags.keys() == expected.keys()
    assert tags["/invoice_number"] == ("invoice_number", "98%", "")
    assert tags["/total"] == ("total", "61%", "!")
    _assert_tags_cover_nothing(user)


@pytest.mark.parametrize("width", [900, 1280])
def test_crowded_and_overlapping_tags_cover_nothing(user, width):
    user.window.resize(width, 800)
    names = [f"a_rather_long_name_{number}" for number in range(24)]
    script = {
        f"/{name}": Say("x", span=(n // 2 * 4, n // 2 * 4 + 3 + n % 2 * 4))
        for n, name in enumerate(names)
    }
    user.fill("abc " * 90, schema(**dict.fromkeys(names, STRING)), script)
    assert sum(bool(each.tag) for each in user.view.on_screen()) == len(names)
    _assert_tags_cover_nothing(user)
    user.press("Ctrl+=")
    user.settle()
    _assert_tags_cover_nothing(user)


@pytest.mark.parametrize(
    ("before", "value"),
    [
        ("😀👨‍👩‍👧𝒜 ", "A-17"),
        ("one\r\ntwo\r\n\r\nthree ", "A-17"),
        ("\ufeff\0 \ud83d \u2028 ", "A-17"),
        ("請求書番号\r\n宛先 ", "山田太郎"),
        ("חשבונית עבור ", "דנה לוי"),
        ("فاتورة باسم ", "ليلى حسن"),
    ],
    ids=["emoji", "crlf", "unshowable", "cjk", "hebrew", "arabic"],
)
def test_a_highlight_lies_on_its_own_characters(user, before, value):
    user.fill(f"{before}{value} {before}", schema(name=STRING), {"/name": Say(value)})
    assert user.highlighted() == {"/name": value}


def test_clicking_a_tag_or_a_highlight_selects_its_field(user):
    for pointer, part in (("/tax", "tag"), ("/line_items/1/quantity", "box")):
        [placed] = [each for each in user.view.on_screen() if each.highlight.pointer == pointer]
        point = (placed.tag if part == "tag" else placed.boxes[0]).center().toPoint()
        user.qtbot.mouseClick(user.view.viewport(), Qt.MouseButton.LeftButton, pos=point)
        user.settle()
        assert {view.selection for view in user.window.result.form.views} == {pointer}


@pytest.mark.parametrize("ending", ["\r\n", " "], ids=["lines", "one paragraph"])
def test_a_field_far_down_a_large_document_is_revealed_without_laying_out_the_rest(user, ending):
    lines = [f"Entry R{number:04} " + "and so on. " * 8 for number in range(2000)]
    script = {f"/{number}": Say(f"R{number:04}") for number in range(2000)}
    user.fill(ending.join(lines), json.dumps(array(STRING)), script)
    assert len(user.view.text_layout.highlights.all) == 2000
    for number in (1500, 1999, 3):
        user.click_field(f"/{number}")
        [placed] = [
            each for each in user.view.on_screen() if each.highlight.pointer == f"/{number}"
        ]
        assert user.view.viewport().rect().contains(placed.tag.united(placed.boxes[0]).toRect())
        assert user.highlighted()[f"/{number}"] == f"R{number:04}"
    document = user.view.document()
    blocks = [document.findBlockByNumber(number) for number in range(document.blockCount())]
    assert (
        sum(block.length() for block in blocks if block.layout().lineCount()) < len(user.text) / 5
    )


def test_editing_moves_highlights_drops_broken_ones_and_marks_the_result_stale(user):
    user.type("Copy of ")
    inside = user.text.index("TVB-73052") + 3
    user.view.setTextCursor(user.view.cursor_over((inside, inside)))
    user.press("Delete")
    user.settle()
    assert user.highlighted()["/customer"] == "Okafor & Lind Patisserie"
    assert "/invoice_number" not in user.highlighted()
    assert "The text has changed" in user.words()
    for _ in range(3):
        user.press("Ctrl+Z")
    user.settle()
    assert user.highlighted()["/invoice_number"] == "TVB-73052"
    assert "Out of date" not in user.words()


def test_tables_of_tabs_line_up_whatever_their_cells(user):
    text = "Name\tAlpha\nA very much longer name than the others\tBravo\n語\tCharlie"
    user.fill(text, schema(name=STRING), {"/name": Say("Bravo")})
    assert _x(user, "Alpha") == _x(user, "Bravo") == _x(user, "Charlie")


def test_tables_of_spaces_line_up_and_scroll_rather_than_wrap(user):
    text = "\n".join(
        f"{name:<12}{'.' * 130}   {end}" for name, end in (("WWW", "17"), ("iii", "28"))
    )
    user.fill(text, json.dumps(array(record(n=NUMBER))), {"/0/n": Say(17), "/1/n": Say(28)})
    assert _x(user, "17") == _x(user, "28") > user.view.width()
    user.click_field("/1/n")
    [last] = [each.boxes[0] for each in user.view.on_screen() if each.highlight.pointer == "/1/n"]
    assert user.view.viewport().rect().contains(last.toRect())


def test_markup_is_shown_as_it_is_written(user):
    markup = '<b>x</b><img src="a.png">'
    user.fill(markup, schema(**{"<i>n</i>": STRING}), {"/<i>n<~1i>": Say(markup, notes=(markup,))})
    user.click_field("/<i>n<~1i>")
    assert user.view.toPlainText() == markup
    assert markup in user.words(user.window.document.evidence)
    labels = user.window.findChildren(QLabel)
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}
    tip = user.window.result.form.views[0].cells.index(0, 0).data(Qt.ItemDataRole.ToolTipRole)
    assert "&lt;img" in tip
    assert "<img" not in tip


def test_another_appearance_keeps_the_documents_font(user):
    services = user.window.services
    services.apply(replace(services.workspace.preferences, zoom=3))
    font = user.view.font()
    for appearance in (Appearance.DARK, Appearance.LIGHT):
        services.apply(replace(services.workspace.preferences, appearance=appearance))
        user.settle()
        assert user.view.font() == font
