"""The structures of a Word 97-2003 file, named as in Microsoft's specification, MS-DOC."""

from bisect import bisect_right
from collections.abc import Iterator
from enum import IntEnum
from itertools import pairwise
from struct import unpack_from
from typing import NamedTuple

Properties = dict[int, bytes]
"""The operand of each property modifier (sprm), by its code."""

_OPERAND_SIZES = {0: 1, 1: 1, 2: 2, 3: 4, 4: 2, 5: 2, 7: 3}
_PAGE = 512
_IS_COMPRESSED = 1 << 30


class Sprm(IntEnum):
    DELETED, STRIKE, DOUBLE_STRIKE, VANISH = 0x0800, 0x0837, 0x2A53, 0x083C
    SCRIPT, RAISED, FONT, SYMBOL, CHARACTER_STYLE = 0x2A48, 0x4845, 0x4A4F, 0x6A09, 0x4A30
    COLOUR_INDEX, COLOUR, HIGHLIGHT, SHADING, OLD_SHADING = 0x2A42, 0x6870, 0x2A0C, 0xCA71, 0x4866
    HAS_FIELD_DATA, DATA_OFFSET = 0x0806, 0x6A03
    IN_TABLE, ROW_END, DEPTH, INNER_CELL_END, INNER_ROW_END = 0x2416, 0x2417, 0x6649, 0x244B, 0x244C
    PARAGRAPH_SHADING, OLD_PARAGRAPH_SHADING = 0xC64D, 0x442D
    LIST, LIST_LEVEL, OUTLINE_LEVEL = 0x460B, 0x260A, 0x2640
    MORE, MORE_FOR_TABLE, ROW_DEFINITION, HEADER_ROW = 0x6646, 0x646B, 0xD608, 0x3404


class Part(IntEnum):
    """A place in the file header's list of the table stream's parts."""

    STYLES, HEADERS, CHARACTERS, PARAGRAPHS, FONTS, PIECES = 1, 11, 12, 13, 15, 33
    SHAPES, HEADER_SHAPES, LISTS, LIST_OVERRIDES = 40, 41, 73, 74


# A quick save writes one small change into a piece by a short code.
_SHORT_CODES = {
    **{0x18: Sprm.IN_TABLE, 0x19: Sprm.ROW_END, 0x41: Sprm.DELETED, 0x57: Sprm.STRIKE},
    **{0x5C: Sprm.VANISH, 0x62: Sprm.COLOUR_INDEX, 0x68: Sprm.SCRIPT, 0x73: Sprm.DOUBLE_STRIKE},
}


class Piece(NamedTuple):
    """Characters that lie together in the file."""

    start: int
    end: int
    offset: int
    width: int
    """Bytes a character: 1 for Windows-1252, or 2 for UTF-16."""
    changes: Properties


def number(data: bytes, at: int = 0, size: int = 2) -> int:
    return int(unpack_from({1: "<B", 2: "<H", 4: "<I"}[size], data, at)[0])


def counted_text(data: bytes, at: int) -> tuple[str, int]:
    """A string after its length (Xst), and where it ends."""
    end = at + 2 + 2 * number(data, at)
    return data[at + 2 : end].decode("utf-16-le", "replace"), end


