"""Word 97-2003 documents, as they read with every tracked change accepted.

olefile opens the file. The libraries that read its text give hidden and deleted words with the
rest, so the text and its formatting are read here.
"""

import re
from itertools import accumulate, pairwise
from struct import unpack_from

from deg.documents.compound import open_compound
from deg.documents.context import ReadContext
from deg.documents.document import Document
from deg.documents.errors import LOCKED
from deg.documents.formats import FileKind
from deg.documents.layout.blocks import Block
from deg.documents.office.package import damage_reported
from deg.documents.richtext.story import WHITE, Stories, Story
from deg.documents.richtext.word_binary import Part, Properties, Sprm, WordFile, number, plex
from deg.documents.richtext.word_formatting import Formatting, form_field_text, row_format

_WORD_97 = 0xC0
_IS_ENCRYPTED, _HAS_TABLE_1 = 0x100, 0x200
_TOKEN = re.compile(r"[\x01\x07\x0c\r\x13-\x15]|[^\x01\x07\x0c\r\x13-\x15]+")
_FIELD_START, _FIELD_RESULT, _FIELD_END = "\x13", "\x14", "\x15"
_CELL_END, _OBJECT = "\x07", "\x01"
# Breaks and a hyphen that does not break. The other codes stand for notes, comments and drawings.
_CONTROLS = dict.fromkeys(range(0x20)) | {0x09: "\t", 0x0B: "\n", 0x0E: "\n", 0x1E: "-"}


def read(data: bytes, context: ReadContext) -> Document:
    with damage_reported(context):
        compound = open_compound(data)
        main = compound.openstream("WordDocument").read()
        if number(main, 2) < _WORD_97:
            raise context.refusal("is from Word 95 or earlier; save it as DOCX and open that")
        if number(main, 10) & _IS_ENCRYPTED:
            raise context.refusal(LOCKED)
        table = compound.openstream("1Table" if number(main, 10) & _HAS_TABLE_1 else "0Table")
        more = compound.openstream("Data").read() if compound.exists("Data") else b""
        return _document(WordFile(main, table.read(), more), Stories(context))


def _document(file: WordFile, stories: Stories) -> Document:
    lengths = unpack_from("<8I", file.main, 0x4C)
    stories.context.check_length(sum(lengths))
    places = pairwise(accumulate(lengths, initial=0))
    body, footnotes, margins, _, _comments, endnotes, boxes, margin_boxes = places
    # After six separators of notes, each section has two headers, two footers and one more of each.
    bounds = list(plex(file.part(Part.HEADERS), 0))[6:-1]
    spans = [(margins[0] + start, margins[0] + end) for start, end, _ in bounds]
    headers = [span for index, span in enumerate(spans) if index % 6 in (0, 1, 4)]
    footers = [span for index, span in enumerate(spans) if index % 6 in (2, 3, 5)]
    has_shapes = file.part(Part.SHAPES) or file.part(Part.HEADER_SHAPES)
    formatting = Formatting(file)
    texts = [
        _story(file, formatting, Story(stories, None if has_shapes else WHITE), *span)
        for span in (*headers, margin_boxes, body, boxes, footnotes, endnotes, *footers)
    ]
    return stories.document(texts, FileKind.DOC)


def _story(
    file: WordFile, formatting: Formatting, story: Story, start: int, end: int
) -> list[Block]:
    runs: list[tuple[str, Properties]] = []  # their style is known only at the paragraph's mark
    instructions: list[bool] = []  # for each open field, whether its result has yet to begin
    for text, piece, offset, own in file.runs(start, end):
        for token in _TOKEN.findall(text):
            if token == _FIELD_START:
                instructions.append(True)
            elif token in (_FIELD_RESULT, _FIELD_END):
                instructions[-1:] = [False] if token == _FIELD_RESULT else []
            elif token == _OBJECT:
                runs.append((form_field_text(file, own), own))
            elif token in ("\r", "\x0c", _CELL_END):
                style, marks = file.paragraph(offset)
                for words, each in runs:
                    story.add(words, formatting.text_style(each, style))
                runs.clear()
                _end_paragraph(story, formatting, token, style, marks | piece.changes)
            elif not any(instructions):
                symbol = own.get(Sprm.SYMBOL)
                shown = chr(number(symbol, 2)) * len(token) if symbol else token
                runs.append((shown.translate(_CONTROLS), own))
            offset += len(token) if piece.width == 1 else len(token.encode("utf-16-le"))
    for words, each in runs:
        story.add(words, formatting.text_style(each, 0))
    return story.blocks()


def _end_paragraph(
    story: Story, formatting: Formatting, mark: str, style: int, own: Properties
) -> None:
    paragraph, marker = formatting.paragraph_style(own, style)
    if any(own.get(Sprm.ROW_END, b"") + own.get(Sprm.INNER_ROW_END, b"")):
        story.end_row(paragraph.depth, row_format(own))
        return
    story.end_paragraph(paragraph, marker)
    if mark == _CELL_END or (paragraph.depth > 1 and any(own.get(Sprm.INNER_CELL_END, b""))):
        story.end_cell(paragraph.depth)
