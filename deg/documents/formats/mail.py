"""Mail messages (EML), and web pages saved in the same form (MHTML)."""

import mimetypes
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from email.headerregistry import HeaderRegistry
from email.message import EmailMessage

from deg import limits
from deg.documents.context import ReadContext
from deg.documents.document import Attachment, Document
from deg.documents.errors import DocumentError
from deg.documents.formats import FileKind
from deg.documents.html.flow import html_blocks
from deg.documents.layout.blocks import Block
from deg.documents.layout.tables import single_spaced
from deg.documents.layout.writing import write
from deg.documents.omissions import Omission, omission_notes
from deg.documents.plaintext import decode_declared, read_plain_text

_HEADERS = ("From", "To", "Cc", "Reply-To", "Date", "Subject")
_IGNORED_TYPES = re.compile(
    r"application/(?:x-)?(?:pkcs7|pgp)-signature|text/(?:css|.*script)|font/"
)
_LOGO_BYTES = 30_000
"""A smaller picture within the body is a logo or an icon."""
_HEADER_BLOCK = re.compile(r"\s*(?:From \S.*\n|\d+\s*\n)?((?:[!-9;-~]+:.*\n(?:[ \t].*\n)*+)++)")
_MACHINE_HEADER = re.compile(r"(?im)^(?:mime-version|message-id|received|content-type):")
_PERSON_HEADER = re.compile(r"(?im)^(?:from|to|subject):")

# Decoded, but otherwise as written: parsed as dates and addresses, they would be rewritten.
_AS_WRITTEN = policy.default.clone(header_factory=HeaderRegistry(use_default_map=False))


@dataclass(frozen=True)
class _Body:
    text: str
    omitted: Counter[Omission] = field(default_factory=Counter)
    blocks: list[Block] | None = None
    """Of HTML. Plain text is kept as it is."""


def recognises(start: str, suffix: str) -> bool:
    """A few header lines that someone typed or pasted stay text."""
    block = _HEADER_BLOCK.match(re.sub(r"\r\n?", "\n", start) + "\n")
    if block is None:
        return False
    machine, person = (len(each.findall(block[1])) for each in (_MACHINE_HEADER, _PERSON_HEADER))
    return (machine > 0 and machine + person > 1) or (suffix == ".eml" and machine + person > 0)


def read(data: bytes, context: ReadContext) -> Document:
    if b"\0" in data[:64]:  # saved again by an editor, as UTF-16
        data = read_plain_text(context.name, data, context.encoding).text.encode()
    data = re.sub(rb"\A(?:\xef\xbb\xbf)?\s*(?:\d+\s*\n)?", b"", data)  # Apple Mail's byte count
    try:
        message = message_from_bytes(data, policy=policy.default)
        kind = message.get_content_type()
        if kind == "multipart/encrypted" or kind.endswith("pkcs7-mime"):
            raise context.refusal(
                "is an encrypted or sealed message; save its text from your mail program"
            )
        bodies: list[_Body] = []
        attachments: list[Attachment] = []
        for part in _parts(message, context, _style_sheets(message)):
            if isinstance(part, _Body):
                bodies.append(part)
            elif part.data:
                attachments.append(part)
            if len(attachments) > limits.MAX_ATTACHMENTS:
                raise context.refusal(
                    f"has more attachments than the limit of {limits.MAX_ATTACHMENTS}"
                )
        headers = [f"{name}: {value}" for name in _HEADERS if (value := _header(message, name))]
    except DocumentError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise context.refusal("is a damaged mail message") from None
    if attachments:
        headers.append("Attachments: " + ", ".join(each.name for each in attachments))
    blocks: list[Block] = list(headers)
    for body in bodies:
        blocks += ["", *(body.blocks or [body.text.strip("\n")])]
    is_cut = any("Boundary" in type(defect).__name__ for defect in message.defects)
    notes: tuple[str, ...] = (
        (f"{context.name} is cut short, so part of it may be missing.",) if is_cut else ()
    )
    notes += omission_notes(context.name, (each for body in bodies for each in body.omitted))
    return write(blocks).document(context.name, FileKind.MAIL, notes, attachments)


