"""Setting a line of text: in a standard PDF font if it can be, else in embedded subsets."""

import ctypes
import hashlib
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import groupby

import pypdfium2 as pdfium
import pypdfium2.raw as raw
import uharfbuzz as hb
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, IndirectObject

from deg.documents.pdf.opening import PDFIUM_LOCK
from deg.forms.pdf import objects
from deg.forms.pdf.bidi import in_visual_order, levels_of
from deg.forms.pdf.system_fonts import SystemFont, fonts_for

_WIN_ANSI = bytes(range(32, 256)).decode("cp1252", "ignore")


class MissingFont(ValueError):
    """No installed font has these characters."""


@dataclass(frozen=True)
class Glyphs:
    """Codes that are shown together. Lengths are in ems from the start of the line."""

    font: str
    codes: bytes
    x: float = 0.0
    y: float = 0.0


@dataclass(frozen=True)
class Line:
    glyphs: list[Glyphs]
    width: float


def standard_font_like(base_font: str) -> str:
    if re.search("(?i)cour|mono", base_font):
        return "Courier-Bold" if "Bo" in base_font else "Courier"
    if re.search("(?i)times|^/?TiRo|^/?TiBo", base_font):
        return "Times-Bold" if "Bo" in base_font else "Times-Roman"
    return "Helvetica-Bold" if "Bo" in base_font else "Helvetica"


class Fonts:
    """The fonts that are added to one file."""

    def __init__(self, writer: PdfWriter) -> None:
        self._writer = writer
        self._embedded: dict[SystemFont, _Subset] = {}
        self.resources: dict[str, IndirectObject] = {}

    def setter(self, text: str, standard: str) -> Callable[[str], Line]:
        """What sets any part of `text`, all in the same fonts. Raises `MissingFont`."""
        chars = frozenset(text) - {"\n"}
        if chars <= set(_WIN_ANSI):
            name, widths = self.standard(standard), _standard_widths(standard)
            return lambda line: Line(
                [Glyphs(name, line.encode("cp1252"))], sum(widths[char] for char in line)
            )
        drawn = frozenset(char for char in chars if unicodedata.category(char) != "Cf")
        fonts = fonts_for(drawn | {" "})
        if missing := sorted(char for char in drawn if not any(f.has(char) for f in fonts)):
            raise MissingFont(
                "".join(char for char in missing if char not in _WIN_ANSI)[:10] or text[:10]
            )
        return lambda line: self._shaped(line, fonts)

    def standard(self, base_font: str) -> str:
        """The font's name among the resources."""
        name = f"/Deg{base_font}"
        if name not in self.resources:
            font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": f"/{base_font}"}
            self.resources[name] = objects.add(
                self._writer, font | {"/Encoding": "/WinAnsiEncoding"}
            )
        return name

    def embed(self) -> None:
        """Called once all text is set."""
        for subset in self._embedded.values():
            subset.embed(self._writer)

    def _shaped(self, line: str, fonts: tuple[SystemFont, ...]) -> Line:
        keys = []
        font, script = fonts[0], ""
        for char, level in zip(line, levels_of(line), strict=True):
            if char.isalpha() or not font.has(char):
                font = next((each for each in fonts if each.has(char)), font)
            script = unicodedata.name(char, "").partition(" ")[0] if char.isalpha() else script
            keys.append((level, font, script))
        runs = [
            (level, (self._subset(font), "".join(char for char, _ in chars), level % 2 == 1))
            for (level, font, _), chars in groupby(zip(line, keys, strict=True), lambda x: x[1])
        ]
        glyphs: list[Glyphs] = []
        x = 0.0
        for subset, text, is_leftward in in_visual_order(runs):
            x = subset.shape(text, is_leftward, x, glyphs)
        return Line(glyphs, x)

    def _subset(self, font: SystemFont) -> "_Subset":
        if font not in self._embedded:
            subset = self._embedded[font] = _Subset(font, f"/DegFont{len(self._embedded)}")
            self.resources[subset.name] = objects.add(self._writer, subset.dictionary)
        return self._embedded[font]


