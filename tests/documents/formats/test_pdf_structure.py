"""The tables, forms and furniture of PDFs."""

import io

import pytest
from pypdf import PdfWriter
from pypdf.generic import (
    ArrayObject,
    DecodedStreamObject,
    DictionaryObject,
    NameObject,
    RectangleObject,
    TextStringObject,
)

from deg.documents import read_document


@pytest.fixture
def read(make_pdf):
    """Places count from the top left. `paths` and `fields` are on the first page."""

    def read(*pages, paths="", fields=(), turn=0, xml=None):
        writer = PdfWriter(clone_from=io.BytesIO(make_pdf(pages)))
        page, content = writer.pages[0], DecodedStreamObject()
        content.set_data(
            f"q 1 0 0 -1 0 842 cm .5 w {paths} Q ".encode() + page.get_contents().get_data()
        )
        page.replace_contents(content)
        widgets = [writer.add_annotation(0, each).indirect_reference for each in fields]
        form = DictionaryObject({NameObject("/Fields"): ArrayObject(widgets)})
        writer.root_object[NameObject("/AcroForm")] = form
        page.rotate(turn)
        if xml:
            writer.add_attachment("factur-x.xml", xml.encode())
        writer.write(data := io.BytesIO())
        return read_document(data.getvalue())

    return read


def field(x, y, value, tip="", width=120):
    """A check box if the value is a boolean."""
    is_tick = isinstance(value, bool)
    names = {"/Subtype": "/Widget", "/FT": "/Btn" if is_tick else "/Tx"}
    names |= {"/AS": "/Yes" if value else "/Off"} if is_tick else {}
    texts = {"/T": f"{x} {y}", "/TU": tip} | ({} if is_tick else {"/V": value})
    widget = DictionaryObject({NameObject(key): NameObject(name) for key, name in names.items()})
    widget.update({NameObject(key): TextStringObject(text) for key, text in texts.items()})
    right = x + (10 if is_tick else width)
    widget[NameObject("/Rect")] = RectangleObject((x, 840 - y, right, 852 - y))
    return widget


def lines(xs, *rows, top=100, pitch=12):
    return [
        (x, top + pitch * at, text)
        for at, row in enumerate(rows)
        for x, text in zip(xs, row, strict=False)
        if text
    ]


def rules(xs, ys):
    down = [f"{x} {ys[0]} m {x} {ys[-1]} l" for x in xs]
    return " ".join(down + [f"{xs[0]} {y} m {xs[-1]} {y} l" for y in ys]) + " S "


@pytest.mark.parametrize("turn", [0, 90])
def test_ruled_cells_that_all_but_touch_stay_apart(read, tables_of, turn):
    rows = [["Item", "No", "Qty"], ["Staples", "310", "150"], ["Pens", "205", "3"]]
    paths = rules((49, 99.5, 117.2, 150), (90, 103, 115, 127))
    assert tables_of(read(lines((50, 100, 117.7), *rows), paths=paths, turn=turn)) == [rows]


@pytest.mark.parametrize(
    "paths",
    ["", rules((45, 95, 295, 400), (90, 103, 127, 139)), rules((45, 95, 295, 400), (90, 103, 200))],
    ids=["none", "grid", "columns"],
)
def test_a_wrapped_cell_is_one_span_with_a_box_for_each_line(read, paths):
    rows = [("Code", "Work", "Sum"), ("P-20", "Replace the ridge and re-", "480.00")]
    rows += [("", "point the stack"), ("P-21", "Clear gutters", "70.00")]
    document = read(lines((50, 100, 300), *rows), paths=paths)
    assert document.text.splitlines()[1:] == [
        "P-20\tReplace the ridge and repoint the stack\t480.00",
        "P-21\tClear gutters\t70.00",
    ]
    upper, lower = document.boxes(document.structure.tables[0].grid[1][1].span)
    assert upper.top < lower.top and upper.left == pytest.approx(lower.left, abs=0.002)


def test_a_statement_keeps_sparse_columns_and_amounts_on_a_last_line(read, tables_of):
    texts = lines((50, 130, 300, 400), ("Date", "Details", "Out", "In"))
    rows = [("01/03", "Card payment"), ("", "Corner Shop", "4.50"), ("02/03", "Pay", "", "900.00")]
    assert tables_of(read(texts + lines((50, 130, 340, 440), *rows, top=112)))[0][1:] == [
        ["01/03", "Card payment Corner Shop", "4.50", None],
        ["02/03", "Pay", None, "900.00"],
    ]


