"""The samples were saved by LibreOffice 7.4, each set from one source. The HEIC is libheif's."""

import io
import zipfile
from pathlib import Path

import pytest

from deg import limits
from deg.documents import DocumentError, FileKind, ocr, read_document, render_page

SAMPLES = Path(__file__).parent / "samples"
LETTER = """Harbour Ltd

Invoice 2041
Customer:\tZoë Müller, Łódź, Москва, 東京 😀
Total: £240¹
Due in April

White on blue
CO₂ ≤ 5, see the terms
Paid ☒Sent ☐
1. First
2. Second

Item\tOut\tIn
Paper recycled\t310\t150
Refund\t\t20
Balance\t\t170

Plan: Gold

North\tLeeds\t4
\tYork\t5

Inside

Left

Net\t10
Tax\t2

Thank you

In a box

Before tax

VAT GB 123
"""


def merges(document):
    return [
        (cell.words(document.text), cell.rows, cell.columns)
        for table in document.structure.tables
        for cell in table.cells
        if cell.rows * cell.columns > 1
    ]


def repacked(name, part, change):
    packed = io.BytesIO()
    with zipfile.ZipFile(SAMPLES / name) as old, zipfile.ZipFile(packed, "w") as new:
        for each in old.namelist():
            new.writestr(each, change(old.read(each).decode()) if each == part else old.read(each))
    return packed.getvalue()


@pytest.mark.parametrize("kind", [FileKind.DOC, FileKind.ODT, FileKind.RTF])
def test_a_letter_reads_the_same_in_each_format(kind):
    document = read_document(SAMPLES / f"letter{kind.suffixes[0]}")
    # LibreOffice saves no check boxes in RTF.
    expected = LETTER.replace("☒Sent ☐", "Sent") if kind is FileKind.RTF else LETTER
    assert (document.kind, document.text) == (kind, expected)
    assert document.notes[0].endswith("struck-out text, tracked deletions and hidden text.")
    assert merges(document) == [("Balance", 1, 2), ("North", 2, 1)]
    assert [document.text[slice(*span)] for span in document.structure.headings] == ["Invoice 2041"]


@pytest.mark.parametrize("name", ["white.doc", "white.odt", "white.rtf"])
def test_white_text_is_left_out_only_on_white_paper(name):
    assert "\nSeen\nWhite on blue\n" in read_document(SAMPLES / name).text


@pytest.mark.parametrize("name", ["orders.xls", "orders.ods"])
def test_a_workbook_gives_what_it_shows_with_typed_values(name):
    document = read_document(SAMPLES / name)
    assert document.text.splitlines() == [
        "Item\tPrice\tShare\tDay\tPaid\tTime",
        "Paper\t£1234.50\t20%\t2025-04-03\tTRUE\t09:30",
        "Ink 240¹\t-$2.68\t40%\t2025-04-03 14:05:00\tFALSE\t30:00:00",
        "Pens",
        "Both\t\t7",
    ]
    typed = {document.text[slice(*span)]: value for span, value in document.typed_values}
    assert typed == {
        **{"£1234.50": 1234.5, "20%": 20, "2025-04-03": "2025-04-03", "09:30": "09:30:00"},
        **{"-$2.68": -2.68, "40%": 40, "2025-04-03 14:05:00": "2025-04-03T14:05:00"},
        **{"30:00:00": "PT30H0M0S", "7": 7},
    }
    assert merges(document) == [("Both", 1, 2)]
    assert "hidden sheet “Workings”" in document.notes[0]
    assert "struck-out text, hidden text, hidden rows and hidden columns" in document.notes[1]


def test_slides_read_from_the_title_down_without_what_is_not_shown():
    document = read_document(SAMPLES / "slides.pptx")
    assert (
        document.text == "Results\n\nTotal: £240¹\n\nItem\tOut\tIn\nRefund\t\t20\nBalance\t\t170\n"
    )
    assert document.notes[0].endswith("struck-out text, hidden text and hidden slides.")
    assert merges(document) == [("Balance", 1, 2)]


@pytest.mark.skipif(not ocr.is_installed(), reason="needs the ocr extra")
def test_a_photograph_is_read_and_drawn_upright():
    document = read_document(SAMPLES / "receipt.heic")
    assert (document.kind, document.text) == (FileKind.HEIF, "Total due 1468.68\n")
    assert render_page(document, 1, 240).height == 64


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (rb"\ansicpg1251 \'cf\'f0\'e8 \u8364?5\uc2 \u8364\'88\'88 6", "При €5€ 6"),
        (rb"{\fonttbl{\f1\fcharset128 Mincho;}}\f1\'93\'8c\'8b\'9e", "東京"),
        (rb"a\{b\}\\c\~d\_e{\pict\bin3 }{}}f{\*\unknown x}", "a{b}\\c d-ef"),
        (rb"5{\up6 2}\up0  {\v x}\strike y\strike0 z{\deleted 9}", "5² z"),
        (rb'{\field{\*\fldinst SYMBOL 163 \\f "Symbol" \\s 10}{\fldrslt}} 5', "≤ 5"),
        (
            rb"{\field{\*\fldinst FORMCHECKBOX {\*\formfield{\fftype1\ffres25\ffdefres1"
            rb"{\*\ffname a}}}}{\fldrslt}} Yes",
            "☒ Yes",
        ),
        (rb"{\colortbl;\red0\green0\blue0;}Name: {\highlight1 Ada}", "Name:"),
        (
            rb"\intbl a\cell\cell c\cell\trowd\cellx1000\cellx2000\cellx3000\row"
            rb"\intbl d\cell e\cell f\cell\row\pard end",
            "a\t\tc\nd\te\tf\n\nend",
        ),
    ],
)
def test_rtf_as_word_writes_it(markup, text):
    assert read_document(rb"{\rtf1\ansi " + markup + b"}\0").text == text + "\n"


@pytest.mark.parametrize("path", sorted(SAMPLES.iterdir()), ids=lambda path: path.name)
@pytest.mark.parametrize("share", [0.3, 0.8])
def test_a_file_that_is_cut_short_is_told(path, share):
    data = path.read_bytes()
    try:
        said = read_document(data[: int(len(data) * share)], name=path.name).notes[0]
    except DocumentError as error:
        said = str(error)
    assert said.startswith(path.name) and ("cut short" in said or ocr.ABSENT in said)


def test_a_locked_opendocument_file_is_told():
    def locked(manifest):
        return manifest.replace("</manifest:m", "<manifest:encryption-data/></manifest:m")

    with pytest.raises(DocumentError, match="locked with a password"):
        read_document(repacked("letter.odt", "META-INF/manifest.xml", locked))


def test_an_ods_number_keeps_the_text_between_its_digits():
    def dashed(content):
        dash = '<number:embedded-text number:position="1">-</number:embedded-text>'
        start = content.index("<number:number ", content.index("<number:percentage-style"))
        return content[:start] + content[start:].replace("/>", f">{dash}</number:number>", 1)

    assert "\t2-0%\t" in read_document(repacked("orders.ods", "content.xml", dashed)).text


def test_rows_that_repeat_without_end_are_refused():
    def repeated(content):
        return content.replace("<table:table-row ", f"<table:table-row {repeats} ", 1)

    repeats = f'table:number-rows-repeated="{limits.MAX_CELLS}"'
    with pytest.raises(DocumentError, match="more cells than the limit"):
        read_document(repacked("orders.ods", "content.xml", repeated))
