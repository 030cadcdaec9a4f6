"""A list that wants only some of a listing's rows, such as the overdue invoices.

The models take rows that look alike together, so the condition is read from the list's own words.
A condition can be implied by any word, as in `deposits`, so a list is trusted to want every row
only if the title and the headers account for all its words.
"""

import re
from collections.abc import Iterator

from deg.api.review import SOME_ROWS, UNTESTED_CONDITION
from deg.engine.core.candidate_set import CandidateSet, Task
from deg.engine.core.scorer import Scorer
from deg.engine.ranking.ranker import Ranker
from deg.layout.listings import Listing, Listings
from deg.layout.table_rows import is_figure
from deg.layout.words import meaningful_words, split_name, stem, stems
from deg.model.query import Query, Role
from deg.parsers.parsed_value import Form
from deg.schema.plan import Array, Leaf, walk

_ILLUSTRATION = re.compile(
    r"\b(?:such as|e\.g\.|for example|like|includ\w+|whether|even|also|with (?:its|their))[^.;)]*"
)
_NEGATION = re.compile(
    r"\b(?:not|no|non|never|except|exclud\w+|without|other than|apart from|skip|omit|ignore"
    r"|leave out)\b[^.;:)]*"
)
_OPPOSITE = re.compile(r"\b(?:un|ab|non|in|dis)(\w{4,})")
_COMPARISON = re.compile(
    r"(?:[<>≤≥]=?|\b(?:over|under|above|below|than|least|most|exceed\w*|between|top|first|last))"
    r" \W?(?:\d|one\b|two|three|four|five|ten\b|zero)|\b(?:before|after|since|until) (?:\w+ )?\d"
    r"|\b(?:largest|biggest|highest|lowest|smallest|latest|earliest|negative|positive)\b"
)
_SELECTION = re.compile(r"\b(?:only|still|yet|whose|that|which|who|where|with an?|with no)\b")
_EVERY_ROW = re.compile(r"(?i)\s*(?:all|every)(?: the)? rows?(?: of the table)?\W*")
_COMMON = stems(
    "all each every one list line item row entry table record detail individual data"
    " transaction result"
)
_LONGEST_VALUE = 3  # words
_TITLE = 1000  # characters before the first row
_SYNONYM = 0.5
_ROWS_COMPARED = 20
_EXCLUDED = 0.05
"""The most probability of a row that fails the condition."""


def apply_condition(
    array: Array, found: list[CandidateSet], listings: Listings, scorer: Scorer, ranker: Ranker
) -> tuple[list[CandidateSet], str | None]:
    """The ranked candidate sets of its items, and why the list needs review, if it does."""
    found, doubt = list(found), None
    starts = {
        index: span[0]
        for index, each in enumerate(found)
        if each.task is not Task.CHOICE and (span := each.candidates[0].span)
    }
    likely = {index: at for index, at in starts.items() if found[index].presence > 0.5}
    for listing in listings.around(likely.values() if len(likely) > 1 else ()):
        taken = {listing.row_at(at) for at in likely.values() if listing.holds(at)} - {-1}
        if len(taken) < 2:
            continue
        condition = _Condition(array, listing, scorer)
        for index, at in starts.items():
            if listing.holds(at) and listing.row_at(at) in condition.excluded:
                found[index] = ranker.capped(found[index], _EXCLUDED)
        if taken & condition.excluded and not doubt:
            reason = f"“{condition.header}”" if condition.header else "words"
            doubt = f"{SOME_ROWS} Some were left out because of their {reason}."
        left = len(listing.starts) - len(condition.excluded)
        if 2 * len(taken - condition.excluded) > left and condition.is_untested:
            doubt = UNTESTED_CONDITION
    return found, doubt


def _columns(listing: Listing) -> Iterator[tuple[str, list[frozenset[str]], bool]]:
    """Each one's header, its cells' stems, and whether it sorts the rows into categories."""
    for header, written in listing.columns:
        values = [
            frozenset() if is_figure(each) or len(each.split()) > _LONGEST_VALUE else stems(each)
            for each in written
        ]
        yield header, values, any(values) and 1 < len(set(written)) < len(written)


class _Condition:
    def __init__(self, array: Array, listing: Listing, scorer: Scorer) -> None:
        self._array, self._listing, self._scorer = array, listing, scorer
        self._columns = list(_columns(listing))
        self._title = scorer.layout[max(listing.starts[0] - _TITLE, 0), listing.starts[0]]
        about = array.description or array.title
        wording = "" if _EVERY_ROW.fullmatch(about) else f"{split_name(array.name)}. {about}"
        self._wording = _ILLUSTRATION.sub("", wording.lower())
        self.header, self.excluded = next(self._exclusions(), ("", set[int]()))

    def _exclusions(self) -> Iterator[tuple[str, set[int]]]:
        """The rows whose cell is refused, or is not among the categories that are asked for."""
        asked, every = stems(_NEGATION.sub("", self._wording)), stems(self._wording)
        opposites = {stem(each) for each in _OPPOSITE.findall(self._wording)}
        refused = (every | opposites) - asked
        # Bare lines may be wrapped prose, in which a short line is a heading and no category.
        for header, values, is_category in () if self._listing.is_bare else self._columns:
            wanted = {v for v in values if v and v <= (every if "not" in v else asked) - _COMMON}
            if is_category and wanted:
                rows = {n for n, value in enumerate(values) if value not in wanted}
            else:
                rows = {n for n, value in enumerate(values) if value and value <= refused}
            if 0 < len(rows) < len(values):
                yield header, rows

    @property
    def is_untested(self) -> bool:
        """Whether the words set a condition that could not be tested on the cells."""
        if _COMPARISON.search(self._wording):
            return True
        if self.excluded:
            return False
        asked = stems(self._wording) - _COMMON
        if any(value and value <= asked for _, values, _ in self._columns for value in values):
            return True
        categories = [stems(header) for header, _, is_category in self._columns if is_category]
        subject = self._subject()
        known = _COMMON | stems(subject).difference(*categories)
        if self._modifiers() - known or _SELECTION.search(self._wording):
            return True
        wording = self._wording
        if self._listing.is_bare:  # Too few words stand above them to account for a description.
            wording = wording.partition(".")[0] if self._title.strip() else ""
        unknown = (word for word in meaningful_words(wording) if stem(word) not in known)
        return not all(self._is_synonym(word, subject) for word in unknown)

    def _modifiers(self) -> frozenset[str]:
        """The word before the list's noun, as in `open invoices`, and an opening participle."""
        noun = split_name(self._array.name).rpartition(" ")[2]
        before = re.findall(rf"(\w+) {re.escape(noun)}\b", self._wording)
        participles = re.findall(r"(?:^|\. )(\w{3,}ed)\b", self._wording)
        return stems(" ".join(["item", *before, *participles]))

    def _subject(self) -> str:
        """The words for the listing as a whole: its title and headers, and the item's fields."""
        fields = (split_name(node.name) for node in walk(self._array) if isinstance(node, Leaf))
        return " ".join([self._title, *(header for header, _ in self._listing.columns), *fields])

    def _is_synonym(self, word: str, subject: str) -> bool:
        """Whether it is near a word of the subject in meaning, and nearer than to any cell."""
        query = Query(Role.ANCHOR, Form.STRING, word)
        cells = (cell for _, column in self._listing.columns for cell in column[:_ROWS_COMPARED])
        of_subject, of_cells = (
            max(self._scorer.closeness(query, words), default=0.0)
            for words in (meaningful_words(subject), [c for c in cells if not is_figure(c)])
        )
        return of_subject >= max(_SYNONYM, of_cells)
