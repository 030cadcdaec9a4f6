"""What one run fixed and broke, against another over the same cases."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from deg.evaluation.figures import Figures, figures
from deg.evaluation.marks import Mark, Scorecard, comparable

_T = TypeVar("_T")


@dataclass(frozen=True)
class Difference:
    case: str
    """Its id; for a project, the document's number."""
    name: str
    pointer: str
    """Into the gold, and so into a project's review. In a surplus row, `*` is the row's index."""
    gold: Any
    before: Any
    after: Any


@dataclass(frozen=True)
class Comparison:
    """Over the cases that both runs have."""

    before: Figures
    after: Figures
    fixed: tuple[Difference, ...]
    broken: tuple[Difference, ...]
    still_wrong: tuple[Difference, ...]
    """Wrong in both runs, with different values."""

    @property
    def summary(self) -> str:
        return f"fixed {len(self.fixed):,}, broke {len(self.broken):,}"


def compare(before: Iterable[Scorecard], after: Iterable[Scorecard]) -> Comparison:
    earlier = dict(_numbered((card.case.id, card) for card in before))
    later = _numbered((card.case.id, card) for card in after)
    pairs = [(earlier[key], card) for key, card in later if key in earlier]
    fixed: list[Difference] = []
    broken: list[Difference] = []
    still_wrong: list[Difference] = []
    for old, new in pairs:
        for difference, was_right, is_right in _differences(old, new):
            (fixed if is_right else broken if was_right else still_wrong).append(difference)
    was, now = figures([old for old, _ in pairs]), figures([new for _, new in pairs])
    return Comparison(was, now, tuple(fixed), tuple(broken), tuple(still_wrong))


def _differences(old: Scorecard, new: Scorecard) -> Iterator[tuple[Difference, bool, bool]]:
    """Each with whether it was right, and whether it is."""
    before, after = _keyed(old), _keyed(new)
    for key, either in (before | after).items():
        sides = before.get(key), after.get(key)
        # A leaf that one run has no mark for was rightly left out, unless its gold is new.
        if None in sides and either.gold is not None:
            continue
        (was, was_right), (now, is_right) = (
            (side.got, side.is_right) if side else (None, True) for side in sides
        )
        if comparable(was) != comparable(now) and not (was_right and is_right):
            pointer = either.field if either.pointer is None else either.pointer
            name = new.case.name or new.case.id
            yield Difference(new.case.id, name, pointer, either.gold, was, now), was_right, is_right


def _keyed(card: Scorecard) -> dict[Hashable, Mark]:
    """A surplus row has no place in the gold, so its leaves go by their values."""
    keys = ((m.field, comparable(m.got)) if m.pointer is None else m.pointer for m in card.marks)
    return dict(_numbered(zip(keys, card.marks, strict=True)))


def _numbered(pairs: Iterable[tuple[Hashable, _T]]) -> Iterator[tuple[Hashable, _T]]:
    """Tells equal keys apart by their order."""
    seen: Counter[Hashable] = Counter()
    for key, value in pairs:
        seen[key] += 1
        yield (key, seen[key]), value
