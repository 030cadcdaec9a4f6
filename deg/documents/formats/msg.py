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
from oxmsg.properties import Properties
from oxmsg.storage import Storage

from deg.documents.compound import open_compound
from deg.documents.context import ReadContext
from deg.documents.document import Document
from deg.documents.formats import FileKind, mail, rtf
from deg.documents.layout.tables import single_spaced
from deg.documents.office.package import damage_reported
from deg.documents.plaintext import decode_declared

# The ids of properties, from Microsoft's MS-OXPROPS.
_CLASS, _SUBJECT, _SENT, _HEADERS = 0x001A, 0x0037, 0x0039, 0x007D
_PLAIN, _RTF, _HTML = 0x1000, 0x1009, 0x1013
_SENDER_NAME, _SENDER_ADDRESSES = 0x0C1A, (0x5D01, 0x0C1F)
_RECIPIENT_TYPE, _NAME, _ADDRESSES = 0x0C15, 0x3001, (0x39FE, 0x3003)
_DATA, _FILE_NAMES, _MEDIA_TYPE, _CONTENT_ID = 0x3701, (0x3707, 0x3704, _NAME), 0x370E, 0x3712
_INNER_MESSAGE = "__substg1.0_3701000D"
# Bytes before the first property.
_OF_FILE, _OF_INNER_MESSAGE, _OF_PART = 32, 24, 8
_AS_TEXT = policy.default.clone(utf8=True, refold_source="none")


def read(data: bytes, context: ReadContext) -> Document:
    with damage_reported(context):
        message = _message(Storage.from_ole(open_compound(data)), _OF_FILE, context)
    return replace(mail.read(message, replace(context, encoding=None)), kind=FileKind.MSG)


def _message(storage: Storage, offset: int, context: ReadContext) -> bytes:
    found = Properties(storage, offset)
    head = "".join(f"{name}: {value}\n" for name, value in _headers(storage, found) if value)
    files = list(storage.iter_attachment_storages())
    if ".smime" in _text(found, _CLASS).lower() and len(files) == 1:
        # The one attachment of a signed message is its body, in the usual form.
        signed = Properties(files[0], _OF_PART).binary_prop_value(_DATA) or b""
        sealed = b"Content-Type: multipart/encrypted\n\n"
        return head.encode() + (signed if re.match(rb"[!-9;-~]+: ", signed) else sealed)
    message = EmailMessage()
    text, subtype = _body(found, context)
    message.set_content(text, subtype, cte="base64")
    for file in files:
        _attach(message, file, context)
    return head.encode() + message.as_bytes(policy=_AS_TEXT)


def _headers(storage: Storage, found: Properties) -> Iterator[tuple[str, str]]:
    """As they were received, since only those have the sender's own time zone."""
    received = HeaderParser().parsestr(found.str_prop_value(_HEADERS) or "")
    people = [Properties(each, _OF_PART) for each in storage.iter_recipient_storages()]

    def recipients(kind: int) -> str:
        chosen = (each for each in people if (each.int_prop_value(_RECIPIENT_TYPE) or 1) == kind)
        return ", ".join(_person(each, _NAME, _ADDRESSES) for each in chosen)

    sent = found.date_prop_value(_SENT)
    stored = {
        "From": _person(found, _SENDER_NAME, _SENDER_ADDRESSES),
        "To": recipients(1),
        "Cc": recipients(2),
        "Reply-To": "",
        "Date": format_datetime(sent) if sent else "",
    }
    for name, value in stored.items():
        yield name, single_spaced(str(received.get(name, value)))
    yield "Subject", _text(found, _SUBJECT)


def _text(found: Properties, *ids: int) -> str:
    return single_spaced(next(filter(None, map(found.str_prop_value, ids)), ""))


def _person(found: Properties, name_id: int, address_ids: tuple[int, ...]) -> str:
    name, address = _text(found, name_id), _text(found, *address_ids)
    if "@" not in address or name.strip("'") == address:  # Exchange has addresses of its own kind
        return address if "@" in address else name
    return f"{name} <{address}>" if name else address


def _body(found: Properties, context: ReadContext) -> tuple[str, str]:
    """The plain text comes last, since Outlook leaves struck and hidden words in it."""
    if page := found.binary_prop_value(_HTML):
        return decode_declared(page, found.body_encoding), "html"
    if markup := found.str_prop_value(_HTML):
        return markup, "html"
    if compressed := found.binary_prop_value(_RTF):
        rich = decompress(compressed)
        if (markup := rtf.enclosed_html(rich, context)) is not None:
            return markup, "html"
        if text := rtf.read(rich, context).text:
            return text, "plain"
    return (found.str_prop_value(_PLAIN) or "").rstrip("\0"), "plain"


def _attach(message: EmailMessage, storage: Storage, context: ReadContext) -> None:
    context.check()
    found = Properties(storage, _OF_PART)
    name, data = _text(found, *_FILE_NAMES), found.binary_prop_value(_DATA)
    for inner in storage.storages:
        is_message = any(each.name.startswith("__properties") for each in inner.streams)
        if inner.name == _INNER_MESSAGE and is_message:
            name = (name or "message").replace("/", " ").removesuffix(".msg") + ".eml"
            data = _message(inner, _OF_INNER_MESSAGE, context)
    if not data:
        return
    kind = _text(found, _MEDIA_TYPE) or mimetypes.guess_type(name)[0] or ""
    is_inline = kind.startswith("image/") and bool(_text(found, _CONTENT_ID))
    message.add_attachment(
        data,
        "image" if is_inline else "application",
        "octet-stream",
        filename=name or "attachment" + (mimetypes.guess_extension(kind) or ""),
        disposition="inline" if is_inline else "attachment",
        cid="<picture>" if is_inline else None,
    )
