"""Mail messages (EML), and web pages saved in the same form (MHTML)."""

import mimetypes
import re
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.header import decode_header
from email.message import EmailMessage

from deg import limits
from deg.documents.document import Attachment, Document
from deg.documents.errors import DocumentError
from deg.documents.flowed.html import html_text
from deg.documents.flowed.tables import squeezed
from deg.documents.kinds import FileKind
from deg.documents.plaintext import read_labelled
from deg.documents.reading import Reading

_HEADERS = ("From", "To", "Cc", "Reply-To", "Date", "Subject")
_TRAPPINGS = re.compile(r"application/(?:x-)?(?:pkcs7|pgp)-signature|text/(?:css|.*script)|font/")
_LOGO_BYTES = 30_000
"""A smaller picture within the body is a logo or an icon."""


def read_mail(data: bytes, reading: Reading) -> Document:
    try:
        message = message_from_bytes(data, policy=policy.default)
        kind = message.get_content_type()
        if kind == "multipart/encrypted" or kind.endswith("pkcs7-mime"):
            raise reading.refusal(
                "is an encrypted or sealed message; save its text from your mail program"
            )
        bodies: list[str] = []
        attachments: list[Attachment] = []
        for part in _parts(message, reading):
            if isinstance(part, str):
                bodies.append(part.strip("\n"))
            elif part.data:
                attachments.append(part)
            if len(attachments) > limits.MAX_ATTACHMENTS:
                raise reading.refusal(
                    f"has more attachments than the limit of {limits.MAX_ATTACHMENTS}"
                )
        headers = [f"{name}: {value}" for name in _HEADERS if (value := _header(message, name))]
    except DocumentError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise reading.refusal("is a damaged mail message") from None
    if attachments:
        headers.append("Attachments: " + ", ".join(each.name for each in attachments))
    text = "\n\n".join(filter(None, ["\n".join(headers), *bodies])) + "\n"
    is_cut = any("Boundary" in type(defect).__name__ for defect in message.defects)
    notes = (f"{reading.name} is cut short, so part of it may be missing.",) if is_cut else ()
    return Document(reading.name, text, notes, FileKind.MAIL, attachments=tuple(attachments))


def _header(message: EmailMessage, name: str) -> str:
    """Decoded, but otherwise as written: the library's own parsing rewrites dates and names."""
    values = (str(value) for key, value in message.raw_items() if key.lower() == name.lower())
    raw = ", ".join(values).encode("utf-8", "surrogateescape")
    text = squeezed(read_labelled(raw, None))

    def decoded(run: re.Match[str]) -> str:
        try:
            words = decode_header(run[0])
        except Exception:  # a broken word is better shown as it is than lost
            return run[0]
        return "".join(w if isinstance(w, str) else read_labelled(w, page) for w, page in words)

    word = r"=\?[^?\s]+\?[bBqQ]\?[^?]*\?="
    return squeezed(re.sub(rf"{word}(?: ?{word})*", decoded, text))


def _parts(part: EmailMessage, reading: Reading) -> Iterator[str | Attachment]:
    """The body's texts in order, and the files."""
    reading.check()
    kind = part.get_content_type()
    payload = part.get_payload() if part.is_multipart() else None
    inner = [p for p in payload if isinstance(p, EmailMessage)] if isinstance(payload, list) else []
    if kind == "message/rfc822" and inner:
        name = part.get_filename() or (_header(inner[0], "Subject").replace("/", " ") or "message")
        data = inner[0].as_bytes(policy=policy.default.clone(refold_source="none"))
        yield Attachment.named(name.removesuffix(".eml") + ".eml", data)
    elif kind == "multipart/alternative" and inner:
        versions = [list(_parts(each, reading)) for each in inner]
        yield from max(map(_texts, versions), key=_worth)
        yield from (each for parts in versions for each in parts if isinstance(each, Attachment))
    elif inner:
        for each in inner:
            yield from _parts(each, reading)
    elif not _TRAPPINGS.match(kind):
        yield from _leaf(part, reading)


def _texts(parts: list[str | Attachment]) -> list[str]:
    return [each for each in parts if isinstance(each, str)]


def _worth(texts: list[str]) -> float:
    """Plain text often flattens tables, or only says to look at the HTML. The first wins a tie."""
    text = re.sub(r"<?https?://\S+", "", "\n".join(texts))
    return len(re.findall(r"\w+", text)) * (1.5 if "\t" in text else 1)


def _leaf(part: EmailMessage, reading: Reading) -> Iterator[str | Attachment]:
    data = part.get_payload(decode=True)
    if not isinstance(data, bytes):
        return
    kind, name = part.get_content_type(), part.get_filename()
    is_text = kind in ("text/plain", "text/html") or kind.startswith("multipart/")
    if is_text and not name and not part.is_attachment():
        text = re.sub(r"\r\n?", "\n", read_labelled(data, part.get_content_charset()))
        if kind == "text/html":
            text = html_text(text, reading)
        elif str(part.get_param("format")).lower() == "flowed":
            gap = "" if str(part.get_param("delsp")).lower() == "yes" else " "
            text = re.sub(r"(?<!\n--) \n(?:>+ ?)?(?=.)", gap, re.sub(r"(?m)^ (?=.)", "", text))
        yield text
        return
    is_inline = not part.is_attachment() and ("Content-ID" in part or "Content-Location" in part)
    if not (is_inline and kind.startswith("image/") and len(data) < _LOGO_BYTES):
        yield Attachment.named(name or "attachment" + (mimetypes.guess_extension(kind) or ""), data)
