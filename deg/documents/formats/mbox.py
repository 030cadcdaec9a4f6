"""Mailboxes: messages one after another, each under a line that starts with `From `.

The standard library's `mailbox` opens only paths, and a mailbox may be an attachment.
"""

import re
from collections.abc import Iterator
from email import policy
from email.parser import HeaderParser

from deg.documents.context import ReadContext
from deg.documents.document import Attachment
from deg.documents.formats import FileKind, mail
from deg.documents.members import Member

# A time and a header must follow, since some programs leave a body's "From " as it is.
_SEPARATOR = re.compile(rb"^(?:\xef\xbb\xbf)?From \S+ .*\d:\d\d.*\n(?=[!-9;-~]+:)", re.MULTILINE)
_ESCAPED = re.compile(rb"^>(>*From )", re.MULTILINE)
_EXPUNGED = re.compile(r"[0-9a-f]{3}[89a-f]", re.IGNORECASE)


def recognises(start: str, suffix: str) -> bool:
    is_one_message = suffix in FileKind.MAIL.suffixes
    has_separator = _SEPARATOR.match(_with_line_feeds(start.encode(errors="replace"))) is not None
    return has_separator and not is_one_message and mail.recognises(start, ".eml")


def members(data: bytes, context: ReadContext) -> Iterator[Member]:
    """Without the messages that were deleted, which stay in the file until it is compacted."""
    data = _with_line_feeds(data)
    separators = list(_SEPARATOR.finditer(data))
    ends = [*(each.start() for each in separators[1:]), len(data)]
    for separator, end in zip(separators, ends, strict=True):
        message = _ESCAPED.sub(rb"\1", data[separator.end() : end])
        head = re.split(rb"\n\r?\n", message, maxsplit=1)[0]
        headers = HeaderParser(policy=policy.default).parsestr(head.decode(errors="replace"))
        is_deleted = "D" in headers.get("X-Status", "")
        if not is_deleted and not _EXPUNGED.match(headers.get("X-Mozilla-Status", "")):
            subject = re.sub(r"[/\\\s]+", " ", headers.get("Subject", ""))[:120].strip(" .~")
            yield Member.of(Attachment.named(f"{subject or 'message'}.eml", b"").name, message)


def _with_line_feeds(data: bytes) -> bytes:
    """Old Mac programs end their lines with a carriage return alone."""
    return (data if b"\n" in data else data.replace(b"\r", b"\n")).lstrip()
