"""What a Word 97-2003 file's styles, fonts, lists and form fields make of its text."""

from collections import defaultdict
from collections.abc import Iterator
from struct import unpack_from
from typing import NamedTuple

from deg.documents.layout.scripts import Script
from deg.documents.richtext.lists import BULLET, ListCounter, ListLevel
from deg.documents.richtext.row_tables import RowFormat
from deg.documents.richtext.story import BLACK, WHITE, ParagraphStyle, TextStyle
from deg.documents.richtext.word_binary import (
    Part,
    Properties,
    Sprm,
    WordFile,
    counted_text,
    number,
    properties,
)

_HEADINGS = {*range(1, 10), 62}
"""The built-in styles Heading 1 to 9 and Title."""
_NUMBER_FORMS = {
    **{1: "upperRoman", 2: "lowerRoman", 3: "upperLetter", 4: "lowerLetter"},
    **{22: "decimalZero", 255: "none"},
}
_BULLETED = 23
_USES_DEFAULT = 25
_SCRIPTS = {1: Script.SUPER, 2: Script.SUB}


class _Style(NamedTuple):
    built_in: int
    base: int
    paragraph: Properties
    character: Properties


class Formatting:
    def __init__(self, file: WordFile) -> None:
        self._styles = dict(_styles(file.part(Part.STYLES)))
        self._fonts = dict(enumerate(_fonts(file.part(Part.FONTS))))
        self._lists = dict(enumerate(_lists(file), 1))
        self._counters: dict[int, ListCounter] = defaultdict(ListCounter)

    def text_style(self, own: Properties, paragraph_style: int) -> TextStyle:
        chain = self._chain(paragraph_style)
        if Sprm.CHARACTER_STYLE in own:
            chain += self._chain(number(own[Sprm.CHARACTER_STYLE]))
        layers = [*(style.character for style in chain), own]
        found = {code: operand for layer in layers for code, operand in layer.items()}

        def is_on(code: Sprm) -> bool:
            """0x80 keeps what the style says, and 0x81 turns it round."""
            state = False
            for value in (layer[code][0] for layer in layers if code in layer):
                state = bool(value & 1) ^ (state and value >= 0x80)
            return state

        is_raised = 6 <= _value(found, Sprm.RAISED) < 0x8000  # half points
        font = found.get(Sprm.SYMBOL) or found.get(Sprm.FONT)
        colours = (layer for layer in layers if layer.keys() & {Sprm.COLOUR, Sprm.COLOUR_INDEX})
        coloured = [{}, *colours][-1]
        return TextStyle(
            self._fonts.get(number(font), "") if font else "",
            _SCRIPTS.get(
                _value(found, Sprm.SCRIPT), Script.SUPER if is_raised else Script.BASELINE
            ),
            is_on(Sprm.DELETED),
            is_on(Sprm.VANISH),
            is_on(Sprm.STRIKE) or is_on(Sprm.DOUBLE_STRIKE),
            _colour(coloured[Sprm.COLOUR])
            if Sprm.COLOUR in coloured
            else _indexed(_value(coloured, Sprm.COLOUR_INDEX)),
            _shading(found, Sprm.SHADING, Sprm.OLD_SHADING),
            _indexed(_value(found, Sprm.HIGHLIGHT)),
        )

    def paragraph_style(self, own: Properties, style: int) -> tuple[ParagraphStyle, str]:
        """With its list marker, so it is to be called for each paragraph in turn."""
        chain = self._chain(style)
        layers = [*(each.paragraph for each in chain), own]
        found = {code: operand for layer in layers for code, operand in layer.items()}
        is_outlined = Sprm.OUTLINE_LEVEL in found and _value(found, Sprm.OUTLINE_LEVEL) < 9
        marker = ""
        if (listed := self._lists.get(_value(found, Sprm.LIST))) is not None:
            list_id, levels, restarts = listed
            depth = _value(found, Sprm.LIST_LEVEL)
            marker = self._counters[list_id].marker(levels, depth, restarts.pop(depth, None))
        return ParagraphStyle(
            _value(own, Sprm.DEPTH) or _value(own, Sprm.IN_TABLE),
            is_outlined or any(each.built_in in _HEADINGS for each in chain[-1:]),
            _shading(found, Sprm.PARAGRAPH_SHADING, Sprm.OLD_PARAGRAPH_SHADING),
        ), marker

    def _chain(self, index: int) -> list[_Style]:
        """The styles that it is based on, then itself."""
        chain: list[_Style] = []
        while index in self._styles and len(chain) < 10:  # they can form a ring
            chain.insert(0, self._styles[index])
            index = chain[0].base
        return chain


