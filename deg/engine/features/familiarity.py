"""How like the models' training a document is, so that strange text is doubted."""

import math
from functools import cached_property

import regex

from deg.engine.context.document import EncodedDocument
from deg.engine.core.candidate_set import Features
from deg.layout.words import share, stems
from deg.model.query import Query

_SAMPLE = 6_000  # characters
_WORD = regex.compile(r"\p{L}{4,}")


class Familiarity:
    def __init__(self, document: EncodedDocument) -> None:
        self._document = document

    @cached_property
    def _of_the_text(self) -> Features:
        document = self._document
        words = _WORD.findall(document.layout.text[:_SAMPLE].lower()) or ["none"]
        pieces = len(document.models.vocabulary.ids(" " + " ".join(words)))
        return {
            "in another language": document.scanner.language not in (None, "en"),
            "unknown words": min(math.log(pieces / len(words)), 2.0),
        }

    @cached_property
    def _stems(self) -> frozenset[str]:
        return stems(self._document.layout.text)

    def features(self, query: Query) -> Features:
        return self._of_the_text | {"name in the document": share(stems(query.name), self._stems)}
