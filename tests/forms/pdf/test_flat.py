import io

import pytest
from PIL import Image

from deg.documents import ocr
from deg.documents.geometry import Box
from deg.forms import FormError, is_blank_form, read_form
from deg.forms.pdf import add_blank, draw_page
from deg.forms.pdf.objects import put

from ..office.responses import types_in
from .building import HEIGHT, WIDTH, FormBuilder, fill, has_new_ink, stored


@pytest.fixture(scope="module")
def flat():
    form = FormBuilder()
    form.print(40, 40, "Name: ________________________")
    form.print(40, 80, "Start date (dd/mm/yyyy)")
    form.line(155, 93, 100)
    form.print(40, 120, "Insured?")
    for x, label in ((110, "Yes"), (170, "No")):
        form.frame(x, 122, 10, 10)
        form.print(x + 15, 120, label)
    form.frame(40, 160, 250, 34)
    form.print(44, 160, "Bank name", size=8)
    form.print(40, 222, "Sort code")
    for cell in range(6):
        form.frame(100 + 16 * cell, 220, 16, 18)
    for column, header in enumerate(["Item", "Amount"]):
        form.print(44 + 150 * column, 281, header)
        for row in range(3):
            form.frame(40 + 150 * column, 280 + 18 * row, 150, 18)
    form.print(40, 420, "Referee")
    form.line(40, 700, 530)
    return form.data()


TYPES = {
    "name": "string",
    "start_date": "date",
    "insured": "boolean",
    "bank_name": "string",
    "sort_code": "string",
    "rows": [{"item": "string", "amount": "number"}],
}


def test_lines_and_boxes_by_a_label_are_proposed(flat):
    assert types_in(flat) == TYPES
    assert is_blank_form(flat, "form.pdf")


def test_proposed_blanks_become_fields_that_stay_editable(flat):
    values = {"start_date": "2026-03-04", "insured": True, "sort_code": "12-34-56"}
    filled = fill(flat, values | {"rows": [{"item": "Oak"}]})
    assert stored(filled) == {
        "start_date": "04/03/2026",
        "insured": "/Yes",
        "sort_code": "123456",
        "rows_0_item": "Oak",
    }
    assert has_new_ink(flat, fill(flat, {"insured": False}, flatten=True), "/insured")


def test_a_drawn_blank_is_named_by_its_label(flat):
    box = Box(1, 85 / WIDTH, 418 / HEIGHT, 250 / WIDTH, 434 / HEIGHT)
    schema, pointer = add_blank(flat, read_form(flat, "form.pdf").schema, box)
    assert pointer == "/referee"
    assert has_new_ink(flat, fill(flat, {"referee": "Ida"}, schema), pointer, schema)
    assert add_blank(flat, schema, box, "Name", tick=True)[1] == "/name_2"
    with pytest.raises(FormError, match="too small"):
        add_blank(flat, schema, Box(1, 0.5, 0.5, 0.5, 0.6))


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_a_drawn_blank_is_upright_on_a_turned_page(rotation):
    form = FormBuilder()
    put(form.page, {"/Rotate": rotation})
    data = form.data()
    schema, pointer = add_blank(data, {}, Box(1, 0.1, 0.2, 0.4, 0.225), "Name")
    filled = fill(data, {"name": "Ida Maria Berg"}, schema, flatten=True)
    assert has_new_ink(data, filled, pointer, schema)


def test_an_invoice_with_spare_rows_is_no_blank_form():
    form = FormBuilder()
    for row in range(8):
        for column in range(3):
            form.frame(40 + 150 * column, 100 + 18 * row, 150, 18)
    for column, (header, cell) in enumerate([("Item", "Oak"), ("Qty", "2"), ("Amount", "40")]):
        form.print(44 + 150 * column, 101, header)
        form.print(44 + 150 * column, 119, cell)
    assert not is_blank_form(form.data(), "invoice.pdf")


@pytest.mark.skipif(not ocr.is_installed(), reason="needs OCR")
def test_a_tilted_scan_is_read_and_saved_as_a_pdf(flat):
    page = draw_page(flat, 1, 1300)
    picture = Image.frombytes("RGB", (page.width, page.height), page.data)
    picture.rotate(0.6, Image.Resampling.BICUBIC, fillcolor="white").save(
        scan := io.BytesIO(), "PNG"
    )
    schema = read_form(scan.getvalue(), "scan.png").schema
    assert [*schema["properties"]] == [*TYPES]
    filled = fill(scan.getvalue(), {"name": "Ida"}, schema)
    assert (filled.suffix, stored(filled)) == (".pdf", {"name": "Ida"})
