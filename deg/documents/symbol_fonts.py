"""The characters that Symbol and Wingdings draw, which keep them under other letters' codes."""

_PRIVATE_USE = 0xF000
"""Word and many PDF files add this to a symbol's code."""


def _from(first: int, characters: str) -> dict[int, str]:
    return dict(enumerate(characters, first))


# Mu is the micro sign and the minus a hyphen, as they are when people type units and amounts.
_SYMBOL = {
    **_from(0x20, " !∀#∃%&∋()*+,-./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"),
    **_from(0x61, "αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}~"),
    **_from(0xA0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…"),
    **_from(0xC4, "⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑"),
}
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": {
        **dict.fromkeys((0x6F, 0x70, 0x71, 0x72, 0xA8, 0xA1, 0x6D), "☐"),
        **dict.fromkeys((0x78, 0xFD, 0xFE, 0xA4), "☒"),
        **dict.fromkeys((0x6C, 0x76, 0x9F, 0xA7, 0xD8), "•"),
        **{0x20: " ", 0x28: "☎", 0x2A: "✉", 0x4A: "☺", 0x6E: "■", 0xE0: "→", 0xE8: "→"},
        **{0xFB: "✗", 0xFC: "✓"},
    },
    "wingdings2": {
        **dict.fromkeys((0x2A, 0x30, 0x99, 0xA3), "☐"),
        **dict.fromkeys((0x51, 0x52, 0x53, 0x54), "☒"),
        **{0x20: " ", 0x4F: "✗", 0x50: "✓"},
    },
    "webdings": {0x20: " ", 0x61: "✓", 0x63: "☐", 0x72: "✗"},
}


def symbol_text(text: str, font: str) -> str:
    """As `font` draws it. Other fonts' text is unchanged, and unknown pictures are left out."""
    name = font.rpartition("+")[2].lower().replace(" ", "")  # a PDF has ABCDEF+SymbolMT
    table = _FONTS.get(name.removesuffix("mt").removesuffix("-regular"))
    if table is None:
        return text
    codes = (ord(char) % 256 if ord(char) & ~255 in (0, _PRIVATE_USE) else None for char in text)
    pairs = zip(text, codes, strict=True)
    return "".join(char if code is None else table.get(code, "") for char, code in pairs)
