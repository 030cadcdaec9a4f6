"""A value's place in a layout, and the search for that place in another document."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, takewhile
from typing import TYPE_CHECKING, NamedTuple

import regex

from deg.memory.outline import HIDDEN, NUMBER, Break, Keys, Outline, count_words
from deg.spans import Span

if TYPE_CHECKING:
    from deg.memory.alignment import LineAlignment

_FOLLOWING = 3
_LIKELY, _FIRM, _MARGIN = 2.0, 4.0, 1.0
"""In the points of `_start_points`: to count at all, to be relied on, and to outdo a rival."""
_MOST_STARTS = 400
_LEADING, _TRAILING = regex.compile(r"[^\s|│]*$"), regex.compile(r"[^\s|│]*")
_CLOSERS = {")": "(", "]": "[", '"': '"', "”": "“"}


@dataclass(frozen=True)
class Place:
    line: int
    """It counts into the exemplar's lines."""
    line_count: int
    label: Keys
    distinct: int
    """How many of the label's last tokens no other place in the document had."""
    line_opening: int
    heading: Keys
    """Empty unless the value is known by the label above it."""
    column: Keys
    """As `Outline.column` gives it."""
    following: Keys
    opening: int
    closing: int
    """The `Break` at each end of the value."""
    has_gaps: bool
    shape: Keys
    left_out: tuple[str, str]
    """The punctuation that touched each end of the value and was no part of it."""
    is_chosen: bool = True
    """False where the value merely stood as well."""


class Located(NamedTuple):
    tokens: range
    is_firm: bool
    longer: range | None = None
    """The same with the further lines that stand before its neighbour, as if it had wrapped."""
    is_odd: bool = False
    """It is a label, or stands under another of the layout's headings."""


def place_of(outline: Outline, span: Span) -> Place | None:
    """None unless the span starts and ends with whole tokens or punctuation."""
    if not (tokens := outline.tokens_in(span)):
        return None
    (start, end), first, text = outline.span_of(tokens), tokens.start, outline.text
    if start < span[0] or end > span[1]:
        return None
    line, label, heading = outline.line_of(first), outline.label(first), outline.heading(first)
    # In a column of labels beside a column of values, the cell above is only another value.
    is_beside = count_words(label) and len(outline.cells(line)) < 3
    lead, trail = _touching(outline, tokens)
    return Place(
        line=line,
        line_count=outline.line_of(tokens[-1]) - line + 1,
        label=label,
        distinct=_distinct(outline, first, label),
        line_opening=outline.keys[outline.lines[line].start],
        heading=() if is_beside or HIDDEN in heading else heading,
        column=outline.column(first),
        following=outline.keys_of(range(tokens.stop, tokens.stop + _FOLLOWING)),
        opening=outline.breaks[first],
        closing=outline.breaks[tokens.stop],
        has_gaps=Break.CELL in outline.breaks[first + 1 : tokens.stop],
        shape=outline.shape(tokens),
        left_out=(text[start - len(lead) : span[0]], text[span[1] : end + len(trail)]),
    )


def _distinct(outline: Outline, at: int, label: Keys) -> int:
    others = (each + 1 for each in (outline.positions[label[-1]] if label else ()))
    shared = (_common(label[::-1], outline.label(each)[::-1]) for each in others if each != at)
    return max(shared, default=0) + 1


def _touching(outline: Outline, tokens: range) -> tuple[str, str]:
    lead = _LEADING.search(outline.before(tokens.start)[-8:])
    trail = _TRAILING.match(outline.before(tokens.stop)[:8])
    return lead[0] if lead else "", trail[0] if trail else ""


def text_span(place: Place, outline: Outline, tokens: range) -> Span:
    """The tokens with the punctuation that belongs to them, such as a closing bracket."""
    (start, end), (lead, trail) = outline.span_of(tokens), _touching(outline, tokens)
    left, right = place.left_out
    if outline.breaks[tokens.start] is Break.NONE:
        lead = ""
    lead = lead.rpartition(left[-1])[2] if left else lead.lstrip(":,;*")
    trail = trail.partition(right[0])[0] if right else trail.rstrip(":,;*")
    words = lead + outline.text[start:end]
    if trail[:1] in _CLOSERS and _CLOSERS[trail[0]] not in words:
        trail = ""
    elif outline.breaks[tokens.stop] is Break.NONE:
        trail = trail[:1] if trail[:1] in _CLOSERS else ""
    return start - len(lead), end + len(trail)


