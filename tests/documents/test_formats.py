import io
import tarfile
import zipfile
from email.message import EmailMessage

import docx
import pytest

import deg
from deg.documents import DocumentError, FileKind, read_document

LINES = [
    "Harbour Office Supplies",
    "Invoice number: HOS-20418",
    "Invoice date: 3 March 2025",
    "Total due: £1,468.68",
]
TEXT = "\n".join(LINES) + "\n"


@pytest.fixture
def files(make_pdf):
    word, packed = docx.Document(), io.BytesIO()
    for line in LINES:
        word.add_paragraph(line)
    word.save(packed)
    message = EmailMessage()
    message["From"], message["Subject"] = "accounts@example.com", "Your bill"
    message.set_content(TEXT)
    return {
        FileKind.TEXT: TEXT.encode(),
        FileKind.DOCX: packed.getvalue(),
        FileKind.HTML: ("<html>" + "".join(f"<div>{line}</div>" for line in LINES)).encode(),
        FileKind.MAIL: bytes(message),
        FileKind.PDF: make_pdf([[(50, 100 + 13 * n, line) for n, line in enumerate(LINES)]]),
    }


def test_content_decides_the_format_and_a_wrong_name_is_told(files):
    for kind, data in files.items():
        document = read_document(data, name="invoice.xlsx")
        assert (document.kind, document.text[-len(TEXT) :]) == (kind, TEXT)
        assert f"named like an Excel workbook but is {kind}" in document.notes[0]


@pytest.mark.models
def test_the_same_content_gives_the_same_values(files):
    fields = {
        "invoice_number": {"type": "string"},
        "invoice_date": {"type": "string", "format": "date"},
        "total_due": {"type": "number"},
    }
    schema = {"type": "object", "properties": fields}
    results = {
        kind: deg.fill(read_document(data).text, schema).result for kind, data in files.items()
    }
    values = {"invoice_number": "HOS-20418", "invoice_date": "2025-03-03", "total_due": 1468.68}
    assert results == dict.fromkeys(files, values)


@pytest.mark.parametrize(
    "text",
    [
        'Item,Sum\n"Pens, red","9,50"\nInk,"4,00"\n',
        "Item;Sum\r\nPens, red;9,50\r\nInk;4,00",
        "Item\tSum\r\rPens, red\t9,50\r\t\rInk\t4,00\r",
        'sep=|\nItem|Sum|\n"Pens,\nred"|9,50|\n||\nInk|="4,00"|\n',
    ],
)
@pytest.mark.parametrize("title", ["", "Order 7\n"])
def test_a_table_reads_the_same_however_it_was_saved(text, title):
    text = text.replace("Item", title + "Item")
    expected = title + "Item\tSum\nPens, red\t9,50\nInk\t4,00\n"
    assert read_document(text.encode("utf-16"), name="a.csv").text == expected


def test_a_table_with_an_unclosed_quote_is_kept_as_saved():
    assert read_document(b'a,b\n1,"x\n2,y\n', name="a.csv").text == 'a,b\n1,"x\n2,y\n'


def test_jsons_escaped_letters_are_read_as_letters():
    data = rb'{"a": "Caf\u00e9 \ud83d\ude00 1\/2 \\u00e9 \u0022"}'
    assert read_document(data).text == r'{"a": "Café 😀 1/2 \\u00e9 \u0022"}'


def test_json_lines_escaped_letters_are_read_as_letters():
    data = b'{"a": "Zo\\u00eb"}\r\n{"broken\r\n{"a": "M\\u00fcller"}\r\n'
    assert read_document(data).text == '{"a": "Zoë"}\r\n{"broken\r\n{"a": "Müller"}\r\n'


def test_one_column_of_amounts_is_not_cut_at_its_decimal_commas():
    assert read_document(b"Sum\n9,50\n4,00\n", name="a.csv").text == "Sum\n9,50\n4,00\n"


@pytest.mark.parametrize("name", ["a.zip", "a.pdf"])
@pytest.mark.parametrize("packer", ["zip", "tar"])
def test_an_uncompressed_archive_is_never_read_as_one_of_its_pdfs(make_pdf, tmp_path, packer, name):
    (tmp_path / "in").mkdir()
    with (
        zipfile.ZipFile(tmp_path / "a.zip", "w") as archive,
        tarfile.open(tmp_path / "a.tar", "w") as tar,
    ):
        for number in "12":
            (path := tmp_path / "in" / f"{number}.pdf").write_bytes(make_pdf([[(50, 100, number)]]))
            archive.write(path, path.name)
            tar.add(path, path.name)
    with pytest.raises(
        DocumentError, match="archive; unpack it" if packer == "tar" else "holds 2 documents"
    ):
        read_document((tmp_path / f"a.{packer}").read_bytes(), name=name)
