"""Lengths of time, as ISO 8601 durations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import regex

from deg.parsers.reading import Reading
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
    rf"(?:-|{GAP})(?:(?:of )?an? )?(?:(?P<kind>business|working|calendar|consecutive|full){GAP})?"
    rf"(?P<unit>\L<names>)(?!{LETTER}|[²³])(?P<half> and a half\b)?",
    names=list(_UNITS),
)
_ARTICLE = regex.compile(r"\ban?(?= (?:year|month|fortnight|week|day|hour|minute|decade)\b)")
_JOIN = regex.compile(rf",?{GAP}(?:(?:and|und|et|&){GAP})?")
_BARE_MINUTES = regex.compile(r"[0-5][0-9](?!\w)")
_ISO = regex.compile(
    r"\bP(?=T?[0-9])(?:[0-9]+W|(?:[0-9]+Y)?(?:[0-9]+M)?(?:[0-9]+D)?"
    r"(?:T(?=[0-9])(?:[0-9]+H)?(?:[0-9]+M)?(?:[0-9]+(?:\.[0-9]+)?S)?)?)\b"
)
_STOPWATCH = regex.compile(
    r"(?<![\w:])([0-9]{1,3}):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]{1,3})?))?(?![0-9:]| ?[ap]\.?m\b)"
)


@dataclass(frozen=True)
class _Term:
    span: Span
    unit: int
    amount: Fraction
    notes: tuple[str, ...] = ()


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


def _terms(source: Source, numbers: Sequence[Reading]) -> list[_Term]:
    counts = [(match.span(), Fraction(1)) for match in _ARTICLE.finditer(source.plain)]
    counts += [
        (reading.span, Fraction(str(reading.value)).limit_denominator(1000))
        for reading in numbers
        if 0 <= float(reading.value or 0) < 1e9 and reading.rule != "ordinal word"
    ]
    terms: list[_Term] = []
    for (start, end), amount in sorted(counts, key=lambda count: (count[0][0], -count[0][1])):
        match = source.after(_UNIT, end)
        if match is None or (terms and start < terms[-1].span[1]):
            continue
        unit, factor = _UNITS[match["unit"]]
        amount = amount * factor + Fraction(bool(match["half"]), 2)
        notes: tuple[str, ...] = ()
        if match["kind"] in ("business", "working"):
            notes = (f"ISO 8601 has no {match['kind']} days; they are counted as plain ones.",)
        terms.append(_Term((start, match.end()), unit, amount, notes))
        if match["unit"] == "h" and (minutes := source.after(_BARE_MINUTES, match.end())):
            terms.append(_Term(minutes.span(), _MINUTES, Fraction(minutes[0])))
    return terms


def scan_durations(source: Source, numbers: Sequence[Reading]) -> Iterator[Reading]:
    literals = [Reading(m.span(), m[0], "ISO 8601 duration") for m in _ISO.finditer(source.text)]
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
    for group in groups:
        value = _iso([(term.unit, term.amount) for term in group])
        notes = tuple(note for term in group for note in term.notes)
        yield Reading((group[0].span[0], group[-1].span[1]), value, "amount and unit", notes)
    for match in _STOPWATCH.finditer(source.plain):
        parts = [Fraction(part) for part in match.groups() if part]
        value = _iso(list(enumerate(parts, _HOURS)))
        if len(parts) == 3:
            yield Reading(match.span(), value, "stopwatch")
        else:
            note = f"“{match[0]}” was read as hours and minutes, not minutes and seconds."
            other = _iso(list(enumerate(parts, _MINUTES)))
            yield Reading(match.span(), value, "stopwatch", (note,), others=(other,))
