"""Words that choose between the readings of a text, whether they stand beside it or in a field."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from typing import TypeVar

import regex

from deg.parsers.source import Source
from deg.spans import Span

_T = TypeVar("_T")
_MONEY = (
    r"dollars?|euros?|pounds?|sterling|francs?|rupees?|yen|kron[a-z]+|usd|eur|gbp|chf|[a-z]?\p{Sc}"
)
_NEGATIVE = r"(?:negative|minus|below zero)"
_CREDIT = r"(?:credits?|cr|refunds?|overpa[a-z]+|owed to)"
_DEBIT = r"(?:overdra[a-z]+|debits?|dr|withdrawals?|money out|debt|owes?|owing|arrears)"


def _signed(words: str, opposite: str) -> str:
    return (
        rf"{_NEGATIVE}(?:(?!positive).){{0,40}}?\b{words}|{words} (?:[a-z]+ ){{0,3}}{_NEGATIVE}"
        rf"|positive(?:(?!{_NEGATIVE}).){{0,24}}?\b{opposite}"
    )


class Hint(Enum):
    """Each value is a pattern of whole words in lower case."""

    MORNING = r"(?<!good )mornings?|breakfast|sunrise|dawn|daybreak|wake ?-?up|early shift|alarm"
    AFTERNOON = r"(?<!good )afternoons?|lunch(?:time|eon)?|matin[eé]e|after school"
    EVENING = r"(?<!good )evenings?|dinner|supper|sunset|dusk|after work|drinks|bedtime|gala"
    NIGHT = r"tonight|(?:at|last|[a-z]+day) night"
    WORKING_HOURS = (
        r"meetings?|meet|appointments?|interviews?|office|agenda|seminar|lecture|workshop|webinar"
        r"|hearing|inspection|clinic|stand-?up|training|exam"
    )

    BIRTH = (
        r"born|birth(?:date|day)?|dob|d\.o\.b|geb|geboren|geburts[a-z]*|naissance|née? le"
        r"|nacimiento|nascita"
    )
    PAST = (
        r"established|estd?|founded|since|incorporated|built|copyright|died|death|married|hired"
        r"|joined|graduated|issued|signed|gegründet|depuis"
    )
    FUTURE = (
        r"matur[a-z]+|expir[a-z]+|exp|valid (?:until|thru|through|to)|good thru|best before|use by"
        r"|due|ends?|until|renewal|retirement|final payment|gültig bis"
    )
    EXPIRY = r"expir[a-z]+|exp|valid (?:until|thru|through|to|from)|good thru|best before|mm ?/ ?yy"

    MONTHS = (
        r"months?|lease|tenancy|term|tenor|warranty|guarantee|contract|loan|subscription|probation"
        r"|notice|age|membership|shelf life|maturity|experience|tenure"
    )
    MINUTES = (
        r"min(?:ute)?s?|prep|cook[a-z]*|bak(?:e|ing)|call|meeting|break|run ?time|wait[a-z]*"
        r"|timeout|delay|elapsed|uptime|downtime|walk|drive|travel|commute|eta|took|session|workout"
    )
    MINUTES_AND_SECONDS = r"m?m:ss|lap|pace|split|mile|[0-9]{3,4} ?m|track|song|video|clip|call"
    RACE = r"[0-9]{1,2} ?km?|race|parkrun|run(?:ner)?|finish time|chip time|swim"
    HOURS_AND_MINUTES = r"h?h:mm|hours|hrs|marathon|flight|shift|overtime|timesheet|journey|layover"

    FRACTION = (
        r"(?:exchange|interest|conversion|fx|tax|coupon) rate|apr|yield|ratio|factor|coefficient"
        r"|multiplier|lat(?:itude)?|lon(?:gitude)?|lng|coordinates?|gps|density|gravity|gpa"
        r"|percent(?:age)?|(?:per|a) (?:lit(?:re|er)|gal(?:lon)?|kwh|therm)|wechselkurs|literpreis"
    )
    METRES = r"met(?:re|er)s?|length|height|width|depth|distance|altitude|elevation|long|cable|size"
    MILLIONS = (
        r"revenue|sales|turnover|profit|income|budget|funding|valuation|population|users|shares"
        r"|subscribers|followers|views|assets|debt"
    )
    CENTS = r"pence|cents?|p per [a-z]+|minor units?"
    WHOLE_UNITS = (
        rf"in (?:[a-z.]+ )?(?:{_MONEY})|(?:{_MONEY})$|in full"
        r"|in (?:whole|plain|actual|single) [a-z]+"
        r"|(?:full|actual|absolute) (?:amount|value|figure|number)|not in (?:thousands|millions)"
    )
    IN_THOUSANDS = (
        r"(?<!not in |^)thousands|in thousand|000s?|teur|k ?(?:usd|eur|gbp)|(?:usd|eur|gbp) k"
    )
    IN_MILLIONS = (
        r"(?<!not in |or |^)millions?|mio|mn|\p{Sc} ?m|m ?(?:usd|eur|gbp)|(?:usd|eur|gbp) m"
    )
    IN_BILLIONS = r"(?<!^)billions?|bn|mrd"
    AS_PRINTED = r"as (?:printed|shown|stated|written|reported|given|it appears)|unscaled|verbatim"
    LIMIT = r"limit|max(?:imum)?|min(?:imum)?|threshold|bound|cap|cut-?off|range|target|upper|lower"

    NEGATIVE_CREDIT = _signed(_CREDIT, _DEBIT)
    NEGATIVE_DEBIT = _signed(_DEBIT, _CREDIT)
    OWED = r"due|owe[sd]?|owing|payable|to pay|outstanding"
    ONE_SIDED = (
        r"credit(?:s|ed)?|debit(?:s|ed)?|payments?|paid|deposits?|withdrawals?|refund(?:ed)?"
    )
    TOTAL = r"(?:sub)?total|balance"

    SENDER = r"sender|sent by|from (?:e ?-?mail|address|name)|^from|who (?:sent|wrote)"


Hints = frozenset[Hint]

_PATTERNS = {hint: regex.compile(rf"(?<![\p{{L}}0-9])(?:{hint.value})(?!\p{{L}})") for hint in Hint}
_NAME_BREAK = regex.compile(r"_|(?<=\p{Ll})(?=\p{Lu})")
_CLAUSE_BEFORE = regex.compile(r"(?r)(?:(?![,;.!?] )[^\n]){0,80}")
_CLAUSE_AFTER = regex.compile(r"(?:(?![,;.!?] | and )[^\n0-9]){0,40}")
_NEAR = 150  # characters
_TITLE = regex.compile(r"\s*([^\n:.]{1,50})\n")


@lru_cache(maxsize=4_096)
def field_hints(*names: str) -> Hints:
    """Of a field's name, title and description."""
    texts = [_NAME_BREAK.sub(" ", name).lower().strip(" .()") for name in names]
    return frozenset(hint for hint in Hint if any(map(_PATTERNS[hint].search, texts)))