def _header(message: EmailMessage, name: str) -> str:
    values = (value for key, value in message.raw_items() if key.lower() == name.lower())
    raw = ", ".join(values).encode("utf-8", "surrogateescape")
    return single_spaced(_AS_WRITTEN.header_fetch_parse(name, decode_declared(raw, "utf-8")))


def _style_sheets(message: EmailMessage) -> dict[str, str]:
    """A saved web page has them as parts of their own."""
    return {
        str(part["Content-Location"]): decode_declared(data, part.get_content_charset())
        for part in message.walk()
        if part.get_content_type() == "text/css"
        and isinstance(data := part.get_payload(decode=True), bytes)
    }


def _parts(
    part: EmailMessage, context: ReadContext, css: dict[str, str]
) -> Iterator[_Body | Attachment]:
    """The body's texts in order, and the files."""
    context.check()
    kind = part.get_content_type()
    payload = part.get_payload() if part.is_multipart() else None
    inner = [p for p in payload if isinstance(p, EmailMessage)] if isinstance(payload, list) else []
    if kind == "message/rfc822" and inner:
        name = part.get_filename() or (_header(inner[0], "Subject").replace("/", " ") or "message")
        data = inner[0].as_bytes(policy=policy.default.clone(refold_source="none"))
        yield Attachment.named(name.removesuffix(".eml") + ".eml", data)
    elif kind == "multipart/alternative" and inner:
        versions = [list(_parts(each, context, css)) for each in inner]
        yield from max(map(_bodies, versions), key=_worth)
        yield from (each for parts in versions for each in parts if isinstance(each, Attachment))
    elif inner:
        for each in inner:
            yield from _parts(each, context, css)
    elif not _IGNORED_TYPES.match(kind):
        yield from _leaf(part, context, css)


def _bodies(parts: list[_Body | Attachment]) -> list[_Body]:
    return [each for each in parts if isinstance(each, _Body)]


def _worth(bodies: list[_Body]) -> float:
    """The first version wins a tie.

    Plain text may only say to look at the HTML. It also flattens tables and superscripts, and
    cannot show what was struck out or hidden.
    """
    text = re.sub(r"<?https?://\S+", "", "\n".join(body.text for body in bodies))
    omitted = sum(body.omitted.total() for body in bodies)
    words = len(re.findall(r"\w+", text))
    has_more = omitted or re.search("[\t¹²³⁰-₎]", text)
    return (words + min(omitted, words)) * (1.5 if has_more else 1)


def _leaf(
    part: EmailMessage, context: ReadContext, css: dict[str, str]
) -> Iterator[_Body | Attachment]:
    data = part.get_payload(decode=True)
    if not isinstance(data, bytes):
        return
    kind, name = part.get_content_type(), part.get_filename()
    is_text = kind in ("text/plain", "text/html") or kind.startswith("multipart/")
    if is_text and not name and not part.is_attachment():
        charset = context.encoding or part.get_content_charset()
        text = re.sub(r"\r\n?", "\n", decode_declared(data, charset))
        if kind == "text/html":
            is_mail = "Content-Location" not in part  # which a saved web page has
            blocks, omitted = html_blocks(text, context, is_mail, css)
            yield _Body(write(blocks).text, omitted, blocks)
        elif str(part.get_param("format")).lower() == "flowed":
            yield _Body(_unwrapped(text, str(part.get_param("delsp")).lower() == "yes"))
        else:
            yield _Body(text)
        return
    is_inline = not part.is_attachment() and ("Content-ID" in part or "Content-Location" in part)
    if not (is_inline and kind.startswith("image/") and len(data) < _LOGO_BYTES):
        yield Attachment.named(name or "attachment" + (mimetypes.guess_extension(kind) or ""), data)


def _unwrapped(text: str, drops_space: bool) -> str:
    """In format=flowed, a line that ends in a space goes on in the next, if quoted as deeply."""
    lines: list[str] = []
    open_depth: int | None = None
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        content = line[depth:].removeprefix(" ")
        if depth == open_depth and content:
            lines[-1] = (lines[-1][:-1] if drops_space else lines[-1]) + content
        else:
            lines.append(line if depth else content)
        open_depth = depth if content.endswith(" ") and content != "-- " else None
    return "\n".join(lines)
