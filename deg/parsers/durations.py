"""Lengths of time, as ISO 8601 durations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import regex

from deg.parsers.hints import Chooser, Hint
from deg.parsers.parsed_value import ParsedValue
from deg.parsers.source import GAP, LETTER, Source
from deg.spans import Span

_YEARS, _MONTHS, _WEEKS, _DAYS, _HOURS, _MINUTES, _SECONDS = range(7)
_UNITS = {
    name: (unit, 1)
    for unit, names in enumerate(
        (
            "y yr yrs year years jahr jahre jahren an ans año años anno anni jaar 年間",
            "mo mos mth mths month months monat monate monaten mois mes meses mesi maanden "
            "ヶ月 个月",
            "w wk wks week weeks woche wochen semaine semaines semana semanas settimane weken 週間",
            "d day days night nights tag tage tagen jour jours día días dias giorni dagen 日間 天",
            "h hr hrs hour hours std stunde stunden heure heures hora horas uur 時間 小时",
            "m min mins minute minutes minuten minuto minutos minuti 分 分間 分钟",
            "s sec secs second seconds sekunden secondes segundos 秒",
        )
    )
    for name in names.split()
} | {"fortnight": (_WEEKS, 2), "decade": (_YEARS, 10), "decades": (_YEARS, 10)}
# Where a unit's fraction goes; a month's is the customary 30 days.
_CARRIES = ((_MONTHS, 12), (_DAYS, 30), (_DAYS, 7), (_HOURS, 24), (_MINUTES, 60), (_SECONDS, 60))
_UNIT = regex.compile(
    rf"(?:-|{GAP})(?:(?:of )?an? )?"
    rf"(?:(?:(?P<working>business|work(?:ing)?|banking|trading|school|court)(?={GAP}(?:day|hour))"
    rf"|calendar|consecutive|full|clear|working){GAP}|(?P<working>week|werk|arbeits)(?=[dt]a)){{0,2}}"
    rf"(?P<unit>\L<names>)(?!{LETTER}|[²³])(?P<half> and a half\b)?"
    r"(?P<working> (?:ouvr[a-zé]+|h[aá]biles|laborables|lavorativi|[uú]teis)\b)?",
    names=list(_UNITS),
)
_NO_COUNTS = ("ordinal word", "magnitude or unit")
_ARTICLE = regex.compile(r"\ban?(?= (?:year|month|fortnight|week|day|hour|minute|decade)\b)")
_JOIN = regex.compile(rf",?{GAP}(?:(?:and|und|et|&){GAP})?")
_BARE_MINUTES = regex.compile(r"[0-5][0-9](?!\w)")
_ISO = regex.compile(
    r"\bP(?=T?[0-9])(?:[0-9]+W|(?:[0-9]+Y)?(?:[0-9]+M)?(?:[0-9]+D)?"
    r"(?:T(?=[0-9])(?:[0-9]+H)?(?:[0-9]+M)?(?:[0-9]+(?:\.[0-9]+)?S)?)?)\b"
)
_STOPWATCH = regex.compile(
    r"(?<![\w:])([0-9]{1,3}):(?:([0-5][0-9]):)?([0-5][0-9](?:\.[0-9]{1,3})?)(?![0-9:]| ?[ap]\.?m\b)"
)


@dataclass(frozen=True)
class _Term:
    span: Span
    unit: int
    amount: Fraction
    is_working: bool = False
    """Counted in business days or hours."""
    is_letter_m: bool = False


def _iso(terms: Sequence[tuple[int, Fraction]]) -> str:
    amounts = [Fraction(0)] * 7
    for unit, amount in terms:
        amounts[unit] += amount
    for unit, (smaller, factor) in enumerate(_CARRIES):
        rest = amounts[unit] % 1
        if unit == _WEEKS and sum(amounts) != amounts[unit] - rest:
            rest = amounts[unit]  # ISO 8601 does not mix weeks with other units
        amounts[unit] -= rest
        amounts[smaller] += rest * factor
    written = [
        f"{float(amount):.3f}".rstrip("0").rstrip(".") + letter if amount else ""
        for amount, letter in zip(amounts, "YMWDHMS", strict=True)
    ]
    days, clock = "".join(written[:_HOURS]), "".join(written[_HOURS:])
    return f"P{days}T{clock}" if clock else f"P{days or '0D'}"


def _terms(source: Source, numbers: Sequence[ParsedValue]) -> list[_Term]:
    counts = [(match.span(), Fraction(1)) for match in _ARTICLE.finditer(source.plain)]
    counts += [
        (reading.span, Fraction(str(reading.value)).limit_denominator(1000))
        for reading in numbers
        if 0 <= float(reading.value or 0) < 1e9 and reading.rule not in _NO_COUNTS
    ]
    terms: list[_Term] = []
    for (start, end), amount in sorted(counts, key=lambda count: (count[0][0], -count[0][1])):
        match = source.after(_UNIT, end)
        if match is None or (terms and start < terms[-1].span[1]):
            continue
        unit, factor = _UNITS[match["unit"]]
        amount = amount * factor + Fraction(bool(match["half"]), 2)
        if match["unit"] == "m" and terms and terms[-1].unit == _YEARS:
            unit = _MONTHS if _JOIN.fullmatch(source.plain, terms[-1].span[1], start) else unit
        is_working, is_m = bool(match["working"]), unit == _MINUTES and match["unit"] == "m"
        terms.append(_Term((start, match.end()), unit, amount, is_working, is_m))
        if match["unit"] == "h" and (minutes := source.after(_BARE_MINUTES, match.end())):
            terms.append(_Term(minutes.span(), _MINUTES, Fraction(minutes[0])))
    return terms


def _sum(chooser: Chooser, terms: Sequence[_Term]) -> ParsedValue:
    span = terms[0].span[0], terms[-1].span[1]
    reading = ParsedValue(
        span, _iso([(term.unit, term.amount) for term in terms]), "amount and unit"
    )
    written = f"“{chooser.source.string(span)}”"
    if any(term.is_working for term in terms):
        return reading.unsettled(f"{written} leaves out days off, which a duration cannot say.")
    if len(terms) > 1 or not terms[0].is_letter_m:
        return reading
    months = _iso([(_MONTHS, terms[0].amount)])
    if value := chooser.meant(span, {Hint.MINUTES: reading.value, Hint.MONTHS: months}):
        return replace(reading, value=value)
    return reading.guess(f"{written} may be minutes or months.", months)


def _stopwatch(chooser: Chooser, match: regex.Match[str]) -> ParsedValue:
    span, parts = match.span(), [Fraction(part) for part in match.groups() if part]
    long = _iso(list(enumerate(parts, _HOURS)))
    if len(parts) == 3:
        return ParsedValue(span, long, "stopwatch")
    short = _iso(list(enumerate(parts, _MINUTES)))
    senses = {Hint.HOURS_AND_MINUTES: long, Hint.MINUTES_AND_SECONDS: short}
    senses |= {Hint.RACE: short} if parts[0] >= 10 else {}
    if value := short if "." in match[0] else chooser.meant(span, senses):
        return ParsedValue(span, value, "stopwatch")
    likelier = chooser.likelier(span, senses) or (short if parts[0] >= 24 else long)
    doubt = f"“{match[0]}” may be hours and minutes, or minutes and seconds."
    return ParsedValue(span, likelier, "stopwatch").guess(doubt, short, long)


def scan_durations(chooser: Chooser, numbers: Sequence[ParsedValue]) -> Iterator[ParsedValue]:
    source = chooser.source
    literals = [
        ParsedValue(m.span(), m[0], "ISO 8601 duration") for m in _ISO.finditer(source.text)
    ]
    yield from literals
    taken = {at for literal in literals for at in range(*literal.span)}
    groups: list[list[_Term]] = []
    for term in _terms(source, [number for number in numbers if number.span[0] not in taken]):
        last = groups[-1][-1] if groups else None
        if (
            last
            and last.unit < term.unit
            and _JOIN.fullmatch(source.plain, last.span[1], term.span[0])
        ):
            groups[-1].append(term)
        else:
            groups.append([term])
    yield from (_sum(chooser, group) for group in groups)
    yield from (_stopwatch(chooser, match) for match in _STOPWATCH.finditer(source.plain))