def says(hint: Hint, words: str) -> bool:
    return _PATTERNS[hint].search(words) is not None


def words_before(source: Source, at: int) -> str:
    """Back to the start of the clause, or to the last number: a value's label."""
    match = source.before(_CLAUSE_BEFORE, at)
    return regex.split(r"[0-9](?:[^0-9]{0,3}[0-9])+", match[0])[-1] if match else ""


@dataclass(frozen=True)
class Chooser:
    """Chooses between the readings of one document's texts, for one field."""

    source: Source
    field: Hints = frozenset()

    def meant(self, span: Span, readings: Mapping[Hint, _T], *, title: bool = True) -> _T | None:
        """The one reading that the span's clause points to, else the field, else the title."""
        for hints in self._hints(span, readings, title):
            if len(values := {readings[hint] for hint in hints}) == 1:
                return values.pop()
        return None

    def likelier(self, span: Span, readings: Mapping[Hint, _T]) -> _T | None:
        """For a guess: the one reading that any words near the span point to."""
        near = self.source.plain[max(span[0] - _NEAR, 0) : span[1] + _NEAR]
        values = {value for hint, value in readings.items() if says(hint, near)}
        return values.pop() if len(values) == 1 else None

    def _hints(self, span: Span, wanted: Mapping[Hint, object], title: bool) -> Iterator[set[Hint]]:
        source = self.source
        after = source.after(_CLAUSE_AFTER, span[1])
        clause = f"{words_before(source, span[0])} {after[0] if after else ''}"
        yield {hint for hint in wanted if says(hint, clause)}
        yield wanted.keys() & self.field
        if title and (first := source.after(_TITLE, 0)):
            yield {hint for hint in wanted if says(hint, first[1])}
