"""Email addresses and URIs, without the punctuation round them."""

from collections.abc import Iterator
from urllib.parse import quote

import regex

from deg.parsers.parsed_value import ParsedValue
from deg.parsers.source import LETTER, Source

_ALNUM = rf"(?:{LETTER}|[0-9])"
_LABEL = rf"{_ALNUM}(?:{_ALNUM}|-){{0,62}}+"
_AT = regex.compile(r"@| ?[(\[]at[)\]] ?")
_LOCAL = regex.compile(rf"(?r)(?:{_ALNUM}|_)(?:{_ALNUM}|[._%+'\-]){{0,63}}")
_DOT = r" ?[(\[]dot[)\]] ?"
_DOMAIN = regex.compile(rf"(?:{_LABEL}(?:\.|{_DOT})){{1,8}}{LETTER}{{2,24}}")
_TAIL = r"""[^\s<>"`|\\^{}“”«»\p{Han}\p{Hiragana}\p{Katakana}、。\p{Cs}]"""
_URI = regex.compile(
    rf"""(?<![a-z0-9@.\-])(?:
      (?P<scheme>[a-z][a-z0-9+]{{1,20}}://|(?:mailto|tel|urn|doi):){_TAIL}++
    | (?:www\.(?:{_LABEL}\.){{1,6}}[a-z]{{2,24}}
        |(?P<bare>(?:{_LABEL}\.){{1,6}}
          (?:com|org|net|edu|gov|int|info|io|ai|app|dev|co|eu|uk|de|fr|nl|ca|au|ch|us|ly|example)))
      (?![\w@\-]|\.\w)(?::[0-9]{{2,5}})?(?:[/?\#]{_TAIL}*+)?)""",
    regex.X,
)
_CLOSERS = {")": "(", "]": "["}


def scan_emails(source: Source) -> Iterator[ParsedValue]:
    for at in _AT.finditer(source.plain):
        local, domain = source.before(_LOCAL, at.start()), source.after(_DOMAIN, at.end())
        if local is None or domain is None:
            continue
        span = (local.start(), domain.end())
        host = regex.sub(_DOT, ".", source.text[at.end() : span[1]], flags=regex.I)
        value = f"{source.text[span[0] : at.start()]}@{host}"
        spelled_out = value != source.text[span[0] : span[1]]
        notes = (f"“{source.string(span)}” was read as an email address.",) if spelled_out else ()
        yield ParsedValue(span, value, "email address", notes)


def _without_punctuation(uri: str) -> str:
    """Drops what belongs to the sentence: end punctuation and brackets opened outside."""
    surplus = {closer: uri.count(closer) - uri.count(opener) for closer, opener in _CLOSERS.items()}
    end = len(uri)
    while end and (uri[end - 1] in ".,;:!?'*" or surplus.get(uri[end - 1], 0) > 0):
        end -= 1
        if uri[end] in surplus:
            surplus[uri[end]] -= 1
    return uri[:end]


def scan_uris(source: Source) -> Iterator[ParsedValue]:
    for match in _URI.finditer(source.plain):
        # A Markdown link's text may itself be a URI, and runs straight into its target.
        start = match.start()
        for part in match[0].split("]("):
            span = (start, start + len(_without_punctuation(part)))
            start += len(part) + 2
            written = source.string(span)
            if len(written) <= len(match["scheme"] or ""):
                continue
            value = quote(written, safe="%/:?#[]@!$&'()*+,;=")
            notes = ["Characters that a URI cannot hold were encoded."] * (value != written)
            if not (match["scheme"] or "://" in part):
                value = f"https://{value}"
                notes.append("No scheme is given; https was assumed.")
            yield ParsedValue(span, value, "domain name" if match["bare"] else "URI", tuple(notes))
