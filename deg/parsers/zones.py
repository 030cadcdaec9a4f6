"""Time zones as documents write them: offsets, abbreviations and names."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, available_timezones

import regex

from deg.parsers.source import Source
from deg.spans import Span

_ABBREVIATIONS = {
    name: offset
    for offset, names in {
        "Z": "utc gmt z zulu wet",
        "+01:00": "bst cet mez wat west",
        "+02:00": "cest mesz eet sast cat",
        "+03:00": "eest msk eat",
        "+04:00": "gst",
        "+05:00": "pkt",
        "+05:30": "ist",
        "+07:00": "wib ict",
        "+08:00": "sgt hkt awst pht myt",
        "+09:00": "jst kst",
        "+09:30": "acst",
        "+10:00": "aest",
        "+10:30": "acdt",
        "+11:00": "aedt",
        "+12:00": "nzst",
        "+13:00": "nzdt",
        "-02:30": "ndt",
        "-03:00": "brt adt",
        "-03:30": "nst",
        "-04:00": "edt ast",
        "-05:00": "est cdt",
        "-06:00": "cst mdt",
        "-07:00": "mst pdt",
        "-08:00": "pst akdt",
        "-09:00": "akst",
        "-10:00": "hst",
    }.items()
    for name in names.split()
}
_SHARED = {
    "ist": {
        "+05:30": r"indian?|mumbai|delhi|bangalore|bengaluru|chennai|hyderabad|pune|kolkata|noida"
        r"|gurgaon|gurugram|inr|₹|\+91",
        "+01:00": r"ireland|irish|dublin|cork|galway|limerick|\+353",
        "+02:00": r"israeli?|tel aviv|jerusalem|haifa|₪|\+972",
    },
    "cst": {
        "-06:00": r"central (?:standard )?time|usa|u\.s|united states|chicago|texas|tx|dallas"
        r"|houston|austin|illinois|minneapolis|nashville|kansas|missouri|wisconsin|winnipeg"
        r"|mexico|est|pst",
        "+08:00": r"china|chinese|shanghai|beijing|shenzhen|guangzhou|chengdu|hangzhou|taiwan"
        r"|taipei|rmb|cny|\+86",
        "-05:00": r"cuban?|havana",
    },
    "ast": {
        "-04:00": r"atlantic|halifax|nova scotia|new brunswick|canada|puerto rico|barbados|bermuda",
        "+03:00": r"arabian?|saudi|riyadh|jeddah|qatar|doha|kuwait|bahrain|baghdad|\+966",
    },
}
"""Abbreviations with several offsets, the commonest first, and the places that point to each."""
_REGIONS = {
    name: region
    for region, names in {
        "America/New_York": "et,eastern",
        "America/Chicago": "ct,central",
        "America/Denver": "mt,mountain",
        "America/Los_Angeles": "pt,pacific",
        "Europe/Berlin": "central european",
        "Europe/London": "uk,london",
    }.items()
    for name in names.split(",")
}
_ANY_CASE = {"utc", "gmt", "z", "zulu", "cet", "cest", "edt", "pst", "pdt", "cst", "cdt"}
_OFFSET = r"(?P<sign>[-+])(?P<hours>0?[0-9]|1[0-4])(?::?(?P<minutes>00|30|45))?(?![0-9]|:[0-9])"
_NAMED = (
    rf"(?:(?:utc|gmt) ?{_OFFSET}"
    r"|(?P<iana>(?:africa|america|asia|atlantic|australia|europe|indian|pacific)(?:/[a-z_]+){1,2})"
    r"|(?P<name>central european|eastern|central|mountain|pacific|(?:uk|london)(?= time))"
    r"(?: (?P<season>standard|daylight|summer))?(?P<time> time)?\b"
    rf"|(?P<name>{'|'.join([*_ABBREVIATIONS, 'et', 'ct', 'mt', 'pt'])})\b)"
)
_AFTER_CLOCK = regex.compile(rf" ?(?P<open>[(\[])?(?:{_NAMED}|{_OFFSET})(?(open)[)\]]?)")
_ANYWHERE = regex.compile(rf"\b{_NAMED}")
_MAIL_DATE = regex.compile(r"(?m)^(?:date|sent): .{6,30} [0-9:]{5,8}(?= [-+](?!0000)[0-9]{4}\b)")
_ABOUT_TIMES = regex.compile(r"\b(?:times?|timezone|zone|tz|zeiten|schedule|agenda|timeline)\b")


@dataclass(frozen=True)
class Zone:
    span: Span
    fixed: str = ""
    region: str = ""
    """An IANA name, where the offset depends on the date."""
    season: str | None = None
    notes: tuple[str, ...] = ()
    others: tuple[str, ...] = ()
    """The other offsets that it may mean."""

    def offset(self, moment: datetime | None) -> str:
        """RFC 3339's spelling. With no moment, a region is on its winter offset."""
        if self.fixed:
            return self.fixed
        if self.season or moment is None:
            moment = datetime(2025, 7 if self.season in ("daylight", "summer") else 1, 15)
        digits = moment.replace(tzinfo=ZoneInfo(self.region)).strftime("%z")
        return f"{digits[:3]}:{digits[3:5]}"


