"""An RTF file as groups, control words and text, and its tables of fonts and colours."""

import codecs
import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n]+)", re.DOTALL
)
_SYMBOLS = {b"\n": "par", b"\r": "par"}
_CODE_PAGES = {
    **{0: 1252, 77: 10000, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253},
    **{162: 1254, 163: 1258, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250},
}
"""By a font's character set."""
_SYMBOL_CHARSET = 2


class Token(NamedTuple):
    word: str
    """A control word, a control symbol such as `*`, a brace, or empty for text."""
    value: int | None = None
    text: bytes = b""


def tokens(data: bytes) -> Iterator[Token]:
    at = 0
    while match := _TOKEN.search(data, at):
        word, digits, code, symbol, brace, text = match.groups()
        at = match.end()
        if word == b"bin":
            at += max(int(digits or 0), 0)
        elif word:
            yield Token(word.decode(), None if digits is None else int(digits))
        elif symbol in (b"\\", b"{", b"}"):
            yield Token("", text=symbol)
        elif symbol or brace:
            yield Token(_SYMBOLS.get(symbol) or (symbol or brace).decode("latin-1"))
        else:
            yield Token("", text=text or bytes.fromhex(code.decode()))


def codec_of(code_page: int) -> str:
    try:
        return codecs.lookup("mac-roman" if code_page == 10000 else f"cp{code_page}").name
    except LookupError:
        return "cp1252"


class FontTable:
    def __init__(self) -> None:
        self.names: dict[int, str] = {}
        self.codecs: dict[int, str] = {}
        self._font = 0

    def control(self, word: str, value: int) -> None:
        if word == "f":
            self._font = value
        elif word == "fcharset" and value == _SYMBOL_CHARSET:
            self.codecs[self._font] = "latin-1"
        elif word == "cpg" or (word == "fcharset" and value in _CODE_PAGES):
            self.codecs[self._font] = codec_of(value if word == "cpg" else _CODE_PAGES[value])

    def append(self, text: str) -> None:
        if name := text.strip(" ;"):
            self.names.setdefault(self._font, name)


class ColourTable:
    def __init__(self) -> None:
        self.colours: dict[int, str | None] = {}
        """As RRGGBB, or None for the automatic colour."""
        self._levels: dict[str, int] = {}

    def control(self, word: str, value: int) -> None:
        self._levels[word] = value

    def append(self, text: str) -> None:
        for _ in range(text.count(";")):
            levels = (self._levels.get(name, 0) for name in ("red", "green", "blue"))
            colour = "".join(f"{level:02X}" for level in levels)
            self.colours[len(self.colours)] = colour if self._levels else None
            self._levels = {}