def test_a_currency_sign_goes_with_the_amount_after_it(read, tables_of):
    rows = [("", "", "2019", "", "2018"), *[("Sales", "$", "1,204", "$", "998")] * 2]
    document = read(lines((50, 200, 240, 268, 310), *rows))
    assert tables_of(document)[0][1] == ["Sales", "$ 1,204", "$ 998"]


def test_headers_over_groups_of_columns(read):
    rows = [("", "Plan", "Actual", "Plan", "Actual"), *[("Rent", "1", "2", "3", "4")] * 2]
    document = read([(230, 88, "2024"), (390, 88, "2025"), *lines((50, 200, 260, 360, 420), *rows)])
    (table,) = document.structure.tables
    assert [table.header(at, document.text) for at in (2, 3)] == ["2024 Actual", "2025 Plan"]


HEADER = ("Sample", "Site", "pH", "Nitrate")
FIRST = [HEADER, ("W-1", "Weir", "7.2", "3.1"), ("W-2", "Ford", "6.9", "4.8")]
XS = (50, 150, 300, 400)


@pytest.mark.parametrize("header", [[], [HEADER]])
def test_a_table_goes_on_over_a_page(read, tables_of, header):
    pages = [FIRST, [*header, ("W-3", "Lock", "", "0.9")]]
    footers = [(50, 810, f"River survey, sheet {number}") for number in (1, 2)]
    document = read(*([*lines(XS, *rows), foot] for rows, foot in zip(pages, footers, strict=True)))
    assert tables_of(document) == [[*map(list, FIRST), ["W-3", "Lock", None, "0.9"]]]
    furniture = [document.text[start:end] for start, end in document.structure.furniture]
    assert furniture == [text for *_, text in footers]


def test_a_new_title_starts_a_new_table(read):
    pages = ([(50, 70, title), *lines(XS, *FIRST)] for title in ("Spring round", "Autumn round"))
    assert len(read(*pages).structure.tables) == 2


def test_addresses_and_labels_side_by_side_are_no_table(read):
    rows = [("Acme Ltd", "Invoice no:", "123"), ("1 High St", "Date:", "2025-03-01")]
    rows += [("Leeds", "Due:", "2025-04-01")]
    assert read(lines((50, 300, 400), *rows)).structure.tables == ()


PEOPLE = {"Surname": "Byron", "Given name": "Ada", "Town": "Leeds"}


@pytest.mark.parametrize("offset", [-13, 10], ids=["above", "below"])
@pytest.mark.parametrize("is_typed", [True, False], ids=["fields", "flattened"])
def test_a_value_is_written_with_its_own_label(read, pairs_of, offset, is_typed):
    places = list(zip((100, 126, 152), PEOPLE.items(), strict=True))
    texts = [(50, y + offset, label, 7) for y, (label, _) in places]
    paths = " ".join(f"50 {y + 2} m 200 {y + 2} l S" for y, _ in places)
    if is_typed:
        document = read(texts, fields=[field(50, y, value) for y, (_, value) in places])
    else:
        document = read(texts + [(52, y, value) for y, (_, value) in places], paths=paths)
    assert pairs_of(document) == PEOPLE
    assert "Given name: Ada\n" in document.text


def test_labels_in_the_corners_of_boxes(read, pairs_of):
    places = list(zip((50, 200, 350), PEOPLE.items(), strict=True))
    texts = [(x, 98, label, 7) for x, (label, _) in places]
    texts += [(x + 40, 115, value) for x, (_, value) in places]
    document = read(texts, paths=rules((48, 198, 348, 498), (90, 120)))
    assert (pairs_of(document), document.structure.tables) == (PEOPLE, ())


def test_a_tool_tip_names_a_field_that_has_no_printed_label(read, pairs_of):
    fields = [field(50, 300, "X-17", "Permit number"), field(100, 100, "")]
    document = read([(50, 100, "Remarks")], fields=fields)
    assert pairs_of(document) == {"Remarks": "", "Permit number": "X-17"}


def test_a_blank_in_a_sentence_stays_in_it(read):
    texts = [(50, 100, "I agree to pay"), (150, 100, "every month.")]
    document = read(texts, fields=[field(115, 100, "$40", "Rent", width=30)])
    assert document.text.split() == ["I", "agree", "to", "pay", "$40", "every", "month."]


def test_fields_under_headers_are_a_table(read, tables_of):
    rows = [["Pens", "2", "9.00"], ["Ink", "1", "4.00"]]
    fields = [field(*each, width=95) for each in lines((50, 150, 250), *rows, top=115, pitch=14)]
    document = read(lines((50, 150, 250), ("Item", "Qty", "Sum")), fields=fields)
    assert tables_of(document) == [[["Item", "Qty", "Sum"], *rows]]


