import io
import threading
from dataclasses import replace

import pytest
from PIL import Image, ImageDraw

from deg.documents import Box, Document, FileKind, Page, PasswordNeeded, Word, render_page
from deg_app.panes.document.pages import renderer


@pytest.fixture
def drawn(monkeypatch):
    calls = []

    def render(document, number, width):
        calls.append((number, width, threading.current_thread()))
        return render_page(document, number, width)

    monkeypatch.setattr(renderer, "render_page", render)
    return calls


def test_only_visible_pages_are_drawn_and_in_the_background(drawn, reader):
    reader.view.show_selection("/total")
    reader.settle()
    assert [number for number, _, _ in drawn] == [1, 8]
    assert threading.current_thread() not in [thread for _, _, thread in drawn]


def test_pages_have_as_many_pixels_as_the_screen(drawn, reader, monkeypatch):
    monkeypatch.setattr(reader.view, "devicePixelRatioF", lambda: 2.0)
    reader.view.viewport().update()
    reader.settle()
    assert drawn[-1][1] == 2 * reader.view.page_geometry.rect(1).width()


def test_pages_out_of_sight_are_forgotten_when_memory_is_short(reader, monkeypatch):
    monkeypatch.setattr(renderer, "_SPARE_BYTES", 0)
    reader.view.show_selection("/total")
    reader.settle()
    assert list(reader.view.renderer.ready) == [8]


def test_a_page_of_the_last_document_is_not_shown_in_this_one(reader):
    reader.view.zoom_in()
    reader.view.grab()  # Begins to draw it afresh.
    reader.open([[(300, 400, "Other")]])
    image = reader.view.renderer.ready[1].image
    assert {image.pixel(x, y) for x in range(200) for y in range(70, 120)} == {0xFFFFFFFF}


def test_a_tag_on_a_scan_keeps_off_artwork_that_is_not_words(reader):
    scan, source = Image.new("RGB", (600, 300), "white"), io.BytesIO()
    for x in range(0, 600, 4):
        ImageDraw.Draw(scan).line((x, 40, x, 118), "black", 2)
    scan.save(source, "PNG")
    page, word = Page(1, 600, 300, (0, 5), True), Word((0, 5), Box(1, 0.4, 0.4, 0.5, 0.45), 0.9)
    document = Document("scan.png", "12345", kind=FileKind.IMAGE, pages=(page,), words=(word,))
    reader.view.show_document(replace(document, source=source.getvalue()))
    reader.highlight(code="12345")
    reader.settle()
    [placed] = reader.view.on_screen()
    bars = reader.view.page_geometry.place(Box(1, 0, 40 / 300, 1, 117 / 300))
    assert not placed.tag.intersects(bars)


def test_a_page_that_cannot_be_drawn_says_why(reader):
    reader.view.show_document(replace(reader.view.document, source=b"%PDF-1.4 cut short"))
    reader.settle()
    assert "invoice.pdf" in reader.view.renderer.failures[1]


def test_a_locked_file_asks_once_and_keeps_its_marks(reader, monkeypatch):
    def render(document, number, width):
        if document.password != "sesame":
            raise PasswordNeeded("invoice.pdf needs a password.")
        return render_page(replace(document, password=None), number, width)

    monkeypatch.setattr(renderer, "render_page", render)
    view, asked = reader.view, []
    view.password_needed.connect(lambda: asked.append(True))
    view.show_document(replace(view.document, name="locked.pdf"))
    reader.highlight(total="149.50")
    reader.settle()
    view.show_selection("/total")
    reader.settle()
    view.show_document(replace(view.document, password="sesame"))
    reader.settle()
    assert asked == [True] and reader.sees("149.50") and view.on_screen()[0].tag is not None


def test_shutting_down_in_the_middle_of_a_page_leaves_no_thread(drawn, reader):
    reader.view.zoom_in()
    reader.view.grab()
    reader.view.renderer.shut_down()
    reader.view.grab()
    assert drawn and not any(thread.is_alive() for _, _, thread in drawn)
