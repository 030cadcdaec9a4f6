"""The words of a PDF page's text layer."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from deg.documents.layout.phrases import Piece, upright
from deg.documents.layout.ruling import Rule, Stroke, between
from deg.documents.layout.scripts import Script, TextRun, join_runs
from deg.documents.pdf.frame import Frame, Rectangle
from deg.documents.symbol_fonts import symbol_text

UNKNOWN = "\ufffd"
# PDFium's marks for one at the end of a line, and what PostScript fonts call theirs.
_HYPHENS = (0x02, 0xFFFE, 0xAD, 0x2212)
_SYMBOL_BULLETS = "\uf0b7\uf0a7\uf0d8\uf076"
_BEFORE_SCRIPT = re.compile(r"[^\W_]|[.,;)\]%€”’\"'/]")
# Dingbat fonts often give their boxes and ticks as the letters that have those codes.
_DINGBAT_LETTERS = "opqxOPQRST£¨ûüýþ"
_PLAIN = {code: chr(code) for code in range(0x20, 0x7F) if chr(code) not in _DINGBAT_LETTERS}
_KERNING = 0.3
"""Points. Text that runs over a rule has no wider gap between its letters."""
COVERED = "█"
"""Stands for each covered character of a word that is partly seen."""


@dataclass(slots=True)
class _Stretch:
    """Characters on one level and of one size."""

    first: int
    text: str


@dataclass(slots=True)
class _RawWord:
    """Characters with no space between them. `bounds` are in the page's own coordinates."""

    stretches: list[_Stretch]
    bounds: Rectangle


class _Setting(NamedTuple):
    angle: int
    size: float
    baseline: float
    """Grows downwards, with the text upright."""


class TextLayer:
    def __init__(self, page: pdfium.PdfPage, frame: Frame) -> None:
        self._frame = frame
        self._font_name = ctypes.create_string_buffer(256)
        self._walls: tuple[list[Rule], list[Rule]] = [], []
        """The rules that run down the page as shown, and across it."""
        self._answers = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
        self._textpage = page.get_textpage()
        self.handle = self._textpage.raw

    def __len__(self) -> int:
        return max(0, int(raw.FPDFText_CountChars(self.handle)))

    def pieces(
        self, replaced: Mapping[int, str] | None = None, strokes: Iterable[Stroke] = ()
    ) -> list[Piece]:
        """`replaced` has, by index, what stands for the characters that are not seen."""
        drawn = [stroke for stroke in strokes if not stroke.is_shade]
        self._walls = (
            sorted(
                Rule(x0, *sorted((y0, y1))) for x0, y0, x1, y1, _ in drawn if abs(x1 - x0) < 0.5
            ),
            sorted(
                Rule(y0, *sorted((x0, x1))) for x0, y0, x1, y1, _ in drawn if abs(y1 - y0) < 0.5
            ),
        )
        pieces = (self._piece(word) for word in self._words(replaced or {}))
        return [piece for piece in pieces if piece is not None]

    @cached_property
    def chars(self) -> list[str]:
        get, handle = raw.FPDFText_GetUnicode, self.handle
        codes = [get(handle, index) for index in range(len(self))]
        return [_PLAIN.get(code) or self._char(code, index) for index, code in enumerate(codes)]

    def _char(self, code: int, index: int) -> str:
        char = "-" if code in _HYPHENS else chr(code) if code < 0x110000 else UNKNOWN
        if 0xF020 < code <= 0xF0FF or (char in _DINGBAT_LETTERS and "ding" in self._font(index)):
            return symbol_text(char, self._font(index)) or char
        return char

    def _words(self, replaced: Mapping[int, str]) -> Iterator[_RawWord]:
        rect = raw.FS_RECTF()
        word: _RawWord | None = None
        last = (0.0, 0.0, 0.0, 0.0)
        gap = ""
        for index, char in enumerate(self.chars):
            char = replaced.get(index, char)
            if not char.strip():
                is_guess = char and raw.FPDFText_IsGenerated(self.handle, index) == 1
                gap += char if is_guess else "|"
                continue
            raw.FPDFText_GetLooseCharBox(self.handle, index, rect)
            new = (rect.left, rect.bottom, rect.right, rect.top)
            is_level = abs(new[1] - last[1]) + abs(new[3] - last[3]) < 0.01
            if word is not None and is_level and not gap and -1 < new[0] - last[2] <= _KERNING:
                # The next letter of a level word, as nearly all are.
                old = word.bounds
                word.stretches[-1].text += char
                word.bounds = (old[0], old[1], new[2] if new[2] > old[2] else old[2], old[3])
            elif (
                word is not None
                and "|" not in gap
                and self._follows(word, index, last, new, gap)
                and not self._is_walled_off(last, new)
            ):
                old = word.bounds
                if not _is_level(last, new):
                    word.stretches.append(_Stretch(index, ""))
                word.stretches[-1].text += char
                word.bounds = (
                    *(min(old[0], new[0]), min(old[1], new[1])),
                    *(max(old[2], new[2]), max(old[3], new[3])),
                )
            else:
                if word is not None:
                    yield word
                word = _RawWord([_Stretch(index, char)], new)
            last, gap = new, ""
        if word is not None:
            yield word

    def _follows(
        self, word: _RawWord, index: int, last: Rectangle, new: Rectangle, gap: str
    ) -> bool:
        """PDFium guesses at spaces and line ends, at times between letters that touch.

        It often takes the step up to a superscript, and down again, for one of them.
        """
        if not gap:
            return _touches(last, new, 0.4)
        if not gap.strip(" ") and _touches(last, new, 0.06):
            return True
        if not _touches(last, new, 0.1) or _touches(last, new, -0.15):
            return False
        pair = self._setting(word.stretches[-1].first), self._setting(index)
        small, large = sorted(pair, key=lambda setting: setting.size)
        return small.size < 0.9 * large.size and _script(small, large) is not Script.BASELINE

    def _is_walled_off(self, last: Rectangle, new: Rectangle) -> bool:
        """Whether a table's rule runs between two characters."""
        if not any(self._walls):
            return False
        a, b = self._frame.rectangle(last), self._frame.rectangle(new)
        for axis, walls in enumerate(self._walls):
            start, end = min(a[axis + 2], b[axis + 2]), max(a[axis], b[axis])
            level = (a[1 - axis] + a[3 - axis]) / 2
            near = between(walls, start - 0.5, end + 0.5) if end - start > _KERNING else ()
            if any(wall.start < level < wall.end for wall in near):
                return True
        return False

    def _font(self, index: int) -> str:
        name = self._font_name
        raw.FPDFText_GetFontInfo(self.handle, index, name, len(name), None)
        return name.value.decode("latin-1")

    def _setting(self, index: int) -> _Setting:
        matrix, x, y = self._answers
        raw.FPDFText_GetMatrix(self.handle, index, matrix)
        raw.FPDFText_GetCharOrigin(self.handle, index, x, y)
        size = raw.FPDFText_GetFontSize(self.handle, index)
        dx, dy = self._frame.direction(matrix.a * size, matrix.b * size)
        degrees = math.degrees(math.atan2(dy, dx))
        square = round(degrees / 90) * 90
        angle = (square if abs(degrees - square) < 10 else round(degrees / 5) * 5) % 360
        ox, oy = self._frame.point(x.value, y.value)
        baseline = upright(ox, oy, angle)[1] if angle else oy
        return _Setting(angle, abs(size) * math.hypot(matrix.c, matrix.d), baseline)

    def _text(self, word: _RawWord) -> tuple[str, _Setting]:
        """With the setting of its largest type, against which the rest may be raised or lowered."""
        settings = [self._setting(stretch.first) for stretch in word.stretches]
        if len(settings) == 1:
            return _legible(word.stretches[0].text), settings[0]
        main = max(settings, key=lambda setting: round(setting.size, 1))
        runs: list[TextRun] = []
        for stretch, setting in zip(word.stretches, settings, strict=True):
            # An amount that is typed beside a "$" or a label is no superscript, however it sits.
            is_value = runs and not _BEFORE_SCRIPT.match(runs[-1][0][-1])
            is_value = is_value and runs[-1][1] is Script.BASELINE
            runs.append((stretch.text, Script.BASELINE if is_value else _script(setting, main)))
        return _legible(join_runs(runs)), main

    def _piece(self, word: _RawWord) -> Piece | None:
        text, (angle, size, baseline) = self._text(word)
        x0, y0, x1, y1 = shown = self._frame.rectangle(word.bounds)
        if not text.strip(COVERED) or not self._frame.shows(shown):
            return None
        along, across = (x0, x1), (y0, y1)
        if angle:
            xs, ys = zip(*(upright(x, y, angle) for x in along for y in across), strict=True)
            along, across = (min(xs), max(xs)), (min(ys), max(ys))
        tall = across[1] - across[0]
        if size < 0.3 * tall and not angle % 90:  # bitmap fonts state no real size
            size = tall
        size = max(size, 0.5)
        if angle == 0:  # some fonts claim to reach far into the next lines
            y0, y1 = max(y0, baseline - 0.95 * size), min(y1, baseline + 0.3 * size)
        box = self._frame.box((x0, y0, x1, y1))
        return Piece(text, *along, baseline - 0.3 * size, size, box, None, angle)


