import struct

import pytest
from compressed_rtf import compress

from deg.documents import DocumentError, FileKind, read_document

from .compound_files import compound_file

CLASS, SUBJECT, PLAIN, RTF, HTML, DATA, FILE_NAME = (
    0x1A,
    0x37,
    0x1000,
    0x1009,
    0x1013,
    0x3701,
    0x3707,
)


def storage(header, values, **inner):
    streams, table = {}, bytes(header)
    for number, value in values.items():
        kind = {str: 0x1F, bytes: 0x102, int: 3}[type(value)]
        if kind != 3:
            data = value.encode("utf-16-le") if kind == 0x1F else value
            streams[f"__substg1.0_{number:04X}{kind:04X}"], value = data, len(data)
        table += struct.pack("<HHIQ", kind, number, 0, value)
    return {"__properties_version1.0": table, **streams, **inner}


def message(values, *files, header=32):
    parts = {f"__attach_version1.0_#{n:08}": file for n, file in enumerate(files)}
    parts["__recip_version1.0_#0"] = storage(8, {0x3001: "Bo", 0x39FE: "bo@example.com", 0xC15: 1})
    parts["__recip_version1.0_#1"] = storage(8, {0x3001: "Cy", 0x3003: "/O=EXCHANGE", 0xC15: 2})
    sender = {0xC1A: "Zoë", 0xC1F: "zoe@example.com", SUBJECT: "Größe"}
    return storage(header, sender | values, **parts)


def read(*args):
    return read_document(compound_file(message(*args)), name="a.msg")


def test_a_message_reads_like_any_mail():
    document = read({PLAIN: "Total: £5\r\n"})
    head = "From: Zoë <zoe@example.com>\nTo: Bo <bo@example.com>\nCc: Cy\nSubject: Größe\n"
    assert (document.kind, document.text) == (FileKind.MSG, head + "\nTotal: £5\n")


@pytest.mark.parametrize(
    "body",
    [
        {HTML: "<p>Total: <s>£9</s>£5</p>".encode()},
        {RTF: compress(rb"{\rtf1 Total: {\strike \'a39}\'a35\par}")},
        {
            RTF: compress(
                rb"{\rtf1\fromhtml1{\fonttbl{\f0 Arial;}}{\*\htmltag <p>}Total: \htmlrtf x\htmlrtf0"
                rb"{\*\htmltag <s>}\'a39{\*\htmltag </s>}\'a35{\*\htmltag </p>}}"
            )
        },
    ],
)
def test_the_formatted_body_tells_what_was_struck_out(body):
    document = read({PLAIN: "Total: £9£5"} | body)
    assert document.text.endswith("\n\nTotal: £5\n")
    assert document.notes == ("a.msg was read without its struck-out text.",)


def test_an_old_message_is_read_in_its_code_page():
    tree = message({0x3FFD: 1251, 0x3FDE: 65001}) | {
        "__substg1.0_1000001E": b"\xc8\xf2\xee\xe3\xee 5\0"
    }
    assert read_document(compound_file(tree)).text.endswith("Итого 5\n")


def test_files_and_forwarded_messages_are_attachments_but_a_logo_is_not():
    bill = storage(8, {FILE_NAME: "Büro.txt", DATA: b"Total 12\r\n"})
    logo = storage(8, {FILE_NAME: "logo.png", DATA: b"x", 0x3712: "logo"})
    inner = {"__substg1.0_3701000D": message({PLAIN: "Earlier"}, bill, header=24)}
    first, second = read(
        {PLAIN: "See"}, bill, logo, storage(8, {0x3001: "Re"}, **inner)
    ).attachments
    assert (first.name, first.data, second.name) == ("Büro.txt", b"Total 12\r\n", "Re.eml")
    forwarded = read_document(second.data, name=second.name)
    assert forwarded.text.endswith("Earlier\n") and forwarded.attachments == (first,)


def test_a_signed_message_is_read_and_an_encrypted_one_is_told():
    signed = storage(8, {DATA: b"Content-Type: text/plain\r\n\r\nSigned words"})
    assert read({CLASS: "IPM.Note.SMIME.MultipartSigned"}, signed).text.endswith("Signed words\n")
    with pytest.raises(DocumentError, match="encrypted"):
        read({CLASS: "IPM.Note.SMIME"}, storage(8, {DATA: b"\x30\x80"}))
