"""Files that are text underneath: mail, HTML, tables, JSON, and all that is read as saved."""

import json
import re
from dataclasses import replace

from deg import limits
from deg.documents.document import Document
from deg.documents.flowed.separated import table_text
from deg.documents.kinds import FileKind
from deg.documents.plaintext import read_labelled, read_plain_text, wide_encoding
from deg.documents.reading import Reading

_HEADER_BLOCK = re.compile(r"\s*(?:From \S.*\n|\d+\s*\n)?((?:[!-9;-~]+:.*\n(?:[ \t].*\n)*+)++)")
_MACHINE_HEADER = re.compile(r"(?im)^(?:mime-version|message-id|received|content-type):")
_PERSON_HEADER = re.compile(r"(?im)^(?:from|to|subject):")
_PAGE = re.compile(
    r"\s*+(?:<\?xml[^>]*+>\s*+|<!--.*?-->\s*+)*+<(?:!doctype\s+html|html|head|body|meta)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_TAG = re.compile(r"<(?:div|p|table|h[1-6]|ul|ol|section|span|br|b|pre|style|title)[\s/>]", re.I)
_ESCAPE = re.compile(r"\\\\|\\/|(?:\\u(?!00[0-7])[0-9a-fA-F]{4})+")
_SAMPLE = 65_536


def read_text(data: bytes, suffix: str, reading: Reading) -> Document:
    """The name's `suffix` decides only where the content could be either."""
    wide = wide_encoding(data)
    start = data[:_SAMPLE].decode(wide or "utf-8", "replace").lstrip("\ufeff")
    if _is_mail(start, suffix):
        from deg.documents.flowed.mail import read_mail

        if wide:
            data = data.decode(wide, "replace").encode()
        data = re.sub(rb"\A(?:\xef\xbb\xbf)?\s*(?:\d+\s*\n)?", b"", data)
        return read_mail(data, reading)
    if _is_html(start, suffix):
        return _read_page(data, reading, is_labelled=not (wide or reading.encoding))
    if len(data) > 4 * limits.MAX_CONTEXT + 4:  # too long in any encoding
        read_plain_text(reading.name, data[:_SAMPLE])  # or not text at all
        reading.check_length(len(data))
    document = read_plain_text(reading.name, data, reading.encoding)
    if suffix in (".csv", ".tsv", ".tab") and (table := table_text(document.text)) is not None:
        return replace(document, text=table, kind=FileKind.TABLE)
    return replace(document, text=_unescaped(document.text))


def _is_mail(start: str, suffix: str) -> bool:
    """A few header lines that someone typed or pasted stay text."""
    block = _HEADER_BLOCK.match(re.sub(r"\r\n?", "\n", start) + "\n")
    if block is None:
        return False
    machine, person = (len(each.findall(block[1])) for each in (_MACHINE_HEADER, _PERSON_HEADER))
    return (machine > 0 and machine + person > 1) or (suffix == ".eml" and machine + person > 0)


def _is_html(start: str, suffix: str) -> bool:
    if _PAGE.match(start):
        return True
    if suffix in (".html", ".htm", ".xhtml"):
        return _TAG.search(start) is not None
    is_markup = suffix in (".md", ".markdown", ".xml")
    return not is_markup and _TAG.match(start.lstrip()) is not None and "</" in start


def _read_page(data: bytes, reading: Reading, is_labelled: bool) -> Document:
    from deg.documents.flowed.html import declared_encoding, html_text

    if is_labelled and (encoding := declared_encoding(data)):
        page = Document(reading.name, read_labelled(data, encoding))
    else:
        page = read_plain_text(reading.name, data, reading.encoding)
    if not (text := html_text(page.text, reading)):
        raise reading.refusal(
            "is a web page that shows no text, unless by a script; print it to PDF"
        )
    return replace(page, text=text, kind=FileKind.HTML)


def _unescaped(text: str) -> str:
    """JSON with its accents and slashes as characters, so that values are taken as they read."""
    if not text.lstrip().startswith(("{", "[")) or not _ESCAPE.search(text):
        return text
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return text
    return _ESCAPE.sub(lambda m: m[0] if m[0] == "\\\\" else str(json.loads(f'"{m[0]}"')), text)