class _Subset:
    """A glyph keeps its number in the subset, and that number is its code."""

    def __init__(self, font: SystemFont, name: str) -> None:
        self.name, self.dictionary = name, DictionaryObject()
        self._font, self._shaper = font, hb.Font(font.face)
        self._texts: dict[int, str] = {}

    def shape(self, text: str, is_leftward: bool, x: float, glyphs: list[Glyphs]) -> float:
        """Adds to `glyphs`, starting at `x`, and gives the x at which they end."""
        buffer, em = hb.Buffer(), self._font.face.upem
        buffer.add_codepoints(list(map(ord, text)))
        buffer.direction = "rtl" if is_leftward else "ltr"
        buffer.guess_segment_properties()
        hb.shape(self._shaper, buffer)
        starts = sorted({info.cluster for info in buffer.glyph_infos})
        unspent = {a: text[a:b] for a, b in zip(starts, [*starts[1:], None], strict=True)}
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            glyph, stands_for = info.codepoint, unspent.pop(info.cluster, "")
            self._texts[glyph] = self._texts.get(glyph) or stands_for
            code = glyph.to_bytes(2, "big")
            glyphs.append(Glyphs(self.name, code, x + place.x_offset / em, place.y_offset / em))
            x += place.x_advance / em
        return x

    def embed(self, writer: PdfWriter) -> None:
        face, is_truetype = self._font.face, self._font.is_truetype
        wanted = hb.SubsetInput()
        wanted.glyph_set.update(set(self._texts))
        wanted.flags = hb.SubsetFlags.RETAIN_GIDS | hb.SubsetFlags.NO_LAYOUT_CLOSURE
        program = hb.subset(face, wanted).blob.data
        tag = "".join(chr(65 + byte % 26) for byte in hashlib.sha256(program).digest()[:6])
        name = f"/{tag}+{re.sub('[^A-Za-z0-9-]', '', self._font.name)}"
        kind = {"/Length1": len(program)} if is_truetype else {"/Subtype": "/OpenType"}
        descriptor = {
            **{"/Type": "/FontDescriptor", "/FontName": name, "/Flags": 4, "/ItalicAngle": 0},
            **{"/FontBBox": [-500, -400, 2000, 1200], "/Ascent": 900, "/Descent": -250},
            **{"/CapHeight": 700, "/StemV": 80},
            "/FontFile2" if is_truetype else "/FontFile3": objects.add_stream(
                writer, program, kind
            ),
        }
        advance = self._shaper.get_glyph_h_advance
        widths = [
            x for glyph in sorted(self._texts) for x in (glyph, [advance(glyph) * 1000 / face.upem])
        ]
        system = {"/Registry": objects.text("Adobe"), "/Ordering": objects.text("Identity")}
        glyphs = {
            **{"/Type": "/Font", "/Subtype": "/CIDFontType2" if is_truetype else "/CIDFontType0"},
            **{"/BaseFont": name, "/CIDSystemInfo": system | {"/Supplement": 0}, "/W": widths},
            "/FontDescriptor": objects.add(writer, descriptor),
            "/CIDToGIDMap": "/Identity" if is_truetype else None,
        }
        entries = {
            **{
                "/Type": "/Font",
                "/Subtype": "/Type0",
                "/BaseFont": name,
                "/Encoding": "/Identity-H",
            },
            "/DescendantFonts": [objects.add(writer, glyphs)],
            "/ToUnicode": objects.add_stream(writer, self._unicode_map(), {}),
        }
        objects.put(self.dictionary, entries)

    def _unicode_map(self) -> bytes:
        """So that the text can be copied and searched for."""
        pairs = "".join(
            f"1 beginbfchar <{glyph:04x}> <{text.encode('utf-16-be').hex()}> endbfchar\n"
            for glyph, text in self._texts.items()
            if text
        )
        return (
            "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
            "/CMapName /Adobe-Identity-UCS def /CMapType 2 def\n"
            f"1 begincodespacerange <0000> <ffff> endcodespacerange\n{pairs}"
            "endcmap CMapName currentdict /CMap defineresource pop end end"
        ).encode()


@cache
def _standard_widths(base_font: str) -> dict[str, float]:
    """In ems."""
    widths, width = {}, ctypes.c_float()
    with PDFIUM_LOCK, pdfium.PdfDocument.new() as pdf:
        font = raw.FPDFText_LoadStandardFont(pdf, base_font.encode())
        for char in _WIN_ANSI:
            raw.FPDFFont_GetGlyphWidth(font, ord(char), 1.0, width)
            widths[char] = width.value
        raw.FPDFFont_Close(font)
    return widths
