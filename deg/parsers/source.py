"""A text beside a plainer copy of the same length, so that offsets hold in both."""

import json
import unicodedata
from functools import cached_property, lru_cache
from itertools import pairwise

import regex

from deg.parsers.delimited import separators
from deg.parsers.language import language_of
from deg.spans import Span

LETTER = r"[^\W\d_\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]"
"""A letter of a script that puts spaces between words, so that touching a number is telling."""
GAP = r"[ \t]{0,3}(?:\r?\n[ \t>]{0,40})?"
"""What may lie between two words of one value: a little space, or one wrapped line."""

_PLAIN = (
    dict.fromkeys("‐‑‒–−﹣", "-")
    | dict.fromkeys("’‘ʼ´٬", "'")
    | dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff\u061c\x00", " ")
    | {"٫": ".", "⁄": "/", "〜": "~", "º": "º", "ª": "ª", "İ": "i"}
)
_JSON_ESCAPE = regex.compile(r'(?:\\u[0-9a-fA-F]{4})++|\\["\\/bfnrt]')
_CODE_POINT = regex.compile(r"\\u[0-9a-f]{4}")
_ESCAPED_SPACE = {r"\n": " \n", r"\r": "  ", r"\t": " \t", r"\"": ' "'}
_WRAP = regex.compile(r"\s++")
_BREAK = regex.compile(r"[\n\r\v\f\x85\u2028\u2029]")
_VISIBLE = regex.compile(r"[^\s\x00\u200b\u200e\u200f\ufeff]")
_LAST_VISIBLE = regex.compile(_VISIBLE.pattern, regex.REVERSE)


@lru_cache(maxsize=8192)
def _fold(char: str) -> str:
    if char in _PLAIN:
        return _PLAIN[char]
    if char.isdecimal():
        return str(unicodedata.decimal(char))
    if unicodedata.category(char) == "Zs":
        return " "
    if unicodedata.decomposition(char).startswith("<wide>"):
        char = unicodedata.normalize("NFKC", char)[0]
    return char.lower()[0]


def _is_json(text: str) -> bool:
    if text.lstrip()[:1] not in ("{", "["):
        return False
    try:
        json.loads(text, parse_int=str)
    except (ValueError, RecursionError):
        return False
    return True


class Source:
    def __init__(self, text: str) -> None:
        self.text = text
        self.is_json = _is_json(text)
        plain = text.translate({ord(char): _fold(char) for char in set(text)})
        if self.is_json:
            plain = _JSON_ESCAPE.sub(lambda m: _ESCAPED_SPACE.get(m[0], m[0]), plain)
        elif commas := list(separators(text, ",")):
            cuts = pairwise([-1, *commas, len(text)])
            plain = "|".join(plain[after + 1 : before] for after, before in cuts)
        self.escapes = {at for m in _CODE_POINT.finditer(plain) for at in m.span()}
        """Where each escape such as `\\u00a3` starts and ends. Its digits are no number's."""
        self.plain = _CODE_POINT.sub("\ufffd" * 6, plain)
        """Lower case, with ASCII digits, dashes and spaces, and a bar between CSV fields."""

    @cached_property
    def language(self) -> str | None:
        return language_of(self.text)

    def before(self, pattern: regex.Pattern[str], at: int) -> regex.Match[str] | None:
        """The match of a `(?r)` pattern that ends at `at`.

        The pattern cannot look ahead of `at`, and sees no further back than a long phrase.
        """
        return pattern.match(self.plain, max(0, at - 120), at)

    def after(self, pattern: regex.Pattern[str], at: int) -> regex.Match[str] | None:
        return pattern.match(self.plain, at)

    def trim(self, span: Span) -> Span | None:
        """The span without its padding, or None where it is blank."""
        first = _VISIBLE.search(self.plain, *span)
        last = _LAST_VISIBLE.search(self.plain, *span)
        if first is None or last is None:
            return None
        start = first.start()
        if self.is_json and start > span[0] and self.text[start - 1 : start + 1] == r"\"":
            start -= 1
        return start, last.end()

    def string(self, span: Span) -> str:
        """What the span says: JSON's escapes decoded and wrapped lines joined by a space."""
        text = self.text[span[0] : span[1]]
        if self.is_json:
            text = _JSON_ESCAPE.sub(lambda m: json.loads(f'"{m[0]}"'), text)
        return _WRAP.sub(lambda m: " " if _BREAK.search(m[0]) else m[0], text)
