"""Combines a document's stored result and annotations under the current schema and text."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from deg import pointers
from deg.api.pins import Row
from deg.api.response import Alternative, Answer, ArrayAnswer, Status
from deg.api.review import always_needs_review, needs_review
from deg.parsers.reading import DateOrder, Form
from deg.project.annotations import ADDED_ROW, Annotation, Key, ids_of
from deg.project.dossier import Dossier
from deg.project.errors import Refused
from deg.project.results import doubted, is_position
from deg.project.review import Review, ReviewedArray, ReviewedField, State, is_wholly_checked
from deg.project.rows import match_rows
from deg.project.setup import Setup
from deg.project.timeline import Drift
from deg.project.values import date_readings, misfit, read_typed
from deg.schema.plan import Array, Leaf, Node, Record
from deg.schema.values import identity

_Ids = tuple[str, ...]

_BROKEN = "The text that this value came from has been edited."
_FILE_CHANGED = "The file has changed here since this was corrected."
_NEW_ROWS = "The model finds more rows since the text was edited."
_NO_ORDER = "The day and the month could be either way round; choose the project's date order."
_OTHER_ORDER = "The document itself suggests the other date order."
_ORDER_NOTES = {DateOrder.MDY: "Read month first.", DateOrder.DMY: "Read day first."}


class Overlay:
    def __init__(self, dossier: Dossier, setup: Setup, earlier: "Overlay | None" = None) -> None:
        """If only annotations have changed since `earlier`, its other fields are used again."""
        self._dossier: Dossier = dossier
        self._setup: Setup = setup
        self._text = dossier.text
        self._made: dict[str, tuple[_Ids | None, ReviewedField]] = {}
        self._kept: Mapping[str, tuple[_Ids | None, ReviewedField]] = {}
        if earlier and earlier._setup is setup:
            was = earlier._dossier
            if was.result is dossier.result and was.timeline is dossier.timeline:
                self._kept = earlier._made
        self._conventions = setup.settings.options.conventions
        result = dossier.result
        self._answers = result.answers if result else {}
        self._lists = result.lists if result else {}
        self._drift = dossier.timeline.since(result.provenance.revision) if result else Drift()
        self._dated = {
            node.path
            for node in setup.nodes.values()
            if isinstance(node, Leaf) and {Form.DATE, Form.DATE_TIME} & {*node.forms}
        }
        self._entries: dict[str, ReviewedField | ReviewedArray] = {}
        self._arrays: dict[str, ArrayAnswer] = {}
        self._annotated: dict[Key, dict[str, Row]] = defaultdict(dict)
        """For each array, the rows that have an annotation in them."""
        for annotation in dossier.annotations.values():
            self._note_rows(annotation)

    def review(self) -> Review:
        dossier, setup = self._dossier, self._setup
        if setup.plan:
            self._visit(setup.plan.root, "", (), (), ())
        stale, is_as_stored = None, False
        if result := dossier.result:
            was = result.provenance
            stale = was.stale_reason(setup, dossier.digest, is_wholly_checked(self._entries))
            is_as_stored = not (stale or dossier.annotations or result.pinned)
            is_as_stored &= was.date_order == self._conventions.date_order
        return Review(
            *(dossier.id, dossier.name, dossier.origin, dossier.text, dossier.timeline.revision),
            *(setup.plan, self._entries, self._arrays, stale, dossier.failure),
            *(result, is_as_stored, setup.settings.threshold),
        )

    def _note_rows(self, annotation: Annotation) -> None:
        if (
            not annotation.rows
            or (annotation.field, annotation.key.is_list) not in self._setup.nodes
        ):
            return
        rows = self._dossier.timeline.since(annotation.revision).rows(annotation.rows)
        for depth, path in enumerate(self._setup.arrays_over(annotation.field)[: len(rows)]):
            known = self._annotated[Key(path, ids_of(rows[:depth]), True)]
            if (row := rows[depth]).id not in known or known[row.id].anchor is None:
                known[row.id] = row

    def _visit(
        self, node: Node, pointer: str, rows: tuple[Row, ...], ids: _Ids, model_ids: _Ids | None
    ) -> None:
        """`ids` name the enclosing rows; `model_ids` is None if the model lacks one of them."""
        if isinstance(node, Leaf):
            kept = self._kept.get(pointer)
            if not (
                kept
                and kept[0] == model_ids
                and kept[1].answer.rows == rows
                and kept[1].annotation is self._dossier.annotations.get(Key(node.path, ids))
            ):
                kept = model_ids, self._field(node, rows, ids, model_ids)
            self._made[pointer], self._entries[pointer] = kept, kept[1]
            return
        if isinstance(node, Record):
            for below in node.properties:
                self._visit(below, pointers.child(pointer, below.name), rows, ids, model_ids)
            return
        found = None if model_ids is None else self._lists.get(Key(node.path, model_ids, True))
        found = found and replace(found, rows=self._drift.rows(found.rows))
        fixed = () if isinstance(node, Array) else node.items
        for index, below in enumerate(fixed):
            self._visit(below, f"{pointer}/{index}", rows, ids, model_ids)
        if (array := node if isinstance(node, Array) else node.rest) is None:
            # Only its positions are reviewed, so their number is no open question.
            self._arrays[pointer] = ArrayAnswer(found.rows if found else (), 1.0)
            return
        entry, pairs = self._array(array, rows, len(fixed), found)
        positions = tuple(filter(is_position, found.rows)) if found and fixed else ()
        self._entries[pointer] = entry
        doubt = entry.doubt or (found.doubt if found and not entry.annotation else None)
        self._arrays[pointer] = ArrayAnswer(positions + entry.rows, entry.confidence, doubt)
        for index, row in enumerate(entry.rows, len(fixed)):
            pair = pairs.get(row.id)
            inner = (*model_ids, pair.id) if pair and model_ids is not None else None
            self._visit(array.item, f"{pointer}/{index}", (*rows, row), (*ids, row.id), inner)

    def _array(
        self, array: Array, parents: tuple[Row, ...], first: int, found: ArrayAnswer | None
    ) -> tuple[ReviewedArray, dict[str, Row]]:
        key = Key(array.path, ids_of(parents), True)
        annotation = self._dossier.annotations.get(key)
        since = self._dossier.timeline.since(annotation.revision) if annotation else Drift()
        known = {row.id: row for row in since.rows((annotation and annotation.items) or ())}
        for row in self._annotated.get(key, {}).values():
            if row.id not in known or known[row.id].anchor is None:
                known[row.id] = row
        struck = [
            r for r in since.rows(annotation.struck if annotation else ()) if r.id not in known
        ]
        found_rows = [row for row in (found.rows if found else ()) if not is_position(row)]
        lines = None if isinstance(array.item, Leaf) else self._text
        pairs = match_rows([*known.values(), *struck], found_rows, lines)
        taken = set(ids_of(pairs.values()))
        others = [r for r in found_rows if r.id not in taken and not r.id.startswith(ADDED_ROW)]
        suggestion = found and replace(found, rows=tuple(found_rows))
        if annotation:
            state, flag = _state_of(annotation), _NEW_ROWS if others and since else None
            flag = _FILE_CHANGED if annotation.is_outdated else flag
            rows, offers = tuple(known.values()), tuple(others)
            entry = ReviewedArray(
                array, parents, rows, first, state, suggestion, annotation, flag, offers
            )
            return entry, pairs
        listed = list(known.values())
        for row in others:
            name = row.id
            while name in pairs or name in known:
                name += "+"
            pairs[name] = row
            listed.append(Row(name, row.anchor))
        if known:
            order = {row.id: index for index, row in enumerate(found_rows)}
            listed.sort(key=lambda r: order[pairs[r.id].id] if r.id in pairs else len(order))
            if not known.keys() <= pairs.keys():
                listed.sort(key=lambda row: (row.anchor is None, row.anchor or (0, 0)))
        state = self._unchecked(found)
        return ReviewedArray(array, parents, tuple(listed), first, state, suggestion), pairs

    def _unchecked(self, answer: Answer | ArrayAnswer | None) -> State:
        is_open = answer is None or needs_review(answer, self._setup.settings.threshold)
        return State.MODEL if is_open else State.ACCEPTED

    def _field(
        self, leaf: Leaf, rows: tuple[Row, ...], ids: _Ids, model_ids: _Ids | None
    ) -> ReviewedField:
        own = None if model_ids is None else self._answers.get(Key(leaf.path, model_ids))
        readings: Mapping[DateOrder, str] = {}
        flagged: tuple[DateOrder | None, ...] = ()
        if own:
            own = self._moved(own, rows)
            if own.span and leaf.path in self._dated:
                readings = date_readings(leaf, self._text, own.span, self._conventions, own.support)
            if readings:
                dated = {o: self._redated(leaf, own, readings, o) for o in (None, *DateOrder)}
                flagged = tuple(order for order in dated if always_needs_review(dated[order]))
                own = dated[self._conventions.date_order]
        annotation, flag = self._dossier.annotations.get(Key(leaf.path, ids)), None
        if annotation:
            try:
                answer = self._fixed(leaf, rows, annotation, own)
            except Refused as reason:
                flag = f"Your value is kept, but no longer fits the schema: {reason}"
            else:
                flag = _BROKEN if annotation.span and not answer.span else None
                flag = _FILE_CHANGED if annotation.is_outdated else flag
                state = _state_of(annotation)
                return ReviewedField(leaf, answer, state, own, annotation, flag, readings, flagged)
        absence = Status.ABSENT if leaf.may_be_absent else Status.MISSING
        answer = own or Answer(leaf.path, leaf.kind, absence, None, 0.0, rows=rows)
        state = State.MODEL if flag else self._unchecked(own)
        return ReviewedField(leaf, answer, state, own, annotation, flag, readings, flagged)

    def _moved(self, answer: Answer, rows: tuple[Row, ...]) -> Answer:
        drift = self._drift
        if not drift:
            return answer if answer.rows == rows else replace(answer, rows=rows)
        span = drift.span(answer.span, answer.text)
        support, others = answer.support, answer.alternatives
        if span == answer.span and not support and not others and answer.rows == rows:
            return answer
        # Spelled out, as `replace` is slow, and this runs for every answer at each keystroke.
        moved = Answer(
            *(answer.field, answer.kind, answer.status, answer.value, answer.confidence),
            span=span,
            text=answer.text if span else None,
            support=support and tuple(filter(None, map(drift.span, support))),
            notes=answer.notes,
            alternatives=others
            and tuple(Alternative(a.value, drift.span(a.span), a.confidence) for a in others),
            rows=rows,
            doubt=answer.doubt,
        )
        is_broken = (answer.span and not span) or len(moved.support) < len(support)
        return doubted(moved, _BROKEN) if is_broken else moved

    def _redated(
        self, leaf: Leaf, answer: Answer, readings: Mapping[DateOrder, str], order: DateOrder | None
    ) -> Answer:
        """The date as read under `order`, if the model was given another."""
        assert self._dossier.result
        if order == (given := self._dossier.result.provenance.date_order):
            return answer
        rest = tuple(other for other in answer.alternatives if other.span != answer.span)
        # The engine's own readings know the century, which the date's text alone does not.
        known = (answer.value, *(a.value for a in answer.alternatives if a.span == answer.span))
        days = {
            each: next((v for v in known if isinstance(v, str) and v[4:10] == day[4:10]), day)
            for each, day in readings.items()
        }
        kept = (answer.doubt,) if answer.doubt else ()
        if order and days[order] == answer.value:
            return answer
        if order and misfit(leaf, days[order]) is None:
            status = Status.FILLED if answer.status is Status.UNPARSED else answer.status
            notes = (_ORDER_NOTES[order], *kept)
            read = replace(answer, status=status, value=days[order], notes=notes, alternatives=rest)
            return doubted(read, _OTHER_ORDER) if answer.value and given is None else read
        both = (Alternative(day, answer.span, answer.confidence / 2) for day in days.values())
        notes = ((order and misfit(leaf, days[order])) or _NO_ORDER, *kept)
        others = (*both, *rest)
        return replace(answer, status=Status.UNPARSED, value=None, notes=notes, alternatives=others)

    def _fixed(
        self, leaf: Leaf, rows: tuple[Row, ...], annotation: Annotation, own: Answer | None
    ) -> Answer:
        value = annotation.value
        if misfit(leaf, value):
            value = self._converted(leaf, annotation)
        drift = self._dossier.timeline.since(annotation.revision)
        span = drift.span(annotation.span, annotation.quote)
        others = own.alternatives if own else ()
        if own and own.value is not None:
            others = (Alternative(own.value, own.span, own.confidence), *others)
        return Answer(
            *(leaf.path, leaf.kind, Status.ABSENT if value is None else Status.FILLED, value, 1.0),
            span=span,
            text=annotation.quote if span else None,
            support=own.support if own and span and own.span == span else (),
            alternatives=tuple(a for a in others if identity(a.value) != identity(value)),
            rows=rows,
            pinned=True,
        )

    def _converted(self, leaf: Leaf, annotation: Annotation) -> Any:
        """The same words as the type that the field has now. Raises `Refused`."""
        value = annotation.value
        words = value if isinstance(value, str) else annotation.quote or json.dumps(value)
        return read_typed(leaf, words, self._conventions)


def _state_of(annotation: Annotation) -> State:
    return State.CORRECTED if annotation.corrects else State.CONFIRMED
