"""What a PDF page shows, beyond its plain text: covers, strikes, superscripts and annotations."""

import io

import pytest
from pypdf import PdfWriter

from deg.documents import DocumentError, read_document

FONT = "<< /Type /Font /Subtype /Type1 /BaseFont /{} >>"
RESOURCES = (
    f"/Resources << /Font << /F {FONT.format('Helvetica')} /Z {FONT.format('ZapfDingbats')} >> "
    "/ExtGState << /Half << /ca 0.4 >> /Multiply << /BM /Multiply >> >> "
    "/Properties << /Off 5 0 R >> /XObject << /Scan 6 0 R /Black 7 0 R /Box 8 0 R >> >>"
)
IMAGE = "/Subtype /Image /Width 2 /Height 2 /ColorSpace /DeviceGray /BitsPerComponent 8"


def stream(content, keys=""):
    return f"<< {keys} /Length {len(content)} >>\nstream\n{content}\nendstream"


def pdf(content, annotations=(), root="", form="", extra=()):
    """An A4 page that inherits its size and its resources. `extra` objects count from 9."""
    first = 9 + len(extra)
    references = " ".join(f"{first + at} 0 R" for at in range(len(annotations)))
    fields = " ".join(f"{first + n} 0 R" for n, each in enumerate(annotations) if "/FT" in each)
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R /AcroForm << /Fields [{fields}] {form} >> {root} "
        "/OCProperties << /OCGs [5 0 R] /D << /OFF [5 0 R] >> >> >>",
        f"<< /Type /Pages /Kids [3 0 R] /Count 1 /MediaBox [0 0 595 842] {RESOURCES} >>",
        f"<< /Type /Page /Parent 2 0 R /Contents 4 0 R /Annots [{references}] >>",
        stream(content),
        "<< /Type /OCG /Name (Draft) >>",
        stream("\xf0\xc0\xb0\xff", IMAGE),
        stream("\0\0\0\0", IMAGE),
        stream("0 g 0 0 40 14 re f", "/Subtype /Form /BBox [0 0 40 14]"),
        *extra,
        *(f"<< /Type /Annot {each} >>" for each in annotations),
    ]
    body, table = "%PDF-1.6\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF"
    return (body + table + trailer).encode("latin-1")


def text(x, words, style="", y=800):
    return f"q BT /F 10 Tf {style} {x} {y} Td ({words}) Tj ET Q "


def read(*parts, **options):
    return read_document(pdf(*parts, **options), name="a.pdf")


RENT, OLD, NEW = text(50, "Rent"), text(100, "900.00"), text(150, "950")
OVER = "98 797 36 13 re"
SCAN = "q 200 0 0 120 0 720 cm /Scan Do Q "
HIDDEN, STRUCK = "hidden text", "struck-out text"


@pytest.mark.parametrize(
    ("content", "annotation", "note"),
    [
        (f"{OLD} 0 g {OVER} f", None, HIDDEN),
        (f"{OLD} 1 g {OVER} f", None, HIDDEN),
        (f"0 g {OVER} f {OLD}", None, HIDDEN),
        (f"{OLD} 13 w 98 803 m 134 803 l S", None, HIDDEN),
        (f"{OLD} q 1 0 0 1 98 797 cm /Box Do Q", None, HIDDEN),
        (f"{OLD} q 36 0 0 13 98 797 cm /Black Do Q", None, HIDDEN),
        (text(100, "900.00", "1 g"), None, HIDDEN),
        (text(100, "900.00", "3 Tr"), None, HIDDEN),
        (f"/OC /Off BDC {OLD} EMC", None, HIDDEN),
        (f"{SCAN} 0 g {OVER} f {text(100, '900.00', '3 Tr')}", None, HIDDEN),
        (OLD, "/Subtype /Square /Rect [96 795 136 812] /IC [0 0 0] /C [0 0 0]", HIDDEN),
        (f"{OLD} 0.6 w 100 803 m 131 803 l S", None, STRUCK),
        (f"{OLD} 1 0 0 rg 100 802.6 30.6 0.6 re f", None, STRUCK),
        (OLD, "/Subtype /StrikeOut /Rect [99 797 132 810]", STRUCK),
    ],
    ids=range(14),
)
@pytest.mark.parametrize("turn", [0, 90])
def test_what_is_not_seen_is_left_out_with_a_note(content, annotation, note, turn):
    data = pdf(f"{RENT} q {content} Q {NEW}", [annotation] if annotation else [])
    if turn:
        writer, out = PdfWriter(clone_from=io.BytesIO(data)), io.BytesIO()
        writer.pages[0].rotate(turn)
        writer.write(out)
        data = out.getvalue()
    document = read_document(data, name="a.pdf")
    assert document.text.split() == ["Rent", "950"]
    assert document.notes == (f"a.pdf was read without its {note}.",)


@pytest.mark.parametrize(
    ("content", "annotation"),
    [
        (f"1 1 0 rg {OVER} f 0 g {OLD}", None),
        (f"{OLD} /Half gs 1 1 0 rg {OVER} f", None),
        (f"{OLD} /Multiply gs 1 1 0 rg {OVER} f", None),
        (f"{OLD} {OVER} 99 798 34 11 re f*", None),
        (f"{OLD} 0 0 10 10 re W n {OVER} f", None),
        (f"0 g {OVER} f {text(100, '900.00', '1 g')}", None),
        (text(100, "900.00", "0.8 g"), None),
        (SCAN + text(100, "900.00", "3 Tr"), None),
        (f"{OLD} q 80 0 0 20 80 795 cm /Scan Do Q", None),
        (f"{OLD} 0.6 w 100 798.5 m 131 798.5 l S", None),
        (f"{OLD} 0.6 w 20 803 m 400 803 l S", None),
        (OLD, "/Subtype /Highlight /C [1 1 0] /Rect [99 797 132 810]"),
        (OLD, "/Subtype /Square /Rect [96 795 136 812] /IC [0 0 0] /F 2"),
        (OLD, "/Subtype /Link /Rect [99 797 132 810]"),
    ],
    ids=range(14),
)
def test_what_is_seen_is_kept(content, annotation):
    document = read(f"{RENT} q {content} Q {NEW}", [annotation] if annotation else [])
    assert (document.text.split(), document.notes) == (["Rent", "900.00", "950"], ())


