"""Marks one response against one case, leaf by leaf."""

import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

from deg import pointers
from deg.api.response import Response, Status
from deg.evaluation.cases import Case
from deg.schema.plan import Positions, walk
from deg.spans import Span, overlap

_THRESHOLD_WITHOUT_VERDICT = 0.7
"""For saved responses that have no `needs_review`: the threshold that they were reviewed by."""


@dataclass(frozen=True, slots=True)
class Mark:
    """One leaf. Rows are paired by their content, so its two pointers may differ in an index."""

    field: str
    """With `*` for each row's index."""
    pointer: str | None
    """Into the gold; None in a row that the gold does not have."""
    answered_at: str | None
    """Into the response; None in a row that the response does not have."""
    gold: Any
    got: Any
    is_right: bool
    """A null is right where the gold is null."""
    confidence: float = 0.0
    is_omitted: bool = False
    """The gold and the result both leave it out, so it counts in no figure but its field's."""
    is_accepted: bool | None = None
    """Whether it needs no review. None if the response has no entry for it."""


@dataclass(frozen=True)
class Scorecard:
    case: Case = field(repr=False)
    marks: tuple[Mark, ...]
    surplus_rows: int
    error: str | None = None
    """Why the fill failed; it is then marked as if it had found nothing."""
    counts: tuple[Mark, ...] = ()
    """A mark for each array's number of items."""


def mark(
    case: Case, response: Response | Mapping[str, Any], threshold: float | None = None
) -> Scorecard:
    """`response` may be in its JSON form, or an error body. Unlabelled leaves are skipped.

    An answer is accepted unless the response says that it needs review, or it is below `threshold`.
    """
    body = response.to_dict() if isinstance(response, Response) else response
    marker = _ResponseMarker(case, body, threshold)
    tally = marker.value(case.gold, body.get("result"), _Pointers("", "", ""))
    error = None
    if "error" in body:
        error = "; ".join(fault["msg"] for fault in body["error"]["detail"])
    return Scorecard(case, tuple(tally.marks), tally.surplus_rows, error, tuple(tally.counts))


def comparable(value: Any) -> Hashable:
    """Equal for values that differ only in letter case, white space or outer punctuation."""
    if isinstance(value, str):
        return _folded(value)
    if isinstance(value, bool):
        return (value,)  # so that true is not 1
    return round(value, 6) if isinstance(value, int | float) else None


@lru_cache(maxsize=8192)
def _folded(text: str) -> str:
    squeezed = "".join(unicodedata.normalize("NFKC", text).casefold().split())
    return squeezed.rstrip(".,;:\"'").lstrip("\"'") or squeezed


class _Pointers(NamedTuple):
    field: str
    gold: str | None
    got: str | None

    def below(self, step: str | int, gold: str | int | None, got: str | int | None) -> "_Pointers":
        def down(pointer: str | None, key: str | int | None) -> str | None:
            return None if pointer is None or key is None else pointers.child(pointer, key)

        field = pointers.child(self.field, step)
        return _Pointers(field, down(self.gold, gold), down(self.got, got))


@dataclass
class _Tally:
    marks: list[Mark] = field(default_factory=list)
    surplus_rows: int = 0
    counts: list[Mark] = field(default_factory=list)

    def add(self, other: "_Tally") -> None:
        self.marks += other.marks
        self.counts += other.counts
        self.surplus_rows += other.surplus_rows

    @property
    def hits(self) -> int:
        return sum(each.is_right and each.got is not None for each in self.marks)


