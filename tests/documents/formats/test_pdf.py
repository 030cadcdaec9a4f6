import dataclasses
import io
import json
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from PIL import Image, ImageOps
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, NumberObject, TextStringObject

from deg import limits
from deg.documents import (
    Box,
    Document,
    DocumentError,
    PasswordNeeded,
    ReadCancelled,
    ocr,
    read_document,
    render_page,
)

PAGES = [
    [(50, 100, "Invoice no. HOS-20418"), (50, 112, "Café Müller")],
    [],
    [(50, 400, "Total"), (300, 400, "€12.50")],
]


@pytest.fixture
def pdf(make_pdf):
    return make_pdf(PAGES)


def span_of(document, text):
    return document.text.index(text), document.text.index(text) + len(text)


def rewritten(data, change):
    writer, out = PdfWriter(clone_from=io.BytesIO(data)), io.BytesIO()
    change(writer)
    writer.write(out)
    return out.getvalue()


def test_pages_and_lookups(pdf):
    document = read_document(pdf)
    assert document.text == "Invoice no. HOS-20418\nCafé Müller\n\nTotal  €12.50\n"
    assert [(page.width, page.height) for page in document.pages] == [(595, 842)] * 3
    amount = span_of(document, "€12.50")
    (box,) = document.boxes(amount)
    assert (box.page, document.confidence(amount)) == (3, None)
    assert document.span_at(3, 310 / 595, 397 / 842) == amount
    assert document.span_at(3, 0.9, 0.9) is None
    assert document.span_at(2, 310 / 595, 397 / 842) is None
    assert document.span_in(Box(1, 0.5, 0.1152, 0.14, 0.1150)) == span_of(document, "no. HOS-20418")
    assert len(document.boxes(span_of(document, "20418\nCafé"))) == 2
    assert document.boxes(span_of(document, "12.50"))[0].left > box.left


@pytest.mark.parametrize(
    "keys", ["", "/Rotate 90", "/Rotate 180", "/Rotate 270 /CropBox [20 300 500 800]"]
)
def test_a_box_is_where_the_ink_is(make_pdf, keys):
    document = read_document(make_pdf([[(100, 200, "Total due 12.50", 20)]], page_keys=keys))
    assert document.text == "Total due 12.50\n"
    raster = render_page(document, 1, 400)
    picture = Image.frombytes("RGB", (raster.width, raster.height), raster.data)
    ink = ImageOps.invert(picture).getbbox()
    (box,) = document.boxes((0, 15))
    drawn = [
        edge * side
        for edge, side in zip(dataclasses.astuple(box)[1:], picture.size * 2, strict=True)
    ]
    assert raster.width == 400
    assert drawn == pytest.approx(ink, abs=6)


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (["in the Nether-", "lands only"], "in the Netherlands\nonly"),
        (["on 15 Sep-", "tember", "2025"], "on 15 September\n2025"),
        (["a well-", "known firm"], "a well-known\nfirm"),
        (["pay twenty-", "five euros"], "pay twenty-five\neuros"),
        (["co-op and co-", "op again"], "co-op and co-op\nagain"),
        (["made for us by Rolls-", "Royce plc"], "made for us by Rolls-Royce\nplc"),
        (["please pay our invoice INV-", "2041 now"], "please pay our invoice INV-2041\nnow"),
        (["it is due on 2025-03-", "01 at noon"], "it is due on 2025-03-01\nat noon"),
        (["mail jo@red-", "fox.example now"], "mail jo@red-fox.example\nnow"),
        (["both pre-", "and post-war"], None),
        (["Rating: AA-", "Outlook stable"], None),
        (["what is left to pay 12,50-", "30 days net"], None),
        (["120-", "340"], None),
    ],
)
def test_a_word_that_a_lines_end_broke_is_mended(make_pdf, lines, text):
    data = make_pdf([[(50, 100 + 12 * at, line) for at, line in enumerate(lines)]])
    assert read_document(data).text == (text or "\n".join(lines)) + "\n"


def test_a_mended_word_stays_in_its_cell_and_has_a_box_for_each_half(make_pdf):
    cells = [(50, 100, "7"), (100, 100, "Yearly inspec-"), (300, 100, "90"), (100, 112, "tion")]
    document = read_document(make_pdf([cells]))
    assert document.text == "7  Yearly inspection  90\n"
    upper, lower = document.boxes(span_of(document, "inspection"))
    assert upper.top < lower.top and lower.left < upper.left


