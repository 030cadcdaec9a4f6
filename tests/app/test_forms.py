"""From a blank form to the saved file."""

import json

import docx
import openpyxl
import pytest
from pypdf import PdfReader, PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, RectangleObject
from pypdf.generic import TextStringObject as Text
from PySide6.QtCore import QPoint, Qt

from deg.documents import Box, read_document
from deg_app.dialogs.save_form import SaveFormDialog
from deg_app.panes.schema.fields_model import FieldColumn
from deg_app.state import operations
from deg_app.state.examples import examples

from .scripted import Say, ScriptedBackend
from .test_access import check

LABELS = "Full name", "City", "Company"
LEFT = Qt.MouseButton.LeftButton


def read(request):
    """Sure of the name, and unsure of the city."""
    lines = dict(line.split(": ") for line in request.context_text.splitlines() if ": " in line)
    script = {f"/{key}": Say(None, status="absent") for key in ("full_name", "city", "company")}
    if "Name" in lines:
        script["/full_name"] = Say(lines["Name"])
    if "City" in lines:
        script["/city"] = Say(lines["City"], confidence=0.6)
    return script


def values_in(path):
    return {name: field.get("/V") or None for name, field in PdfReader(path).get_fields().items()}


@pytest.fixture
def blank(make_pdf, tmp_path):
    path, fields = tmp_path / "claim.pdf", ArrayObject()
    printed = [(60, 100 + 40 * n, f"{label}:") for n, label in enumerate([*LABELS, "Remarks"])]
    path.write_bytes(make_pdf([printed]))
    writer = PdfWriter(clone_from=path)
    for number, label in enumerate(LABELS):
        widget = {
            "/Subtype": NameObject("/Widget"),
            "/FT": NameObject("/Tx"),
            "/T": Text(label),
            "/TU": Text(label),
            "/DA": Text("/Helv 10 Tf 0 g"),
            "/Rect": RectangleObject((130, 738 - 40 * number, 400, 756 - 40 * number)),
        }
        fields.append(writer.add_annotation(0, widget).indirect_reference)
    writer.root_object[NameObject("/AcroForm")] = DictionaryObject({NameObject("/Fields"): fields})
    writer.write(path)
    return path


@pytest.fixture
def sources(tmp_path):
    (tmp_path / "ada.txt").write_text("Name: Ada Byron\nCity: Leeds\n")
    (tmp_path / "bob.txt").write_text("Name: Bob Kahn\nCity: York\n")
    return [tmp_path / "ada.txt", tmp_path / "bob.txt"]


def open_form(user, *paths):
    user.drop(user.window, paths)
    user.click("Fill This Form", user.dialog())
    user.come_back()
    user.settle()
    return user


@pytest.fixture
def filling(launch, blank, sources):
    """With the form filled from the first source."""
    return open_form(launch(ScriptedBackend(read)), blank, sources[0])


def place(pages, box):
    return (pages.page_geometry.place(box).center() - pages.offset).toPoint()


def click_box(user, pointer):
    pages = user.window.result.own_form.pages
    [box] = (each for each in pages.boxes if each.pointer == pointer)
    user.qtbot.mouseClick(pages.viewport(), LEFT, pos=place(pages, box.places[0]))
    user.settle()


def save(user, path, *ticks):
    user.click("Save Filled Form")
    dialog = user.dialog(SaveFormDialog)
    for name in ticks:
        getattr(dialog, name).setChecked(True)
    user.click("Save…", dialog)
    user.name_file(path)


def test_a_blank_form_can_still_be_read_as_a_document(user, blank):
    user.drop(user.window, [blank])
    check(dialog := user.dialog())
    assert "claim.pdf looks like a blank form" in user.words(dialog)
    user.click("Read It as a Document", dialog)
    user.come_back()
    assert user.names() == ["claim.pdf"]
    assert user.workspace.project.form is None


def test_opening_a_form_is_undone_in_one_step(user, blank):
    schema, text = user.workspace.schema.text, user.text
    open_form(user, blank)
    assert [*json.loads(user.workspace.schema.text)["properties"]] == [
        "full_name",
        "city",
        "company",
    ]
    assert "Add the documents to fill it from" in user.words()
    user.press("Ctrl+Z")
    user.settle()
    assert (user.workspace.schema.text, user.text) == (schema, text)
    assert "Save Filled Form" not in user.words()
    assert user.window.result.form.isVisible()


