"""Evidence for a choice from a form's own answers, such as "Insured: Yes" or a ticked box."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from deg.engine.ballot import Evidence
from deg.engine.study import Study
from deg.layout.replies import BOX, Reply
from deg.layout.words import agreement, in_english, stems
from deg.model.query import Query
from deg.parsers.reading import Form
from deg.spans import Span

_SHORT_ANSWERS = {"y": True, "1": True, "x": True, "on": True, "n": False, "0": False, "off": False}
_MOST = 60
_NAMED = 0.45


@dataclass(frozen=True)
class _Statement:
    reply: Reply
    option: str | None
    """None where nothing is chosen: a blank, or a box that is left empty."""
    label: str


class Statements:
    """What the replies in a region say to one query. `options` are those on the ballot."""

    def __init__(
        self, study: Study, query: Query, options: Sequence[str], row: Span | None
    ) -> None:
        self._study, self._query, self._options, self._row = study, query, options, row
        replies = study.replies
        if row:
            first, last = (bisect_left(replies, at, key=lambda r: r.words[0]) for at in row)
            replies = replies[first:last]
        self._replies = replies
        found = [each for reply in replies for each in self._read(reply)]
        self._all = sorted(found, key=lambda each: -self._naming(each.label))[:_MOST]
        labels = [in_english(each.label) for each in self._all]
        name, about, *vectors = study.models.embedder.phrases(
            [in_english(query.name), query.description, *labels]
        )
        self._likeness = {
            each: float(max(vector @ name, vector @ about))
            for each, vector in zip(self._all, vectors, strict=True)
        }

    def of(self, option: str) -> tuple[Span | None, Evidence]:
        """The words that state it, if they are the field's own, and the evidence."""
        own = [each for each in self._all if each.option == option]
        if not own:
            page, words = self._study.page, stems(option)
            passed = [s for s in self._all if stems(page[s.reply.words]) == words and not s.option]
            return None, {"stated: its box is empty": 1.0} if passed else {}
        best = max(own, key=self._strength)
        rivals = (self._strength(s) for s in self._all if s.option and s.option != option)
        naming, lead = self._naming(best.label), self._strength(best) - max(rivals, default=0.0)
        return best.reply.words if naming > _NAMED or best.reply.is_ticked else None, {
            "stated under the name": naming,
            "stated under a like label": self._likeness[best],
            "stated ahead of the rest": lead,
            "stated by a tick": bool(best.reply.is_ticked),
        }

    def null(self) -> Evidence:
        stated = [each for each in self._all if each.option]
        naming = max((self._naming(each.label) for each in stated), default=0.0)
        blank = max((self._naming(s.label) for s in self._all if not s.option), default=0.0)
        found = {
            "null though it is stated": naming,
            "null though a like label states it": max([0.0, *(self._likeness[s] for s in stated)]),
            "null where it is left blank": max(blank - naming, 0.0),
        }
        if self._row:
            page = self._study.page
            here = max((self._naming(page[reply.label]) for reply in self._replies), default=0.0)
            anywhere = self._study.naming(self._query.name)
            found["null where only other rows have it"] = max(anywhere - here, 0.0)
        return found

    def _strength(self, statement: _Statement) -> float:
        return (self._naming(statement.label) + self._likeness[statement]) / 2

    def _naming(self, label: str) -> float:
        bare = label.partition("(")[0] or label
        return max(agreement(self._query.name, bare), agreement(self._query.description, bare))

    def _read(self, reply: Reply) -> Iterator[_Statement]:
        page = self._study.page
        label, words = page[reply.label], page[reply.words]
        if self._query.form is not Form.BOOLEAN:
            options = [
                each for each in self._options if stems(each) and stems(each) <= stems(words)
            ]
            exact = [each for each in options if stems(each) == stems(words)]
            options = exact or options
        elif (truth := self._truth(reply.words)) is not None:
            options = [_said(truth)]
        elif reply.is_ticked is not None:
            yield _Statement(reply, _said(reply.is_ticked), words)
            return
        else:
            options = []
        if reply.is_ticked is not False:
            yield from (_Statement(reply, option, label) for option in options)
        if (options and reply.is_ticked is False) or not (options or any(map(str.isalnum, words))):
            yield _Statement(reply, None, label)

    def _truth(self, span: Span) -> bool | None:
        """Of words that open with a yes or a no."""
        study = self._study
        readings = study.scanner.scan(Form.BOOLEAN)
        at = bisect_left(readings, span[0], key=lambda reading: reading.span[0])
        opening = [r for r in readings[at : at + 1] if r.span[0] == span[0] < span[1]]
        return bool(opening[0].value) if opening else _SHORT_ANSWERS.get(study.page[span].lower())


def ticked(study: Study, query: Query) -> list[Span]:
    """The words that are ticked against the field's name."""
    chosen = (reply for reply in study.boxes.values() if reply.is_ticked)
    return [r.words for r in chosen if agreement(query.name, study.page[r.label]) > _NAMED]


def box_evidence(study: Study, query: Query, span: Span) -> Evidence:
    """For a copied value, which may be one of those that a form offers."""
    if reply := study.boxes.get(span):
        sign, label = 1.0 if reply.is_ticked else -1.0, study.page[reply.label]
        return {"box: ticked": sign, "box: under the name": sign * agreement(query.name, label)}
    return {"box: taken in": 1.0} if study.boxes and BOX.search(study.page[span]) else {}


def _said(truth: bool) -> str:
    return "yes" if truth else "no"
