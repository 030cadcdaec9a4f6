"""Real OCR, on pictures small enough to take a fraction of a second each."""

import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from deg import limits
from deg.documents import DocumentError, read_document, render_page

LINES = [["Invoice number", "20418"], ["Total to pay", "1,468.68"]]


def picture(lines=LINES, mode="RGB", paper="white", ink="black"):
    image = Image.new(mode, (330, 24 + 26 * len(lines)), paper)
    for row, cells in enumerate(lines):
        for x, text in zip((12, 230), cells, strict=True):
            ImageDraw.Draw(image).text((x, 12 + 26 * row), text, ink, ImageFont.load_default(17))
    return image


def saved(image, form="PNG", **options):
    data = io.BytesIO()
    image.save(data, form, **options)
    return data.getvalue()


def cells(document):
    lines = filter(None, document.text.splitlines())
    return [[cell.strip() for cell in line.split("  ") if cell.strip()] for line in lines]


def with_exif():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(picture().rotate(90, expand=True), "JPEG", exif=exif, quality=90)


FORMS = {
    "webp": lambda: saved(picture(), "WEBP"),
    "exif": with_exif,
    "transparent": lambda: saved(picture(mode="RGBA", paper=(0, 0, 0, 0))),
    "dark": lambda: saved(picture(paper="#202020", ink="#e0e0e0")),
    "16-bit": lambda: saved(Image.fromarray(np.asarray(picture(mode="L"), np.uint16) * 200 + 9000)),
    "scanned-pdf": lambda: saved(picture(), "PDF", resolution=150),
}


@pytest.mark.parametrize("form", FORMS)
def test_however_it_was_saved(form):
    document = read_document(FORMS[form]())
    assert cells(document) == LINES
    (page,) = document.pages
    assert page.scanned
    assert page.width > page.height
    start = document.text.index("1,468.68")
    assert document.span_at(1, 260 / 330, 48 / 76) == (start, start + 8)
    assert 0.5 < document.confidence((start, start + 8)) <= 1
    raster = render_page(document, 1, 165)
    assert (raster.width, raster.height) == (165, pytest.approx(38, abs=1))


@pytest.mark.parametrize("degrees", [5, 90, 180, 270])
def test_a_page_that_is_tilted_or_turned(degrees):
    turned = picture().rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    document = read_document(saved(turned))
    assert cells(document) == LINES
    assert {word.turn for word in document.words} == {-round(degrees / 90) % 4}


def test_each_page_of_a_tiff():
    blank, last = Image.new("RGB", (50, 50), "white"), picture([["Pens", "1"]])
    document = read_document(saved(picture(), "TIFF", save_all=True, append_images=[blank, last]))
    assert cells(document) == [*LINES, ["Pens", "1"]]
    assert document.words[-1].box.page == 3
    assert render_page(document, 2, 10).data == b"\xff" * 300


def test_refusals(monkeypatch):
    data = saved(picture())
    with pytest.raises(DocumentError, match="damaged or cut short"):
        read_document(data[: len(data) // 2])
    with pytest.raises(DocumentError, match="no text"):
        read_document(saved(Image.linear_gradient("L").resize((60, 2))))
    monkeypatch.setattr(limits, "MAX_PIXELS", 1000)
    with pytest.raises(DocumentError, match="more pixels than the limit"):
        read_document(data)


@pytest.mark.parametrize("turn", [0, 2, 90])
def test_ruled_lines_and_drawn_ticks_are_read(turn, tables_of, choices_of):
    image = Image.new("L", (620, 330), "white")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(20)
    rows = [["Item", "Code", "Qty"], ["Ridge tiles\nand mortar", "310", "150"], ["Nails", "", "25"]]
    xs, ys = (30, 230, 330, 430), (30, 66, 128, 164)
    for y, row in zip(ys, rows, strict=False):
        for x, text, anchor in zip((36, 325, 336), row, ("la", "ra", "la"), strict=True):
            draw.text((x, y + 5), text, "black", font, anchor)
    for x, y in zip(xs, ys, strict=True):
        draw.line((x, ys[0], x, ys[-1]), "black", 2)
        draw.line((xs[0], y, xs[-1], y), "black", 2)
    for x, text in ((30, "Is the roof insured?"), (300, "Yes"), (420, "No")):
        draw.text((x, 240), text, "black", font)
    for x in (268, 388):
        draw.rectangle((x, 241, x + 21, 262), outline="black", width=2)
    draw.line((392, 251, 398, 258, 414, 235), "black", 2)
    turned = image.rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    document = read_document(saved(turned))
    assert tables_of(document) == [
        [rows[0], ["Ridge tiles and mortar", "310", "150"], ["Nails", None, "25"]]
    ]
    question = "Is the roof insured?"
    assert choices_of(document) == [(question, "Yes", False), (question, "No", True)]