def locate(
    place: Place, outline: Outline, alignment: LineAlignment, is_text: bool
) -> Iterator[Located]:
    """The best place, and any that is nearly as good. A typed value has only its first token."""
    scored = sorted(
        (-points, at, is_anchored)
        for at in _starts(place, outline, alignment)
        for points, is_anchored in [_start_points(place, outline, alignment, at, is_text)]
        if points >= _LIKELY
    )
    for points, at, is_anchored in scored[:4]:
        if points < scored[0][0] + _MARGIN:
            is_firm = is_anchored and -points >= _FIRM
            found = _ended(place, outline, at) if is_text else Located(range(at, at + 1), True)
            is_odd = _has_other_heading(place, outline, alignment, at) or (
                is_text and _is_label(place, outline, alignment, found.tokens)
            )
            is_firm &= not (is_odd or (is_text and _is_other_sort(place, outline, found.tokens)))
            yield found._replace(is_firm=is_firm and found.is_firm, is_odd=is_odd)


def is_crowded(place: Place, outline: Outline, span: Span) -> bool:
    """Whether another number follows a typed value in its cell, unlike the checked one."""
    at = outline.tokens_in(span).stop
    rest = takewhile(lambda each: outline.breaks[each] < Break.CELL, range(at, len(outline.keys)))
    return place.closing >= Break.CELL and any(outline.keys[each] == NUMBER for each in rest)


def _has_other_heading(place: Place, outline: Outline, alignment: LineAlignment, at: int) -> bool:
    """Where a cell is left blank, the next one has the same neighbour to its left."""
    heading = outline.heading(at) if place.heading else ()
    return heading not in ((), place.heading) and alignment.has_words(heading[:3])


def _is_label(place: Place, outline: Outline, alignment: LineAlignment, tokens: range) -> bool:
    """Whether a text is the layout's own words."""
    if outline.before(tokens.stop).lstrip(" .\t")[:1] == ":" and ":" not in place.left_out[1]:
        return True
    return place.opening >= Break.CELL and alignment.has_words(outline.keys_of(tokens[:3]))


def _is_other_sort(place: Place, outline: Outline, tokens: range) -> bool:
    kinds, wanted = {*_kinds(outline.shape(tokens))}, {*_kinds(place.shape)}
    has_no_label = not count_words(place.label)
    is_longer = place.line_count == 1 and outline.line_of(tokens[0]) != outline.line_of(tokens[-1])
    return is_longer or True in kinds - wanted or (has_no_label and kinds.isdisjoint(wanted))


def _starts(place: Place, outline: Outline, alignment: LineAlignment) -> set[int]:
    starts = set[int]()
    for line in alignment.best(place.line, 3):
        starts.update(outline.lines[line][:_MOST_STARTS])
    if count_words(place.label[-1:]):
        labelled = [at + 1 for at in outline.positions.get(place.label[-1], ())]
        starts.update(labelled[:_MOST_STARTS], labelled[-_MOST_STARTS:])
    if place.opening >= Break.LINE:
        return {at for at in starts if outline.breaks[at] >= Break.CELL and at < len(outline.keys)}
    return {at for at in starts if outline.breaks[at] < Break.LINE or place.heading}


def _start_points(
    place: Place, outline: Outline, alignment: LineAlignment, at: int, is_text: bool
) -> tuple[float, bool]:
    """How well the value would start here, and whether something fixed in the layout says so."""
    if at >= len(outline.keys) or _is_neighbour(place, outline, at):
        return 0, False
    line = outline.line_of(at)
    pair = place.line, line
    label, is_anchored = _label_points(place, outline, at)
    if place.heading:
        column = outline.column(at)
        is_in_line = column[:2] == place.column[:2] or column[2:] == place.column[2:]
        is_headed = is_in_line and outline.heading(at) == place.heading
        label, is_anchored = max(label, 0) + 3 * is_headed, is_anchored or is_headed
    above = float(alignment.above[pair])
    last = place.line + place.line_count - 1, line + place.line_count - 1
    is_inside = last[0] < alignment.below.shape[0] and last[1] < alignment.below.shape[1]
    below = float(alignment.below[last]) if is_inside else 0.0
    shape, after = _shape_points(place, outline, at, is_text)
    points = label + shape + after + 1 - min(float(alignment.cost[pair]), 2)
    if count_words(place.label) or place.heading:
        points += (above + below) / 2
    else:
        # Under a value of several lines, the next line may come sooner or later.
        points += 2 * above + below * (1.5 if place.line_count == 1 else 0.3)
        is_anchored = label > 0 and max(above, below, float(alignment.likeness[pair])) > 0.7
    if place.opening >= Break.LINE and alignment.is_another(*pair):
        return points - 3, False
    return points, is_anchored or shape >= 3 or after >= 1.5


