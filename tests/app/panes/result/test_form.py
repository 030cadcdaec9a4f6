import json

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QLabel

from deg.schema.plan import Problem

from ...scripted import Say
from ...texts import NUMBER, STRING, array, record, schema


def test_an_array_of_objects_is_a_table(user):
    assert user.form()[5:9] == [
        "po_number: not found (absent, 96%)",
        "line_items: 3 rows",
        "description | quantity | unit_price | amount",
        "description: Spiral dough mixer (filled, 97%) | quantity: 2 (filled, 97%)"
        " | unit_price: 615.00 (filled, 96%) | amount: 1230.00 (filled, 99%)",
    ]
    assert "19 of 20 filled · 2 to review · 1.2 s · CPU" in user.words()


def test_every_shape_of_schema_is_shown(user):
    shapes = schema(
        who=record(name=STRING),
        words=array(STRING),
        none=array(STRING),
        colours=array({"enum": ["red", "blue"]}),
        orders=array(record(id=STRING, sizes=array(NUMBER))),
        pair={"type": "array", "prefixItems": [STRING, NUMBER], "items": False},
    )
    script = {
        "/who/name": Say("Ann"),
        "/words/0": Say("up"),
        "/colours/0": Say("red"),
        "/orders/0/id": Say("A"),
        "/orders/1/id": Say("B"),
        "/orders/1/sizes/0": Say(7),
        "/orders/1/sizes/1": Say(8),
        "/pair/0": Say("x"),
        "/pair/1": Say(9),
    }
    user.fill("Ann up red A B 7 8 x 9", shapes, script)
    assert [row.removesuffix(" (filled, 97%)") for row in user.form()] == [
        *("who", "name: Ann"),
        *("words: 1 item", "1: up"),
        "none: none found",
        *("colours: 1 chosen", "✓: red"),
        *("orders: 2 rows", "id", "id: A", "id: B"),
        *("orders › sizes: 2 items", "2.1: 7", "2.2: 8"),
        *("pair", "1: x", "2: 9"),
    ]
    for pointer in script:
        user.click_field(pointer)
        assert user.workspace.selection.pointer == pointer


def test_a_long_table_scrolls_under_its_header(user):
    script = {f"/{number}/n": Say(f"r{number}.") for number in range(80)}
    user.fill(
        " ".join(say.value for say in script.values()), json.dumps(array(record(n=STRING))), script
    )
    table = user.window.result.form.views[-1]
    assert table.height() < user.window.result.form.height()
    for pointer in ("/79/n", "/40/n", "/0/n"):
        user.click_field(pointer)
        assert user.workspace.selection.pointer == pointer
        assert table.shown_row(table.indexAt(QPoint(60, 5))) == 0


def test_a_scalar_at_the_root_is_shown_and_can_be_selected(user):
    user.fill("It costs 12.", json.dumps(NUMBER), {"": Say(12)})
    assert user.form() == ["value: 12 (filled, 97%)"]
    user.click_field("")
    assert "“12”" in user.words(user.window.document.evidence)


def test_each_status_looks_different_without_colour(user):
    pictures = set()
    for status in ("filled", "absent", "doubtful", "unparsed", "missing"):
        value = "word" if status in ("filled", "doubtful") else None
        user.fill(f"word {status}", schema(a=STRING), {"/a": Say(value, "word", status=status)})
        assert f"({status.replace('unparsed', 'unclear')}, 97%)" in user.form()[0]
        image = user.window.result.form.views[0].grab().toImage()
        paper = image.pixel(0, 0)
        symbol = ((x, y) for x in range(32) for y in range(image.height()))
        pictures.add(frozenset(point for point in symbol if image.pixel(*point) != paper))
    assert len(pictures) == 5


def test_the_selected_field_shows_its_evidence_and_points_at_a_runner_up(user):
    user.click_field("/total")
    words = user.words(user.window.document.evidence)
    for expected in ("“1,987.32”", "thousands mark", "“TOTAL DUE”", "1656.10  ·  31%", "61%"):
        assert expected in words
    user.click("1656.10")
    assert user.text[slice(*user.workspace.selection.preview_span)] == "1,656.10"


def test_a_long_note_is_shown_whole(user):
    note = "Set date_order, " + "and then some more words " * 12
    user.fill("word", schema(a=STRING), {"/a": Say("word", notes=(note,))})
    user.click_field("/a")
    labels = user.window.document.evidence.findChildren(QLabel)
    shown = note.strip().replace("date_order", "the date order")
    [label] = [each for each in labels if each.text() == shown]
    assert label.height() >= label.heightForWidth(label.width()) > 2 * label.fontMetrics().height()


def test_keys_walk_the_form_and_go_to_what_needs_review(user):
    for key in ("Ctrl+2", *["Down"] * 8, "Right", "Down"):
        user.press(key)
    assert user.workspace.selection.pointer == "/line_items/1/quantity"
    visited = []
    for _ in range(3):
        user.press("F8")
        visited.append(user.workspace.selection.pointer)
    assert visited == ["/line_items/1/unit_price", "/total", "/line_items/1/unit_price"]
    user.press("Ctrl+C")
    assert QApplication.clipboard().text() == "86.5"


def test_one_key_copies_the_json_that_the_tab_shows(user):
    user.fill("a\0\ud83dé", schema(name=STRING), {"/name": Say("a\0\ud83dé")})
    user.press("F6")
    assert json.loads(QApplication.clipboard().text()) == {"name": "a\0\ud83dé"}
    pane = user.window.result
    pane.tabs.setCurrentIndex(2)
    assert pane.json.toPlainText() == QApplication.clipboard().text()
    pane.with_evidence.click()
    assert json.loads(pane.json.toPlainText())["fields"]["/name"]["span"] == [0, 4]


def test_problems_and_warnings_are_visible(user):
    user.backend.warnings = tuple(Problem(("extras",), f"skipped {n}") for n in range(3))
    user.fill("text", schema(["id"], id=STRING), {"/id": Say(None, status="missing")})
    for expected in ("needs a value for id", "extras: skipped 0", "Not valid: 1 problem"):
        assert expected in user.words()
    user.click("Show All")
    assert "skipped 2" in user.window.result.json.toPlainText()


def test_a_schema_error_is_shown_at_its_line_and_stops_the_fill(user):
    user.paste_over(user.editor, '{\n  "type": "object"\n  "properties": {}\n}')
    user.until(lambda: "Line 2: A comma is missing" in user.words())
    assert [each.cursor.blockNumber() for each in user.editor.extraSelections()] == [1]
    assert "The schema has changed" in user.words()
    user.press("Ctrl+Return")
    user.settle()
    assert "Fix the schema first" in user.words()
    assert len(user.backend.requests) == 1
    user.press("Ctrl+Z")
    user.until(lambda: "Out of date" not in user.words())


def test_tidying_the_schema_does_not_make_the_result_stale(user):
    before = user.workspace.schema.text
    user.press("Ctrl+3")
    user.click("Tidy")
    user.workspace.schema.check()
    assert user.workspace.schema.text != before
    assert "Out of date" not in user.words()


def test_every_empty_pane_says_what_to_do(clerk):
    user = clerk
    user.press("Ctrl+N")
    user.settle()
    assert "Add your documents" in user.words(user.window.document)
    assert "Paste or open a document" in user.words(user.window.result)
    user.press("Ctrl+3", "Ctrl+A", "Delete")
    user.until(lambda: "Add a document to pick them from" in user.words(user.window.result))
    assert "Type or paste a JSON Schema" in user.words(user.window.schema)
