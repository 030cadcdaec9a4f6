"""A fill of one document: its request, and its result in the form that is stored."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from deg import pointers
from deg.api import FillRequest
from deg.api.pins import Pin, is_position
from deg.api.response import Alternative, Answer, ArrayAnswer, Response, Status, Usage
from deg.memory.exemplars import list_of
from deg.memory.recall import Recalled
from deg.parsers.parsed_value import Conventions, DateOrder
from deg.project.annotations import Key, ids_of
from deg.project.config import Config
from deg.project.dates import ByOrder, under_each_order
from deg.project.encoding import rows_from, rows_to, span_from, unpack
from deg.project.taught_models import TaughtModel
from deg.schema.plan import Array, FillPlan, Kind, Leaf, Node, Problem, Record

PROVENANCE = "model, binding, r.schema, revision, r.digest, options, date_order, made, outdated"
"""The columns of `results r` that `Provenance.from_row` takes."""
_OUTDATED = "An earlier version of DEG Desk gave this answer; fill the document again, or check it."


@dataclass(frozen=True)
class FillTask:
    """Run `request` with `pins`, then give this and the response to `Project.save_result`."""

    document: int
    request: FillRequest
    pins: tuple[Pin, ...]
    revision: int
    schema: int
    suggestions: Mapping[Key, Answer] = field(repr=False)
    """The model's earlier answers for the pinned fields, which it will not give again."""
    taught: TaughtModel | None
    """The project's at the time of the request, whether or not it is used."""


class Provenance(NamedTuple):
    """The model, schema, text and options that a result came from."""

    model: str
    binding: str
    schema: int
    revision: int
    digest: bytes
    options: bytes
    date_order: DateOrder | None
    made: str
    is_outdated: bool = False
    """It was made by a release whose answers can no longer be accepted unchecked."""

    @classmethod
    def from_row(cls, model: bytes, *rest: Any) -> Provenance:
        binding, schema, revision, digest, options, order, made, outdated = rest
        order = order and DateOrder(order)
        return cls(unpack(model), binding, schema, revision, digest, options, order, made, outdated)

    def stale_reason(
        self, config: Config, text_digest: bytes, is_wholly_checked: bool
    ) -> str | None:
        """What has changed since the fill, as the subject of a sentence."""
        if self.digest != text_digest:
            return "The text"
        if is_wholly_checked and self.schema in config.covering:
            return None  # A refill could change nothing.
        if self.is_outdated:
            return "DEG Desk"
        if self.schema not in config.equivalent:
            return "The schema"
        if self.model != config.settings.model or config.binding not in (None, self.binding):
            return "The model"
        return None if self.options == config.options else "A setting"


