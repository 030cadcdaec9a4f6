"""Where a text mentions a date, and which parts of the date each mention states."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache

import regex
from dateutil.parser import isoparse

from deg.parsers.calendar_names import Month, month_named, weekday_named
from deg.parsers.number_words import ORDINAL, spelled
from deg.parsers.parsed_value import DateOrder
from deg.parsers.source import GAP, LETTER, Source
from deg.spans import Span


@dataclass(frozen=True)
class Mention:
    span: Span
    rule: str
    year: str | None
    """As written: two digits or four."""
    month: int
    day: int | None
    swappable: bool = False
    """Month and day are both numbers, taken month first, and may be the other way round."""
    support: tuple[Span, ...] = ()
    fragment: bool = False

    def on(self, year: int, order: DateOrder) -> date | None:
        """None where the calendar has no such day."""
        month, day = self.month, self.day or 0
        if self.swappable and order is DateOrder.DMY:
            month, day = day, month
        try:
            return date(year, month, day)
        except ValueError:
            return None

    def days(self, year: int, order: DateOrder | None = None) -> list[date]:
        """The real dates that it can be; one at most where the order is known."""
        days = dict.fromkeys(self.on(year, each) for each in (order or DateOrder.MDY, *DateOrder))
        return [day for day in days if day][: 1 if order else 2]


_BLANK = rf"[ \t_]{{0,12}}{GAP}_{{0,12}}"
_SEP = rf"(?:[-/.,]|\.,)?{_BLANK}"
_SUFFIX = r"(?:_{0,4} ?(?:st|nd|rd|th)|er|re|e|\.?[ºª°o]|d)"
_DAY = rf"(?:(?P<day>[0-3]?[0-9])(?P<suffix>{_SUFFIX})?|\b(?P<day>{ORDINAL}))"
_NUMBER_ENDS = r"(?![0-9]|[.,:][0-9]{2}\b(?<!,[0-9]{2})|[.,][0-9]{1,3}(?![0-9:/\-])| ?%| ?[ap]m\b)"
_FULL_YEAR = r"(?P<year>(?:1[5-9]|2[01])[0-9]{2})(?![0-9]|\.[0-9]{2}\b)"
_TO = rf"(?: ?[-—~&/] ?|,? (?:to|and|or|through|thru|until|till|bis|und|au|et|al|y|t/m){GAP}|, )"

_WORD = regex.compile(rf"{LETTER}{{3,}}+")
_DAY_BEFORE = regex.compile(
    rf"(?r)(?<![0-9]|[0-9][:,]|\p{{Sc}}){_DAY}(?:{_BLANK}day)?(?:{_BLANK}(?:of|de|di))?{_SEP}"
)
_DAY_AFTER = regex.compile(rf"{_SEP}(?:the{GAP})?{_DAY}(?!{LETTER}){_NUMBER_ENDS}")
_YEAR_AFTER = regex.compile(
    rf"(?:,\s{{1,80}}|{_BLANK}{_SEP})(?:(?:of|del?|in the year(?: of)?){GAP})?{_FULL_YEAR}"
    rf"|(?:,? ?'|\.?(?P<loose> )|[-/.])?(?P<year>[0-9]{{2}})"
    rf"(?![a-su-z]|[-/][0-9]+[-/]){_NUMBER_ENDS}"
)
_YEAR_AFTER_CLOCK = regex.compile(rf" [0-9:]{{8}}(?: [a-z]{{3,4}}| [-+][0-9]{{4}})? {_FULL_YEAR}")
_YEAR_BEFORE = regex.compile(r"(?r)(?<![0-9])(?P<year>(?:19|20)[0-9]{2})(?:[-/.,]? ?)")
_EARLIER_DAY = regex.compile(rf"(?r)(?<![\w:/\p{{Sc}}]|[0-9][.,\-]){_DAY}\.?{_TO}(?:the )?")
_LATER_DAY = regex.compile(rf"{_TO}{_DAY}(?!{LETTER}|/[0-9]){_NUMBER_ENDS}")
_NEXT_WORD = regex.compile(rf"\.? (?:of )?(?P<word>{LETTER}{{3,12}})")
_PREVIOUS_WORD = regex.compile(rf"(?r)(?<![0-9]\.? |{LETTER})(?P<word>{LETTER}{{3,12}})\.? ")
_WEEKDAY = regex.compile(rf"(?r)(?P<word>{LETTER}{{3,12}})\.?,? {{1,2}}(?:the |den |le )?")
_WEEKDAY_AFTER = regex.compile(rf" ?\((?P<word>{LETTER}{{3,12}})\.?\)")
_MAX_LISTED_DAYS = 8


def _day(match: regex.Match[str]) -> int:
    return int(match["day"]) if match["day"].isdigit() else spelled(match["day"])


def _day_first(source: Source, word: Span, month: Month, day: regex.Match[str]) -> list[Mention]:
    """5 March 2025, and the earlier days of 3-5 March."""
    short = Mention((day.start(), word[1]), "day and month name", None, month.number, _day(day))
    found = [short]
    if year := source.after(_YEAR_AFTER, word[1]):
        found = [replace(short, span=(day.start(), year.end()), year=year["year"])]
        if year["loose"] or "\n" in year[0]:
            found.append(replace(short, fragment=True))
    whole, at = found[0], day.start()
    while len(found) < _MAX_LISTED_DAYS and (earlier := source.before(_EARLIER_DAY, at)):
        if not 0 < _day(earlier) < (found[-1].day or 0):
            break
        at = earlier.start()
        span = (at, max(earlier.end("day"), earlier.end("suffix")))
        support = ((word[0], whole.span[1]),)
        found.append(replace(whole, span=span, rule="range", day=_day(earlier), support=support))
    return found


def _month_first(source: Source, word: Span, month: Month, day: regex.Match[str]) -> list[Mention]:
    """March 5, 2025; 2025 March 5; and the later days of March 3-5."""
    found = [Mention((word[0], day.end()), "month name and day", None, month.number, _day(day))]
    while len(found) < _MAX_LISTED_DAYS and (later := source.after(_LATER_DAY, found[-1].span[1])):
        following = source.after(_NEXT_WORD, later.end())
        if _day(later) <= (found[-1].day or 0) or (following and month_named(following["word"])):
            break
        if later[0].startswith(source.plain[word[1]]) and later[0][0] in "-/":
            break  # the year of Mar-05-25
        span = (later.start("day"), later.end())
        found.append(Mention(span, "range", None, month.number, _day(later), support=(word,)))
    last = found[-1]
    year = source.after(_YEAR_AFTER, last.span[1])
    if year and not year["loose"]:
        found[-1] = replace(last, span=(last.span[0], year.end()), year=year["year"])
    elif year := source.before(_YEAR_BEFORE, word[0]):
        found[0] = replace(found[0], span=(year.start(), day.end()), year=year["year"])
    else:
        year = source.after(_YEAR_AFTER_CLOCK, last.span[1])
    if year is None:
        return found
    return [
        m if m.year else replace(m, year=year["year"], support=(*m.support, year.span("year")))
        for m in found
    ]


def _around_month(source: Source, word: Span, month: Month) -> list[Mention]:
    before, after = source.before(_DAY_BEFORE, word[0]), source.after(_DAY_AFTER, word[1])
    day_first = _day_first(source, word, month, before) if before and _day(before) else []
    month_first = _month_first(source, word, month, after) if after and _day(after) else []
    if before and day_first and month_first:
        # "Room 5 March 12, 2025" or "5 March 12": a full year decides, then what the 5 belongs to.
        word_before = source.before(_PREVIOUS_WORD, before.start())
        is_taken = "\n" in before[0] or (word_before and month_named(word_before["word"]))
        if len(month_first[0].year or "") == 4 or is_taken:
            return month_first + [replace(m, fragment=True) for m in day_first]
        return day_first + [replace(m, fragment=True) for m in month_first]
    if day_first or month_first:
        return day_first or month_first
    year = source.after(_YEAR_AFTER, word[1])
    if year and (len(year["year"]) == 4 or "'" in year[0]):
        return [Mention((word[0], year.end()), "month and year", year["year"], month.number, None)]
    return []


def _named_mentions(source: Source) -> Iterator[Mention]:
    """Dates that name their month."""
    for word in _WORD.finditer(source.plain):
        if (month := month_named(word[0])) is None:
            continue
        is_verb = source.text[word.start() : word.end()] in ("may", "march", "mar")
        for mention in _around_month(source, word.span(), month):
            written = source.plain[mention.span[0] : mention.span[1]]
            has_year = len(mention.year or "") == 4 or (mention.year and " " not in written)
            if month.doubtful and not (has_year and mention.day):
                continue
            # Only English puts the month first, so the "mayo 2" of a recipe is hardly a date.
            weak = is_verb or (month.foreign and mention.rule == "month name and day")
            yield replace(mention, fragment=True) if weak and not has_year else mention


_Y = r"(?P<year>(?:1[5-9]|2[01])[0-9]{2})"
_ALONE = r"(?<![0-9]|[0-9][./])"
_NUMERIC = {
    "year first": rf"(?<![0-9]){_Y}(?P<s>[-/._]|\. | )(?P<a>[01]?[0-9])(?P=s)(?P<b>[0-3]?[0-9])"
    r"(?![0-9])(?<! [0-9] [0-9]{1,2})",
    "numeric date": rf"{_ALONE}(?P<a>[0-9]{{1,2}})(?P<s> ?[-/.] ?)(?P<b>[0-9]{{1,2}})(?P=s)"
    rf"(?:{_Y}(?![0-9])|(?<!\. )(?P<year>[0-9]{{2}})(?![0-9]|(?P=s)[0-9]{{1,3}}(?![0-9:/.])))",
    "spaced date": rf"(?<![0-9] ?)(?P<a>[0-3][0-9]) (?P<b>[0-3][0-9]) {_Y}(?![0-9])",
    "compact date": r"(?<![0-9])(?P<year>(?:19|20)[0-9]{2})(?P<a>0[1-9]|1[0-2])"
    r"(?P<b>0[1-9]|[12][0-9]|3[01])(?=(?:[0-2][0-9][0-5][0-9](?:[0-5][0-9])?)?(?![0-9]))",
    "compact date, year last": r"(?<![\w\-])(?P<a>[0-3][0-9])(?P<b>[0-3][0-9])"
    r"(?P<year>(?:19|20)[0-9]{2})(?![\w\-])",
    "day and month": r"(?<![\w/.,])(?P<a>[0-3]?[0-9])(?:/(?P<b>[0-3]?[0-9])(?![\w/]|[.,][0-9])"
    r"|\.(?P<b>[01]?[0-9])\.(?![0-9]| ?[0-9]{4}))",
    "month and year": rf"(?<![\w/.\-])(?:(?P<a>0[1-9]|1[0-2])[/.\-]{_Y}"
    rf"|{_Y}[-/](?P<a>0[1-9]|1[0-2]))(?![\w/\-]|\.[0-9])",
}
_NUMERIC_PATTERNS = {rule: regex.compile(pattern) for rule, pattern in _NUMERIC.items()}
_WEEK_DATE = regex.compile(rf"\b{_Y}-w(?:0[1-9]|[1-4][0-9]|5[0-3])-[1-7](?![0-9])")
_YEAR_FIRST = ("year first", "compact date", "month and year")
_HAN = "[0-9〇零一二三四五六七八九十元]"
_CJK = regex.compile(
    rf"(?<!{_HAN})(?:(?P<era>令和|平成|昭和|民國|民国)? ?(?P<year>{_HAN}{{1,4}}) ?[年년] ?)?"
    rf"(?P<a>{_HAN}{{1,2}}) ?[月월](?: ?(?P<b>{_HAN}{{1,3}}) ?[日号號일])?"
)
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "民國": 1911, "民国": 1911}
_HAN_DIGITS = str.maketrans("〇零一二三四五六七八九元", "001234567891")


@lru_cache(maxsize=1)
def _states_year_first(source: Source) -> bool:
    return regex.search(r"\b(?:yy|jj|aa)([-/.])mm\1(?:dd|tt|jj)\b", source.plain) is not None


def _han(numeral: str) -> int:
    tens, ten, units = numeral.translate(_HAN_DIGITS).partition("十")
    return int(tens or 1) * 10 + int(units.strip("十")[:1] or 0) if ten else int(tens)


def _numeric_mentions(source: Source) -> Iterator[Mention]:
    """Dates all in numbers, and the Chinese, Japanese and Korean forms."""
    for rule, pattern in _NUMERIC_PATTERNS.items():
        for match in pattern.finditer(source.plain):
            parts = match.groupdict()
            year, a, b = parts.get("year"), int(match["a"]), parts.get("b")
            mention = Mention(match.span(), rule, year, a, None if b is None else int(b))
            if len(year or "") == 2 and _states_year_first(source):
                yield Mention(match.span(), "year first", f"{a:02}", int(b or 0), int(year or 0))
                continue
            if rule in _YEAR_FIRST:
                yield mention
                continue
            low, high = sorted((a, mention.day or 0))
            is_plainly_a_date = rule == "numeric date" and len(year or "") == 4 and high <= 39
            if is_plainly_a_date or (1 <= low <= 12 and high <= 31):
                # 1.2.10 is more often a version, and 1/2 a fraction.
                padded = len(match["a"]) == len(b or "") == 2
                weak = not padded and (year is None or (len(year) == 2 and "." in match[0]))
                weak = weak or rule == "compact date, year last" or match[0].endswith(".")
                yield replace(mention, swappable=True, fragment=weak)
    for match in _WEEK_DATE.finditer(source.plain):
        when = isoparse(match[0].upper())
        if when.isocalendar().year == int(match["year"]):  # not every year has a week 53
            yield Mention(match.span(), "ISO week date", str(when.year), when.month, when.day)
    for match in _CJK.finditer(source.plain):
        number = _han(match["year"]) + _ERAS.get(match["era"], 0) if match["year"] else 0
        if number or match["b"]:
            day = _han(match["b"]) if match["b"] else None
            start = match.end() - len(match[0].lstrip())
            year = f"{number:02}" if number else None
            yield Mention((start, match.end()), "CJK date", year, _han(match["a"]), day)


def find_mentions(source: Source) -> list[Mention]:
    return sorted([*_named_mentions(source), *_numeric_mentions(source)], key=lambda m: m.span)


def weekday_of(source: Source, mention: Mention) -> int | None:
    """The one that is named beside it; Monday is 0."""
    word = source.after(_WEEKDAY_AFTER, mention.span[1]) or source.before(_WEEKDAY, mention.span[0])
    return weekday_named(word["word"]) if word else None