@pytest.mark.parametrize("new", ["875.50", "900.00"])
@pytest.mark.parametrize(
    "page", [RENT + OLD, "BT /F 10 Tf 50 800 Td [(Rent) -2888 (900.00)] TJ ET"]
)
def test_a_correction_on_a_white_box_replaces_the_text_under_it(page, new):
    assert read(f"{page} q 1 g {OVER} f Q {text(100, new)}").text == f"Rent  {new}\n"


def test_a_partly_covered_number_is_not_a_shorter_number():
    assert read(text(100, "41111234") + "99 797 23.2 13 re f").text == "████1234\n"


@pytest.mark.parametrize(
    ("runs", "shown"),
    [
        ("(240) Tj /F 6 Tf 4 Ts (1) Tj", "240¹"),
        ("(240) Tj 3.5 Ts (12) Tj 0 Ts (, or) Tj", "240¹², or"),
        ("(240) Tj /F 6 Tf 17.2 4 Td (1) Tj", "240¹"),
        ("(CO) Tj /F 6 Tf -2 Ts (2) Tj", "CO₂"),
        ("(21) Tj /F 6 Tf 4 Ts (st) Tj /F 10 Tf 0 Ts ( May) Tj", "21st May"),
        ("(240) Tj /F 7 Tf (.50) Tj", "240.50"),
        ("($) Tj /F 7 Tf 2 Ts (500) Tj", "$500"),
    ],
)
def test_superscripts_do_not_fuse_with_numbers(runs, shown):
    assert read(f"BT /F 10 Tf 50 800 Td {runs} ET").text == shown + "\n"


PLACE = "/Rect [100 796 200 810]"
WIDGET = f"/Subtype /Widget {PLACE} /DA (/Helv 10 Tf 0 g)"
APPEARANCE = stream(text(2, "Drawn", y=4), f"/Subtype /Form /BBox [0 0 100 14] {RESOURCES}")


@pytest.mark.parametrize(
    ("annotation", "shown"),
    [
        (f"/Subtype /FreeText {PLACE} /Contents (Ada Byron)", "Ada Byron"),
        (f"/Subtype /FreeText {PLACE} /Contents (Stale) /AP << /N 9 0 R >>", "Drawn"),
        (f"/Subtype /FreeText {PLACE} /Contents (Ada) /F 32 /AP << /N 9 0 R >>", ""),
        (f"/Subtype /Text {PLACE} /Contents (A sticky note)", ""),
        (f"{WIDGET} /FT /Tx /T (a) /V (Ada Byron)", "Ada Byron"),
        (f"{WIDGET} /FT /Tx /T (a) /V (Ada) /F 2", ""),
        (f"{WIDGET} /FT /Btn /T (a) /V /Yes /AS /Yes", "☒"),
        (f"{WIDGET} /FT /Btn /T (a) /V /Off /AS /Off", "☐"),
        (f"{WIDGET} /FT /Btn /Ff 32768 /T (a) /V /B /AS /Off /AP << /N << /A 9 0 R >> >>", "☐"),
        (f"{WIDGET} /FT /Btn /Ff 32768 /T (a) /V /A /AS /A /AP << /N << /A 9 0 R >> >>", "☒"),
    ],
    ids=range(10),
)
def test_annotations_are_read_and_the_page_keeps_its_own_text(annotation, shown):
    document = read(text(50, "Name"), [annotation], extra=[APPEARANCE])
    gap = ": " if "/Tx" in annotation and shown else "  "
    assert document.text == f"Name{gap}{shown}".strip() + "\n"
    assert (document.pages[0].width, document.pages[0].height) == (595, 842)


def test_a_printed_box_with_a_pens_mark_is_ticked():
    boxes = "BT /Z 12 Tf 50 800 Td (o) Tj 60 0 Td (o) Tj ET "
    mark = "1.2 w 112 805 m 114 802 l 120 811 l S"
    document = read(boxes + text(63, "Yes") + text(123, "No") + mark)
    assert document.text.split() == ["❏", "Yes", "☒", "No"]


DATASETS = stream(
    '<xfa:datasets xmlns:xfa="http://www.xfa.org/schema/xfa-data/1.0/"><xfa:data><form1>'
    "<Buyer><Name>Bo Li</Name></Buyer><Seller><Name>Ada Byron</Name></Seller>"
    "</form1></xfa:data></xfa:datasets>"
)


def test_a_static_xfa_forms_values_are_read_from_its_data(caplog):
    widget = f"{WIDGET} /FT /Tx /T (form1[0].Page1[0].Seller[0].Name[0])"
    document = read(text(50, "Name"), [widget], form="/XFA [(datasets) 9 0 R]", extra=[DATASETS])
    assert (document.text, caplog.text) == ("Name: Ada Byron\n", "")


def test_a_dynamic_xfa_form_is_named_as_unreadable():
    with pytest.raises(DocumentError, match="dynamic XFA form"):
        page = text(50, "Please wait...")
        read(page, root="/NeedsRendering true", form="/XFA 9 0 R", extra=[DATASETS])
