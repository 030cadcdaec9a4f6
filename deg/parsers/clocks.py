"""Times of day as they are written, before any date or zone is borrowed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

import regex

from deg.parsers.number_words import spelled
from deg.parsers.source import GAP, LETTER, Source
from deg.parsers.zones import Zone, zone_after
from deg.spans import Span


@dataclass(frozen=True)
class Clock:
    span: Span
    hour: int
    """0 to 24; 24 is the midnight that ends a day."""
    minute: int
    second: str
    """Two digits, and any fraction."""
    zone: Zone | None
    dial: Literal[12, 24] | None
    """12 where am or pm is stated, 24 where the spelling is plainly 24-hour."""
    weak: bool
    """It is a time only if its neighbours say so, as the 2 of 2-3pm."""
    is_timestamp: bool = False
    paired: bool = False
    """One end of a range of like numbers, such as 1400-1630."""
    support: tuple[Span, ...] = ()
    ends_range_from: int | None = None
    """The minute of the day at which the range that it ends began."""


_HOUR_WORD = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_H, _M = "(?P<h>[01]?[0-9]|2[0-4])", "(?P<m>[0-5][0-9])"
_CLOCK = regex.compile(
    rf"""(?:(?<![0-9]|[0-9][:.,/]|[\p{{Sc}}+]|{LETTER})|(?<=[0-9]t|/[0-9]{{4}}:|[0-9]{{2}},)
      |(?<=[0-9]:[0-9]{{2}}/)(?=[0-9]{{1,2}}:))(?:
      {_H}(?P<sure>:){_M}(?::(?P<s>[0-5][0-9](?:\.[0-9]{{1,9}}|,[0-9]{{3}}(?=\ ))?))?(?!:[0-9])
    | (?<=[0-9]{{8}}t)(?P<sure>)(?P<h>[01][0-9]|2[0-3]){_M}(?P<s>[0-5][0-9])?
    | (?P<half>午前|午後|上午|下午|晚上|오전|오후)?\ ?{_H}(?P<sure>[時时点點시])(?![間间간])
      (?:\ ?(?P<m>[0-5]?[0-9])[分분]|(?P<thirty>半))?
    | {_H}(?P<sure>h|\ h\ ){_M}(?!{LETTER})
    | {_H}\.{_M}(?![.,][0-9]) | (?P<h>[01][0-9]|2[0-4]|[1-9]){_M}(?![.,/][0-9])
    | (?:(?P<by>half|(?:a\ )?quarter|five|ten|twenty(?:[ -]five)?|[0-9]{{1,2}}(?=\ past))
         \ (?P<way>past|after|to)\ )?
      (?:{_H}(?![.,:/][0-9])|(?P<h>{_HOUR_WORD})(?:[ -](?P<m>fifteen|thirty|forty[ -]five))?\b)
    | (?P<sure>)(?:12\ ?)?(?P<word>noon|midday|midnight)\b
    )(?![0-9])""",
    regex.X,
)
_MARK = regex.compile(
    rf"""(?:{GAP}(?:o'?\ ?clock|uhr|uur|hrs|hours|h)\b(?P<unit>))?
    (?:{GAP}(?P<half>[ap]\.\ ?m\b\.?|[ap]m\b|noon\b|midnight\b|tonight\b|at\ night\b
       |(?:in\ the|this)\ (?:morning|afternoon|evening)\b)|(?<=:[0-9]{{2}})(?P<half>[ap])\b)?""",
    regex.X,
)
_HALF_BEFORE = regex.compile(r"(?r)(?P<half>(?:morning|afternoon|evening|午前|午後|上午|下午) ?)")
_CUE = regex.compile(
    r"(?r)(?:\b(?:at|by|from|until|till|before|after|around|um|ab|om|kl\.?|à|alle|ore|las)|@"
    r"|\b(?:time|starts?|ends?|opens?|closes?|dep|arr|eta|etd|doors)[.:]?)[ \t]{1,12}"
)
_EVENT = regex.compile(r" (?:start|finish|sharp|shift|slot|train|bus|flight|meeting|kick-?off)\b")
_RANGE = regex.compile(r"\s{0,2}(?:[-—~]{1,2}|to|until|till|and|or|bis|à|tot)\s{0,2}")
_LINE_START = regex.compile(r"(?r)(?:^|\n)[ \t]*")
_NOT_A_TIME = regex.compile(rf"{LETTER}| ?[%\p{{Sc}}]|([-/.])[0-9]+\1[0-9]")
_LATE = ("p", "afternoon", "evening", "tonight", "night", "noon", "午後", "下午", "晚上", "오후")


def _number(written: str | None) -> int:
    return int(written) if written and written.isdigit() else spelled(written or "")


def _clock(source: Source, match: regex.Match[str]) -> Clock | None:
    start, end = match.end() - len(match[0].lstrip()), match.end()
    hour, minute = _number(match["h"]), 30 if match["thirty"] else _number(match["m"])
    mark = source.after(_MARK, end)
    assert mark is not None  # every part of it is optional
    half = match["half"] or mark["half"]
    if not half and (lead := source.before(_HALF_BEFORE, start)):
        half, start = lead["half"].strip(), lead.start()
    is_length = mark[0].strip() in ("hours", "hrs", "h") and (
        not match["m"] or ("." in match[0] and hour <= 12 and match[0][0] != "0")
    )
    if match["word"]:
        hour = 24 if match["word"] == "midnight" else 12
    elif half and hour <= 12:
        late = half[0] == "p" or half.split()[-1] in _LATE
        hour = 24 if hour == 12 and "night" in half else hour % 12 + 12 * late
    if match["by"]:
        by = 30 if match["by"] == "half" else 15 if "quart" in match["by"] else _number(match["by"])
        hour, minute = divmod((hour * 60 + (-by if match["way"] == "to" else by)) % 1440, 60)
    if hour == 24 and minute:
        return None
    end = mark.end()
    is_timestamp = bool(match["s"]) or source.plain[start - 1 : start] == "t"
    zone = zone_after(source, end, is_timestamp=is_timestamp)
    if zone and source.plain[zone.span[0]] in "+-" and match["sure"] is None and not half:
        zone = None
    sure = match["sure"] is not None or bool(half) or (bool(mark[0]) and not is_length)
    sure = sure or bool(match["by"] and not match["by"].isdigit() and match["way"] != "to")
    sure = sure or bool(zone and match["m"] and source.plain[zone.span[0]].isalpha())
    if not sure and source.after(_NOT_A_TIME, end):
        return None
    dial: Literal[12, 24] | None = None
    if half or match["word"]:
        dial = 12
    elif (
        is_timestamp or hour > 12 or match[0][0] == "0" or "uhr" in mark[0] or "h" in match[0][1:3]
    ):
        dial = None if match[0][0].isalpha() else 24
    second = (match["s"] or "00").replace(",", ".")
    span = (start, zone.span[1] if zone else end)
    return Clock(span, hour, minute, second, zone, dial, not sure, is_timestamp)


def _joined(source: Source, first: Clock, last: Clock) -> tuple[Clock, Clock]:
    """The two ends of a range, each with what it borrows from the other."""
    if first.dial is None and last.dial == 12:
        if (first.hour + 12, first.minute) < (last.hour, last.minute):
            first = replace(first, hour=first.hour + 12, support=(last.span,))
    elif last.dial is None and last.hour < first.hour < last.hour + 12 < 24:
        last = replace(last, hour=last.hour + 12, dial=12, support=(first.span,))
    if last.zone and not first.zone:
        first = replace(first, zone=last.zone, support=(last.span,))
    elif first.zone and not last.zone:
        last = replace(last, zone=first.zone, support=(first.span,))
    weak = first.weak and last.weak
    paired = all(c.span[1] - c.span[0] >= 4 and c.minute % 5 == 0 for c in (first, last))
    began = first.hour * 60 + first.minute
    return (
        replace(first, weak=weak, paired=paired, dial=first.dial or last.dial),
        replace(last, weak=weak, paired=paired, ends_range_from=began),
    )


def scan_clocks(source: Source, dated: set[int]) -> Iterator[Clock]:
    """The clocks in order. `dated` holds the offsets that dates cover."""
    clocks: list[Clock] = []
    for match in _CLOCK.finditer(source.plain):
        if clocks and match.start() < clocks[-1].span[1]:
            continue  # the digits of an offset
        if (clock := _clock(source, match)) and not (clock.weak and clock.span[0] in dated):
            clocks.append(clock)
    for left, right in pairwise(range(len(clocks))):
        if _RANGE.fullmatch(source.plain, clocks[left].span[1], clocks[right].span[0]):
            clocks[left], clocks[right] = _joined(source, clocks[left], clocks[right])
    for clock in clocks:
        start, end = clock.span
        has_minutes = end - start >= 4 and source.plain[start].isdigit()
        is_entry = has_minutes and (
            start - 2 in dated or start - 3 in dated or source.before(_LINE_START, start)
        )
        is_padded = has_minutes and source.plain[start] == "0" and end - start <= 5
        is_cued = source.before(_CUE, start) or (has_minutes and source.after(_EVENT, end))
        if not clock.weak or clock.paired or is_entry or is_padded or is_cued:
            yield clock