def test_a_box_is_clicked_and_its_correction_shows_in_the_form(filling):
    pages = filling.window.result.own_form.pages
    filling.until(lambda: pages.is_drawn)
    check(filling.window)
    tags = {box.pointer: box.figure for box in pages.boxes if box.figure}
    assert tags == {"/full_name": "97%", "/city": "60%"}
    click_box(filling, "/city")
    assert filling.workspace.selection.pointer == "/city"
    filling.press("E")
    filling.type("Hull")
    filling.press("Return")
    filling.settle()
    assert "Hull" in read_document(pages.document.source).text
    assert not any(box.needs_review for box in pages.boxes)
    filling.press("Up")
    assert filling.workspace.selection.pointer == "/full_name"


def test_a_doubtful_value_is_left_blank_and_named_unless_it_is_included(filling, tmp_path):
    save(filling, tmp_path / "out.pdf")
    assert values_in(tmp_path / "out.pdf") == {
        "Full name": "Ada Byron",
        "City": None,
        "Company": None,
    }
    assert "Left blank until reviewed: City." in filling.words()
    save(filling, tmp_path / "all.pdf", "include_doubtful", "flatten")
    assert not PdfReader(tmp_path / "all.pdf").get_fields()
    assert "Leeds" in read_document(tmp_path / "all.pdf").text


def test_a_text_that_does_not_fit_is_reported(filling, tmp_path):
    click_box(filling, "/company")
    filling.services.reviewing.type_value("Very Long Holdings " * 20)
    filling.settle()
    assert "Does not fit. Company" in filling.words()
    save(filling, tmp_path / "out.pdf")
    assert "Did not fit: Company." in filling.words()


def test_the_blank_form_is_never_written_over(filling, blank):
    before = blank.read_bytes()
    filling.services.exporter.save_forms(blank, None, include_doubtful=False, flatten=False)
    filling.settle()
    assert blank.read_bytes() == before
    assert "Nothing was saved" in filling.words()


def test_a_field_is_switched_off_and_a_constant_is_set_once(filling, tmp_path):
    fields = filling.window.schema.fields
    fields.setFocus()
    fields.show_field("/full_name", FieldColumn.FILL)
    filling.press("Return")
    fields.show_field("/company", FieldColumn.CONSTANT, edit=True)
    filling.type("Acme Ltd")
    filling.press("Return")
    filling.settle()
    filling.press("F5")
    filling.settle()
    assert [*filling.workspace.current.review.fields] == ["/city"]
    save(filling, tmp_path / "out.pdf")
    assert "Saved out.pdf" in filling.words()
    assert values_in(tmp_path / "out.pdf") == {
        "Full name": None,
        "City": None,
        "Company": "Acme Ltd",
    }
    click_box(filling, "/full_name")
    assert fields.field.name == "full_name"


def test_a_batch_is_saved_under_a_pattern_of_names(launch, blank, sources, tmp_path):
    user = open_form(launch(ScriptedBackend(read)), blank, *sources)
    assert "Group Them" in user.words()
    user.press("Ctrl+Shift+Return")
    check(dialog := user.dialog(SaveFormDialog))
    dialog.pattern.setText("{nobody}")
    assert not dialog.ok.isEnabled()
    dialog.pattern.setText("Claim {full_name}")
    user.click("Save…", dialog)
    (tmp_path / "out").mkdir()
    user.name_file(tmp_path / "out")
    names = {path.name: values_in(path)["Full name"] for path in (tmp_path / "out").iterdir()}
    assert names == {"Claim Ada Byron.pdf": "Ada Byron", "Claim Bob Kahn.pdf": "Bob Kahn"}
    assert "Saved 2 forms" in user.words()


