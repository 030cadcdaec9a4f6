"""Rich text (RTF), as it reads with every tracked change accepted.

The libraries that read it give hidden and deleted words with the rest, so it is read here.
"""

import re
from collections.abc import Callable
from copy import copy, deepcopy
from dataclasses import dataclass, field

from deg.documents.context import ReadContext
from deg.documents.document import Document
from deg.documents.formats import FileKind
from deg.documents.layout.scripts import Script
from deg.documents.richtext.lists import BULLET
from deg.documents.richtext.row_tables import RowFormat
from deg.documents.richtext.rtf_tokens import ColourTable, FontTable, codec_of, tokens
from deg.documents.richtext.story import WHITE, ParagraphStyle, Stories, Story, TextStyle
from deg.documents.symbol_fonts import symbol_text

_CHARACTERS = {
    **{"tab": "\t", "line": "\n", "column": "\n", "page": "\n", "~": "\xa0", "_": "-"},
    **{"emdash": "—", "endash": "–", "bullet": "•", "emspace": " ", "enspace": " "},
    **{"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "qmspace": " "},
}
_SKIPPED = {
    *("info", "stylesheet", "pict", "sp", "shprslt", "nonshppict", "nonesttables", "annotation"),
    *("xe", "tc", "filetbl", "listtable", "listoverridetable", "revtbl"),
}
_ENTERED = {"shpinst", "do", "formfield", "nesttableprops", "moMath", "moMathPara"}
"""Groups that are marked as optional, and that hold text or properties."""
_SCRIPTS = {"super": Script.SUPER, "sub": Script.SUB, "nosupersub": Script.BASELINE}
_BACKDROP = re.compile(rb"\\(?:shpinst|background|do)\b")
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL (\d{1,3}) .*?\\f "([^"]+)"')
_USES_DEFAULT = 25
_DEEPEST_GROUP = 10_000


def read(data: bytes, context: ReadContext) -> Document:
    reader = _Reader(Stories(context), None if _BACKDROP.search(data) else WHITE)
    notes = []
    if not reader.read(data):
        if not data.rstrip(b"\0\r\n ").endswith(b"}"):
            raise context.refusal(f"is {FileKind.RTF} that is damaged or cut short")
        notes.append(f"{context.name} is cut short, so part of it may be missing.")
    order = (*reader.headers, reader.body, *reader.footnotes, *reader.footers)
    return reader.stories.document([each.blocks() for each in order], FileKind.RTF, *notes)


def enclosed_html(data: bytes, context: ReadContext) -> str | None:
    """The page that Outlook wrapped in RTF, if it is one."""
    if not re.search(rb"\\fromhtml1", data[:1024]):
        return None
    page: list[str] = []
    _Reader(Stories(context), None, page).read(data)
    return "".join(page).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


@dataclass
class _Group:
    """What holds inside a pair of braces."""

    story: Story
    destination: list[str] | FontTable | ColourTable | None = None
    """Where its text goes, if not to the story."""
    is_skipped: bool = False
    is_not_html: bool = False
    style: TextStyle = field(default_factory=TextStyle)
    paragraph: ParagraphStyle = field(default_factory=ParagraphStyle)
    font: int | None = None
    fallback_length: int = 1
    on_close: Callable[[], object] | None = None