@dataclass(frozen=True)
class Result:
    """Without the user's values, so that its answers show again when an annotation is removed."""

    provenance: Provenance
    answers: Mapping[Key, Answer]
    lists: Mapping[Key, ArrayAnswer]
    pinned: Mapping[Key, Any]
    """The values that were pinned during the fill."""
    warnings: tuple[Problem, ...]
    usage: Usage
    dates: Mapping[Key, ByOrder]
    """Each date whose day and month could be swapped."""
    own: Result | None = None
    """The model's alone, if the layout memory has changed anything."""
    sources: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """For each path that it changed, the checked documents; negative ones are another project's."""

    @classmethod
    def of(cls, provenance: Provenance, task: FillTask, response: Response) -> Result:
        answers = {}
        for answer in response.fields.values():
            key = _key(answer)
            if not answer.pinned:
                answers[key] = answer
            elif key in task.suggestions:
                answers[key] = replace(task.suggestions[key], rows=answer.rows)
        lists = dict(_lists(task.request.plan.root, "", (), response.arrays))
        pinned = {Key(pin.field, ids_of(pin.rows)): pin.value for pin in task.pins}
        request = task.request
        leaves = {leaf.path: leaf for leaf in request.plan.leaves}
        text, conventions = request.context_text, request.conventions
        dates = {
            key: by_order
            for key, answer in answers.items()
            if (by_order := under_each_order(leaves[key.field], answer, text, conventions))
        }
        return cls(provenance, answers, lists, pinned, response.warnings, response.usage, dates)

    def with_recalled(
        self, recalled: Recalled, plan: FillPlan, text: str, conventions: Conventions
    ) -> Result:
        answers = {_key(answer): answer for answer in recalled.answers}
        lists = {Key(path, (), True): found for path, found in recalled.lists.items()}
        leaves = {leaf.path: leaf for leaf in plan.leaves}
        dates = {
            key: by_order
            for key, answer in (() if recalled.settles_dates else answers.items())
            if (by_order := under_each_order(leaves[key.field], answer, text, conventions))
        }
        changes = replace(self, answers=answers, lists=lists, dates=dates)
        return self._under(changes, recalled.sources) if answers or lists else self

    def _under(self, changes: Result, sources: Mapping[str, tuple[int, ...]]) -> Result:
        dates = {key: each for key, each in self.dates.items() if key not in changes.answers}
        return replace(
            self,
            answers={**self.answers, **changes.answers},
            lists={**self.lists, **changes.lists},
            dates={**dates, **changes.dates},
            own=self,
            sources=sources,
        )

    def sources_of(self, key: Key) -> tuple[int, ...]:
        """The checked documents that the layout memory heeded, if it changed this answer."""
        if self.own is None:
            return ()
        now, own = (each.lists if key.is_list else each.answers for each in (self, self.own))
        is_changed = now.get(key) is not own.get(key)
        above = self.sources.get(list_of(key.field) or "", ()) if key.row_ids else ()
        return (self.sources.get(key.field, ()) if is_changed else ()) or above

    def is_recalled(self, key: Key) -> bool:
        """Whether the layout memory gives another value than the model did, or another row."""
        if self.own is None:
            return False
        now, own = self.answers.get(key), self.own.answers.get(key)
        if now is None or own is None:
            return now is not own
        listed = self.lists.get(Key(list_of(key.field) or "", (), True)) if now.rows else None
        return now.value != own.value or (listed is not None and now.rows[0] not in listed.rows)

    def recalled_body(self) -> dict[str, Any] | None:
        """What differs from the model's own."""
        if (own := self.own) is None:
            return None
        answers = {k: each for k, each in self.answers.items() if each is not own.answers.get(k)}
        lists = {key: each for key, each in self.lists.items() if each is not own.lists.get(key)}
        dates = {key: each for key, each in self.dates.items() if key in answers}
        changes = replace(own, answers=answers, lists=lists, dates=dates, pinned={}, warnings=())
        return changes.body() | {"sources": self.sources}

    def with_recalled_body(self, body: Any) -> Result:
        sources = {path: tuple(numbers) for path, numbers in body["sources"].items()}
        return self._under(Result.from_body(self.provenance, body), sources)

    def body(self) -> dict[str, Any]:
        return {
            "answers": [_answer_to(answer) for answer in self.answers.values()],
            "lists": [
                [key.field, key.row_ids, rows_to(found.rows), found.confidence, found.doubt]
                for key, found in self.lists.items()
            ],
            "pinned": [[key.field, key.row_ids, value] for key, value in self.pinned.items()],
            "warnings": [[warning.loc, warning.msg] for warning in self.warnings],
            "usage": [self.usage.context_tokens, self.usage.seconds, self.usage.device],
            "dates": [
                [[order, _answer_to(answer)] for order, answer in by_order.items()]
                for by_order in self.dates.values()
            ],
        }

    @classmethod
    def from_body(cls, provenance: Provenance, body: Any) -> Result:
        answers = [_answer_from(each) for each in body["answers"]]
        lists = {  # formats 1 and 2 have no doubt
            Key(path, tuple(ids), True): ArrayAnswer(rows_from(rows), confidence, *doubt)
            for path, ids, rows, confidence, *doubt in body["lists"]
        }
        dates = [
            {order and DateOrder(order): _answer_from(answer) for order, answer in by_order}
            for by_order in (() if provenance.is_outdated else body["dates"])
        ]
        if provenance.is_outdated:
            answers = [answer.doubted(_OUTDATED) for answer in answers]
            lists = {key: replace(found, doubt=_OUTDATED) for key, found in lists.items()}
        return cls(
            provenance,
            {_key(answer): answer for answer in answers},
            lists,
            {Key(path, tuple(ids)): value for path, ids, value in body["pinned"]},
            tuple(Problem(tuple(loc), msg) for loc, msg in body["warnings"]),
            Usage(*body["usage"]),
            {_key(by_order[None]): by_order for by_order in dates},
        )


def _key(answer: Answer) -> Key:
    return Key(answer.field, ids_of(answer.rows))


def _lists(
    node: Node, pointer: str, ids: tuple[str, ...], arrays: Mapping[str, ArrayAnswer]
) -> Iterator[tuple[Key, ArrayAnswer]]:
    if isinstance(node, Leaf):
        return
    if isinstance(node, Record):
        for below in node.properties:
            yield from _lists(below, pointers.child(pointer, below.name), ids, arrays)
        return
    if (found := arrays.get(pointer)) is None:
        return
    yield Key(node.path, ids, True), found
    positions = () if isinstance(node, Array) else node.items
    for index, below in enumerate(positions):
        yield from _lists(below, pointers.child(pointer, index), ids, arrays)
    if array := node if isinstance(node, Array) else node.rest:
        rows = (row for row in found.rows if not is_position(row))
        for index, row in enumerate(rows, len(positions)):
            yield from _lists(array.item, pointers.child(pointer, index), (*ids, row.id), arrays)


def _answer_to(answer: Answer) -> dict[str, Any]:
    optional = {
        "span": answer.span,
        "text": answer.text,
        "support": answer.support,
        "notes": answer.notes,
        "alternatives": [[a.value, a.span, a.confidence] for a in answer.alternatives],
        "rows": rows_to(answer.rows),
        "doubt": answer.doubt,
    }
    return {
        "field": answer.field,
        "kind": answer.kind.value,
        "status": answer.status.value,
        "value": answer.value,
        "confidence": answer.confidence,
    } | {name: value for name, value in optional.items() if value or value == ""}


def _answer_from(data: Any) -> Answer:
    others = data.get("alternatives", ())
    return Answer(
        data["field"],
        Kind(data["kind"]),
        Status(data["status"]),
        data["value"],
        data["confidence"],
        span=span_from(data.get("span")),
        text=data.get("text"),
        support=tuple((start, end) for start, end in data.get("support", ())),
        notes=tuple(data.get("notes", ())),
        alternatives=tuple(Alternative(value, span_from(at), p) for value, at, p in others),
        rows=rows_from(data.get("rows", ())),
        doubt=data.get("doubt"),
    )