def test_only_the_forms_that_were_not_yet_saved_are_saved(launch, blank, sources, tmp_path):
    user = open_form(launch(ScriptedBackend(read)), blank, *sources)
    (tmp_path / "out").mkdir()
    for scope, name in (("Only the one on screen", "a.pdf"), ("Only those not yet exported", "")):
        user.press("Ctrl+Shift+Return")
        dialog = user.dialog(SaveFormDialog)
        dialog.scope.setCurrentText(scope)
        dialog.include_doubtful.setChecked(True)
        user.click("Save…", dialog)
        user.name_file(tmp_path / "out" / name)
    names = sorted(values_in(path)["Full name"] for path in (tmp_path / "out").iterdir())
    assert names == ["Ada Byron", "Bob Kahn"]


def test_a_blank_that_is_drawn_becomes_a_field(filling):
    pages = filling.window.result.own_form.pages
    filling.click("Draw a Blank")
    start = place(pages, Box(1, 0.2, 0.248, 0.2, 0.248))
    filling.qtbot.mousePress(pages.viewport(), LEFT, pos=start)
    filling.qtbot.mouseMove(pages.viewport(), start + QPoint(200, 20))
    filling.qtbot.mouseRelease(pages.viewport(), LEFT, pos=start + QPoint(200, 20))
    filling.settle()
    assert pages.box_at((start + QPoint(100, 10)).toPointF()).pointer == "/remarks"
    assert filling.workspace.changes.history.undo_label == "Draw Blank"


def test_a_word_form_is_shown_and_saved(launch, sources, tmp_path):
    template = docx.Document()
    template.add_paragraph("Dear {{full_name}}, of {{city}}.")
    template.save(tmp_path / "letter.docx")
    user = open_form(launch(ScriptedBackend(read)), tmp_path / "letter.docx", sources[0])
    view = user.window.result.own_form.office
    assert view.isVisible()
    assert "Dear Ada Byron, of Leeds." in view.toPlainText()
    cursor = view.document().find("Lee")
    user.qtbot.mouseClick(view.viewport(), LEFT, pos=view.cursorRect(cursor).center())
    assert user.workspace.selection.pointer == "/city"
    assert "".join(each.cursor.selectedText() for each in view.extraSelections()) == "Leeds"
    user.press("Return")
    save(user, tmp_path / "out.docx")
    assert docx.Document(tmp_path / "out.docx").paragraphs[0].text == "Dear Ada Byron, of Leeds."


def test_the_form_is_there_after_a_restart(filling, launch):
    filling.close()
    user = launch(ScriptedBackend(read))
    assert "Ada Byron" in read_document(user.window.result.own_form.pages.document.source).text


def test_a_new_batch_keeps_the_form_and_another_schema_closes_it(filling):
    filling.press("Ctrl+Shift+N")
    filling.settle()
    assert (filling.workspace.project.form.name, filling.names()) == ("claim.pdf", [])
    operations.open_example(filling.workspace, examples()[0])
    filling.settle()
    assert filling.workspace.project.form is None
    filling.press("Ctrl+Z")
    filling.settle()
    assert len(filling.window.result.own_form.pages.boxes) == len(LABELS)
    assert "Save Filled Form" in filling.words()


def test_records_are_added_under_a_workbooks_own_rows(launch, sources, tmp_path):
    book = openpyxl.Workbook()
    for cells in (("Full name", "City"), ("Cy Young", "Bath"), ("Di Moss", "Ely")):
        book.active.append(cells)
    book.save(tmp_path / "list.xlsx")
    user = launch(ScriptedBackend(read))
    user.drop(user.window, [tmp_path / "list.xlsx"])
    check(dialog := user.dialog())
    user.click("Fill It as My Form", dialog)
    user.come_back()
    user.drop(user.window, sources)
    save(user, tmp_path / "out.xlsx", "include_doubtful")
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)
    assert rows[2:] == [("Di Moss", "Ely"), ("Ada Byron", "Leeds"), ("Bob Kahn", "York")]


def test_a_file_that_is_no_form_is_refused_with_the_reason_and_changes_nothing(user, sources):
    schema = user.workspace.schema.text
    user.services.forms.open(sources[0])
    user.settle()
    assert "ada.txt is not a PDF" in user.words()
    assert user.workspace.schema.text == schema


def test_a_document_that_is_dropped_later_can_join_the_record(filling, sources):
    filling.drop(filling.window, sources[1:])
    filling.click("Group Them")
    filling.settle()
    assert [*filling.workspace.current.sources.values()] == ["ada.txt", "bob.txt"]