def row_format(own: Properties) -> RowFormat:
    definition = own.get(Sprm.ROW_DEFINITION) or b"\0\0\0"
    count = definition[0]
    flags = definition[3 + 2 * count :: 20]
    continued = {index for index, flag in enumerate(flags) if flag >> 5 & 3 == 1}
    edges = unpack_from(f"<{count}h", definition, 3)
    return RowFormat(list(edges), continued, bool(_value(own, Sprm.HEADER_ROW)))


def form_field_text(file: WordFile, own: Properties) -> str:
    """What a check box or a drop-down list shows, which is in its FFData and not in the text."""
    if not _value(own, Sprm.HAS_FIELD_DATA) or Sprm.DATA_OFFSET not in own:
        return ""
    data, at = file.data, _value(own, Sprm.DATA_OFFSET) + 0x44
    if data[at : at + 4] != b"\xff" * 4 or not (kind := number(data, at + 4) & 3):
        return ""
    chosen = number(data, at + 4) >> 2 & 0x1F
    at = counted_text(data, at + 10)[1] + 2
    chosen = number(data, at) if chosen == _USES_DEFAULT else chosen
    if kind == 1:
        return "☒" if chosen else "☐"
    at += 2
    for _ in range(5):  # its format, two help texts and two macros
        at = counted_text(data, at)[1] + 2
    count, at, entry = number(data, at + 2), at + 6, ""
    for _ in range(chosen + 1 if chosen < count else 0):
        entry, at = counted_text(data, at)
    return entry


def _value(found: Properties, code: Sprm) -> int:
    return int.from_bytes(found.get(code, b""), "little")


def _colour(operand: bytes) -> str | None:
    return None if operand[3] else operand[:3].hex().upper()


def _indexed(index: int) -> str | None:
    return {0: None, 1: BLACK, 8: WHITE}.get(index, f"colour {index}")


def _shading(found: Properties, code: Sprm, old_code: Sprm) -> str | None:
    if len(operand := found.get(code, b"")) == 10:
        background, pattern = _colour(operand[4:8]), number(operand, 8)
    else:
        background = _indexed(_value(found, old_code) >> 5 & 0x1F)
        pattern = _value(found, old_code) >> 10
    return background if pattern == 0 else None if pattern in (0x3F, 0xFFFF) else "patterned"


def _styles(sheet: bytes) -> Iterator[tuple[int, _Style]]:
    count, fixed_size = unpack_from("<HH", sheet, 2)
    at = 2 + number(sheet)
    for index in range(count):
        size = number(sheet, at)
        style, at = sheet[at + 2 : at + 2 + size], at + 2 + size + size % 2
        if not style or (kind := number(style, 2) & 0xF) not in (1, 2):
            continue
        inside, groups = counted_text(style, fixed_size)[1] + 2, []
        while inside + 2 <= len(style):
            size = number(style, inside)
            groups.append(style[inside + 2 : inside + 2 + size])
            inside += 2 + size + size % 2
        paragraph, character = [*([] if kind == 1 else [b""]), *groups, b"", b""][:2]
        own = properties(paragraph[2:]), properties(character)
        yield index, _Style(number(style) & 0xFFF, number(style, 2) >> 4, *own)


def _fonts(table: bytes) -> Iterator[str]:
    at = 4
    while at < len(table):
        name, at = table[at + 40 : at + 1 + table[at]], at + 1 + table[at]
        yield name.decode("utf-16-le", "replace").partition("\0")[0]


def _lists(file: WordFile) -> Iterator[tuple[int, dict[int, ListLevel], dict[int, int]]]:
    """For each use of a list: the list's id, its levels, and the numbers at which they restart."""
    lists, uses = file.part(Part.LISTS, to_end=True), file.part(Part.LIST_OVERRIDES)
    if not lists or not uses:
        return
    schemes: dict[int, dict[int, ListLevel]] = defaultdict(dict)
    at = 2 + 28 * number(lists)
    for start in range(2, at, 28):
        for depth in range(1 if lists[start + 26] & 1 else 9):
            schemes[number(lists, start, 4)][depth], at = _level(lists, at)
    at = 4 + 16 * number(uses, size=4)
    for start in range(4, at, 16):
        list_id, at = number(uses, start, 4), at + 4
        levels, restarts = dict(schemes[list_id]), {}
        for _ in range(uses[start + 12]):
            (first, flags), at = unpack_from("<II", uses, at), at + 8
            if flags & 0x20:
                levels[flags & 0xF], at = _level(uses, at)
                first = levels[flags & 0xF].start
            if flags & 0x10:
                restarts[flags & 0xF] = first
        yield list_id, levels, restarts


def _level(data: bytes, at: int) -> tuple[ListLevel, int]:
    template, end = counted_text(data, at + 28 + data[at + 24] + data[at + 25])
    form = data[at + 4]
    shown = BULLET if form == _BULLETED else template
    return ListLevel(shown, _NUMBER_FORMS.get(form, "decimal"), number(data, at, 4)), end
