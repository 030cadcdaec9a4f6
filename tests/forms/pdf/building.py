"""Small PDF forms for tests. Positions are in points from the top left corner."""

import io

from pypdf import PdfReader, PdfWriter

from deg.forms import read_form, write_form
from deg.forms.pdf import draw_page, field_boxes, objects
from deg.forms.pdf.objects import put, text

from ..office.responses import response_with

WIDTH, HEIGHT = 612, 792
READ_ONLY, MULTILINE, RADIO, BUTTON, COMBO, COMB = 1, 1 << 12, 1 << 15, 1 << 16, 1 << 17, 1 << 24


class FormBuilder:
    def __init__(self):
        self.writer = PdfWriter()
        self.page = self.writer.add_blank_page(WIDTH, HEIGHT)
        self.content, self.widgets, self.fields, self.form = [], [], [], {}

    def print(self, x, y, words, size=10):
        """`y` is the top of the line, as for a field."""
        shown = words.encode("cp1252").hex()
        self.content.append(f"BT /F {size} Tf {x} {HEIGHT - y - 11} Td <{shown}> Tj ET")

    def line(self, x, y, width):
        self.content.append(f"0.7 w {x} {HEIGHT - y} m {x + width} {HEIGHT - y} l S")

    def frame(self, x, y, width, height):
        self.content.append(f"0.7 w {x} {HEIGHT - y - height} {width} {height} re S")

    def text(self, name, x, y, width=150, height=14, tip=None, script=None, **entries):
        entries = {"FT": "/Tx", "T": text(name), "TU": tip and text(tip)} | entries
        if script:
            entries["AA"] = {"/F": {"/S": "/JavaScript", "/JS": text(script)}}
        self.fields.append(self._widget(x, y, width, height, entries))

    def labelled(self, name, y, label, **entries):
        self.print(40, y, label)
        self.text(name, 200, y, **entries)

    def tick(self, name, x, y, label="", state="/Yes", tip=None):
        self.print(x + 14, y - 2, label)
        self.text(name, x, y, 10, 10, tip, FT="/Btn", AP=self._states(state))

    def radio(self, name, x, y, labels, tip=None):
        field = {"/FT": "/Btn", "/Ff": RADIO, "/T": text(name), "/TU": tip and text(tip)}
        parent, kids = objects.add(self.writer, field), []
        for at, label in enumerate(labels):
            self.print(x + 80 * at + 14, y - 2, label)
            entries = {"Parent": parent, "AP": self._states(f"/{at}")}
            kids.append(self._widget(x + 80 * at, y, 10, 10, entries))
        put(parent.get_object(), {"/Kids": kids})
        self.fields.append(parent)

    def stream(self, data, **entries):
        return objects.add_stream(self.writer, data, {f"/{k}": v for k, v in entries.items()})

    def _states(self, state):
        drawn = {state: b"2 2 6 6 re f", "/Off": b""}
        return {"/N": {name: self.stream(ink, BBox=[0, 0, 10, 10]) for name, ink in drawn.items()}}

    def _widget(self, x, y, width, height, entries):
        rect = [x, HEIGHT - y - height, x + width, HEIGHT - y]
        entries = {"Type": "/Annot", "Subtype": "/Widget", "F": 4, "Rect": rect} | entries
        self.widgets.append(objects.add(self.writer, {f"/{k}": v for k, v in entries.items()}))
        return self.widgets[-1]

    def data(self, **encryption):
        font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
        fonts = {"/Font": {"/F": font | {"/Encoding": "/WinAnsiEncoding"}}}
        content = self.stream("\n".join(self.content).encode())
        put(self.page, {"/Contents": content, "/Resources": fonts, "/Annots": self.widgets})
        if self.fields or self.form:
            put(self.writer.root_object, {"/AcroForm": {"/Fields": self.fields} | self.form})
        if encryption:
            self.writer.encrypt(algorithm="AES-128", **encryption)
        self.writer.write(saved := io.BytesIO())
        return saved.getvalue()


def fields_of(data):
    return read_form(data, "form.pdf").schema["properties"]


def fill(data, values, schema=None, **options):
    schema = schema or read_form(data, "form.pdf").schema
    return write_form(data, schema, [response_with(values)], **options)


def stored(filled):
    fields = PdfReader(io.BytesIO(filled.data)).get_fields() or {}
    return {name: x["/V"] for name, x in fields.items() if x.get("/V") not in (None, "", "/Off")}


def has_new_ink(blank, filled, pointer, schema=None):
    """Whether the page looks different inside the field's boxes, and nowhere else."""
    boxes = field_boxes(blank, schema or read_form(blank, "form.pdf").schema)[pointer]
    empty = fill(blank, {}, schema, flatten=b"/AcroForm" not in filled.data)
    before, after = (draw_page(each.data, 1, 600) for each in (empty, filled))
    pairs = enumerate(zip(before.data[::3], after.data[::3], strict=True))
    changed = [divmod(at, after.width) for at, (a, b) in pairs if abs(a - b) > 60]
    return bool(changed) and all(
        any(
            box.left - 0.003 < x / after.width < box.right + 0.003
            and box.top - 0.003 < y / after.height < box.bottom + 0.003
            for box in boxes
        )
        for y, x in changed
    )
