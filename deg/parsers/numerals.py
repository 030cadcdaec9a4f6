"""Runs of digits and separators, and what each can mean."""

from fractions import Fraction

import regex

from deg.parsers.source import LETTER, Source

MAX_DIGITS = 60
"""Longer runs are keys and hashes, not quantities."""

RUN = regex.compile(r"(?:(?<![\w.,)\]])\.)?[0-9]++(?:[.,'][0-9]++)*+")
CURRENCY = (
    r"(?:(?:us|[acsrh]|au|ca|nz|hk|mx|nt|sg)?\p{Sc}|usd|eur|gbp|chf|jpy|cny|rmb|inr|cad|aud|nzd|sek"
    r"|nok|dkk|pln|czk|huf|ron|brl|mxn|zar|sgd|hkd|aed|sar|idr|myr|php|thb|krw|ngn|kes|rub"
    r"|kwd|bhd|omr|jod|tnd|lyd|vnd|clp|isk"
    r"|rp\.?|rm|rs\.?|kr\.?|fr\.|ksh)"
)


def _layout(mark: str, groups: str) -> regex.Pattern[str]:
    western = rf"[1-9][0-9]{{0,2}}(?P<g>[{groups}])[0-9]{{3}}(?:(?P=g)[0-9]{{3}})*"
    indian = rf"[1-9][0-9]?(?:[{groups[0]}][0-9]{{2}})+[{groups[0]}][0-9]{{3}}"
    return regex.compile(rf"(?P<whole>{western}|{indian}|[0-9]*)(?:[{mark}](?P<part>[0-9]+))?")


_LAYOUTS = {".": _layout(".", ",' "), ",": _layout(",", ".' ")}
_POINT = regex.compile(rf"{LETTER}\([0-9]{{1,2}},[0-9]{{1,2}}\)")
_CODES = regex.compile(r"[0-9]{4,},[0-9]{4,}")
_FIELD_BEFORE = regex.compile(r"(?r)[^\s0-9],|(?:^|\n),")
_FIELD_AFTER = regex.compile(r",[^\s\-]")


def meanings(run: str) -> dict[str, Fraction]:
    """The run's value under each decimal mark that its layout allows."""
    found: dict[str, Fraction] = {}
    if len(run) <= MAX_DIGITS:
        for mark, layout in _LAYOUTS.items():
            if match := layout.fullmatch(run):
                part = match["part"] or ""
                digits = "".join(filter(str.isdigit, match["whole"])) + part
                found[mark] = Fraction(int(digits), 10 ** len(part))
    return found


def is_listed(source: Source, start: int, end: int) -> bool:
    """Whether the run's commas more likely part the fields of a CSV row, a list or a point."""
    plain = source.plain
    if plain[start - 1 : start] == "[" and plain[end : end + 1] == "]":
        return True
    if _CODES.fullmatch(plain, start, end):
        return True
    if _POINT.match(plain, max(0, start - 2)) and end - start <= 5:
        return True
    return bool(source.before(_FIELD_BEFORE, start) or source.after(_FIELD_AFTER, end))


def to_number(value: Fraction) -> int | float:
    """An int where it is whole; a fraction that never ends is rounded to four places."""
    if value.denominator == 1:
        return value.numerator
    ends = pow(10, value.denominator.bit_length(), value.denominator) == 0
    return float(value) if ends else to_number(round(value, 4))
