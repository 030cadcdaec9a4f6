"""RFC 3339 times and date-times, with the dates and zones that they borrow."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import regex

from deg.parsers.clocks import Clock, scan_clocks
from deg.parsers.hints import Chooser, Hint
from deg.parsers.language import DAY_FIRST
from deg.parsers.parsed_value import ParsedValue
from deg.parsers.source import GAP
from deg.parsers.zones import Zone, mail_zone, stated_zones

_DATE_THEN_TIME = regex.compile(
    rf"[t:_]|(?:\.| ?\(\w{{1,9}}\))?[ ]?[,|·@\-—]?{GAP}"
    rf"(?:(?:at|from|by|um|à|a las|alle|om|kl\.?){GAP})?"
)
_TIME_THEN_DATE = regex.compile(
    rf",?{GAP}(?:(?:on|am|le){GAP})?(?:\p{{L}}{{3,9}},?{GAP})?(?:the )?"
)
_SAME_SENTENCE = regex.compile(r"(?:[^\n.;]|\.(?! )){0,60}")
_DAY_PARTS = {
    Hint.MORNING: range(4, 12),
    Hint.AFTERNOON: range(11, 19),
    Hint.EVENING: range(17, 24),
    Hint.NIGHT: (*range(18, 24), *range(5)),
}
_WORKING_HOURS = range(8, 18)
_SUMMER_TIMES = ZoneInfo("Europe/Berlin"), ZoneInfo("America/New_York")


def _day_parts(clock: Clock) -> dict[Hint, int]:
    """By each part of the day that it may be in, its hour on the 24-hour clock."""
    hours = clock.hour, clock.hour + 12
    return {hint: hour for hint, within in _DAY_PARTS.items() for hour in hours if hour in within}


class Times:
    def __init__(self, chooser: Chooser, dates: Sequence[ParsedValue], default_offset: str) -> None:
        self._chooser, self._source = chooser, chooser.source
        self._default_offset = default_offset
        self._dates = [reading for reading in dates if not reading.fragment]
        self._dated = {at for reading in self._dates for at in range(*reading.span)}
        self._clocks = list(scan_clocks(self._source, self._dated))
        timed = {at for clock in self._clocks for at in range(*clock.span)}
        zones = stated_zones(self._source) if timed else ()
        self._zones = [zone for zone in zones if zone.span[0] not in timed]
        self._mail_zone = mail_zone(self._source) if default_offset == "Z" else None
        # A time stamp is a machine's, and says nothing of how the writer tells the time.
        dials = {c.dial for c in self._clocks if not c.weak and not c.is_timestamp}
        self._uses_24_hours = 24 in dials and 12 not in dials

    def times(self) -> Iterator[ParsedValue]:
        for clock in self._clocks:
            day = self._date_for(clock)
            if clock.dial or not 1 <= clock.hour < 12:
                yield self._time(clock, day)
            elif hour := self._hour(clock):
                reading = self._time(replace(clock, hour=hour), day)
                note = (
                    f"Neither am nor pm is given; the text implies {'am' if hour < 12 else 'pm'}."
                )
                yield replace(reading, notes=(*reading.notes, note))
            else:
                am, pm = (self._time(replace(clock, hour=clock.hour + h), day) for h in (0, 12))
                near = self._chooser.likelier(clock.span, _day_parts(clock))
                likelier, other = (pm, am) if (near > 12 if near else clock.hour < 7) else (am, pm)
                yield likelier.guess("Neither am nor pm is given.", other.value)

    def _hour(self, clock: Clock) -> int | None:
        """Of a time that has neither am nor pm, where something settles which."""
        source, hours = self._source, (clock.hour, clock.hour + 12)
        if hour := self._chooser.meant(clock.span, _day_parts(clock)):
            return hour
        is_dated = any(clock.span[0] - gap in self._dated for gap in (2, 3))
        is_stamp = clock.hour >= 10 and (clock.zone or is_dated)
        is_digital = source.plain[clock.span[0]].isdigit() and clock.span[1] - clock.span[0] > 3
        if is_digital and (is_stamp or self._uses_24_hours or source.language in DAY_FIRST):
            return clock.hour
        working = next((hour for hour in hours if hour in _WORKING_HOURS), None)
        return self._chooser.meant(clock.span, {Hint.WORKING_HOURS: working})

    def date_times(self) -> Iterator[ParsedValue]:
        used = set()
        for clock, reading in zip(self._clocks, self.times(), strict=True):
            day = self._date_for(clock)
            if day is None:
                note = f"“{self._source.string(clock.span)}” has no date, nor does the document."
                yield replace(reading, value=None, notes=(note,), others=(), doubt=None)
            else:
                used.add(day.span)
                yield self._date_time(clock, reading, day)
        for day in self._dates:
            if day.span not in used:
                note = f"“{self._source.string(day.span)}” names no time of day."
                yield ParsedValue(day.span, None, "date alone", (note,))

    def _date_for(self, clock: Clock) -> ParsedValue | None:
        """The date that touches the clock, else one in its sentence, else the latest above."""
        index = bisect_left(self._dates, clock.span, key=lambda reading: reading.span)
        earlier = self._dates[index - 1] if index else None
        later = self._dates[index] if index < len(self._dates) else None
        if earlier is None or later is None:
            return earlier or later
        plain = self._source.plain
        behind, ahead = (earlier.span[1], clock.span[0]), (clock.span[1], later.span[0])
        for pattern, gap, day in (
            (_DATE_THEN_TIME, behind, earlier),
            (_TIME_THEN_DATE, ahead, later),
            (_SAME_SENTENCE, behind, earlier),
            (_SAME_SENTENCE, ahead, later),
        ):
            if pattern.fullmatch(plain, *gap) and plain.find("\n", *gap) < 0:
                return day
        return earlier

    def _stated_zone(self, clock: Clock) -> Zone | None:
        index = bisect_left(self._zones, clock.span, key=lambda zone: zone.span)
        return self._zones[max(0, index - 1)] if self._zones else self._mail_zone

    def _time(self, clock: Clock, day: ParsedValue | None) -> ParsedValue:
        zone, support, notes = clock.zone, clock.support, list[str]()
        if support:
            notes.append(f"It was completed from “{self._source.string(support[0])}”.")
        if zone is None and (zone := self._stated_zone(clock)):
            support += (zone.span,)
            notes.append(f"The time zone is from “{self._source.string(zone.span)}”.")
        of_day = time(clock.hour % 24, clock.minute)
        known = date.fromisoformat(str(day.value)) if day and day.value else None
        if zone is None:
            offset = self._default_offset
            notes.append(f"No time zone is given, so default_offset ({offset}) was used.")
        else:
            offset = zone.offset(datetime.combine(known, of_day) if known else None)
            notes += zone.notes
            if zone.region and not zone.season and known:
                notes.append(f"{offset} is the offset of {zone.region} on {known}.")
        bare = f"{of_day:%H:%M}:{clock.second}"
        rule = "time of day"
        reading = ParsedValue(
            clock.span, bare + offset, rule, tuple(notes), support, (), clock.weak
        )
        if zone and zone.others:
            doubt = f"“{self._source.string(zone.span)}” names several time zones."
            return reading.guess(doubt, *(bare + other for other in zone.others))
        if zone and zone.region and not (zone.season or known):
            summer = replace(zone, season="summer").offset(None)
            doubt = f"No date is given, and the offset of {zone.region} changes in summer."
            return reading if summer == offset else reading.guess(doubt, bare + summer)
        if zone and zone is self._mail_zone and known and self._clocks_change(zone, known):
            return reading.guess("The clocks may change between the mail's date and this one.")
        return reading

    def _clocks_change(self, header: Zone, day: date) -> bool:
        sent = self._dates[max(bisect_left(self._dates, header.span, key=lambda r: r.span) - 1, 0)]
        noons = [datetime.fromisoformat(f"{each}T12") for each in (sent.value or day, day)]
        return any(len({region.dst(noon) for noon in noons}) > 1 for region in _SUMMER_TIMES)

    def _date_time(self, clock: Clock, of_day: ParsedValue, day: ParsedValue) -> ParsedValue:
        plain = self._source.plain
        span, rule = clock.span, "date and time"
        notes, support = day.notes + of_day.notes, day.support + of_day.support
        if day.span < span and _DATE_THEN_TIME.fullmatch(plain, day.span[1], span[0]):
            span = (day.span[0], span[1])
        elif day.span > span and _TIME_THEN_DATE.fullmatch(plain, span[1], day.span[0]):
            span = (span[0], day.span[1])
        else:
            rule, support = "time with a borrowed date", (day.span, *support)
            notes += (f"The date is from “{self._source.string(day.span)}”.",)
        began = clock.ends_range_from
        overnight = clock.hour == 24 or (began or 0) > clock.hour * 60 + clock.minute
        if overnight:
            notes += ("It falls at or after midnight, so on the next day.",)

        def stamp(iso: object, clock_value: object) -> str:
            first = min(date.fromisoformat(str(iso)), date.max - timedelta(1))
            return f"{first + timedelta(overnight)}T{clock_value}"

        if day.value is None:
            others = tuple(stamp(other, of_day.value) for other in day.others)
            return ParsedValue(span, None, rule, notes, support, others, clock.weak, day.doubt)
        others = tuple(stamp(day.value, other) for other in of_day.others)
        others += tuple(stamp(other, of_day.value) for other in day.others)
        value = stamp(day.value, of_day.value)
        return ParsedValue(
            span, value, rule, notes, support, others, clock.weak, day.doubt or of_day.doubt
        )
