"""Web pages."""

import re

from deg.documents.context import ReadContext
from deg.documents.document import Document
from deg.documents.formats import FileKind
from deg.documents.html.flow import html_blocks
from deg.documents.layout.writing import write
from deg.documents.omissions import omission_notes
from deg.documents.plaintext import decode_declared, read_plain_text

_CHARSET = re.compile(
    rb"""<(?:meta[^>]{0,200}?charset|\?xml[^>]{0,80}?encoding)=["']?([\w-]+)""", re.I
)
_PAGE = re.compile(
    r"\s*+(?:<\?xml[^>]*+>\s*+|<!--.*?-->\s*+)*+<(?:!doctype\s+html|html|head|body|meta)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_TAG = re.compile(r"<(?:div|p|table|h[1-6]|ul|ol|section|span|br|b|pre|style|title)[\s/>]", re.I)


def recognises(start: str, suffix: str) -> bool:
    if _PAGE.match(start):
        return True
    if suffix in FileKind.HTML.suffixes:
        return _TAG.search(start) is not None
    is_markup = suffix in (".md", ".markdown", ".xml")
    return not is_markup and _TAG.match(start.lstrip()) is not None and "</" in start


def read(data: bytes, context: ReadContext) -> Document:
    if not context.encoding and (declared := _CHARSET.search(data[:4096])):
        page = Document(context.name, decode_declared(data, declared[1].decode()))
    else:
        page = read_plain_text(context.name, data, context.encoding)
    blocks, omitted = html_blocks(page.text, context)
    written = write(blocks)
    if not written.text:
        why = "is a web page that shows no text, unless by a script; print it to PDF"
        raise context.refusal(why)
    notes = page.notes + omission_notes(context.name, omitted)
    return written.document(context.name, FileKind.HTML, notes)