def test_what_was_typed_into_a_form_is_read(make_pdf):
    def add_field(writer):
        keys = {"/Type": "/Annot", "/Subtype": "/Widget", "/FT": "/Tx"}
        field = DictionaryObject({NameObject(k): NameObject(v) for k, v in keys.items()})
        for key, text in {"/T": "name", "/V": "Ada Byron", "/DA": "/Helv 10 Tf 0 g"}.items():
            field[NameObject(key)] = TextStringObject(text)
        field[NameObject("/Rect")] = ArrayObject(map(NumberObject, (120, 738, 300, 753)))
        fields = ArrayObject([writer.add_annotation(0, field).indirect_reference])
        writer.root_object[NameObject("/AcroForm")] = DictionaryObject(
            {NameObject("/Fields"): fields}
        )

    data = rewritten(make_pdf([[(50, 100, "Name:")]]), add_field)
    assert read_document(data).text == "Name: Ada Byron\n"


def test_a_password(pdf):
    locked = rewritten(pdf, lambda writer: writer.encrypt("sésame", algorithm="RC4-128"))
    for password in (None, "guess"):
        with pytest.raises(PasswordNeeded) as caught:
            read_document(locked, password=password)
        assert caught.value.wrong == bool(password)
    document = read_document(locked, password="sésame")
    assert "HOS-20418" in document.text
    assert render_page(document, 1, 50).width == 50
    assert "sésame" not in repr(document) + str(document.to_dict())
    with pytest.raises(PasswordNeeded):
        render_page(Document.from_dict(document.to_dict()), 1, 50)


def test_a_batchs_password_does_not_shut_out_a_file_that_needs_none(pdf):
    restricted = rewritten(pdf, lambda writer: writer.encrypt("", "owner", algorithm="RC4-128"))
    assert "HOS-20418" in read_document(restricted, password="another's").text


def test_it_is_stored_and_restored(pdf):
    document = read_document(rewritten(pdf, lambda w: w.add_attachment("../a.txt", b"Total 5")))
    assert [(each.name, each.data) for each in document.attachments] == [("a.txt", b"Total 5")]
    assert Document.from_dict(json.loads(json.dumps(document.to_dict()))) == document
    apart = Document.from_dict(document.to_dict(with_bytes=False), document.source)
    assert apart == dataclasses.replace(document, attachments=())
    for change, words in (({"version": 99}, "newer"), ({"words": [[1]]}, "damaged")):
        with pytest.raises(DocumentError, match=words):
            Document.from_dict(document.to_dict() | change)


def test_progress_and_cancelling(pdf):
    cancelled, stages = Event(), []

    def on_progress(stage, fraction):
        stages.append(stage)
        if "page 2" in stage:
            cancelled.set()

    with pytest.raises(ReadCancelled):
        read_document(pdf, on_progress=on_progress, cancelled=cancelled)
    assert stages[-2:] == ["Reading page 1 of 3", "Reading page 2 of 3"]


def test_threads_read_and_draw_at_once(pdf):
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: render_page(read_document(pdf), 3, 80), range(16)))) == 1


def test_refusals(pdf, make_pdf, monkeypatch):
    with pytest.raises(DocumentError, match="no text"):
        read_document(make_pdf([[]]))
    with pytest.raises(DocumentError, match="cut short"):
        read_document(pdf[:200])
    with pytest.raises(DocumentError, match="no page 4"):
        render_page(read_document(pdf), 4, 100)
    monkeypatch.setattr(limits, "MAX_PAGES", 2)
    with pytest.raises(DocumentError, match="3 pages, and the limit is 2"):
        read_document(pdf)


def test_without_ocr_a_scan_gives_the_install_command(pdf, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    scan, png = io.BytesIO(), io.BytesIO()
    Image.linear_gradient("L").save(scan, "PDF")
    Image.linear_gradient("L").save(png, "PNG")
    for data in (scan, png):
        with pytest.raises(DocumentError, match=r'pip install "\.\[ocr\]"'):
            read_document(data.getvalue())
    mixed = read_document(rewritten(pdf, lambda writer: writer.append(scan)))
    assert "HOS-20418" in mixed.text
    assert "without scanned page 4" in mixed.notes[0]
