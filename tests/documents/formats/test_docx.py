import io

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import RGBColor
from PIL import Image

from deg.documents import read_document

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


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def read_paragraph(xml, word=None):
    word = word or docx.Document()
    word.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w', 'm')}>{xml}</w:p>"))
    return read_document(saved(word), name="a.docx")


RAISED, WHITE = '<w:vertAlign w:val="superscript"/>', '<w:color w:val="FFFFFF"/>'


@pytest.mark.parametrize(
    ("style", "note"),
    [
        ("<w:strike/>", "struck-out text"),
        ("<w:dstrike/>", "struck-out text"),
        ("<w:vanish/>", "hidden text"),
        (WHITE, "hidden text"),
        ('<w:highlight w:val="black"/>', "hidden text"),
        ('<w:color w:val="1f1f1f"/><w:shd w:val="clear" w:fill="1F1F1F"/>', "hidden text"),
    ],
)
def test_what_is_not_seen_is_left_out_with_a_note(style, note):
    document = read_paragraph(run("Rent ") + run("900 ", style) + run("950"))
    assert (document.text, document.notes) == (
        "Rent 950\n",
        (f"a.docx was read without its {note}.",),
    )


@pytest.mark.parametrize(
    "xml",
    [
        run("Rent", '<w:strike w:val="0"/><w:u w:val="single"/>'),
        run("Rent", '<w:highlight w:val="yellow"/>'),
        run("Rent", WHITE + '<w:highlight w:val="black"/>'),
        run("Rent", '<w:shd w:val="clear" w:fill="000000"/>'),
        '<w:pPr><w:shd w:val="clear" w:fill="003366"/></w:pPr>' + run("Rent", WHITE),
        "<w:r><w:pict/></w:r>" + run("Rent", WHITE),
        "<w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr>" + run("Rent"),
    ],
    ids=range(7),
)
def test_what_is_seen_is_kept(xml):
    document = read_paragraph(xml)
    assert (document.text, document.notes) == ("Rent\n", ())


def test_white_text_in_a_table_is_kept():
    word = docx.Document()
    word.add_table(1, 1).cell(0, 0).paragraphs[0].add_run("Item").font.color.rgb = RGBColor(
        255, 255, 255
    )
    assert read_document(saved(word)).text == "Item\n"


def test_styles_hide_strike_and_raise_unless_the_run_says_otherwise():
    word = docx.Document()
    word.styles.add_style("Old", WD_STYLE_TYPE.CHARACTER).font.strike = True
    word.styles.add_style("Note", WD_STYLE_TYPE.CHARACTER).font.superscript = True
    word.styles.add_style("Secret", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    word.styles.add_style("Aside", WD_STYLE_TYPE.PARAGRAPH).base_style = word.styles["Secret"]
    paragraph = word.add_paragraph("Rent ")
    for text, style in (("900", "Old"), ("950", None), ("2", "Note")):
        paragraph.add_run(text, style)
    word.add_paragraph("Ask for more. ", "Aside").add_run("Signed").font.hidden = False
    assert read_document(saved(word)).text == "Rent 950²\nSigned\n"


def field(data):
    return f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar></w:r>'


ENTRIES = '<w:listEntry w:val="France"/><w:listEntry w:val="Spain"/>'


@pytest.mark.parametrize(
    ("xml", "text"),
    [
        (run("240") + run("1", RAISED) + run("2", RAISED), "240¹²"),
        (run("21") + run("s", RAISED) + run("t", RAISED) + run(" May"), "21st May"),
        (run("CO") + run("2", '<w:vertAlign w:val="subscript"/>'), "CO₂"),
        (run("$49") + run("99", '<w:position w:val="10"/>'), "$49⁹⁹"),
        (
            "<m:oMath><m:sSup><m:e><m:r><m:t>10</m:t></m:r></m:e>"
            "<m:sup><m:r><m:t>3</m:t></m:r></m:sup></m:sSup></m:oMath>",
            "10³",
        ),
        ('<w:r><w:sym w:font="Symbol" w:char="F02D"/></w:r>' + run("20"), "-20"),
        (run("5 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g"), "5 µg"),
        (run("\uf0a3", '<w:rFonts w:ascii="Symbol"/>') + run("4"), "≤4"),
        ('<w:r><w:sym w:font="Wingdings 2" w:char="F052"/></w:r>' + run(" Yes"), "☒ Yes"),
        (run("¨", '<w:rFonts w:ascii="Wingdings"/>') + run(" No"), "☐ No"),
        ('<w:r><w:sym w:font="Calibri" w:char="2212"/></w:r>' + run("3"), "−3"),
        (field('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>'), "☒"),
        (field('<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>'), "☐"),
        (field(f'<w:ddList><w:result w:val="1"/>{ENTRIES}</w:ddList>'), "Spain"),
        (
            f'<w:r><mc:AlternateContent {MC} xmlns:e="urn:e"><mc:Choice><e:symEx e:char="2714"/>'
            "</mc:Choice><mc:Fallback><w:t>✔</w:t></mc:Fallback></mc:AlternateContent></w:r>",
            "✔",
        ),
        (field(f"<w:ddList>{ENTRIES}</w:ddList>"), "France"),
    ],
    ids=range(16),
)
def test_scripts_symbols_and_form_fields(xml, text):
    assert read_paragraph(xml).text == text + "\n"
