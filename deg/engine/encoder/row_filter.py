"""Asks the row filter which of a document's like items a list wants."""

from collections.abc import Iterator, Sequence

from deg.engine.context.document import EncodedDocument
from deg.engine.core.candidate_set import sigmoid
from deg.model.tokens import Tokens
from deg.model.verifier import LIST_QUESTION_TOKENS, Output
from deg.spans import Span

_OPENING = 16  # tokens of the document's start, for its title
_BEFORE, _AFTER = 48, 40
_LONGEST_ROW = 96
_LONGEST = 360
_PARTLY_READ = 0.5
"""The most probability that a row gets where the question is cut short."""


def wanted(document: EncodedDocument, question: str, rows: Sequence[Span]) -> Iterator[float]:
    """The probability of each row, given in document order, that the list wants it."""
    is_whole = len(document.models.vocabulary.ids(question)) <= LIST_QUESTION_TOKENS
    for places, own in row_passages(document.tokens, rows):
        odds = document.filter_rows(question, places).tokens[:, Output.INSIDE]
        for row in own:
            chance = float(sigmoid(odds[[places.index(at) for at in row]].mean()))
            yield chance if is_whole else min(chance, _PARTLY_READ)


def row_passages(tokens: Tokens, rows: Sequence[Span]) -> Iterator[tuple[list[int], list[range]]]:
    """The rows in groups: the tokens that are shown for a group, and each of its rows' own."""
    shown: set[int] = set()
    group: list[range] = []
    for row in rows:
        first, last = tokens.covering(row)
        own = range(first, min(last + 1, first + _LONGEST_ROW))
        around = {*range(_OPENING), *range(max(first - _BEFORE, 0), own.stop + _AFTER)}
        if heading := tokens.layout.heading_span(row[0]):
            around.update(range(*tokens.stretch(heading))[:_BEFORE])
        around = {at for at in around if at < len(tokens)}
        if group and len(shown | around) > _LONGEST:
            yield sorted(shown), group
            shown, group = set(), []
        shown |= around
        group.append(own)
    if group:
        yield sorted(shown), group
