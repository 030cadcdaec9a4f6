"""Runs of digits and separators: what each can mean, and the document's decimal habit."""

from collections import Counter
from collections.abc import Container
from fractions import Fraction

import regex

from deg.parsers.source import LETTER, Source

MAX_DIGITS = 60
"""Longer runs are keys and hashes, not quantities."""

RUN = regex.compile(r"(?:(?<![\w.,)\]])\.)?[0-9]++(?:[.,'][0-9]++)*+")
CURRENCY = (
    r"(?:(?:us|[acsrh]|au|ca|nz|hk|mx|nt|sg)?\p{Sc}|usd|eur|gbp|chf|jpy|cny|rmb|inr|cad|aud|nzd|sek"
    r"|nok|dkk|pln|czk|huf|ron|brl|mxn|zar|sgd|hkd|aed|sar|idr|myr|php|thb|krw|ngn|kes|rub"
    r"|rp\.?|rm|rs\.?|kr\.?|fr\.|ksh)"
)


def _layout(mark: str, groups: str) -> regex.Pattern[str]:
    western = rf"[1-9][0-9]{{0,2}}(?P<g>[{groups}])[0-9]{{3}}(?:(?P=g)[0-9]{{3}})*"
    indian = rf"[1-9][0-9]?(?:[{groups[0]}][0-9]{{2}})+[{groups[0]}][0-9]{{3}}"
    return regex.compile(rf"(?P<whole>{western}|{indian}|[0-9]*)(?:[{mark}](?P<part>[0-9]+))?")


_LAYOUTS = {".": _layout(".", ",' "), ",": _layout(",", ".' ")}
_NOT_AN_AMOUNT = regex.compile(
    rf"(?r)(?:^|\n)[ \t]*(?P<heading>)|(?:{LETTER}|[0-9][:/]|§ ?|[-_]"
    r"|\b(?:v|ver|version|release|section|sec|clause|article|art|item|figure|fig|table|rev|no)"
    r"[.:]? ?)"
)
_PRICED = regex.compile(rf"(?r)(?:(?<!{LETTER}){CURRENCY}|(?<!\w)-)")
_ROUND_SUM = regex.compile(r"[1-9][0-9]{0,2}(?P<mark>[.,])[0-9]00")
_TITLE = regex.compile(rf"\.?[ \t]+{LETTER}")
_CLOCK = regex.compile(r" ?(?:[ap]\.?m\b|uhr\b)|[:/][0-9]")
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


def decimal_habit(source: Source, dated: Container[int]) -> str | None:
    """The mark that most of the document's unambiguous numbers use.

    `dated` holds the offsets that dates and times cover.
    """
    votes: Counter[str] = Counter()
    round_sums: Counter[str] = Counter()
    for match in RUN.finditer(source.plain):
        start, end = match.span()
        if round_sum := _ROUND_SUM.fullmatch(match[0]):
            round_sums[round_sum["mark"]] += 1
        if match[0].isdigit() or start in dated or len(marks := meanings(match[0])) != 1:
            continue
        if source.after(_CLOCK, end) and len(match[0]) <= 5:
            continue
        if "," in match[0] and is_listed(source, start, end):
            continue
        lead = source.before(_NOT_AN_AMOUNT, start)
        if lead and not source.before(_PRICED, start):
            is_heading = "," not in match[0] and source.after(_TITLE, end)
            if lead["heading"] is None or is_heading:
                continue
        votes.update(marks.keys())
    # One stray 10.00% does not make decimals of a receipt full of 35.000 and 7.500.
    for mark, other in (".,", ",."):
        if votes[mark] - votes[other] > round_sums[mark] // 2:
            return mark
    return None


def to_number(value: Fraction) -> int | float:
    """An int where it is whole; a fraction that never ends is rounded to four places."""
    if value.denominator == 1:
        return value.numerator
    ends = pow(10, value.denominator.bit_length(), value.denominator) == 0
    return float(value) if ends else to_number(round(value, 4))
