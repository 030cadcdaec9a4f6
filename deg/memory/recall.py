"""What the layout memory makes of a model's answers for one document."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, takewhile
from typing import TYPE_CHECKING, TypeVar

from deg.api.merging import same_value
from deg.api.pins import Row
from deg.api.response import Alternative, Answer, ArrayAnswer, Status
from deg.api.review import ROWS_LEFT_OUT, UNSURE_ROWS
from deg.documents import Document
from deg.layout.detection import structure_of
from deg.layout.structure import Structure
from deg.memory import weighing
from deg.memory.exemplars import FieldMemory, choice_key, list_of
from deg.memory.layouts import LayoutMemory, Match, heeded
from deg.memory.outline import Outline, count_words
from deg.memory.places import Place, is_crowded, locate, text_span
from deg.memory.reading import NIL, ValueReader, is_text
from deg.memory.tables import FoundRow, FoundRows, TableMemory, find_rows
from deg.memory.weighing import Evidence, Finding, answer_from, raised, weigh
from deg.parsers.parsed_value import Conventions, Form, ParsedValue
from deg.schema.plan import Array, FillPlan, Kind, Leaf, walk
from deg.spans import Span, overlap

if TYPE_CHECKING:
    from deg.memory.alignment import LineAlignment

_CONVENTION = "It was read in the way of a checked document of this layout."
_OTHER_SENDER = "It was read in the way of a checked document that may have another sender."
_EXCHANGED = "In a checked document of this layout, the same answer was corrected to this one."
_NOT_WANTED = "A checked document of this layout has such a line too, and the field is absent."
_TAKEN = "A checked document of this layout has another field in this place."
_ROWS_SHIFTED = "This document resembles a checked one, but its table is not laid out the same."
_ROWS_DIFFER = "The rows differ from those that a checked document of this layout would give."
_ABSENT_ODDS = 30.0
_LIKELY = 0.1
"""The probability from which one of the model's runners-up counts."""
_TOP_LINES = 3
_NEARLY_THE_SAME = 0.8
"""From this similarity, other first lines are taken for values, and not for another letterhead."""
_THREE_PLACES = re.compile(r"\d[.,]\d{3}(?!\d|[.,]\d)")
"""A mark that could set off decimals or thousands."""

_T = TypeVar("_T")
_Answers = dict[tuple[str, tuple[Row, ...]], Answer]


@dataclass(frozen=True)
class Recalled:
    """Only what the memory changed. A row that its list no longer has is gone."""

    answers: tuple[Answer, ...] = ()
    lists: Mapping[str, ArrayAnswer] = field(default_factory=dict)
    """By path."""
    sources: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """For the path of each of those, the numbers of the exemplars that were heeded."""
    settles_dates: bool = False


def recall(
    memory: LayoutMemory,
    document: Document,
    plan: FillPlan,
    conventions: Conventions,
    answers: Iterable[Answer],
    lists: Mapping[str, ArrayAnswer],
    *,
    kept_rows: Sequence[Span] = (),
    without: int | None = None,
) -> Recalled:
    """Pinned answers stay, and so do the rows whose anchors are in `kept_rows`.

    `lists` has those that are in no other, by path. `without` is the document's own exemplar.
    """
    outline = Outline(document.text, memory.salt)
    if not (outline.lines and (matches := memory.matches(outline.fingerprint, without))):
        return Recalled()
    return _Recall(document, outline, matches, conventions, answers).run(plan, lists, kept_rows)


