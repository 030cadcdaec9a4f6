"""Features from the words printed around a span, matched with the field's own words."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, lru_cache

from deg.engine.context.document import EncodedDocument
from deg.engine.core.candidate_set import Candidate, Features
from deg.engine.core.timing import stage
from deg.layout.grids import Column
from deg.layout.words import agreement, in_english, share, stems
from deg.model.query import Query, Role
from deg.spans import Span, overlap

_NEAR = 40
_MOST_LABELS = 6

_stems = lru_cache(maxsize=20_000)(stems)


class Labels:
    """`queries` are all those of the plan: a label that suits another field better says much."""

    def __init__(self, document: EncodedDocument, queries: Collection[Query]) -> None:
        self._layout, self._embedder = document.layout, document.models.embedder
        self._families: dict[tuple[bool, str], set[str]] = defaultdict(set)
        for query in queries:
            self._families[_family(query)].add(query.name)
        self._english = {query.name: in_english(query.name) for query in queries}
        self._embedder.phrases(list(self._english.values()))
        self._rankings: dict[tuple[tuple[bool, str], str], list[tuple[float, str]]] = {}

    def likeness(self, query: Query, span: Span, column: Column) -> float:
        """A quick measure by words alone, for shortlists."""
        if column:
            return agreement(query.name, self._printed(span, column)["label"])
        labels = self._layout.label(span[0]), self._layout.above(span[0])
        return max(agreement(query.name, label) for label in labels)

    def places(self, query: Query, region: Span) -> list[int]:
        """Where the cells start that are, follow or stand under the field's own name."""
        name, layout = _stems(query.name), self._layout
        having = [self._cells_with.get(stem, set()) for stem in name]
        numbers = set.intersection(*having) if having else set()
        near = {at for number in sorted(numbers)[:_MOST_LABELS] for at in (number, number + 1)}
        starts = [layout.cells[at].span[0] for at in sorted(near) if at < len(layout.cells)]
        return [start for start in starts if region[0] <= start < region[1]]

    @cached_property
    def _cells_with(self) -> dict[str, set[int]]:
        found = defaultdict(set)
        for number, cell in enumerate(self._layout.cells):
            opening = (
                self._layout[cell.span][:_NEAR]
                + " "
                + (self._layout[cell.header.span] if cell.header else "")
            )
            for stem in stems(opening):
                found[stem].add(number)
        return found

    def _printed(self, span: Span, column: Column) -> dict[str, str]:
        """In a `column` that is a record, a value is named at the start of its line."""
        layout = self._layout
        if column:
            own = (layout[pair.label] for pair in column if overlap(pair.value, span))
            return {"label": in_english(next(own, ""))}
        found = {"label": layout.label(span[0]), "above": layout.above(span[0])}
        return {where: in_english(words) for where, words in found.items()}

    def prepare(self, spans: Iterable[Span], column: Column = ()) -> list[dict[str, str]]:
        """What is printed around each span, embedded in one pass, which is far faster than many."""
        printed = [self._printed(span, column) for span in spans]
        self._embedder.phrases([words for each in printed for words in each.values()])
        return printed

    @stage("Label matching")
    def add_features(self, query: Query, candidates: Sequence[Candidate], column: Column) -> None:
        placed = {candidate: candidate.span for candidate in candidates if candidate.span}
        spans = zip(placed, placed.values(), self.prepare(placed.values(), column), strict=True)
        for candidate, span, printed in spans:
            candidate.features |= self._nearby(query, span)
            for where, words in printed.items():
                if words:
                    match = self._match(query, words)
                    candidate.features |= {f"{where} {name}": x for name, x in match.items()}
            heading = _stems("" if column else in_english(self._layout.heading(span[0])))
            candidate.features["heading has the name"] = share(_stems(query.name), heading)
            names = "above" if self._layout.cell_at(span[0]).header and not column else "label"
            for name in ("means the name", "is the name", "suits another field"):
                candidate.features[f"own {name}"] = candidate.features.get(f"{names} {name}", 0.0)

    def _match(self, query: Query, words: str) -> Features:
        asked = [words, self._english[query.name], query.description]
        label, name, about = self._embedder.phrases(asked)
        found = _stems(words)
        others = [x for x, other in self._best_suited(query, words) if other != query.name]
        return {
            "is there": 1.0,
            "means the name": float(label @ name),
            "means the description": float(label @ about),
            "suits another field": max(max([0.0, *others]) - float(label @ name), -0.2) * 2,
            "has the name": share(_stems(query.name), found),
            "is the name": agreement(query.name, words),
            "is in the description": share(found, _stems(query.description)),
            "has the parent": share(_stems(query.parent), found),
        }

    def _best_suited(self, query: Query, words: str) -> list[tuple[float, str]]:
        """The two names, of the query's and its rivals', that are closest to the words."""
        family = _family(query)
        if (family, words) not in self._rankings:
            names = sorted(self._families[family])
            vectors = self._embedder.phrases([words, *(self._english[name] for name in names)])
            closeness = (vectors[1:] @ vectors[0]).tolist()
            self._rankings[family, words] = sorted(zip(closeness, names, strict=True))[-2:]
        return self._rankings[family, words]

    def _nearby(self, query: Query, span: Span) -> Features:
        layout = self._layout
        name, about = _stems(query.name), _stems(query.description)
        start, end = layout.sentence_at(span[0])
        before = _stems(layout.text[max(start, span[0] - _NEAR) : span[0]])
        after = _stems(" ".join(layout.text[span[1] : min(end, span[1] + _NEAR)].split()[:2]))
        sentence = _stems(layout.text[start:end])
        return {
            "name just before": share(name, before),
            "name just after": share(name, after),
            "description just before": share(about, before),
            "description just after": share(about, after),
            "name in the sentence": share(name, sentence),
            "description in the sentence": share(about, sentence),
            "parent in the sentence": share(_stems(query.parent), sentence),
        }


def _family(query: Query) -> tuple[bool, str]:
    """A table's columns compete for its headers, and all other fields for the labels."""
    return (True, query.parent) if query.role is Role.CELL else (False, "")
