"""The features of null: what speaks for a field having no answer in the document."""

import math

from deg.engine.context.document import EncodedDocument
from deg.engine.core.candidate_set import Features, scaled
from deg.layout.words import share, stems
from deg.model.query import Query
from deg.spans import Span


def model_share(model: str, log_share: float, shift: float = 0.0) -> Features:
    """The share of one model's belief that goes to null, or to a candidate."""
    return {f"{model} log share": scaled(log_share) + shift, f"{model} share": math.exp(log_share)}


def null_though_found(shared: Features) -> Features:
    """For a choice. What all candidates share cancels out, so null is given it again."""
    finds, is_long = shared["reader finds words"], shared["long document"]
    return {
        "null though words are found": finds,
        "null in a long document": is_long,
        "null though words are found in a long document": finds * is_long,
    }


def null_in_long_document(
    document: EncodedDocument, query: Query, quote: Span, passage: str
) -> Features:
    """For a choice. A document that is silent on a point has no sentence that is close to it."""
    scores = document.search.scores(query)
    quoted = scores[document.layout.sentence_number(quote[0])]
    worded = share(stems(query.text), stems(passage))
    return {
        "null though a sentence is close": 4 * float(scores.max()) - 3,
        "null though the quoted sentence is close": 4 * float(quoted) - 2,
        "null though the passage has the words": 2 * worded - 1,
    }


def null_on_form(named: float, alike: float, left_blank: float) -> Features:
    """For a choice. From how well the labels of a form's answers and blanks fit the field."""
    return {
        "null though it is stated": named,
        "null though a like label states it": alike,
        "null where it is left blank": max(left_blank - named, 0.0),
    }


def null_in_row(named_here: float, named_anywhere: float) -> Features:
    return {"null where only other rows have it": max(named_anywhere - named_here, 0.0)}
