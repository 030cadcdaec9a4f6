import gzip
import io
import random
import zipfile

import pytest

from deg.documents import DocumentError, files, read_document

from .compound_files import compound_file

OLE = bytes.fromhex("d0cf11e0a1b11ae1")
TEXT = "Invoice 42\r\nCafé Müller 😀\rTotal: €12.50\n"


@pytest.fixture
def read(tmp_path):
    def saved(data, **options):
        (tmp_path / "note.txt").write_bytes(data)
        return read_document(tmp_path / "note.txt", **options)

    return saved


@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["bare", "marked"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize(
    "text", [TEXT, "Счёт № 42\nИтого к оплате: 100\n"], ids=["latin", "cyrillic"]
)
def test_unicode_is_read_as_saved(read, text, encoding, mark):
    document = read((mark + text).encode(encoding))
    assert (document.name, document.text, document.notes) == ("note.txt", text, ())


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "Total £5"),
        ("cp1252", "Upphæð til greiðslu, þjónusta í Reykjavík"),
        ("cp1252", "“Café” – crème brûlée, 12 m², 5 €"),
        ("cp1252", "Größe: 3 m³, Müller-Straße, Zoë Peña, Søren, São Paulo, Besançon"),
        ("cp1252", "Beløb på fakturaen: 1.200 kr. Æblegrød"),
        ("cp1252", "Total ———————————— ••••4242"),
        ("cp1250", "Należność za usługę: 120 zł, płatność przelewem, Łódź"),
        ("cp1250", "Částka k úhradě: 1 200 Kč, děkujeme, příjemce Jiří Dvořák"),
        ("cp1254", "Fatura tutarı: 120 TL, ödeme şekli havale, teşekkür ederiz, Çağrı Yılmaz"),
        ("cp1251", "Счёт на оплату № 42 от 5 марта. Итого к оплате: 1200 рублей."),
        ("cp1251", "Invoice 42\nИтого: 1200 руб.\nСпасибо за покупку"),
        ("cp1253", "Τιμολόγιο παροχής υπηρεσιών. Συνολικό ποσό πληρωμής: 120 ευρώ."),
        ("cp1255", "חשבונית מס מספר 42. סך הכל לתשלום: 120 שקלים. תודה רבה"),
        ("cp1256", "فاتورة رقم 42. المبلغ الإجمالي المستحق: 120 ريال. شكرا لكم"),
        ("cp932", "請求書番号 42。合計金額は1,200円です。よろしくお願いいたします。"),
        ("gbk", "发票号码 42。合计金额为人民币1200元。请在本月底之前付款，谢谢。"),
        ("cp949", "청구서 번호 42. 합계 금액은 1,200원입니다. 감사합니다."),
    ],
    ids=lambda value: value if value.isascii() else "",
)
def test_code_pages_are_guessed_and_the_guess_is_told(read, encoding, text):
    document = read(text.encode(encoding))
    assert document.text == text
    assert "guess" in document.notes[0]


def test_a_given_encoding_is_used(read):
    assert read("Größe".encode("cp850"), encoding="cp850").text == "Größe"
    with pytest.raises(DocumentError, match="not utf-8"):
        read(b"caf\xe9", encoding="utf-8")


@pytest.mark.parametrize("text", ["\x1b[31mTotal\x1b[0m £5", "Total\0 5 due", "Total 5\r\n\x1a"])
def test_control_characters_are_kept(read, text):
    assert read(text.encode()).text == text


def test_a_byte_order_mark_overrules_a_batchs_encoding(read):
    assert read("Größe".encode("utf-16"), encoding="cp850").text == "Größe"


def zipped(*names):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in names:
            archive.writestr(name, "x")
    return data.getvalue()


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"%PDF-1.7\n1 0 obj", "PDF that is damaged"),
        (b"\x89PNG\r\n\x1a\n", "image that is damaged"),
        (b"\xff\xd8\xff\xe0", "image that is damaged"),
        (b"\0\0\0\x18ftypheic", "an image"),
        (zipped("word/document.xml")[:50], "damaged or cut short"),
        (zipped("[Content_Types].xml", "ppt/presentation.xml"), "damaged"),
        (zipped("[Content_Types].xml", "xl/workbook.bin"), "binary workbook"),
        (zipped("Index/Document.iwa", "preview.jpg"), "Pages"),
        (zipped("mimetype", "chapter.html"), "cannot be read"),
        (OLE + "WordDocument".encode("utf-16-le"), "damaged"),
        (compound_file({"EncryptedPackage": b"x"}), "password"),
        (compound_file({"PowerPoint Document": b"x"}), "save it as PPTX"),
        (compound_file({"WordDocument": b"\xdc\xa5\x68\0" + bytes(99)}), "Word 95"),
        (compound_file({"WordDocument": b"\xec\xa5\xc1" + bytes(8) + b"\1"}), "password"),
        (b"<html><script>draw()</script></html>", "shows no text"),
        (b"", "is empty"),
        (b"{\\rtf1\\ansi Total", "cut short"),
        (zipped("a.exe"), "holds no documents"),
        (gzip.compress(b"text"), "archive"),
        (random.Random(0).randbytes(4000), "is not text"),
        (bytes(100), "is empty"),
        (b" \r\n", "is empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_get_one_sentence(read, data, words):
    with pytest.raises(DocumentError, match=rf"^note\.txt .*{words}.*\.$|^note\.txt {words}.*\.$"):
        read(data)


@pytest.mark.parametrize("text", ["BMW service, PK 34", "I I said", "Rar!", "x" * 256 + "mustard"])
def test_text_that_starts_like_a_signature_is_text(read, text):
    assert read(text.encode()).text == text


def test_paths_that_are_no_file(tmp_path):
    with pytest.raises(DocumentError, match="does not exist"):
        read_document(tmp_path / "gone.txt")
    with pytest.raises(DocumentError, match="folder"):
        read_document(tmp_path)


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_CONTEXT"])
def test_limits(read, monkeypatch, limit):
    monkeypatch.setattr(files, limit, 10)
    assert read(b"a" * 10).text == "a" * 10
    with pytest.raises(DocumentError, match="limit"):
        read(b"a" * 11)


@pytest.mark.parametrize(
    "start", ['<html><meta charset="iso-8859-1">', "From: a@example.com\nMIME-Version: 1.0\n\n"]
)
def test_a_given_encoding_overrules_a_declared_one(read, start):
    assert read(f"{start}Größe".encode("cp850"), encoding="cp850").text.endswith("Größe\n")
