import time

import pytest
from PySide6.QtWidgets import QApplication

from deg.api.response import Answer, Status
from deg.documents import read_document
from deg.schema import compile_schema
from deg.schema.plan import Kind
from deg_app.panes.document.pages.geometry import padded
from deg_app.panes.document.pages.pane import PagePane
from deg_app.presentation.highlights import Highlight, Highlights
from deg_app.presentation.legend import legend

INVOICE = [
    [(60, 80, "Invoice INV-0042"), (60, 94, "Sold by Acme Tools Limited"), (60, 108, "Due today")],
    *([(60, 80, f"Terms part {number}")] for number in range(2, 8)),
    [(60, 80, "Carried over"), (300, 700, "Total 149.50")],
]


class Reader:
    """Works a page pane."""

    def __init__(self, pane, make_pdf):
        self.pane, self.view, self.make_pdf = pane, pane.view, make_pdf

    def open(self, pages):
        self.view.show_document(read_document(self.make_pdf(pages), name="invoice.pdf"))
        self.settle()

    def settle(self):
        deadline = time.monotonic() + 60
        while not self.view.is_drawn:
            assert time.monotonic() < deadline
            QApplication.processEvents()
            time.sleep(0.002)  # Lets go of the interpreter, so that the page gets drawn.

    def span(self, text):
        start = self.view.document.text.index(text)
        return start, start + len(text)

    def rect(self, text):
        return self.rect_of(self.span(text))

    def rect_of(self, span):
        box = self.view.page_geometry.place(self.view.document.boxes(span)[0])
        return padded(box).translated(-self.view.offset)

    def point(self, text):
        return self.rect(text).center().toPoint()

    def sees(self, text):
        return self.view.viewport().rect().contains(self.rect(text).toRect())

    def highlight(self, **texts):
        properties = {name: {"type": "string"} for name in texts}
        entries = legend(compile_schema({"type": "object", "properties": properties}))
        kind = next(kind for kind in Kind if kind is not Kind.DECIDE)
        highlights = []
        for name, text in texts.items():
            answer = Answer(f"/{name}", kind, Status.FILLED, text, 0.9, self.span(text), text)
            highlights.append(Highlight(answer.span, answer.field, answer, entries[answer.field]))
        self.view.show_highlights(Highlights.of(highlights))

    @property
    def selected(self):
        span = self.view.selected_span
        return span and self.view.document.text[slice(*span)]


@pytest.fixture
def reader(qtbot, make_pdf):
    pane = PagePane()
    qtbot.addWidget(pane)
    pane.resize(640, 480)
    with qtbot.waitActive(pane):
        pane.show()
        pane.activateWindow()
    pane.setFocus()
    reader = Reader(pane, make_pdf)
    reader.open(INVOICE)
    reader.highlight(number="INV-0042", seller="Acme Tools Limited", total="149.50")
    yield reader
    pane.view.renderer.shut_down()
