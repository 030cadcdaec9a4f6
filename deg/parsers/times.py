"""RFC 3339 times and date-times, with the dates and zones that they borrow."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta

import regex

from deg.parsers.clocks import Clock, scan_clocks
from deg.parsers.reading import Reading
from deg.parsers.source import GAP, Source
from deg.parsers.zones import Zone, stated_zones

_DATE_THEN_TIME = regex.compile(
    rf"[t:_]|(?:\.| ?\(\w{{1,9}}\))?[ ]?[,|·@\-—]?{GAP}"
    rf"(?:(?:at|from|by|um|à|a las|alle|om|kl\.?){GAP})?"
)
_TIME_THEN_DATE = regex.compile(
    rf",?{GAP}(?:(?:on|am|le){GAP})?(?:\p{{L}}{{3,9}},?{GAP})?(?:the )?"
)
_SAME_SENTENCE = regex.compile(r"(?:[^\n.;]|\.(?! )){0,60}")


class Times:
    def __init__(self, source: Source, dates: Sequence[Reading], default_offset: str) -> None:
        self._source = source
        self._default_offset = default_offset
        self._dates = [reading for reading in dates if not reading.fragment]
        dated = {at for reading in self._dates for at in range(*reading.span)}
        self._clocks = list(scan_clocks(source, dated))
        timed = {at for clock in self._clocks for at in range(*clock.span)}
        self._zones = [z for z in stated_zones(source) if z.span[0] not in timed] if timed else []

    def times(self) -> Iterator[Reading]:
        firm = [clock for clock in self._clocks if not clock.weak]
        # 1:00 to 6:59 is pm on an agenda that never uses the 24-hour clock, and in "at 3.30".
        is_daytime = len(firm) > 1 and all(clock.dial != 24 for clock in firm)
        for clock in self._clocks:
            day = self._date_for(clock)
            reading = self._time(clock, day)
            if clock.dial is None and 1 <= clock.hour < 12:
                other, half = self._time(replace(clock, hour=clock.hour + 12), day), "am"
                if (is_daytime or clock.weak) and clock.hour < 7:
                    reading, other, half = other, reading, "pm"
                notes = (*reading.notes, f"Neither am nor pm is given; it was read as {half}.")
                reading = replace(reading, notes=notes, others=(str(other.value),))
            yield reading

    def date_times(self) -> Iterator[Reading]:
        used = set()
        for clock, reading in zip(self._clocks, self.times(), strict=True):
            day = self._date_for(clock)
            if day is None:
                note = f"“{self._source.string(clock.span)}” has no date, nor does the document."
                yield replace(reading, value=None, notes=(note,), others=())
            else:
                used.add(day.span)
                yield self._date_time(clock, reading, day)
        for day in self._dates:
            if day.span not in used:
                note = f"“{self._source.string(day.span)}” names no time of day."
                yield Reading(day.span, None, "date alone", (note,))

    def _date_for(self, clock: Clock) -> Reading | None:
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
        return self._zones[max(0, index - 1)] if self._zones else None

    def _time(self, clock: Clock, day: Reading | None) -> Reading:
        zone, support, notes = clock.zone, clock.support, list[str]()
        if support:
            notes.append(f"It was completed from “{self._source.string(support[0])}”.")
        if zone is None and (zone := self._stated_zone(clock)):
            support += (zone.span,)
            notes.append(f"The time zone is from “{self._source.string(zone.span)}”.")
        of_day = time(clock.hour % 24, clock.minute)
        if zone is None:
            offset = self._default_offset
            notes.append(f"No time zone is given, so default_offset ({offset}) was used.")
        else:
            known = date.fromisoformat(str(day.value)) if day and day.value else None
            offset = zone.offset(datetime.combine(known, of_day) if known else None)
            notes += zone.notes
            if zone.region and not zone.season:
                when = f"on {known}" if known else "in January, as no date is given"
                notes.append(f"{offset} is the offset of {zone.region} {when}.")
        value = f"{of_day:%H:%M}:{clock.second}{offset}"
        return Reading(clock.span, value, "time of day", tuple(notes), support, (), clock.weak)

    def _date_time(self, clock: Clock, of_day: Reading, day: Reading) -> Reading:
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
            return Reading(span, None, rule, notes, support, others, clock.weak)
        others = tuple(stamp(day.value, other) for other in of_day.others)
        value = stamp(day.value, of_day.value)
        return Reading(span, value, rule, notes, support, others, clock.weak)