@cache
def _iana_names() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}


def _zone(source: Source, match: regex.Match[str]) -> Zone | None:
    span = (match.end() - len(match[0].lstrip()), match.end())
    if match["sign"]:
        return Zone(span, f"{match['sign']}{int(match['hours']):02}:{match['minutes'] or '00'}")
    if match["iana"]:
        region = _iana_names().get(match["iana"])
        return Zone(span, region=region) if region else None
    name = match["name"]
    written = source.text[match.start("name") : match.end("name")]
    if len(name) <= 4 and not (written.isupper() or name in _ANY_CASE):
        return None
    if name in _REGIONS:
        return Zone(span, region=_REGIONS[name], season=match["season"])
    fixed = _ABBREVIATIONS[name]
    if name not in _SHARED:
        return Zone(span, fixed)
    places = _places(source, name)
    offsets = [*(places or _SHARED[name])]
    if len(offsets) > 1:
        return Zone(span, offsets[0], others=tuple(offsets[1:]))
    note = f"{written} was read as {offsets[0]}, going by “{places[offsets[0]]}”."
    return Zone(span, offsets[0], notes=(note,))


@lru_cache(maxsize=1)
def _places(source: Source, name: str) -> dict[str, str]:
    """By offset, a place that the document names."""
    found = {
        offset: regex.search(rf"(?<!\w)(?:{places})(?![a-z])", source.plain)
        for offset, places in _SHARED[name].items()
    }
    return {offset: source.string(match.span()) for offset, match in found.items() if match}


def zone_after(source: Source, at: int, *, is_timestamp: bool) -> Zone | None:
    """The zone that follows a time. Outside a timestamp, the `-11:00` of 9:00-11:00 is none."""
    match = source.after(_AFTER_CLOCK, at)
    if match is None:
        return None
    if match["sign"] and match[0].lstrip(" ([")[0] in "+-":
        is_mail_style = regex.fullmatch(r" [-+][0-9]{4}", match[0])
        is_full = len(match["hours"]) == 2 and (match["minutes"] or is_timestamp)
        if not is_full or (match["sign"] == "-" and not (is_timestamp or is_mail_style)):
            return None
    return _zone(source, match)


def mail_zone(source: Source) -> Zone | None:
    """The offset in a mail's Date header, unless it is the +0000 that servers write."""
    match = _MAIL_DATE.search(source.plain, 0, 2_000)
    return zone_after(source, match.end(), is_timestamp=True) if match else None


def stated_zones(source: Source) -> Iterator[Zone]:
    """Zones that may be named for many times at once, as in "All times are CET"."""
    plain = source.plain
    for match in _ANYWHERE.finditer(plain):
        start, end = match.span()
        line = plain[max(0, start - 40) : start].rpartition("\n")[2] + " "
        line += plain[start : end + 12].partition("\n")[0]
        name = match["name"] or ""
        is_word = len(name) <= 2 or len(name) > 4 or name in ("west", "wet", "cat", "eat", "gst")
        bracketed = plain[start - 1 : start] + plain[end : end + 1] == "()"
        is_plain = name in ("", "utc", "gmt") or (bracketed and not is_word)
        if (is_plain or _ABOUT_TIMES.search(line)) and (zone := _zone(source, match)):
            yield zone
