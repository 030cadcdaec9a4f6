"""The tables and headings of Word, Excel, HTML and CSV files."""

import io
import zipfile

import docx
import openpyxl
import pytest
from docx.oxml import OxmlElement

from deg import limits
from deg.documents import DocumentError, read_document


def page(markup):
    return read_document(f"<!DOCTYPE html>{markup}".encode())


def saved(office_file):
    office_file.save(data := io.BytesIO())
    return data.getvalue()


def sheet(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def test_html_headers_merges_and_headings(tables_of):
    document = page(
        "<h2>Sales</h2><table><caption>By shop</caption><tr><td><th colspan=2>2025"
        "<tr><th>Shop<th>Plan<th>Actual<tr><td rowspan=2>North<br>Kendal<td>1<td>2<tr><td><td>3"
    )
    assert tables_of(document) == [
        [
            [None, "2025", "2025"],
            ["Shop", "Plan", "Actual"],
            ["North Kendal", "1", "2"],
            ["North Kendal", None, "3"],
        ]
    ]
    assert document.structure.tables[0].header(2, document.text) == "2025 Actual"
    assert document.structure.headings == ((0, 5),)


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<tr><td>Logo<tr><td><p>Dear Ada,<p>Hello", "Logo\nDear Ada,\n\nHello"),
        ("<tr><td>INVOICE<td>No: 5<br>Date: 1 May", "INVOICE\n\nNo: 5\nDate: 1 May"),
        (
            "<tr><th>Bill to<th>Ship to<tr><td>Ada<br>Leeds<td>Bo<br>York",
            "Bill to\nAda\nLeeds\n\nShip to\nBo\nYork",
        ),
    ],
)
def test_a_table_that_only_places_text_is_no_table(markup, text):
    document = page(f"<table>{markup}</table>")
    assert (document.text, document.structure.tables) == (text + "\n", ())


def test_items_that_share_one_row_are_rows_of_their_own(tables_of):
    items = "<td>Rods, long<br>and thin<br>Sand<td>4<br><br>2<td>80.00<br><br>20.00"
    document = page(f"<table><tr><th>Goods<th>Qty<th>Sum<tr>{items}<tr><td>Total<td><td>100.00")
    assert tables_of(document)[0][1:] == [
        ["Rods, long and thin", "4", "80.00"],
        ["Sand", "2", "20.00"],
        ["Total", None, "100.00"],
    ]


def test_a_mail_keeps_the_table_inside_its_layout(tables_of):
    inner = "<table><tr><th>Item<th>Sum<tr><td><table><td>Pens</table><td>9</table>"
    mail = f"Subject: Hi\nContent-Type: text/html\n\n<table><tr><td>Menu<td>{inner}</table>"
    assert tables_of(read_document(mail.encode())) == [[["Item", "Sum"], ["Pens", "9"]]]


def test_thousands_of_unclosed_font_tags_are_read():
    assert page("<font size=2>line<br>" * 6000 + "<p>End").text.split() == ["line"] * 6000 + ["End"]


def test_word_header_rows_merges_and_headings(tables_of):
    word = docx.Document()
    word.add_heading("Shops")
    table = word.add_table(3, 2)
    table.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
    table.cell(1, 0).merge(table.cell(2, 0))
    for place, text in {(0, 0): "Region", (0, 1): "Shop", (1, 0): "North"}.items():
        table.cell(*place).text = text
    table.cell(1, 1).text, table.cell(2, 1).text = "Kendal\nmarket", "Ripon"
    document = read_document(saved(word))
    assert document.text == "Shops\n\nRegion\tShop\nNorth\tKendal market\n\tRipon\n"
    assert tables_of(document)[0][2] == ["North", "Ripon"]
    assert (document.structure.tables[0].header_rows, document.structure.headings) == (1, ((0, 5),))


def test_a_word_file_of_endless_paragraphs_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_PARAGRAPHS", 100)
    data = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(saved(docx.Document()))) as old,
        zipfile.ZipFile(data, "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<w:body>", b"<w:body>" + b"<w:p/>" * 101))
    with pytest.raises(DocumentError, match="more paragraphs than the limit of 100"):
        read_document(data.getvalue())


def test_a_sheet_holds_titles_labels_and_several_tables(tables_of):
    book = sheet(
        ["Quarterly report"],
        ["Author", "Ada"],
        ["Region", "Shop", "Units"],
        ["North", "Kendal", 410],
        [None, "Hexham", 385],
        [],
        ["South", "Lewes", 520],
        [],
        ["Cost", "Amount"],
        ["Rent", 900],
    )
    book.active.merge_cells("A4:A5")
    book.active.freeze_panes = "A4"
    document = read_document(saved(book))
    shops, costs = tables_of(document)
    assert [row[0] for row in shops] == ["Region", "North", "North", "South"]
    assert costs == [["Cost", "Amount"], ["Rent", "900"]]
    assert [table.header_rows for table in document.structure.tables] == [1, None]


def test_a_csv_file_keeps_its_empty_cells(tables_of):
    document = read_document(b'Day,Out,In\n"Mon\nnoon",,5\nTue,7,\n', name="a.csv")
    assert tables_of(document) == [
        [["Day", "Out", "In"], ["Mon noon", None, "5"], ["Tue", "7", None]]
    ]
