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


def test_flowed_lines_are_not_joined_into_a_quotation():
    message = mail("Make it 25. \n> I want \n> 40 bags. \n>> Hello\n", params={"format": "flowed"})
    assert read_document(bytes(message)).text.endswith("25. \n> I want 40 bags. \n>> Hello\n")


@pytest.mark.parametrize(
    ("html", "body"),
    [
        (
            "25<div class=gmail_quote><div>On Monday, Bo wrote:</div><blockquote class=gmail_quote>"
            "<p>40</p><blockquote type=cite>10</blockquote></blockquote></div>Bye",
            "25\nOn Monday, Bo wrote:\n\n> 40\n>\n> > 10\n\nBye",
        ),
        ("25<blockquote><table><td>Bags<td>40</table></blockquote>", "25\n\n> Bags\t40"),
        (
            "25<hr><div id=divRplyFwdMsg><b>From:</b> Bo<br><b>Sent:</b> Monday</div><div>40</div>",
            "25\n\nFrom: Bo\nSent: Monday\n40",
        ),
        ('25<blockquote style="margin:0 0 0 40px;border:none">indented', "25\n\nindented"),
    ],
    ids=["gmail", "bare", "outlook", "indent"],
)
def test_quoted_history_stays_recognisable(html, body):
    assert read_document(bytes(mail(html, subtype="html"))).text == f"{HEAD}\n{body}\n"


@pytest.mark.parametrize(
    ("plain", "html", "body"),
    [
        ("Now 900 800 750", "Now <s>900 800</s> 750", "Now 750"),
        ("Now 4999", "Now 49<sup>99", "Now 49⁹⁹"),
    ],
)
def test_a_plain_version_does_not_bring_back_what_html_tells_apart(plain, html, body):
    message = mail(plain)
    message.add_alternative(html, subtype="html")
    assert read_document(bytes(message)).text == f"{HEAD}\n{body}\n"


def test_a_saved_web_page_has_its_style_sheets():
    message = mail('<link rel=stylesheet href="cid:a"><p>Due <i>900</i> 950', subtype="html")
    message.add_related("i{display:none}", "css", headers=["Content-Location: cid:a"])
    assert read_document(bytes(message)).text.endswith("\nDue 950\n")


@pytest.mark.parametrize(
    ("header", "shown"),
    [
        (b"Date: 3 Mar 2025 9:00 EST", "Date: 3 Mar 2025 9:00 EST"),
        (b"To: bo@example.com (Bo Li)", "To: bo@example.com (Bo Li)"),
        (b'To: "=?utf-8?q?Zo=C3=AB?=" <z@example.com>', 'To: "Zoë" <z@example.com>'),
        (b"Subject: =?iso-8859-1?q?Gr=F6?=\r\n =?iso-8859-1?q?=DFe?= 5", "Subject: Größe 5"),
        ("Subject: Größe der Lieferung".encode("cp1252"), "Subject: Größe der Lieferung"),
    ],
)
def test_headers_are_decoded_but_not_rewritten(header, shown):
    data = b"From: Al\r\n" + header + b"\r\n\r\nHi"
    assert read_document(data, name="a.eml").text == f"From: Al\n{shown}\n\nHi\n"