def _is_neighbour(place: Place, outline: Outline, at: int) -> bool:
    """Whether what followed the value stands here, as it does where a field was left blank."""
    expected = place.following[:2]
    is_same = outline.keys_of(range(at, at + len(expected))) == expected
    is_label = ":" in outline.before(at + 1) and outline.keys[at] in expected[:1]
    return bool(count_words(expected[:1])) and (is_same or is_label)


def _label_points(place: Place, outline: Outline, at: int) -> tuple[float, bool]:
    wanted, found = place.label, outline.label(at)
    if not count_words(wanted):
        is_same_break = min(outline.breaks[at], Break.LINE) == min(place.opening, Break.LINE)
        is_same = [*map(bool, wanted)] == [*map(bool, found)] or HIDDEN in wanted
        return (is_same_break + is_same) * 0.75 - 0.5, False
    shared = _common(wanted[::-1], found[::-1])
    if wanted == found or (wanted[0] == HIDDEN and shared == len(wanted) - 1):
        return 3, True
    if not (words := count_words(wanted[len(wanted) - shared :])):
        return 2 * len({*wanted} & {*found} - {NUMBER}) / len({*wanted, *found}) - 1, False
    # Another value earlier on the line may have changed, but "Total" is not "Sub total".
    is_same_line = outline.keys[outline.lines[outline.line_of(at)].start] == place.line_opening
    longer, shorter = sorted((wanted, found), key=len, reverse=True)
    has_moved = shared == len(shorter) and longer[-shared - 1] == NUMBER
    if has_moved or (shared >= place.distinct and (is_same_line or words >= 3)):
        return 2.25, True
    return 1.5 * shared / len(wanted), False


def _shape_points(place: Place, outline: Outline, at: int, is_text: bool) -> tuple[float, float]:
    """For the value's own shape, and for what comes after it."""
    tokens = range(at, min(at + len(place.shape), len(outline.keys)))
    shape = outline.shape(tokens)
    if is_text and shape == place.shape:
        points = 3.0 if len(shape) >= 3 and max(shape) > 3 else 1.0
    elif _kinds(shape) == _kinds(place.shape):
        points = 0.75
    else:
        is_mixed = is_text and len(_kinds(place.shape)) > 1
        points = 0.25 if is_mixed or (shape[0] > 0) == (place.shape[0] > 0) else -1.0
    if min(outline.breaks[tokens.stop], Break.LINE) != min(place.closing, Break.LINE):
        return min(points, 2), 0
    following = _followed(place, outline, tokens.stop)
    return points, 0.25 + (0.75 * min(following, 2) if place.closing < Break.LINE else 0)


def _followed(place: Place, outline: Outline, at: int) -> int:
    """How many of the words that followed the value stand from this token on."""
    shared = _common(place.following, outline.keys_of(range(at, at + _FOLLOWING)))
    return count_words(place.following[:shared])


def _ended(place: Place, outline: Outline, at: int) -> Located:
    """A text runs up to what followed it, or to the same kind of break."""
    ends: list[tuple[float, int, int, bool]] = []
    lines, closing = 1, min(place.closing, Break.LINE)
    for end in range(at + 1, min(at + 3 * len(place.shape) + 60, len(outline.keys)) + 1):
        kind = outline.breaks[end]
        following, is_same = _followed(place, outline, end), end - at == len(place.shape)
        shape = outline.shape(range(at, end)) if is_same else ()
        is_constant = shape == place.shape and len(shape) > 1
        is_break = min(kind, Break.LINE) == closing or min(kind, closing) >= Break.CELL
        is_whole = is_break and lines == place.line_count
        points = min(following, 2) * (1.5 if closing < Break.CELL or place.line_count > 1 else 0.4)
        points += 2 * is_constant + 0.5 * (_kinds(shape) == _kinds(place.shape))
        points += is_break + 1.5 * (is_whole and kind >= Break.CELL)
        points += kind is Break.PARAGRAPH and place.closing == Break.PARAGRAPH
        is_sure = following or is_constant or (is_whole and kind >= Break.CELL and lines == 1)
        ends.append((points, -end, following, bool(is_sure or kind is Break.PARAGRAPH)))
        lines += kind >= Break.LINE
        is_cut = kind is Break.CELL and not place.has_gaps
        if (
            is_cut
            or lines > place.line_count + 2
            or (kind is Break.PARAGRAPH and lines > place.line_count)
        ):
            break
    _, end, following, is_sure = max(ends)
    further = [-stop for _, stop, words, _ in ends if words and stop < end and not following]
    return Located(range(at, -end), is_sure, range(at, further[0]) if further else None)


def _kinds(shape: Keys) -> list[bool]:
    return [is_word for is_word, _ in groupby(length > 0 for length in shape)]


def _common(one: Keys, other: Keys) -> int:
    """How many tokens both start with."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((count for count, (a, b) in pairs if a != b), min(len(one), len(other)))
