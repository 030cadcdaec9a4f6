"""Combines a document's stored result and annotations under the current schema and text."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from deg import pointers
from deg.api.checks.duplicates import FindTwin
from deg.api.pins import Row, is_position
from deg.api.response import Alternative, Answer, ArrayAnswer, Status
from deg.api.review import always_needs_review
from deg.parsers.parsed_value import DateOrder
from deg.project.annotations import ADDED_ROW, Annotation, Key, ids_of
from deg.project.checks import with_checks
from deg.project.config import Config
from deg.project.dates import ByOrder, under_each_order
from deg.project.errors import Refused
from deg.project.records import DocumentRecord
from deg.project.review import Review, ReviewedArray, ReviewedField, State, is_wholly_checked
from deg.project.revisions import SpanMap
from deg.project.rows import match_rows
from deg.project.values import misfit, read_typed
from deg.schema.plan import Array, Leaf, Node, Record
from deg.schema.values import identity

_Ids = tuple[str, ...]

_BROKEN = "The text that this value came from has been edited."
_NEW_ROWS = "The model finds more rows since the text was edited."


class Overlay:
    def __init__(
        self, record: DocumentRecord, config: Config, earlier: "Overlay | None" = None
    ) -> None:
        """If only annotations have changed since `earlier`, its other fields are used again."""
        self._record: DocumentRecord = record
        self._config: Config = config
        self._text = record.text
        self._made: dict[str, tuple[_Ids | None, ReviewedField]] = {}
        self._kept: Mapping[str, tuple[_Ids | None, ReviewedField]] = {}
        if earlier and earlier._config is config:
            was = earlier._record
            if was.result is record.result and was.revisions is record.revisions:
                self._kept = earlier._made
        self._conventions = config.settings.options.conventions
        result = record.result
        self._lists = result.lists if result else {}
        self._span_map = record.revisions.since(result.provenance.revision) if result else SpanMap()
        self._entries: dict[str, ReviewedField | ReviewedArray] = {}
        self._arrays: dict[str, ArrayAnswer] = {}
        self._annotated: dict[Key, dict[str, Row]] = defaultdict(dict)
        """For each array, the rows that have an annotation in them."""
        for annotation in record.annotations.values():
            self._note_rows(annotation)

    def review(self, find_twin: FindTwin | None = None) -> Review:
        record, config = self._record, self._config
        if config.plan:
            self._visit(config.plan.root, "", (), (), ())
        result, is_checked = record.result, is_wholly_checked(self._entries)
        stale = (
            result.provenance.stale_reason(config, record.digest, is_checked) if result else None
        )
        review = Review(
            *(record.id, record.name, record.origin, record.text, record.revisions.revision),
            *(config.plan, self._entries, self._arrays, stale, record.failure),
            *(result, config.settings.threshold),
        )
        return with_checks(review, config.lists, find_twin)

    def _note_rows(self, annotation: Annotation) -> None:
        if (
            not annotation.rows
            or (annotation.field, annotation.key.is_list) not in self._config.nodes
        ):
            return
        rows = self._record.revisions.since(annotation.revision).rows(annotation.rows)
        for depth, path in enumerate(self._config.arrays_over(annotation.field)[: len(rows)]):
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
                and kept[1].annotation is self._record.annotations.get(Key(node.path, ids))
            ):
                kept = model_ids, self._field(node, rows, ids, model_ids)
            self._made[pointer], self._entries[pointer] = kept, kept[1]
            return
        if isinstance(node, Record):
            for below in node.properties:
                self._visit(below, pointers.child(pointer, below.name), rows, ids, model_ids)
            return
        found = None if model_ids is None else self._lists.get(Key(node.path, model_ids, True))
        found = found and replace(found, rows=self._span_map.rows(found.rows))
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
        annotation = self._record.annotations.get(key)
        since = self._record.revisions.since(annotation.revision) if annotation else SpanMap()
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
            state, flag = (
                State.checked(annotation),
                _NEW_ROWS if others and since else annotation.doubt,
            )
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
        return State.unchecked(answer, self._config.settings.threshold)

    def _field(
        self, leaf: Leaf, rows: tuple[Row, ...], ids: _Ids, model_ids: _Ids | None
    ) -> ReviewedField:
        own, by_order = (None, {}) if model_ids is None else self._suggestion(leaf, model_ids, rows)
        readings, flagged = _date_facts(by_order) if by_order else ({}, {})
        annotation, flag = self._record.annotations.get(Key(leaf.path, ids)), None
        if annotation:
            try:
                answer = self._fixed(leaf, rows, annotation, own)
            except Refused as reason:
                flag = f"Your value is kept, but no longer fits the schema: {reason}"
            else:
                flag = _BROKEN if annotation.span and not answer.span else annotation.doubt
                state = State.checked(annotation)
                return ReviewedField(leaf, answer, state, own, annotation, flag, readings, flagged)
        absence = Status.ABSENT if leaf.may_be_absent else Status.MISSING
        answer = own or Answer(leaf.path, leaf.kind, absence, None, 0.0, rows=rows)
        state = State.MODEL if flag else self._unchecked(own)
        return ReviewedField(leaf, answer, state, own, annotation, flag, readings, flagged)

    def _suggestion(
        self, leaf: Leaf, model_ids: _Ids, rows: tuple[Row, ...]
    ) -> tuple[Answer | None, ByOrder]:
        """The model's answer in today's text and date order, and under each order."""
        result, key = self._record.result, Key(leaf.path, model_ids)
        if result is None or (stored := result.answers.get(key)) is None:
            return None, {}
        own = self._moved(stored, rows)
        if result.provenance.is_outdated:  # Formats 1 and 2 did not store them.
            given = replace(self._conventions, date_order=result.provenance.date_order)
            by_order = under_each_order(leaf, own, self._text, given)
        elif by_order := result.dates.get(key, {}):
            by_order = {order: self._moved(each, rows) for order, each in by_order.items()}
        return by_order.get(self._conventions.date_order, own), by_order

    def _moved(self, answer: Answer, rows: tuple[Row, ...]) -> Answer:
        span_map = self._span_map
        if not span_map:
            return answer if answer.rows == rows else replace(answer, rows=rows)
        span = span_map.span(answer.span, answer.text)
        support, others = answer.support, answer.alternatives
        if span == answer.span and not support and not others and answer.rows == rows:
            return answer
        # Spelled out, as `replace` is slow, and this runs for every answer at each keystroke.
        moved = Answer(
            *(answer.field, answer.kind, answer.status, answer.value, answer.confidence),
            span=span,
            text=answer.text if span else None,
            support=support and tuple(filter(None, map(span_map.span, support))),
            notes=answer.notes,
            alternatives=others
            and tuple(Alternative(a.value, span_map.span(a.span), a.confidence) for a in others),
            rows=rows,
            doubt=answer.doubt,
        )
        is_broken = (answer.span and not span) or len(moved.support) < len(support)
        return moved.doubted(_BROKEN) if is_broken else moved

    def _fixed(
        self, leaf: Leaf, rows: tuple[Row, ...], annotation: Annotation, own: Answer | None
    ) -> Answer:
        value = annotation.value
        if misfit(leaf, value):
            value = self._converted(leaf, annotation)
        span_map = self._record.revisions.since(annotation.revision)
        span = span_map.span(annotation.span, annotation.quote)
        support = tuple(filter(None, map(span_map.span, annotation.support)))
        others = own.alternatives if own else ()
        if own and own.value is not None:
            others = (Alternative(own.value, own.span, own.confidence), *others)
        others = (*(Alternative(other, span, 0.0) for other in annotation.others), *others)
        return Answer(
            *(leaf.path, leaf.kind, Status.ABSENT if value is None else Status.FILLED, value, 1.0),
            span=span,
            text=annotation.quote if span else None,
            support=support or (own.support if own and span and own.span == span else ()),
            alternatives=tuple(a for a in others if identity(a.value) != identity(value)),
            rows=rows,
            pinned=True,
        )

    def _converted(self, leaf: Leaf, annotation: Annotation) -> Any:
        """The same words as the type that the field has now. Raises `Refused`."""
        value = annotation.value
        words = value if isinstance(value, str) else annotation.quote or json.dumps(value)
        return read_typed(leaf, words, self._conventions)


def _date_facts(by_order: ByOrder) -> tuple[dict[DateOrder, str], dict[DateOrder | None, bool]]:
    """A `ReviewedField`'s `readings` and `flagged_under`."""
    days = {order: by_order[order].value for order in DateOrder}
    flagged = {order: always_needs_review(answer) for order, answer in by_order.items()}
    return days if len({*days.values()} - {None}) == len(DateOrder) else {}, flagged