class _Reader:
    def __init__(self, stories: Stories, paper: str | None, html: list[str] | None = None) -> None:
        self.stories, self._paper, self._html = stories, paper, html
        self.body = Story(stories, paper)
        self.headers: list[Story] = []
        self.footnotes: list[Story] = []
        self.footers: list[Story] = []
        self._groups = [_Group(self.body, html)]
        self._fonts, self._colours = FontTable(), ColourTable()
        self._codec, self._default_font = "cp1252", 0
        self._bytes = bytearray()
        self._marker: list[str] = []
        self._rows = {False: RowFormat(), True: RowFormat()}  # by whether it is in another table
        self._form: dict[str, int] = {}
        self._entries: list[list[str]] = []

    def read(self, data: bytes) -> bool:
        """False if the file ends before its last brace."""
        is_optional, to_skip = False, 0
        for word, value, text in tokens(data):
            if not word:  # a letter of two bytes may be two tokens
                self._bytes += text[to_skip:]
                to_skip = max(to_skip - len(text), 0)
                continue
            self._flush()
            group = self._groups[-1]
            if word == "{":
                self._open(group)
            elif word == "}" and len(self._groups) > 1:
                if on_close := self._groups.pop().on_close:
                    on_close()
                if len(self._groups) == 1:
                    return True
            elif not group.is_skipped and word != "*":
                self._control(group, word, value, is_optional)
            is_optional, to_skip = word == "*", group.fallback_length if word == "u" else 0
        self._flush()
        return False

    def _open(self, outer: _Group) -> None:
        self.stories.context.check()
        if len(self._groups) > _DEEPEST_GROUP:
            raise self.stories.context.refusal("has RTF that is nested too deeply to read")
        self._groups.append(inner := copy(outer))
        inner.on_close = None

    def _flush(self) -> None:
        if self._bytes and not self._groups[-1].is_skipped:
            font = self._groups[-1].font
            codec = self._fonts.codecs.get(self._default_font if font is None else font)
            self._write(self._bytes.decode(codec or self._codec, "replace"))
        self._bytes.clear()

    def _write(self, text: str) -> None:
        group = self._groups[-1]
        if group.destination is None:
            group.story.add(text, group.style)
        elif not (group.is_not_html and group.destination is self._html):
            group.destination.append(text)

    def _control(self, group: _Group, word: str, value: int | None, is_optional: bool) -> None:
        if self._enters(group, word):
            return
        if word in _SKIPPED or (is_optional and word not in _ENTERED):
            group.is_skipped = True
        elif isinstance(group.destination, FontTable | ColourTable):
            group.destination.control(word, value or 0)
        elif word in _CHARACTERS:
            self._write(_CHARACTERS[word])
        elif word == "u":
            self._write(chr((value or 0) % 0x10000))
        elif word in ("par", "sect", "cell", "nestcell", "row", "nestrow"):
            self._end(group, word)
        else:
            self._set(group, word, 1 if value is None else value)

    def _enters(self, group: _Group, word: str) -> bool:
        """Whether the word sends the group's text somewhere else."""
        match word:
            case "fonttbl" | "colortbl":
                group.destination = self._fonts if word == "fonttbl" else self._colours
            case "htmltag" if self._html is not None:
                group.is_not_html = False
            case "listtext" | "pntext":
                group.destination = self._marker = []
            case "fldinst":
                group.destination = instruction = list[str]()
                group.on_close = lambda: self._write(self._field_text("".join(instruction)))
                self._form, self._entries = {}, []
            case "ffl":
                group.destination = entry = list[str]()
                self._entries.append(entry)
            case "shptxt" | "dptxbxtext":
                outer, group.story = group.story, Story(self.stories)
                group.paragraph = ParagraphStyle()
                group.on_close = lambda: outer.add_box(group.story.blocks())
            case _ if re.fullmatch("footnote|(?:head|foot)er[lrf]?", word):
                group.story, group.paragraph = Story(self.stories, self._paper), ParagraphStyle()
                group.style = group.style._replace(script=Script.BASELINE)
                kind = {"header": self.headers, "footer": self.footers}.get(word[:6])
                (self.footnotes if kind is None else kind).append(group.story)
            case _:
                return False
        return True

    def _field_text(self, instruction: str) -> str:
        """What a symbol, a check box or a drop-down list shows, which is not in its result."""
        if symbol := _SYMBOL_FIELD.match(instruction):
            return symbol_text(chr(int(symbol[1])), symbol[2])
        chosen = self._form.get("ffres", _USES_DEFAULT)
        chosen = self._form.get("ffdefres", 0) if chosen == _USES_DEFAULT else chosen
        if self._form.get("fftype") == 1:
            return "☒" if chosen else "☐"
        return "".join(self._entries[chosen]) if 0 <= chosen < len(self._entries) else ""

    def _end(self, group: _Group, word: str) -> None:
        if group.destination is not None:
            self._write("\n")
            return
        depth = max(group.paragraph.depth, 2) if word.startswith("nest") else 1
        if word.endswith("row"):
            group.story.end_row(depth, deepcopy(self._rows[depth > 1]))
            return
        marker, self._marker = "".join(self._marker).strip(), []
        marker = BULLET if len(marker) == 1 and not marker.isdigit() else marker
        is_cell = word.endswith("cell")
        paragraph = group.paragraph._replace(depth=depth) if is_cell else group.paragraph
        group.story.end_paragraph(paragraph, marker)
        if is_cell:
            group.story.end_cell(depth)

    def _set(self, group: _Group, word: str, value: int) -> None:
        style, paragraph, colour = group.style, group.paragraph, self._colours.colours.get(value)
        row = self._rows[paragraph.depth > 1]
        match word:
            case "plain":
                group.style, group.font = TextStyle(), None
            case "f":
                group.style = style._replace(font=self._fonts.names.get(value, ""))
                group.font = value
            case "v":
                group.style = style._replace(is_hidden=bool(value))
            case "deleted" | "mvf":
                group.style = style._replace(is_deleted=bool(value))
            case "strike" | "striked":
                group.style = style._replace(is_struck=bool(value))
            case "super" | "sub" | "nosupersub":
                group.style = style._replace(script=_SCRIPTS[word if value else "nosupersub"])
            case "up" if style.script is Script.BASELINE or value == 0:  # in half points
                is_raised = value == 1 or value >= 6  # 1 stands for no number, which means 6
                group.style = style._replace(script=Script.SUPER if is_raised else Script.BASELINE)
            case "cf":
                group.style = style._replace(colour=colour)
            case "cb" | "chcbpat":
                group.style = style._replace(shading=colour)
            case "highlight":
                group.style = style._replace(highlight=colour)
            case "pard":
                group.paragraph = ParagraphStyle()
            case "intbl" | "itap":
                depth = value if word == "itap" else max(paragraph.depth, 1)
                group.paragraph = paragraph._replace(depth=max(depth, 0))
            case "outlinelevel":
                group.paragraph = paragraph._replace(is_heading=value < 9)
            case "cbpat":
                group.paragraph = paragraph._replace(shading=paragraph.shading or colour)
            case "shading" if value:
                group.paragraph = paragraph._replace(shading="patterned")
            case "trowd":
                self._rows[paragraph.depth > 1] = RowFormat()
            case "trhdr":
                row.is_header = True
            case "clvmrg":
                row.continued.add(len(row.edges))
            case "cellx":
                row.edges.append(value)
            case "fftype" | "ffres" | "ffdefres":
                self._form[word] = value
            case "uc":
                group.fallback_length = max(value, 0)
            case "htmlrtf":
                group.is_not_html = bool(value)
            case "ansicpg" | "mac":
                self._codec = codec_of(10000 if word == "mac" else value)
            case "deff":
                self._default_font = value
