from email.message import EmailMessage

import pytest

from deg.documents import DocumentError, FileKind, read_document

HEAD = "From: Zoë <zoe@example.com>\nSubject: Invoice 7 – überfällig\n"


def mail(body="Total 5\n", **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë <zoe@example.com>", "Invoice 7 – überfällig"
    message["X-Spam-Score"] = "0.1"
    message.set_content(body, **options)
    return message


@pytest.mark.parametrize("cte", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "cp1252"])
def test_headers_and_body_are_decoded(cte, charset):
    document = read_document(bytes(mail("Größe €5\n", cte=cte, charset=charset)))
    assert (document.kind, document.text) == (FileKind.MAIL, HEAD + "\nGröße €5\n")


@pytest.mark.parametrize(
    ("plain", "html", "body"),
    [
        ("Total *5*", "<p>Total <b>5</b>", "Total *5*"),
        ("See HTML", "<p>The total is 5", "The total is 5"),
        ("Pens 9 Ink 4", "<table><tr><td>Pens<td>9<tr><td>Ink<td>4", "Pens\t9\nInk\t4"),
    ],
)
def test_the_better_body_is_read(plain, html, body):
    message = mail(plain)
    message.add_alternative(html, subtype="html")
    assert read_document(bytes(message)).text == f"{HEAD}\n{body}\n"


def test_flowed_lines_are_joined():
    message = mail("Pay by the \nend of May.\n", params={"format": "flowed"})
    assert read_document(bytes(message)).text.endswith("\nPay by the end of May.\n")


def test_attachments_are_offered_but_not_logos():
    message = mail()
    message.add_related(b"logo", "image", "png", cid="<logo>", disposition="inline")
    message.add_attachment(b"a,b\n", "text", "csv", filename="..\\März.csv")
    message.add_attachment(mail("Inner\n"))
    document = read_document(bytes(message))
    sheet, inner = document.attachments
    assert (sheet.name, sheet.data) == ("März.csv", b"a,b\n")
    assert read_document(inner.data, name=inner.name).text == HEAD + "\nInner\n"
    assert "Attachments: März.csv, Invoice 7 – überfällig.eml\n\nTotal 5" in document.text
    assert "cut short" in read_document(bytes(message)[:-80]).notes[0]


def test_pasted_headers_stay_text_unless_the_file_says_mail():
    data = HEAD.encode() + b"Sent: Monday\n\nHello\n"
    assert read_document(data, name="a.txt").text == data.decode()
    assert read_document(data, name="a.eml").text == HEAD + "\nHello\n"


def test_an_encrypted_message():
    with pytest.raises(DocumentError, match="encrypted"):
        read_document(b"From: a@example.com\nContent-Type: application/pkcs7-mime\n\nAAAA")
