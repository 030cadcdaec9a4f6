"""OpenDocument text, as it reads with every tracked change accepted."""

from deg.documents.context import ReadContext
from deg.documents.document import Document
from deg.documents.formats import FileKind
from deg.documents.layout.blocks import Block
from deg.documents.office.package import damage_reported
from deg.documents.richtext.markup import attributes, local_name
from deg.documents.richtext.opendocument import OpenDocument, Styles, background_of
from deg.documents.richtext.opendocument_text import TextReader
from deg.documents.richtext.story import WHITE, Stories

_BACKGROUNDS = ("page-layout", "header-footer", "section", "drawing-page")


def read(data: bytes, context: ReadContext) -> Document:
    with damage_reported(context):
        file, stories = OpenDocument(data, context), Stories(context)
        paper = None if _has_backdrop(file) else WHITE
        in_margins = TextReader(stories, Styles(file, file.shared), file.shared)
        margins: dict[str, list[list[Block]]] = {"header": [], "footer": []}
        for margin in file.shared.iterfind("{*}master-styles/{*}master-page/{*}*"):
            kind = local_name(margin)[:6]
            if kind in margins and attributes(margin).get("display") != "false":
                margins[kind].append(in_margins.blocks(margin, paper))
        reader = TextReader(stories, Styles(file, file.content), file.content)
        body = [reader.blocks(text, paper) for text in file.content.iterfind("{*}body/{*}text")]
        order = [*margins["header"], *body, *reader.footnotes, *margins["footer"]]
        return stories.document(order, FileKind.ODT)


def _has_backdrop(file: OpenDocument) -> bool:
    """Whether a page's colour, a picture or a shape may lie behind white text."""
    for part in (file.content, file.shared):
        for each in part.iter(*(f"{{*}}{name}-properties" for name in _BACKGROUNDS)):
            if background_of(attributes(each)) not in (None, WHITE):
                return True
        shapes = part.iter("{*}frame", "{*}custom-shape", "{*}rect")
        if any(attributes(shape).get("anchor-type") != "as-char" for shape in shapes):
            return True
    return False