@pytest.mark.parametrize("is_drawn", [False, True], ids=["fields", "drawn"])
def test_ticks_have_their_question_and_option(read, choices_of, is_drawn):
    texts = [(50, 100, "Insured?"), (165, 100, "Yes"), (235, 100, "No")]
    texts += [(50, 140, "Kennel size"), (65, 155, "Small"), (65, 170, "Large")]
    boxes = [(150, 100, False), (220, 100, True), (50, 155, True), (50, 170, False)]
    paths = " ".join(
        f"{x} {y - 9} 10 10 re S " + f"{x + 2} {y - 7} m {x + 8} {y - 1} l S" * is_on
        for x, y, is_on in boxes
    )
    options = {"paths": paths} if is_drawn else {"fields": [field(*box) for box in boxes]}
    assert choices_of(read(texts, **options)) == [
        ("Insured?", "Yes", False),
        ("Insured?", "No", True),
        ("Kennel size", "Small", True),
        ("Kennel size", "Large", False),
    ]


def test_a_box_may_be_a_picture_but_a_solid_bullet_is_none(read, choices_of):
    def picture(x, y, is_ink):
        pixels = "".join("00" if is_ink(a, b) else "FF" for a in range(12) for b in range(12))
        return f"q 10 0 0 10 {x} {y - 9} cm BI /W 12 /H 12 /BPC 8 /CS /G /F /AHx ID {pixels}> EI Q "

    def is_edge(a, b):
        return bool({a, b} & {0, 11})

    paths = picture(150, 100, is_edge) + picture(50, 140, lambda a, b: True)
    paths += picture(220, 100, lambda a, b: is_edge(a, b) or abs(a - b) < 2)
    texts = [(50, 100, "Insured?"), (165, 100, "Yes"), (235, 100, "No"), (65, 140, "A point")]
    assert choices_of(read(texts, paths=paths)) == [
        ("Insured?", "Yes", False),
        ("Insured?", "No", True),
    ]


def test_a_grid_of_ticks_is_a_table(read, tables_of):
    texts = lines((50, 150, 190), ("Item", "Yes", "No"), ("Brakes work well now",), ("Horn",))
    boxes = [field(x, y, (x, y) == (150, 112)) for y in (112, 124) for x in (150, 190)]
    document = read(texts, fields=boxes)
    assert tables_of(document)[0][1:] == [["Brakes work well now", "☒", "☐"], ["Horn", "☐", "☐"]]
    assert document.structure.choices == ()


INVOICE = """<CrossIndustryInvoice xmlns="urn:example"><ExchangedDocument><ID>RE-7</ID>
<IssueDateTime><DateTimeString format="102">20250304</DateTimeString></IssueDateTime>
</ExchangedDocument><SupplyChainTradeTransaction><IncludedSupplyChainTradeLineItem>
<SpecifiedTradeProduct><Name>Pens</Name></SpecifiedTradeProduct><SpecifiedLineTradeDelivery>
<BilledQuantity>1.000</BilledQuantity></SpecifiedLineTradeDelivery>
</IncludedSupplyChainTradeLineItem></SupplyChainTradeTransaction></CrossIndustryInvoice>"""


def test_an_electronic_invoices_data_follows_its_pages(read, pairs_of, tables_of):
    document = read([(50, 100, "Rechnung")], xml=INVOICE)
    assert pairs_of(document) == {"Invoice number": "RE-7", "Invoice date": "2025-03-04"}
    assert tables_of(document) == [[["Description", "Quantity"], ["Pens", "1.000"]]]
    typed = {document.text[start:end]: value for (start, end), value in document.typed_values}
    assert (typed, document.attachments) == ({"2025-03-04": "2025-03-04", "1.000": 1}, ())


def test_items_that_a_page_has_in_a_table_are_not_written_twice(read):
    rows = [("Artikel", "Menge", "Betrag"), ("Pens", "1", "9,00"), ("Summe", "", "9,00")]
    text = read(lines(XS, *rows), xml=INVOICE).text
    assert (text.count("Pens"), text.count("RE-7")) == (1, 1)


@pytest.mark.parametrize("xml", [INVOICE[:200], "<other/>"])
def test_other_xml_is_passed_over(read, xml):
    assert read([(50, 100, "Rechnung")], xml=xml).text == "Rechnung\n"
