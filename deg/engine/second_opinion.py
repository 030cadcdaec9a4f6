"""Puts a doubtful value to the question model, over the passages that the reader shortlisted."""

import math

from deg.engine.ballot import Asked, Ballot, log_softmax, scaled
from deg.engine.candidates import pointed_spans, valid_readings
from deg.engine.extraction import Extractor
from deg.engine.passages import gather, most_alike
from deg.model.query import Query
from deg.schema.plan import Leaf
from deg.spans import overlap

_SURE = 0.93
_PASSAGE_TOKENS = 100
_LONGEST_PASSAGE = 400
_NEW_SPANS = 3
_SLACK = 2  # tokens of currency or unit that the model may take in with a typed value


def is_doubtful(ballot: Ballot) -> bool:
    shares = [c.evidence["reader share of the value"] for c in ballot.candidates]
    return bool(shares) and max(*shares, ballot.null["reader share"]) < _SURE


def question(query: Query) -> str:
    if query.description.endswith("?") or not query.subject:
        return query.description.removesuffix("?") + "?"
    about = f" ({query.description.rstrip('.')})" if query.description else ""
    return f"What is the {query.subject}{about}?"


def consult(extractor: Extractor, leaf: Leaf, query: Query, ballot: Ballot) -> Ballot:
    """The ballot with the question model's evidence, and with its own best spans added."""
    study = extractor.study
    readings = [candidate.reading for candidate in ballot.candidates if candidate.reading]
    offsets = [reading.span[0] for reading in readings]
    offsets[2:2] = most_alike(study, query.text, 1)
    passages = gather(study, offsets, _PASSAGE_TOKENS)
    places = [at for span in passages for at in range(*study.tokens.stretch(span))]
    places = places[:_LONGEST_PASSAGE]
    starts, ends = study.point(question(query), places).T
    best = pointed_spans(study, places, starts, ends, _NEW_SPANS)
    known = {reading.span for reading in readings}
    for span in best:
        found = valid_readings(study, leaf, span, [span])
        readings += [reading for reading in found if reading.span not in known][:2]
        known |= {reading.span for reading in readings}

    ballot = extractor.ballot(leaf, query, readings)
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
            candidate.evidence["question overlaps"] = bool(best and overlap(best[0], reading.span))
    *shares, none = log_softmax([*(2 * score for _, score in seen), 0.0])
    top = max((score for _, score in seen), default=0.0)
    for (candidate, score), log_share in zip(seen, shares, strict=True):
        candidate.evidence |= {
            "question saw it": 1.0,
            "question": scaled(score),
            "question behind the best": scaled(score - top),
            "question share": math.exp(log_share),
        }
    ballot.null["question share"] = math.exp(none)
    ballot.shared |= {"question asked": 1.0, "question's best": scaled(top)}
    ballot.asked.append(Asked("question model", question(query), tuple(passages)))
    return ballot
