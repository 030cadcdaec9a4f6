"""Words and tick marks that say yes or no."""

import re
from collections.abc import Iterator

import regex

from deg.parsers.parsed_value import ParsedValue
from deg.parsers.source import Source

BOX = re.compile(r"(?P<tick>[☑☒✓✔✅🗹⊠●■◉]|\[ ?[xX✓✔*•] ?\]|\([xX✓•*]\))|[☐□○◯]|\[[ _]{1,2}\]|\( \)")
"""A check box, with the group `tick` if it is ticked."""
_BULLETS = "●■◉○◯"
_ANSWER = regex.compile(
    r"""(?<![\w/\-])(?:(?P<yes>yes|true|ja|oui|sí|sì|enabled)|no|false|nein|non|disabled)(?![\w/\-])
        (?<!no(?=\.?:?\ ?\#?[0-9]|\.:))
    | (?<=[:=|\t]\ {0,8}|\ \ )(?:(?P<yes>y|on)|n|off)(?=[ ]*(?:[|,;\t\r\n]|$)|\ \ )
    | [✗✘❌]""",
    regex.X,
)


def scan_booleans(source: Source) -> Iterator[ParsedValue]:
    for match in _ANSWER.finditer(source.plain):
        yield ParsedValue(match.span(), bool(match["yes"]), "yes or no")
    for box in BOX.finditer(source.plain):
        if box[0] not in _BULLETS:
            yield ParsedValue(box.span(), bool(box["tick"]), "tick")