def _script(setting: _Setting, main: _Setting) -> Script:
    rise = (main.baseline - setting.baseline) / (main.size or 1)
    is_smaller = setting.size < 0.9 * main.size
    if setting.angle != main.angle or main.angle % 90 or not -0.45 < rise < 0.75:
        return Script.BASELINE
    if rise > (0.15 if is_smaller else 0.28):
        return Script.SUPER
    return Script.SUB if is_smaller and rise < -0.07 else Script.BASELINE


def _is_level(a: Rectangle, b: Rectangle) -> bool:
    """Whether two characters have the same top and bottom, in whichever direction they run."""
    return min(abs(a[0] - b[0]) + abs(a[2] - b[2]), abs(a[1] - b[1]) + abs(a[3] - b[3])) < 0.3


def _touches(a: Rectangle, b: Rectangle, reach: float) -> bool:
    """Whether one character follows on from another, in whichever direction the text runs."""
    size = max(a[2] - a[0], a[3] - a[1], b[2] - b[0], b[3] - b[1])
    gap_x, gap_y = max(a[0], b[0]) - min(a[2], b[2]), max(a[1], b[1]) - min(a[3], b[3])
    return max(gap_x, gap_y) <= reach * size and min(gap_x, gap_y) < -0.25 * size


def _legible(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    # PDFium gives a character above U+FFFF as two.
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return unicodedata.normalize("NFC", "".join(map(_legible_char, text)))


def _legible_char(char: str) -> str:
    if char in _SYMBOL_BULLETS:
        return "•"
    if "\ufb00" <= char <= "\ufb06":  # ligatures
        return unicodedata.normalize("NFKC", char)
    if char in "\u200b\ufeff":
        return ""
    return UNKNOWN if unicodedata.category(char) in ("Cc", "Co", "Cn") else char
