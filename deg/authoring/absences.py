"""How often each field is not found in a project's documents."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from heapq import nsmallest

from deg.api.response import Status
from deg.project import DocumentEntry, DocumentStatus, NoSuchDocument, Project, Review

FEWEST_DOCUMENTS = 3
_SAMPLED = 100


@dataclass(frozen=True)
class Absences:
    """Numbers of documents, by the field's path."""

    asked: Counter[str] = field(default_factory=Counter)
    lacking: Counter[str] = field(default_factory=Counter)
    """Those where it was absent, doubtful or missing; in a table, in at least half of the rows."""


class AbsenceCounter:
    """Looks at the first filled documents, and again only at those that have changed."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._seen: dict[DocumentEntry, Absences] = {}

    def count(self, entries: Iterable[DocumentEntry]) -> Absences:
        unfilled = (DocumentStatus.UNFILLED, DocumentStatus.FAILED)
        filled = (entry for entry in entries if entry.status not in unfilled)
        sample = nsmallest(_SAMPLED, filled, key=lambda entry: entry.id)
        seen, total = dict[DocumentEntry, Absences](), Absences()
        for entry in sample if len(sample) >= FEWEST_DOCUMENTS else ():
            with suppress(NoSuchDocument):
                seen[entry] = self._seen.get(entry) or _of(self.project.review(entry.id))
                total.asked.update(seen[entry].asked)
                total.lacking.update(seen[entry].lacking)
        self._seen = seen
        return total


def _of(review: Review) -> Absences:
    rows, empty = Counter[str](), Counter[str]()
    for each in review.fields.values():
        if each.suggestion or each.annotation:
            rows[each.leaf.path] += 1
            empty[each.leaf.path] += each.answer.status not in (Status.FILLED, Status.UNPARSED)
    return Absences(Counter(rows.keys()), Counter(p for p in rows if 2 * empty[p] >= rows[p]))