class _Recall:
    def __init__(
        self,
        document: Document,
        outline: Outline,
        matches: list[Match],
        given: Conventions,
        answers: Iterable[Answer],
    ) -> None:
        self._document, self._text, self._outline = document, document.text, outline
        self._matches, self._given = matches, given
        self._own: _Answers = {(each.field, each.rows): each for each in answers}
        self._answers = dict(self._own)
        self._alignments: dict[int, LineAlignment] = {}
        self._sources = defaultdict[str, dict[int, None]](dict)
        self._dated = [*heeded([each for each in matches if each.exemplar.date_order])]
        self._marked = [*heeded([each for each in matches if each.exemplar.decimal_mark])]
        order = _settled(given.date_order, [(m.exemplar.date_order, m) for m in self._dated])
        mark = _settled(given.decimal_mark, [(m.exemplar.decimal_mark, m) for m in self._marked])
        conventions = replace(given, date_order=order, decimal_mark=mark)
        self._reader = ValueReader(self._text, conventions)

    def run(
        self, plan: FillPlan, lists: Mapping[str, ArrayAnswer], kept_rows: Sequence[Span]
    ) -> Recalled:
        leaves = {
            leaf.path: leaf for leaf in plan.leaves if leaf.kind in (Kind.EXTRACT, Kind.DECIDE)
        }
        for key, answer in self._own.items():
            leaf = leaves.get(answer.field)
            if leaf and leaf.kind is answer.kind and not answer.pinned:
                answer = self._reread(leaf, answer)
                self._answers[key] = answer if answer.rows else self._field(leaf, answer)
        changed_lists: dict[str, ArrayAnswer] = {}
        for node in walk(plan.root):
            if isinstance(node, Array) and node.path in lists and not node.is_multi_select:
                found = self._list(node, lists[node.path], leaves, kept_rows)
                changed_lists |= {node.path: found} if found != lists[node.path] else {}
        self._doubt_taken()
        changed = tuple(each for key, each in self._answers.items() if each != self._own.get(key))
        paths = dict.fromkeys((*(each.field for each in changed), *changed_lists))
        sources = {path: tuple(self._sources[path]) for path in paths}
        settles = self._reader.conventions.date_order != self._given.date_order
        return Recalled(changed, changed_lists, sources, settles)

    def _alignment(self, match: Match) -> LineAlignment:
        from deg.memory.alignment import LineAlignment  # NumPy would slow the window's launch

        if match.number not in self._alignments:
            lines = match.exemplar.signatures, match.exemplar.line_shapes
            self._alignments[match.number] = LineAlignment(*lines, self._outline)
        return self._alignments[match.number]

    @cached_property
    def _structure(self) -> Structure:
        return structure_of(self._text, self._document.structure)

    def _heeding(self, path: str, matches: Iterable[Match]) -> list[Match]:
        matches = list(matches)
        self._sources[path] |= dict.fromkeys(each.number for each in matches)
        return matches

    def _by_convention(self, leaf: Leaf, reading: ParsedValue) -> ParsedValue:
        """Says so, where the layout's date order or decimal mark has settled the reading."""
        if is_text(leaf) or self._reader.conventions == self._given:
            return reading
        is_date = bool({Form.DATE, Form.DATE_TIME} & {*leaf.forms})
        written = self._text[slice(*reading.span)]
        if not is_date and not _THREE_PLACES.search(written):
            return reading
        plain = ValueReader(self._text, self._given).read(leaf, reading.span)
        if plain and (plain.value, plain.doubt) == (reading.value, reading.doubt):
            return reading
        matches = self._heeding(leaf.path, self._dated if is_date else self._marked)
        if any(map(self._has_same_top, matches)):
            return replace(reading, notes=(*reading.notes, _CONVENTION))
        return reading.guess(_OTHER_SENDER, *((plain.value, *plain.others) if plain else ()))

    def _has_same_top(self, match: Match) -> bool:
        """Two senders may use one template, and write dates each in their own way."""
        likeness = self._alignment(match).likeness[:_TOP_LINES, : 2 * _TOP_LINES]
        return bool(2 * (likeness.max(1) > 0.7).sum() > len(likeness))

    def _reread(self, leaf: Leaf, answer: Answer) -> Answer:
        if not answer.span or is_text(leaf) or self._reader.conventions == self._given:
            return answer
        is_date = bool({Form.DATE, Form.DATE_TIME} & {*leaf.forms})
        if not (self._dated if is_date else _THREE_PLACES.search(answer.text or "")):
            return answer
        reading = self._reader.read(leaf, answer.span)
        if reading is None or (settled := self._by_convention(leaf, reading)) is reading:
            return answer
        rivals = tuple(each for each in answer.alternatives if each.span != answer.span)
        shared = sum(each.confidence for each in answer.alternatives if each.span == answer.span)
        sure = answer.confidence + (shared if answer.status is Status.FILLED else 0)
        found = answer_from(leaf, replace(answer, confidence=min(sure, 1)), settled, self._text)
        found = replace(found, alternatives=found.alternatives + rivals)
        return replace(found, status=answer.status) if answer.status is Status.DOUBTFUL else found

    def _field(self, leaf: Leaf, answer: Answer) -> Answer:
        matches = heeded([each for each in self._matches if leaf.path in each.exemplar.fields])
        known = [(m, m.exemplar.fields[leaf.path]) for m in self._heeding(leaf.path, matches)]
        evidence = [
            Evidence(found, memory.is_correction, [*self._rivals(leaf, answer, match, found)])
            for match, memory in known
            if memory.places or memory.rejected
            for found in [self._findings(leaf, answer, match, memory)]
        ]
        absences = [match for match, memory in known if memory.is_absent]
        if any(each.firm for each in evidence):
            return weigh(leaf, answer, evidence, self._text)
        if leaf.kind is Kind.DECIDE:
            return self._exchanged(leaf, answer, [memory for _, memory in known])
        if absences and answer.span is None:
            return self._absent(answer, absences)
        if any(memory.places for _, memory in known) or any(e.findings for e in evidence):
            return weigh(leaf, answer, evidence, self._text)
        is_old = answer.span and any(self._is_familiar(m, answer.span) for m in absences)
        return answer.doubted(_NOT_WANTED) if is_old else answer

    def _findings(
        self, leaf: Leaf, answer: Answer, match: Match, memory: FieldMemory
    ) -> list[Finding]:
        if memory.rejected:
            found = self._at(leaf, answer, match, memory.rejected)
            same = (
                each for each in found if each.span and overlap(each.span, answer.span or (0, 0))
            )
            return [Finding(None, each.is_firm, is_odd=each.is_odd) for each in same][:1]
        by_place = [(place, self._at(leaf, answer, match, place)) for place in memory.places]
        # A place where the value merely stood as well counts only beside the one that was checked.
        is_upheld = all(any(f.is_firm for f in found) for p, found in by_place if p.is_chosen)
        firm = [each for _, found in by_place for each in found if each.is_firm]
        if len(firm) == 1 < len(by_place) and not any(place.is_chosen for place in memory.places):
            is_upheld = same_value(firm[0].value, answer.value)
        return [
            each._replace(is_firm=each.is_firm and is_upheld)
            for _, found in by_place
            for each in found
        ]

    def _rivals(
        self, leaf: Leaf, answer: Answer, match: Match, found: Sequence[Finding]
    ) -> Iterator[Finding]:
        """On added lines: what the model favours, and a figure that may supersede the one above."""
        outline, added = self._outline, self._alignment(match).added
        spans = [each.span for each in found if each.span and each.is_firm]
        if not (spans and added and leaf.kind is Kind.EXTRACT):
            return
        likely = [Alternative(answer.value, answer.span, answer.confidence)]
        likely += [each for each in answer.alternatives if each.confidence > _LIKELY]
        readings: list[ParsedValue | None] = [
            ParsedValue(each.span, each.value, "")
            for each in likely
            if each.span and self._line(each.span) in added - {*map(self._line, spans)}
        ]
        for span in () if is_text(leaf) else spans:
            for line in takewhile(added.__contains__, count(self._line(span) + 1)):
                readings.append(self._reader.within(leaf, outline.span_of(outline.lines[line])))
        for reading in filter(None, readings):
            is_found = any(each.span and overlap(each.span, reading.span) for each in found)
            if not (is_found or any(same_value(each.value, reading.value) for each in found)):
                yield Finding(reading, False)

    def _line(self, span: Span) -> int:
        return self._outline.line_of(self._outline.tokens_in(span).start)

    def _at(self, leaf: Leaf, answer: Answer, match: Match, place: Place) -> list[Finding]:
        outline, findings = self._outline, []
        own = outline.tokens_in(answer.span) if answer.span else range(0)
        is_same_sender = match.similarity >= _NEARLY_THE_SAME or self._has_same_top(match)
        for found in locate(place, outline, self._alignment(match), is_text(leaf)):
            tokens = own if found.longer and own == found.longer else found.tokens
            span = text_span(place, outline, tokens) if is_text(leaf) else outline.span_of(tokens)
            is_own = own == tokens if is_text(leaf) else tokens.start in own
            if is_own and not is_text(leaf) and answer.span:
                is_own = outline.shape(own)[:1] == place.shape[:1] or len(own) == len(place.shape)
            if leaf.kind is Kind.DECIDE:
                span = outline.span_of(tokens)
            if NIL.fullmatch(self._text[slice(*span)]) and leaf.kind is Kind.EXTRACT:
                continue
            if reading := self._read(leaf, answer, span, is_own):
                is_clear = is_text(leaf) or not is_crowded(place, outline, reading.span)
                # Another sender of the same template may have anything where no label stands.
                is_headed = place.heading and outline.heading(tokens.start) == place.heading
                applies = bool(is_same_sender or is_headed or count_words(place.label))
                is_firm = found.is_firm and is_clear and applies
                is_odd = found.is_odd or not applies
                findings.append(Finding(reading, is_firm, place.is_chosen, is_odd))
        if all(each.is_same(findings[0]) for each in findings):
            return findings
        return [each._replace(is_firm=False) for each in findings]

    def _read(self, leaf: Leaf, answer: Answer, span: Span, is_own: bool) -> ParsedValue | None:
        """The model's own reading of its span stands, since it may know a scale or a unit."""
        is_plain = answer.status is Status.FILLED and not answer.doubt and leaf.kind is Kind.EXTRACT
        if is_own and is_plain and answer.span and (not is_text(leaf) or span == answer.span):
            return ParsedValue(answer.span, answer.value, "", answer.notes, answer.support)
        reading = self._reader.read(leaf, span)
        return reading and self._by_convention(leaf, reading)

    def _is_familiar(self, match: Match, span: Span) -> bool:
        return self._outline.signatures[self._line(span)] in match.exemplar.signatures

    def _absent(self, answer: Answer, absences: list[Match]) -> Answer:
        """It is surer only if the document has no label or runner-up that the exemplar lacked."""
        outline = self._outline
        spans = [outline.span_of(outline.lines[line]) for line in outline.labelled_lines]
        spans += [
            each.span for each in answer.alternatives if each.span and each.confidence > _LIKELY
        ]
        if not all(any(self._is_familiar(match, span) for match in absences) for span in spans):
            return answer
        sure = raised(answer.confidence, _ABSENT_ODDS)
        return replace(answer, confidence=sure, notes=(weighing.ABSENT,), doubt=None)

    def _exchanged(self, leaf: Leaf, answer: Answer, known: list[FieldMemory]) -> Answer:
        """A choice that no text names is corrected only where the model errs in the same way."""
        salt = self._outline.salt
        mistake = choice_key(salt, answer.value, tuple(Outline(answer.text or "", salt).keys))
        keys = [each.exchange[1] for each in known if each.exchange[:1] == (mistake,)]
        right = [c for c in (*leaf.choices, None) if keys and choice_key(salt, c) == keys[0]]
        if not right:
            return answer
        reading = None if right[0] is None else ParsedValue(answer.span or (0, 0), right[0], "")
        found = weigh(leaf, answer, [Evidence([Finding(reading, True)], True)], self._text)
        passage = answer if reading else found
        found = replace(found, notes=(), span=passage.span, text=passage.text)
        if keys.count(keys[0]) == len(known) > 1:
            return replace(found, notes=(_EXCHANGED,))
        return replace(found, confidence=0.5).doubted(_EXCHANGED)

    def _list(
        self, array: Array, own: ArrayAnswer, leaves: Mapping[str, Leaf], kept: Sequence[Span]
    ) -> ArrayAnswer:
        path = array.path
        matches = [*heeded([each for each in self._matches if path in each.exemplar.tables])]
        inside = [leaf for leaf in leaves.values() if list_of(leaf.path) == path]
        for each in (path, *(leaf.path for leaf in inside)):
            self._heeding(each, matches)
        tables = [
            (memory, found)
            for match in matches
            for memory in [match.exemplar.tables[path]]
            if (found := find_rows(memory, self._outline, self._structure, self._alignment(match)))
        ]
        if not tables:
            return replace(own, doubt=own.doubt or _ROWS_SHIFTED) if matches else own
        answer = own
        # A row that failed the list's condition in a checked document may meet it in this one.
        selects = own.doubt in (UNSURE_ROWS, ROWS_LEFT_OUT) and any(m.skipped for m, _ in tables)
        if whole := [found for _, found in tables if found.is_whole and not selects]:
            is_correction = any(path in memory.corrected for memory, _ in tables)
            answer = self._rows(array, own, whole[0], is_correction, kept, inside)
        paired = [_paired(found, answer.rows) for _, found in tables]
        earlier = set(own.rows)
        for row in answer.rows:
            for leaf in inside:
                old = self._answers.get((leaf.path, (row,)))
                evidence = [
                    Evidence(findings, leaf.path in memory.corrected or row not in earlier)
                    for (memory, _), rows in zip(tables, paired, strict=True)
                    if (findings := self._cell(leaf, old, rows.get(row), memory))
                ]
                if old and evidence and not old.pinned:
                    new = weigh(leaf, old, evidence, self._text)
                    if answer.doubt and UNSURE_ROWS in {*old.notes} - {*new.notes}:
                        new = new.doubted(UNSURE_ROWS)  # It knows the column, not the row.
                    self._answers[leaf.path, (row,)] = new
        return answer

    def _rows(
        self,
        array: Array,
        own: ArrayAnswer,
        found: FoundRows,
        is_correction: bool,
        kept: Sequence[Span],
        inside: Sequence[Leaf],
    ) -> ArrayAnswer:
        """The model's rows keep their ids."""
        paired = _paired(found, own.rows)
        known = {each.extent for each in paired.values()}
        missed = [each for each in found.rows if each.extent not in known]
        surplus = [
            row
            for row in own.rows
            if not (row in paired or any(row.anchor and overlap(row.anchor, span) for span in kept))
        ]
        if not (missed or surplus):
            return ArrayAnswer(own.rows, raised(own.confidence + (own.confidence < 0.1) / 10))
        total = len(own.rows) + len(missed) - len(surplus)
        is_flat = len(inside) == sum(isinstance(node, Leaf) for node in walk(array.item))
        if not is_flat or total > (array.max_items or total) or array.unique:
            return replace(own, doubt=own.doubt or _ROWS_DIFFER)
        added = [Row(f"r{each.extent[0]}m", each.extent) for each in missed]
        for row, leaf in ((row, leaf) for row in added for leaf in inside):
            blank = Answer(leaf.path, leaf.kind, Status.ABSENT, None, 0.0, rows=(row,))
            self._answers[leaf.path, (row,)] = answer_from(leaf, blank, None, self._text)
        # Where the model had the exemplar's rows right, it may be right about these too.
        rows = [*(row for row in own.rows if row not in surplus or not is_correction), *added]
        rows.sort(key=lambda row: (row.anchor is None, row.anchor or (0, 0)))
        if is_correction:
            return ArrayAnswer(tuple(rows), 0.95)
        return ArrayAnswer(tuple(rows), 0.5, _ROWS_DIFFER)

    def _cell(
        self, leaf: Leaf, old: Answer | None, row: FoundRow | None, memory: TableMemory
    ) -> list[Finding]:
        if old is None or row is None or (spans := row.cells.get(leaf.path)) is None:
            return []
        words = " ".join(self._text[start:end] for start, end in spans)
        if NIL.fullmatch(words) and leaf.kind is Kind.EXTRACT:
            # The value may stand in a column that the exemplar had no use for, as a credit does.
            is_elsewhere = old.span and overlap(old.span, row.extent)
            return (
                [] if is_elsewhere and leaf.path not in memory.optional else [Finding(None, True)]
            )
        if not spans:
            return []
        is_own = bool(old.span and overlap(old.span, spans[0]))
        if (
            is_own
            and old.span
            and not is_text(leaf)
            and (own := self._read(leaf, old, old.span, True))
        ):
            return [Finding(own, True)]
        reading = self._reader.within(leaf, spans[0])
        if reading and spans[1:] and leaf.kind is Kind.EXTRACT and is_text(leaf):
            if leaf.constraints.rejects(words):
                return []
            whole = replace(reading, value=words, support=tuple(spans[1:]))
            return [Finding(whole, True), Finding(reading, True, False)]
        return [Finding(self._by_convention(leaf, reading), True)] if reading else []

    def _doubt_taken(self) -> None:
        """A field that the memory knows nothing of may still have the text that another now has."""
        moved = {
            each.span: each.field
            for key, each in self._answers.items()
            if each.span and each.kind is Kind.EXTRACT and (old := self._own.get(key))
            if not same_value(each.value, old.value) and each.span != old.span
        }
        for key, each in self._answers.items():
            is_open = each is self._own.get(key) and each.kind is Kind.EXTRACT and not each.pinned
            if is_open and each.span and each.span in moved:
                self._sources[each.field] |= self._sources[moved[each.span]]
                self._answers[key] = each.doubted(_TAKEN)


def _settled(given: _T | None, shown: Sequence[tuple[_T | None, Match]]) -> _T | None:
    """The convention that the exemplars agree on, unless an option says otherwise."""
    if len({each for each, _ in shown}) != 1:
        return given
    is_overruled = given is None or any(match.exemplar.overrules for _, match in shown)
    return shown[0][0] if is_overruled else given


def _paired(found: FoundRows, rows: Sequence[Row]) -> dict[Row, FoundRow]:
    """Each found row goes to the first of these that starts in it."""
    firsts: dict[int, Row] = {}
    for row in rows:
        if row.anchor:
            at = bisect_right(found.rows, row.anchor[0], key=lambda each: each.extent[1])
            if at < len(found.rows) and overlap(row.anchor, found.rows[at].extent):
                firsts.setdefault(at, row)
    return {row: found.rows[at] for at, row in firsts.items()}
