"""Reranks a doubtful value with the cross-encoder, over the passages that the reader chose."""

import math
from collections import defaultdict
from collections.abc import Hashable

from deg.engine.context.candidates import pointed_spans, valid_readings
from deg.engine.context.passages import PASSAGE_TOKENS
from deg.engine.context.queries import question_of
from deg.engine.core.candidate_set import CandidateSet, ModelCall, log_softmax, scaled
from deg.engine.core.row_regions import RowRegion
from deg.engine.core.values import canonical
from deg.engine.encoder.spans import Extractor
from deg.engine.features.absence import model_share
from deg.layout.text_layout import TextLayout
from deg.model.query import Query
from deg.schema.plan import Leaf
from deg.spans import overlap

_SURE = 0.95
_SURE_OF_A_CELL = 0.8
_NEW_SPANS = 3
_SLACK = 2  # tokens of currency or unit that the model may take in with a typed value


def is_doubtful(candidate_set: CandidateSet, layout: TextLayout, row: RowRegion | None) -> bool:
    """Headers and a record's labels say more than the cross-encoder can, and rows are many."""
    shares = [c.features["reader share of the value"] for c in candidate_set.candidates]
    if not shares or (row and (row.column or layout.cell_at(row.anchor[0]).header)):
        return False
    if any(each.features.get("is the record's value") == 1 for each in candidate_set.candidates):
        return False
    return max(*shares, candidate_set.null["reader share"]) < (_SURE_OF_A_CELL if row else _SURE)


def rerank(
    extractor: Extractor,
    leaf: Leaf,
    query: Query,
    candidate_set: CandidateSet,
    row: RowRegion | None = None,
) -> CandidateSet:
    """The candidate set with the cross-encoder's features, and with its own best spans added."""
    document = extractor.document
    readings = [candidate.reading for candidate in candidate_set.candidates if candidate.reading]
    offsets = [reading.span[0] for reading in readings]
    offsets[2:2] = document.passages.most_alike(query.text, 1)
    passages = [row.passage] if row else document.passages.gather(offsets, PASSAGE_TOKENS)
    places = document.passages.places(passages)
    starts, ends = document.point(question_of(query), places).tokens.T
    best = pointed_spans(document, places, starts, ends, _NEW_SPANS)
    known = {reading.span for reading in readings}
    for span in best:
        found = valid_readings(document, leaf, span, [span])
        readings += [reading for reading in found if reading.span not in known][:2]
        known |= {reading.span for reading in readings}

    candidate_set = extractor.candidate_set(leaf, query, readings, row)
    index = {place: number for number, place in enumerate(places)}
    slack = 0 if candidate_set.shared["wants text"] else _SLACK
    seen = []
    for candidate, reading in zip(candidate_set.candidates, readings, strict=True):
        first, last = (index.get(at) for at in document.tokens.covering(reading.span))
        if first is not None and last is not None:
            score = (
                starts[max(first - slack, 0) : first + 1].max()
                + ends[last : last + slack + 1].max()
            )
            seen.append((candidate, float(score) / 2))
            candidate.features["question's weaker end"] = scaled(min(starts[first], ends[last]))
            candidate.features["question overlaps"] = bool(best and overlap(best[0], reading.span))
    *shares, none = log_softmax([*(score for _, score in seen), 0.0])
    top = max((score for _, score in seen), default=0.0)
    by_value: dict[Hashable, float] = defaultdict(float)
    for (candidate, _), log_share in zip(seen, shares, strict=True):
        by_value[canonical(candidate.value)] += math.exp(log_share)
    for (candidate, score), log_share in zip(seen, shares, strict=True):
        candidate.features |= {
            "question log share": scaled(log_share) + 1,
            "question share of the value": by_value[canonical(candidate.value)],
            "question saw it": 1.0,
            "question": scaled(score),
            "question behind the best": scaled(score - top),
            "question share": math.exp(log_share),
        }
    candidate_set.null |= model_share("question", none, shift=1)
    candidate_set.shared |= {"question asked": 1.0, "question's best": scaled(top)}
    candidate_set.asked.append(ModelCall("cross-encoder", question_of(query), tuple(passages)))
    return candidate_set
