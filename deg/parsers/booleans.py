"""Words and tick marks that say yes or no."""

from collections.abc import Iterator

import regex

from deg.parsers.reading import Reading
from deg.parsers.source import Source

_ANSWER = regex.compile(
    r"""(?<![\w/\-])(?:(?P<yes>yes|true|ja|oui|sí|sì|enabled)|no|false|nein|non|disabled)(?![\w/\-])
        (?<!no(?=\.?:?\ ?\#?[0-9]|\.:))
    | (?<=[:=|\t]\ {0,8}|\ \ )(?:(?P<yes>y|on)|n|off)(?=[ ]*(?:[|,;\t\r\n]|$)|\ \ )
    | (?P<tick>(?P<yes>[☑☒✓✔✅🗹⊠]|\[\ ?[x✓✔*]\ ?\]|\([x✓•*]\))|[☐□✗✘❌]|\[[ _]{1,2}\]|\(\ \))""",
    regex.X,
)


def scan_booleans(source: Source) -> Iterator[Reading]:
    for match in _ANSWER.finditer(source.plain):
        yield Reading(match.span(), bool(match["yes"]), "tick" if match["tick"] else "yes or no")
