"""A made-up fillable claim form and three documents about one claim, for the guide's picture."""

from pathlib import Path

from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, RectangleObject
from pypdf.generic import TextStringObject as Text
from PySide6.QtCore import QMarginsF, QRectF
from PySide6.QtGui import QColor, QFont, QPageSize, QPainter, QPdfWriter

SOURCES = {
    "letter.txt": """\
Okafor & Lind Patisserie
14 Mill Street, Ludlow SY8 1BB

Dear Claims Team,

A pipe burst above our kitchen on 9 March 2026, and
the water ruined our dough mixer. I enclose the
repairer's estimate and our policy schedule.

Yours faithfully,

Contact: Imke Lind
Phone: 01584 496 210
Email: imke@okafor-lind.example
""",
    "policy.txt": """\
POLICY SCHEDULE

Policyholder: Okafor & Lind Patisserie
Policy number: HB-4471-0926
Excess: 250.00
""",
    "estimate.txt": """\
ESTIMATE

Repairer: Tern Valley Bakery Equipment
Estimate number: TVB-8841
Damaged item: Spiral dough mixer
Estimated cost: 1,476.00
""",
}
_SECTIONS = {
    "About you": [("Policyholder", "Policy number"), ("Contact name", "Phone"), ("Email",)],
    "What happened": [("Date of loss (DD/MM/YYYY)", "Damaged item")],
    "The repair": [("Repairer", "Estimate number"), ("Estimated cost", "Excess")],
}
_LEFT, _WIDTH, _GAP, _BOX_HEIGHT = 28, 364, 12, 19
_INK, _RULE = QColor("#23405f"), QColor("#9aa7b6")


def write_sample(folder: Path) -> list[Path]:
    """The form, and then the documents. It needs a running `QApplication`."""
    form = folder / "claim-form.pdf"
    _add_fields(form, _print_page(form))
    for name, text in SOURCES.items():
        (folder / name).write_text(text, encoding="utf-8")
    return [form, *(folder / name for name in SOURCES)]


def _print_page(path: Path) -> dict[str, QRectF]:
    """Returns each label's box, in points from the top left."""
    paper, boxes, y = QPdfWriter(str(path)), {}, 48
    paper.setPageSize(QPageSize(QPageSize.PageSizeId.A5))
    paper.setPageMargins(QMarginsF())
    paper.setResolution(72)
    with QPainter(paper) as painter:

        def write(x: float, y: float, words: str, size: int, *, bold: bool = False) -> None:
            painter.setFont(QFont("Sans Serif", size, 700 if bold else 400))
            painter.setPen(_INK)
            painter.drawText(round(x), round(y), words)

        write(_LEFT, 32, "Property damage claim", 15, bold=True)
        for title, lines in _SECTIONS.items():
            write(_LEFT, y + 6, title, 9, bold=True)
            y += 22
            for labels in lines:
                step = (_WIDTH + _GAP) / len(labels)
                for number, label in enumerate(labels):
                    boxes[label] = box = QRectF(_LEFT + number * step, y, step - _GAP, _BOX_HEIGHT)
                    write(box.left(), y - 3, label, 7)
                    painter.setPen(_RULE)
                    painter.drawRect(box)
                y += _BOX_HEIGHT + 14
    return boxes


def _add_fields(path: Path, boxes: dict[str, QRectF]) -> None:
    writer, fields = PdfWriter(clone_from=path), ArrayObject()
    height = float(writer.pages[0].mediabox.height)
    for label, box in boxes.items():
        corners = box.left(), height - box.bottom(), box.right(), height - box.top()
        widget = {
            "/Subtype": NameObject("/Widget"),
            "/FT": NameObject("/Tx"),
            "/T": Text(label),
            "/TU": Text(label),
            "/DA": Text("/Helv 9 Tf 0 g"),
            "/Rect": RectangleObject(corners),
        }
        added = writer.add_annotation(0, widget)
        fields.append(added.indirect_reference)
    writer.root_object[NameObject("/AcroForm")] = DictionaryObject({NameObject("/Fields"): fields})
    writer.write(path)