class _ResponseMarker:
    def __init__(self, case: Case, body: Mapping[str, Any], threshold: float | None) -> None:
        self._case, self._threshold = case, threshold
        self._answers: Mapping[str, Any] = body.get("fields") or {}
        self._arrays: Mapping[str, Any] = body.get("arrays") or {}
        self._names: dict[str, dict[str, None]] = defaultdict(dict)
        """By pointer, the keys under it that were asked for."""
        self._places: dict[str, list[Span]] = defaultdict(list)
        """By pointer, the spans of the answers under it."""
        for pointer, answer in self._answers.items():
            steps = pointers.split(pointer)
            for depth, step in enumerate(steps):
                self._names[pointers.join(steps[:depth])][step] = None
                if answer.get("span"):
                    self._places[pointers.join(steps[: depth + 1])].append(answer["span"])
        for pointer, array in self._arrays.items():
            for index, anchor in enumerate(array["anchors"]):
                self._places[pointers.child(pointer, index)] += [anchor] if anchor else []
        nodes = () if case.known is None else walk(case.request.plan.root)
        self._positions = {n.path: len(n.items) for n in nodes if isinstance(n, Positions)}

    def value(self, gold: Any, got: Any, at: _Pointers) -> _Tally:
        if isinstance(gold, dict) or isinstance(got, dict):
            return self._object(_as(dict, gold), _as(dict, got), at)
        if isinstance(gold, list) or isinstance(got, list):
            return self._array(_as(list, gold), _as(list, got), at)
        if at.gold is not None and not self._case.knows(at.gold):
            return _Tally()
        is_paired = at.gold is not None and at.got is not None
        others = self._case.accept.get(at.gold or "", ()) if is_paired else ()
        if comparable(got) in map(comparable, others):
            gold = got
        return _Tally([self._mark(gold, got, at)])

    def _mark(self, gold: Any, got: Any, at: _Pointers) -> Mark:
        is_right = comparable(gold) == comparable(got)
        entry = None if at.got is None else self._answers.get(at.got) or self._arrays.get(at.got)
        if not entry:
            return Mark(*at, gold, got, is_right)
        confidence = entry.get("confidence") or 0.0
        return Mark(*at, gold, got, is_right, confidence, is_accepted=self._is_accepted(entry))

    def _is_accepted(self, entry: Mapping[str, Any]) -> bool:
        threshold = self._threshold
        if threshold is None:
            threshold = 0.0 if "needs_review" in entry else _THRESHOLD_WITHOUT_VERDICT
        is_unsettled = entry.get("status") in (Status.DOUBTFUL, Status.UNPARSED, Status.MISSING)
        is_flagged = entry.get("needs_review", is_unsettled)
        return not is_flagged and (entry.get("confidence") or 0.0) >= threshold

    def _object(self, gold: dict[str, Any], got: dict[str, Any], at: _Pointers) -> _Tally:
        tally = _Tally()
        asked = {} if at.got is None else self._names.get(at.got, {})
        for key in asked | gold | got:
            below = at.below(key, key, key)
            if key in gold or key in got:
                tally.add(self.value(gold.get(key), got.get(key), below))
            elif below.got in self._answers:
                omitted = self.value(None, None, below).marks
                tally.marks += [replace(each, is_omitted=True) for each in omitted]
        return tally

    def _array(self, gold: list[Any], got: list[Any], at: _Pointers) -> _Tally:
        fixed = self._positions.get(at.field, 0)

        def place(mine: int | None, theirs: int | None) -> _Pointers:
            index = theirs if mine is None else mine
            is_position = index is not None and index < fixed
            return at.below(str(index) if is_position else pointers.ANY_ITEM, mine, theirs)

        is_whole = at.gold is None or self._case.knows(at.gold)
        pairs = []
        for mine, row in enumerate(gold):
            for theirs, found in enumerate(got):
                if min(mine, theirs) < fixed and mine != theirs:
                    continue
                here = place(mine, theirs)
                tried = self.value(row, found, here)
                is_same, hits = mine < fixed or self._is_same_row(here), tried.hits
                # In a list that nobody has checked, a row with nothing in common is another row.
                if is_whole or is_same or hits:
                    pairs.append((not is_same, -hits, mine, theirs, tried))
        paired: dict[int, _Tally] = {}
        spare = dict(enumerate(got))
        for *_, mine, theirs, tried in sorted(pairs, key=lambda pair: pair[:4]):
            if mine not in paired and theirs in spare:
                paired[mine] = tried
                del spare[theirs]
        tally = _Tally(counts=[self._mark(len(gold), len(got), at)] if is_whole else [])
        for mine, row in enumerate(gold):
            tally.add(paired.get(mine) or self.value(row, None, place(mine, None)))
        for theirs, found in spare.items() if is_whole else ():
            marks = self.value(None, found, place(None, theirs)).marks
            tally.add(_Tally([each for each in marks if each.got is not None], 1))
        return tally

    def _is_same_row(self, at: _Pointers) -> bool:
        """With partial gold, rows are matched by their place in the text."""
        anchor = self._case.anchors.get(at.gold or "") if self._case.known is not None else None
        places = self._places.get(at.got or "", ())
        return anchor is not None and any(overlap((anchor[0], anchor[1]), s) for s in places)


def _as(kind: type, value: Any) -> Any:
    return value if isinstance(value, kind) else kind()
