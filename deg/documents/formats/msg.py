"""Outlook messages (MSG). Each is rewritten as an ordinary message, and read as one."""

import mimetypes
import re
from collections.abc import Iterator
from dataclasses import replace
from email import policy
from email.message import EmailMessage
from email.parser import HeaderParser
from email.utils import format_datetime

from compressed_rtf import decompress

from deg.documents.compound import open_compound
from deg.documents.context import ReadContext
from deg.documents.document import Document
from deg.documents.formats import FileKind, mail, rtf
from deg.documents.layout.tables import single_spaced
from deg.documents.office.package import damage_reported
from deg.documents.outlook import MessagePart
from deg.documents.plaintext import decode_declared

# The ids of properties, from Microsoft's MS-OXPROPS.
_CLASS, _SUBJECT, _SENT, _HEADERS = 0x001A, 0x0037, 0x0039, 0x007D
_PLAIN, _RTF, _HTML, _HTML_CODE_PAGE = 0x1000, 0x1009, 0x1013, 0x3FDE
_SENDER_NAME, _SENDER_ADDRESSES = 0x0C1A, (0x5D01, 0x0C1F)
_RECIPIENT_TYPE, _NAME, _ADDRESSES = 0x0C15, 0x3001, (0x39FE, 0x3003)
_DATA, _FILE_NAMES, _MEDIA_TYPE, _CONTENT_ID = 0x3701, (0x3707, 0x3704, _NAME), 0x370E, 0x3712
_TO, _CC = 1, 2
_CHARSETS = {
    **{28590 + number: f"iso-8859-{number}" for number in range(1, 16)},
    **{20866: "koi8-r", 50220: "iso-2022-jp", 51932: "euc-jp", 54936: "gb18030"},
}
"""The code pages that Python does not know by their numbers."""
_UNFOLDED = policy.default.clone(utf8=True, refold_source="none")


def read(data: bytes, context: ReadContext) -> Document:
    with damage_reported(context):
        message, notes = _rewritten(MessagePart(open_compound(data)), context)
    document = mail.read(message, replace(context, encoding=None))
    return replace(document, kind=FileKind.MSG, notes=document.notes + notes)


def _rewritten(source: MessagePart, context: ReadContext) -> tuple[bytes, tuple[str, ...]]:
    """The message, and notes on what its body was read without."""
    head = "".join(f"{name}: {value}\n" for name, value in _headers(source) if value).encode()
    files = source.parts("attach")
    if ".smime" in source.text(_CLASS).lower() and len(files) == 1:
        # The one attachment of a signed message is its body, in the usual form.
        body, sealed = files[0].data(_DATA), b"Content-Type: multipart/encrypted\n\n"
        return head + (body if re.match(rb"[!-9;-~]+: ", body) else sealed), ()
    message = EmailMessage()
    text, subtype, notes = _body(source, context)
    message.set_content(text, subtype, cte="base64")
    for file in files:
        _attach(message, file, context)
    return head + message.as_bytes(policy=_UNFOLDED), notes


def _headers(source: MessagePart) -> Iterator[tuple[str, str]]:
    """As they were received, since only those have the sender's own time zone."""
    received = HeaderParser().parsestr(source.text(_HEADERS))

    def recipients(kind: int) -> str:
        people = (p for p in source.parts("recip") if (p.number(_RECIPIENT_TYPE) or _TO) == kind)
        return ", ".join(_person(each, _NAME, _ADDRESSES) for each in people)

    sent = source.time(_SENT)
    stored = {
        "From": _person(source, _SENDER_NAME, _SENDER_ADDRESSES),
        "To": recipients(_TO),
        "Cc": recipients(_CC),
        "Reply-To": "",
        "Date": format_datetime(sent) if sent else "",
    }
    for name, value in stored.items():
        yield name, single_spaced(str(received.get(name, value)))
    yield "Subject", _line(source, _SUBJECT)


def _line(part: MessagePart, *keys: int) -> str:
    return single_spaced(next(filter(None, map(part.text, keys)), ""))


def _person(part: MessagePart, name_key: int, address_keys: tuple[int, ...]) -> str:
    name, address = _line(part, name_key), _line(part, *address_keys)
    if "@" not in address:  # Exchange has addresses of its own kind
        return name
    return address if name.strip("'") in ("", address) else f"{name} <{address}>"


def _body(source: MessagePart, context: ReadContext) -> tuple[str, str, tuple[str, ...]]:
    """The plain text comes last, since Outlook leaves struck and hidden words in it."""
    if page := source.data(_HTML):
        code_page = source.number(_HTML_CODE_PAGE)
        return decode_declared(page, _CHARSETS.get(code_page, f"cp{code_page}")), "html", ()
    if markup := source.text(_HTML):
        return markup, "html", ()
    if compressed := source.data(_RTF):
        rich = decompress(compressed)
        if enclosed := rtf.enclosed_html(rich, context):
            return enclosed, "html", ()
        if (document := rtf.read(rich, context)).text or document.notes:
            return document.text, "plain", document.notes
    return source.text(_PLAIN), "plain", ()


def _attach(message: EmailMessage, file: MessagePart, context: ReadContext) -> None:
    context.check()
    name, data = _line(file, *_FILE_NAMES), file.data(_DATA)
    if inner := file.message(_DATA):
        name = (name or "message").replace("/", " ").removesuffix(".msg") + ".eml"
        data, _ = _rewritten(inner, context)
    if not data:
        return
    kind = _line(file, _MEDIA_TYPE) or mimetypes.guess_type(name)[0] or ""
    is_inline = kind.startswith("image/") and bool(file.text(_CONTENT_ID))
    message.add_attachment(
        data,
        "image" if is_inline else "application",
        "octet-stream",
        filename=name or "attachment" + (mimetypes.guess_extension(kind) or ""),
        disposition="inline" if is_inline else "attachment",
        cid="<picture>" if is_inline else None,
    )
