"""Puts a doubtful value to the question model, over the passages that the reader shortlisted."""

import math
from collections import defaultdict
from collections.abc import Hashable

from deg.engine.ballot import Asked, Ballot, log_softmax, scaled
from deg.engine.candidates import pointed_spans, valid_readings
from deg.engine.extraction import Extractor
from deg.engine.passages import PASSAGE_TOKENS
from deg.engine.places import RowPlace
from deg.engine.questions import question_of
from deg.engine.values import canonical
from deg.layout.page import Page
from deg.model.query import Query
from deg.schema.plan import Leaf
from deg.spans import overlap

_SURE = 0.95
_SURE_OF_A_CELL = 0.8
_NEW_SPANS = 3
_SLACK = 2  # tokens of currency or unit that the model may take in with a typed value


def is_doubtful(ballot: Ballot, page: Page, row: RowPlace | None) -> bool:
    """Headers and a record's labels say more than the question model can, and rows are many."""
    shares = [c.evidence["reader share of the value"] for c in ballot.candidates]
    if not shares or (row and (row.column or page.cell_at(row.anchor[0]).header)):
        return False
    if any(each.evidence.get("is the record's value") == 1 for each in ballot.candidates):
        return False
    return max(*shares, ballot.null["reader share"]) < (_SURE_OF_A_CELL if row else _SURE)


def consult(
    extractor: Extractor, leaf: Leaf, query: Query, ballot: Ballot, row: RowPlace | None = None
) -> Ballot:
    """The ballot with the question model's evidence, and with its own best spans added."""
    study = extractor.study
    readings = [candidate.reading for candidate in ballot.candidates if candidate.reading]
    offsets = [reading.span[0] for reading in readings]
    offsets[2:2] = study.passages.most_alike(query.text, 1)
    passages = [row.passage] if row else study.passages.gather(offsets, PASSAGE_TOKENS)
    places = study.passages.places(passages)
    starts, ends = study.point(question_of(query), places).tokens.T
    best = pointed_spans(study, places, starts, ends, _NEW_SPANS)
    known = {reading.span for reading in readings}
    for span in best:
        found = valid_readings(study, leaf, span, [span])
        readings += [reading for reading in found if reading.span not in known][:2]
        known |= {reading.span for reading in readings}

    ballot = extractor.ballot(leaf, query, readings, row)
    index = {place: number for number, place in enumerate(places)}
    slack = 0 if ballot.shared["wants text"] else _SLACK
    seen = []
    for candidate, reading in zip(ballot.candidates, readings, strict=True):
        first, last = (index.get(at) for at in study.tokens.covering(reading.span))
        if first is not None and last is not None:
            score = (
                starts[max(first - slack, 0) : first + 1].max()
                + ends[last : last + slack + 1].max()
            )
            seen.append((candidate, float(score) / 2))
            candidate.evidence["question's weaker end"] = scaled(min(starts[first], ends[last]))
            candidate.evidence["question overlaps"] = bool(best and overlap(best[0], reading.span))
    *shares, none = log_softmax([*(score for _, score in seen), 0.0])
    top = max((score for _, score in seen), default=0.0)
    by_value: dict[Hashable, float] = defaultdict(float)
    for (candidate, _), log_share in zip(seen, shares, strict=True):
        by_value[canonical(candidate.value)] += math.exp(log_share)
    for (candidate, score), log_share in zip(seen, shares, strict=True):
        candidate.evidence |= {
            "question log share": scaled(log_share) + 1,
            "question share of the value": by_value[canonical(candidate.value)],
            "question saw it": 1.0,
            "question": scaled(score),
            "question behind the best": scaled(score - top),
            "question share": math.exp(log_share),
        }
    ballot.null |= {"question share": math.exp(none), "question log share": scaled(none) + 1}
    ballot.shared |= {"question asked": 1.0, "question's best": scaled(top)}
    ballot.asked.append(Asked("question model", question_of(query), tuple(passages)))
    return ballot
