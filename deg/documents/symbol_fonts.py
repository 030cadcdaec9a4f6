"""The characters that Symbol and Wingdings draw, which keep them under other letters' codes."""

from functools import lru_cache

_PRIVATE_USE = 0xF000
"""Word and many PDF files add this to a symbol's code."""


def _from(first: int, characters: str) -> dict[int, str]:
    return dict(enumerate(characters, first))


# Mu is the micro sign and the minus a hyphen, as they are when people type units and amounts.
_SYMBOL = {
    **_from(0x20, " !∀#∃%&∋()*+,-./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"),
    **_from(0x61, "αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}~"),
    **_from(0xA1, "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…"),
    **_from(0xC4, "⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑"),
}
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": {
        **dict.fromkeys((0x6F, 0x70, 0x71, 0x72, 0xA8, 0xA1, 0x6D), "☐"),
        **dict.fromkeys((0x78, 0xFD, 0xFE, 0xA4), "☒"),
        **dict.fromkeys((0x6C, 0x76, 0x9F, 0xA7, 0xD8), "•"),
        **{0x28: "☎", 0x2A: "✉", 0x4A: "☺", 0x6E: "■", 0xE0: "→", 0xE8: "→"},
        **{0xFB: "✗", 0xFC: "✓"},
    },
    "wingdings2": {
        **dict.fromkeys((0x2A, 0x30, 0x99, 0xA3), "☐"),
        **dict.fromkeys((0x51, 0x52, 0x53, 0x54), "☒"),
        **{0x4F: "✗", 0x50: "✓"},
    },
    "webdings": {0x61: "✓", 0x63: "☐", 0x72: "✗"},
}
# LibreOffice draws all of those with one font, under their own codes. These are the likely ones.
_OPEN_SYMBOL = {
    code: _SYMBOL[code] for code in (0x2D, 0x6D, 0xA3, 0xB0, 0xB1, 0xB3, 0xB4, 0xB7)
} | {code: _FONTS["wingdings"][code] for code in (0x6F, 0x71, 0xA7, 0xA8, 0xFB, 0xFC, 0xFD, 0xFE)}


def symbol_text(text: str, font: str) -> str:
    """As `font` draws it. Other fonts' text is unchanged, and unknown pictures are left out."""
    translation = _translation(font)
    return text.translate(translation) if translation else text


@lru_cache(maxsize=256)
def _translation(font: str) -> dict[int, str]:
    name = font.rpartition("+")[2].lower().replace(" ", "")  # a PDF has ABCDEF+SymbolMT
    if name == "opensymbol":
        return {_PRIVATE_USE + code: char for code, char in _OPEN_SYMBOL.items()}
    if (table := _FONTS.get(name.removesuffix("mt").removesuffix("-regular"))) is None:
        return {}
    drawn = {code: table.get(code, "") for code in range(0x20, 0x100)} | {0x20: " ", 0xA0: " "}
    return drawn | {_PRIVATE_USE + code: char for code, char in drawn.items()}
