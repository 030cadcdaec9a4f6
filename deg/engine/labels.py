"""Evidence from the words printed around a span, matched with the field's own words."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from deg.engine.ballot import Candidate, Evidence
from deg.engine.study import Study
from deg.engine.timing import stage
from deg.layout.grids import Column
from deg.layout.runs import Run
from deg.layout.words import agreement, in_english, share, stems
from deg.model.query import Query, Role
from deg.spans import Span, overlap

_NEAR = 40
_MOST_LABELS = 6

_stems = lru_cache(maxsize=20_000)(stems)


class Labels:
    """`queries` are all those of the plan: a label that suits another field better says much."""

    def __init__(self, study: Study, queries: Collection[Query]) -> None:
        self._page, self._embedder = study.page, study.models.embedder
        self._families: dict[tuple[bool, str], set[str]] = defaultdict(set)
        for query in queries:
            self._families[_family(query)].add(query.name)
        self._english = {query.name: in_english(query.name) for query in queries}
        self._embedder.phrases(list(self._english.values()))

    def likeness(self, query: Query, span: Span, column: Column) -> float:
        """A quick measure by words alone, for shortlists."""
        if column:
            return agreement(query.name, self._printed(span, column)["label"])
        labels = self._page.label(span[0]), self._page.above(span[0])
        return max(agreement(query.name, label) for label in labels)

    def places(self, query: Query, region: Span) -> list[int]:
        """Where the cells start that are, follow or stand under the field's own name."""
        name, page = _stems(query.name), self._page
        having = [self._cells_with.get(stem, set()) for stem in name]
        numbers = set.intersection(*having) if having else set()
        near = {at for number in sorted(numbers)[:_MOST_LABELS] for at in (number, number + 1)}
        starts = [page.cells[at].span[0] for at in sorted(near) if at < len(page.cells)]
        return [start for start in starts if region[0] <= start < region[1]]

    @cached_property
    def _cells_with(self) -> dict[str, set[int]]:
        found = defaultdict(set)
        for number, cell in enumerate(self._page.cells):
            opening = (
                self._page[cell.span][:_NEAR]
                + " "
                + (self._page[cell.header.span] if cell.header else "")
            )
            for stem in stems(opening):
                found[stem].add(number)
        return found

    def _printed(self, span: Span, column: Column) -> dict[str, str]:
        """In a `column` that is a record, a value is named at the start of its line."""
        page = self._page
        if column:
            own = (page[pair.label] for pair in column if overlap(pair.value, span))
            return {"label": in_english(next(own, ""))}
        found = {"label": page.label(span[0]), "above": page.above(span[0])}
        found["heading"] = page.heading(span[0])
        return {where: in_english(words) for where, words in found.items()}

    def prepare(self, spans: Iterable[Span], column: Column = ()) -> list[dict[str, str]]:
        """What is printed around each span, embedded in one pass, which is far faster than many."""
        printed = [self._printed(span, column) for span in spans]
        self._embedder.phrases([words for each in printed for words in each.values()])
        return printed

    @stage("Label matching")
    def add_evidence(self, query: Query, candidates: Sequence[Candidate], column: Column) -> None:
        placed = {candidate: candidate.span for candidate in candidates if candidate.span}
        spans = zip(placed, placed.values(), self.prepare(placed.values(), column), strict=True)
        for candidate, span, printed in spans:
            candidate.evidence |= self._nearby(query, span)
            for where, words in printed.items():
                if words:
                    match = self._match(query, words)
                    candidate.evidence |= {f"{where} {name}": x for name, x in match.items()}
            names = "above" if self._page.cell_at(span[0]).header and not column else "label"
            for name in ("means the name", "is the name", "suits another field"):
                candidate.evidence[f"own {name}"] = candidate.evidence.get(f"{names} {name}", 0.0)

    def of_run(self, query: Query, run: Run) -> Evidence:
        """What leads up to the first member speaks for all. That member may itself be a heading."""
        page, (first, _), (second, _) = self._page, *run.members[:2]
        printed = page.label(first) or page.above(first), page.heading(second)
        matches = [self._match(query, in_english(words)) for words in printed if words]
        best = max(matches, key=lambda match: match["means the name"], default={})
        return {f"label {name}": value for name, value in best.items()}

    def _match(self, query: Query, words: str) -> Evidence:
        asked = [words, self._english[query.name], query.description]
        label, name, about = self._embedder.phrases(asked)
        found = _stems(words)
        rivals = [self._english[n] for n in sorted(self._families[_family(query)] - {query.name})]
        others = self._embedder.phrases(["", *rivals]) @ label
        return {
            "is there": 1.0,
            "means the name": float(label @ name),
            "means the description": float(label @ about),
            "suits another field": max(float(np.max(others) - label @ name), -0.2) * 2,
            "has the name": share(_stems(query.name), found),
            "is the name": agreement(query.name, words),
            "is in the description": share(found, _stems(query.description)),
            "has the parent": share(_stems(query.parent), found),
        }

    def _nearby(self, query: Query, span: Span) -> Evidence:
        page = self._page
        name, about = _stems(query.name), _stems(query.description)
        start, end = page.sentence_at(span[0])
        before = _stems(page.text[max(start, span[0] - _NEAR) : span[0]])
        after = _stems(" ".join(page.text[span[1] : min(end, span[1] + _NEAR)].split()[:2]))
        sentence = _stems(page.text[start:end])
        return {
            "name just before": share(name, before),
            "name just after": share(name, after),
            "description just before": share(about, before),
            "description just after": share(about, after),
            "name in the sentence": share(name, sentence),
            "description in the sentence": share(about, sentence),
            "parent in the sentence": share(_stems(query.parent), sentence),
            "repeats the name": share(_stems(page[span]), name),
        }


def _family(query: Query) -> tuple[bool, str]:
    """A table's columns compete for its headers, and all other fields for the labels."""
    return (True, query.parent) if query.role is Role.CELL else (False, "")