def plex(data: bytes, size: int) -> Iterator[tuple[int, int, bytes]]:
    """A list of ranges, then a record of `size` bytes for each."""
    count = max(0, (len(data) - 4) // (4 + size))
    bounds = unpack_from(f"<{count + 1}I", data) if count else ()
    for index, (start, end) in enumerate(pairwise(bounds)):
        at = 4 * (count + 1) + size * index
        yield start, end, data[at : at + size]


def properties(modifiers: bytes) -> Properties:
    found, at = {}, 0
    while at + 2 < len(modifiers):
        code, at = number(modifiers, at), at + 2
        if code == Sprm.ROW_DEFINITION:
            size, at = max(number(modifiers, at) - 1, 0), at + 2
        elif (size := _OPERAND_SIZES.get(code >> 13, 0)) == 0:
            size, at = modifiers[at], at + 1
        found[code], at = modifiers[at : at + size], at + size
    return found


class WordFile:
    def __init__(self, main: bytes, table: bytes, data: bytes) -> None:
        self.main, self.table, self.data = main, table, data
        self._pieces = list(self._read_pieces())
        self._characters = self._formatted(Part.CHARACTERS, 1)
        self._paragraphs = self._formatted(Part.PARAGRAPHS, 13)

    def part(self, part: Part, to_end: bool = False) -> bytes:
        start, size = unpack_from("<II", self.main, 0x9A + 8 * part)
        return self.table[start : None if to_end and size else start + size]

    def runs(self, start: int, end: int) -> Iterator[tuple[str, Piece, int, Properties]]:
        """Each stretch of one format: its text, piece, offset in the file and properties."""
        first = max(bisect_right(self._pieces, start, key=lambda piece: piece.start) - 1, 0)
        for index in range(first, len(self._pieces)):
            if (piece := self._pieces[index]).start >= end:
                return
            at = piece.offset + (max(start, piece.start) - piece.start) * piece.width
            last = piece.offset + (min(end, piece.end) - piece.start) * piece.width
            if at < last and last > len(self.main):
                raise ValueError("the text lies past the end of the file")
            while at < last:
                until, modifiers = self._find(self._characters, at)
                until = min(last, until + (until - at) % piece.width)
                encoding = "cp1252" if piece.width == 1 else "utf-16-le"
                text = self.main[at:until].decode(encoding, "replace")
                yield text, piece, at, properties(modifiers) | piece.changes
                at = until

    def paragraph(self, offset: int) -> tuple[int, Properties]:
        """The style and properties of the paragraph whose mark is at an offset in the file."""
        modifiers = self._find(self._paragraphs, offset)[1].ljust(2, b"\0")
        found = properties(modifiers[2:])
        for code in (Sprm.MORE, Sprm.MORE_FOR_TABLE):  # too long for their page
            if code in found and (at := number(found[code], size=4)) < len(self.data):
                found |= properties(self.data[at + 2 : at + 2 + number(self.data, at)])
        return number(modifiers), found

    def _find(self, ranges: list[tuple[int, bytes]], offset: int) -> tuple[int, bytes]:
        index = bisect_right(ranges, offset, key=lambda each: each[0])
        return ranges[index] if index < len(ranges) else (len(self.main), b"")

    def _read_pieces(self) -> Iterator[Piece]:
        part, at = self.part(Part.PIECES), 0
        changes: list[Properties] = []
        while part[at] == 1:
            size = number(part, at + 1)
            changes.append(properties(part[at + 3 : at + 3 + size]))
            at += 3 + size
        for start, end, record in plex(part[at + 5 : at + 5 + number(part, at + 1, 4)], 8):
            offset, change = unpack_from("<IH", record, 2)
            code = _SHORT_CODES.get(change >> 1 & 0x7F)
            own = changes[change >> 1] if change & 1 else {code: record[7:]} if code else {}
            if offset & _IS_COMPRESSED:
                yield Piece(start, end, (offset - _IS_COMPRESSED) // 2, 1, own)
            else:
                yield Piece(start, end, offset, 2, own)

    def _formatted(self, part: Part, entry_size: int) -> list[tuple[int, bytes]]:
        """Where each range of the file ends, and its modifiers, from the formatting pages (FKP)."""
        ranges = []
        for page_number in {number(each, size=4) for *_, each in plex(self.part(part), 4)}:
            at = _PAGE * (page_number & 0x3FFFFF)
            page = self.main[at : at + _PAGE]
            size = 4 + (4 + entry_size) * page[_PAGE - 1]
            for _, end, entry in plex(page[:size], entry_size):
                at = 2 * entry[0]
                if part is Part.CHARACTERS:
                    start, size = at + 1, page[at]
                else:
                    start, size = (
                        (at + 1, 2 * page[at] - 1) if page[at] else (at + 2, 2 * page[at + 1])
                    )
                ranges.append((end, page[start : start + size] if at else b""))
        return sorted(ranges)
