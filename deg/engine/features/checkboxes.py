"""Features for a choice from a form's own answers, such as "Insured: Yes" or a ticked box."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from deg.engine.context.document import EncodedDocument
from deg.engine.core.candidate_set import Features
from deg.engine.features.absence import null_in_row, null_on_form
from deg.layout.form_answers import FormAnswer
from deg.layout.words import agreement, in_english, stems
from deg.model.query import Query
from deg.parsers.booleans import BOX
from deg.parsers.parsed_value import Form
from deg.spans import Span

_SHORT_ANSWERS = {"y": True, "1": True, "x": True, "on": True, "n": False, "0": False, "off": False}
_MOST = 60
_NAMED = 0.45


@dataclass(frozen=True)
class _Statement:
    form_answer: FormAnswer
    option: str | None
    """None where nothing is chosen: a blank, or a box that is left empty."""
    label: str


class FormAnswerFeatures:
    """What the replies in a region say to one query. `options` are those in the candidate set."""

    def __init__(
        self, document: EncodedDocument, query: Query, options: Sequence[str], row: Span | None
    ) -> None:
        self._document, self._query, self._options, self._row = document, query, options, row
        form_answers = document.form_answers
        if row:
            first, last = (bisect_left(form_answers, at, key=lambda r: r.words[0]) for at in row)
            form_answers = form_answers[first:last]
        self._form_answers = form_answers
        found = [each for form_answer in form_answers for each in self._read(form_answer)]
        self._all = sorted(found, key=lambda each: -self._naming(each.label))[:_MOST]
        labels = [in_english(each.label) for each in self._all]
        name, about, *vectors = document.models.embedder.phrases(
            [in_english(query.name), query.description, *labels]
        )
        self._likeness = {
            each: float(max(vector @ name, vector @ about))
            for each, vector in zip(self._all, vectors, strict=True)
        }

    def of(self, option: str) -> tuple[Span | None, Features]:
        """The words that state it, if they are the field's own, and the features."""
        own = [each for each in self._all if each.option == option]
        if not own:
            layout, words = self._document.layout, stems(option)
            passed = [
                s for s in self._all if stems(layout[s.form_answer.words]) == words and not s.option
            ]
            return None, {"stated: its box is empty": 1.0} if passed else {}
        best = max(own, key=self._strength)
        rivals = (self._strength(s) for s in self._all if s.option and s.option != option)
        naming, lead = self._naming(best.label), self._strength(best) - max(rivals, default=0.0)
        return best.form_answer.words if naming > _NAMED or best.form_answer.is_ticked else None, {
            "stated under the name": naming,
            "stated under a like label": self._likeness[best],
            "stated ahead of the rest": lead,
            "stated by a tick": bool(best.form_answer.is_ticked),
        }

    def null(self) -> Features:
        stated = [each for each in self._all if each.option]
        naming = max((self._naming(each.label) for each in stated), default=0.0)
        blank = max((self._naming(s.label) for s in self._all if not s.option), default=0.0)
        found = null_on_form(naming, max([0.0, *(self._likeness[s] for s in stated)]), blank)
        if self._row:
            layout = self._document.layout
            here = max(
                (self._naming(layout[form_answer.label]) for form_answer in self._form_answers),
                default=0.0,
            )
            found |= null_in_row(here, self._document.naming(self._query.name))
        return found

    def _strength(self, statement: _Statement) -> float:
        return (self._naming(statement.label) + self._likeness[statement]) / 2

    def _naming(self, label: str) -> float:
        bare = label.partition("(")[0] or label
        return max(agreement(self._query.name, bare), agreement(self._query.description, bare))

    def _read(self, form_answer: FormAnswer) -> Iterator[_Statement]:
        layout = self._document.layout
        label, words = layout[form_answer.label], layout[form_answer.words]
        if self._query.form is not Form.BOOLEAN:
            options = [
                each for each in self._options if stems(each) and stems(each) <= stems(words)
            ]
            exact = [each for each in options if stems(each) == stems(words)]
            options = exact or options
        elif (truth := self._truth(form_answer.words)) is not None:
            options = [_said(truth)]
        elif form_answer.is_ticked is not None:
            yield _Statement(form_answer, _said(form_answer.is_ticked), words)
            return
        else:
            options = []
        if form_answer.is_ticked is not False:
            yield from (_Statement(form_answer, option, label) for option in options)
        if (options and form_answer.is_ticked is False) or not (
            options or any(map(str.isalnum, words))
        ):
            yield _Statement(form_answer, None, label)

    def _truth(self, span: Span) -> bool | None:
        """Of words that open with a yes or a no."""
        document = self._document
        readings = document.scanner.scan(Form.BOOLEAN)
        at = bisect_left(readings, span[0], key=lambda reading: reading.span[0])
        opening = [r for r in readings[at : at + 1] if r.span[0] == span[0] < span[1]]
        return (
            bool(opening[0].value) if opening else _SHORT_ANSWERS.get(document.layout[span].lower())
        )


def ticked(document: EncodedDocument, query: Query) -> list[Span]:
    """The words that are ticked against the field's name."""
    chosen = (form_answer for form_answer in document.boxes.values() if form_answer.is_ticked)
    return [r.words for r in chosen if agreement(query.name, document.layout[r.label]) > _NAMED]


def box_features(document: EncodedDocument, query: Query, span: Span) -> Features:
    """For a copied value, which may be one of those that a form offers."""
    if form_answer := document.boxes.get(span):
        sign, label = 1.0 if form_answer.is_ticked else -1.0, document.layout[form_answer.label]
        return {"box: ticked": sign, "box: under the name": sign * agreement(query.name, label)}
    return {"box: taken in": 1.0} if document.boxes and BOX.search(document.layout[span]) else {}


def _said(truth: bool) -> str:
    return "yes" if truth else "no"
