"""Finding installed fonts that have a text's characters and may be embedded."""

import os
import re
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

import uharfbuzz as hb

_FOLDERS = (
    *("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts"),
    *("/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts"),
    *("%WINDIR%/Fonts", "%LOCALAPPDATA%/Microsoft/Windows/Fonts"),
)
_SANS = re.compile(r"(?i)sans|arial|helvetica|segoe|gothic|hei|msyh|nirmala")
_STYLED = re.compile(r"(?i)bold|italic|oblique|light|thin|black|medium|condensed|narrow|mono|math")
_RESTRICTED, _LICENCE_BITS, _WHOLE_OR_BITMAP_ONLY = 0x2, 0xF, 0x300


@dataclass(frozen=True, eq=False)
class SystemFont:
    name: str
    face: hb.Face

    @property
    def is_truetype(self) -> bool:
        return "glyf" in self.face.table_tags

    @cached_property
    def _code_points(self) -> hb.Set:
        return self.face.unicodes

    def has(self, char: str) -> bool:
        return ord(char) in self._code_points


@lru_cache(maxsize=256)
def fonts_for(chars: frozenset[str]) -> tuple[SystemFont, ...]:
    """As few as cover the characters, or as many of them as can be covered."""
    chosen = []
    missing = set(chars)
    while missing and installed_fonts():
        best = max(installed_fonts(), key=lambda font: sum(map(font.has, missing)))
        if not (found := set(filter(best.has, missing))):
            break
        chosen.append(best)
        missing -= found
    return tuple(chosen)


@cache
def installed_fonts() -> tuple[SystemFont, ...]:
    """Plain sans-serif faces come first."""
    folders = [Path(os.path.expandvars(each)).expanduser() for each in _FOLDERS]
    paths = [
        path
        for folder in folders
        if folder.is_absolute()
        for path in folder.rglob("*")
        if path.suffix.lower() in (".ttf", ".ttc", ".otf") and os.access(path, os.R_OK)
    ]
    paths.sort(
        key=lambda x: (bool(_STYLED.search(x.stem)), not _SANS.search(x.stem), len(x.stem), x)
    )
    faces = ((path, hb.Face(hb.Blob.from_file_path(path))) for path in paths if path.is_file())
    return tuple(SystemFont(path.stem, face) for path, face in faces if _may_embed(face))


def _may_embed(face: hb.Face) -> bool:
    tables = set(face.table_tags)
    rights = int.from_bytes(face.reference_table("OS/2").data[8:10], "big")
    is_allowed = rights & _LICENCE_BITS != _RESTRICTED and not rights & _WHOLE_OR_BITMAP_ONLY
    is_coloured = bool(tables & {"sbix", "COLR", "CBDT"})
    is_fallback = face.glyph_count * 20 < len(face.unicodes)  # it draws a box for everything
    return is_allowed and bool(tables & {"glyf", "CFF "}) and not (is_coloured or is_fallback)
