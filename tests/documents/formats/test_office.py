import datetime
import io

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image

from deg import limits
from deg.documents import DocumentError, read_document

MC = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'


def saved(file):
    data = io.BytesIO()
    file.save(data)
    return data.getvalue()


def test_word_headers_tables_lists_and_footers():
    word = docx.Document()
    word.sections[0].header.paragraphs[0].text = "Harbour Ltd"
    word.sections[0].footer.paragraphs[0].text = "VAT 123"
    word.add_paragraph("Due:\t\t1 May.  Thank you.")
    table = word.add_table(3, 3)
    for row, texts in zip(
        table.rows, [("Item", "Qty", "Sum"), ("Red\npens", "2", "9")], strict=False
    ):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    table.cell(2, 0).merge(table.cell(2, 1)).text = "Total"
    table.cell(2, 2).text = "9"
    for text in ("Pay", "Sign"):
        word.add_paragraph(text, "List Number")
    assert read_document(saved(word)).text == (
        "Harbour Ltd\n\nDue:\t1 May. Thank you.\n\nItem\tQty\tSum\nRed pens\t2\t9\nTotal\t\t9\n\n"
        "1. Pay\n2. Sign\n\nVAT 123\n"
    )


def test_word_changes_controls_and_text_boxes():
    def run(text, style=""):
        return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'

    box = f"<w:txbxContent><w:p>{run('Boxed')}</w:p></w:txbxContent>"
    word = docx.Document()
    word.element.body.insert(
        0,
        parse_xml(
            f"<w:p {nsdecls('w')} {MC}>{run('Rent ')}<w:del>{run('900')}</w:del>"
            f"<w:ins>{run('950')}</w:ins>"
            f"{run('secret', '<w:vanish/>')}<w:sdt><w:sdtContent>{run(' a month')}"
            "</w:sdtContent></w:sdt>"
            f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>"
            f"<w:sdtContent>{run('Click')}</w:sdtContent></w:sdt>"
            f"<w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
            "</mc:AlternateContent></w:r></w:p>"
        ),
    )
    assert read_document(saved(word)).text == "Rent 950 a month\n\nBoxed\n"


def test_a_scan_pasted_into_word_is_offered():
    word, png = docx.Document(), io.BytesIO()
    Image.new("L", (4, 4)).save(png, "PNG")
    word.add_picture(png)
    assert [each.data for each in read_document(saved(word)).attachments] == [png.getvalue()]


@pytest.mark.parametrize(
    ("value", "form", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (1234.5, "#,##0.00", "1234.50"),
        (-2.675, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "-$2.68"),
        (12, "#,##0.00\\ [$€-407]", "12.00 €"),
        (7, "_-[$£-809]* #,##0.00_-;\\-[$£-809]* #,##0.00_-", "£7.00"),
        (0.175, "0.0%", "17.5%"),
        (501, "00000", "00501"),
        (4000123412341234, "General", "4000123412341234"),
        (datetime.datetime(2025, 4, 3), "dd/mm/yyyy", "2025-04-03"),
        (datetime.datetime(2025, 4, 3, 9, 30), "dd/mm/yyyy hh:mm", "2025-04-03 09:30:00"),
        (datetime.timedelta(hours=37, minutes=30), "[h]:mm:ss", "37:30:00"),
        (True, "General", "TRUE"),
    ],
)
def test_excel_cells(value, form, shown):
    book = openpyxl.Workbook()
    book.active.append(["Value", value])
    book.active["B1"].number_format = form
    assert read_document(saved(book)).text == f"Value\t{shown}\n"


def test_excel_sheets():
    book = openpyxl.Workbook()
    for row in (
        [],
        [None, "Item", None, "Sum"],
        [],
        [None, "Pens", None, 9],
        [None, "All", None, "=D4"],
    ):
        book.active.append(row)
    book.create_sheet("Terms")["C9"] = "Net 30"
    hidden = book.create_sheet("Old")
    hidden["A1"], hidden.sheet_state = "stale", "hidden"
    document = read_document(saved(book), name="a.xlsx")
    assert document.text == "Sheet\nItem\tSum\nPens\t9\nAll\n\nTerms\nNet 30\n"
    assert "hidden sheet “Old”" in document.notes[0]
    assert "never calculated" in document.notes[1]


@pytest.mark.parametrize("limit", ["MAX_UNPACKED_BYTES", "MAX_CELLS", "MAX_CONTEXT"])
def test_limits(monkeypatch, limit):
    book = openpyxl.Workbook()
    book.active.append(range(20))
    monkeypatch.setattr(limits, limit, 10)
    with pytest.raises(DocumentError, match="limit"):
        read_document(saved(book))
