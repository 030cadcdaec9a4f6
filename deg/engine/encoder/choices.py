"""Candidates for an enum or a boolean: its allowed values, with the passage for each."""

import math
import re
from dataclasses import replace
from functools import cached_property

import numpy as np

from deg.engine.context.candidates import peaks, pointed_spans, tidy, whole_words
from deg.engine.context.document import EncodedDocument
from deg.engine.context.passages import PASSAGE_TOKENS
from deg.engine.context.queries import is_statement, question_of
from deg.engine.core.candidate_set import (
    Candidate,
    CandidateSet,
    Features,
    ModelCall,
    Task,
    log_softmax,
    scaled,
)
from deg.engine.core.row_regions import RowRegion
from deg.engine.features.absence import model_share, null_in_long_document, null_though_found
from deg.engine.features.checkboxes import FormAnswerFeatures
from deg.layout.words import share, stems
from deg.model.head import Channel
from deg.model.query import Query, Role, Scores
from deg.model.reader import MAX_OPTIONS
from deg.model.verifier import Output
from deg.parsers.booleans import BOX
from deg.parsers.parsed_value import Form
from deg.schema.plan import Leaf
from deg.spans import Span

_WRITER_TOKENS = 140
_TOKENS_OF_A_LONG_TEXT = 150
_LONGEST_PROMPT = 1200  # characters
_MOST_SELECTED = 4 * MAX_OPTIONS
_UNSTATED = "not stated"
_CANNOT_TELL = "it is not possible to tell"
_ENTAILS = f"Does the premise entail the hypothesis? OPTIONS: - yes - {_CANNOT_TELL} - no"
_NEGATION = re.compile(
    r"(?i)\b(?:no|not|non|never|none|without|unable|cannot|false|den(?:y|ie[sd])|declined?"
    r"|exclud\w+|prohibited|nein|kein\w*)\b|n['’]t\b"
)
_ASSENT = re.compile(r"(?i)\b(?:yes|true|ja|oui)\b")


class Decision:
    """One decided leaf or multi-select, in the whole document or in the `row` of an array."""

    def __init__(
        self, document: EncodedDocument, leaf: Leaf, query: Query, row: RowRegion | None = None
    ) -> None:
        self._row, within = row, row.passage if row else None
        self._document, self._leaf, self._query, self._within = document, leaf, query, within
        self._region = within or (0, len(document.layout.text))
        self._first = document.tokens.stretch(within)[0] if within else 0
        self._listed = self._shortlist()

    def _mentions(self, words: str) -> list[Span]:
        # Short codes such as "US" or "A" are words only in their own case.
        flags = re.IGNORECASE if len(words) > 3 or words.islower() else re.NOFLAG
        pattern = r"[\s_-]*".join(map(re.escape, re.split(r"[\s_-]+", words)))
        found = re.compile(rf"(?<![^\W_]){pattern}s?(?![^\W_])", flags)
        spans = [
            match.span() for match in found.finditer(self._document.layout.text, *self._region)
        ]
        return [span for span in spans if span[0] < span[1]]

    def _shortlist(self) -> list[int]:
        """Of a long list of choices, those that the text mentions or comes closest to."""
        options = self._query.options
        most = _MOST_SELECTED if self._query.role is Role.CHOICES else MAX_OPTIONS
        if len(options) <= most:
            return list(range(len(options)))
        layout, embedder = self._document.layout, self._document.models.embedder
        spans = [s for s in layout.sentences if self._region[0] < s[1] and s[0] < self._region[1]]
        near = self._document.passages.most_alike(self._query.text, 10) if len(spans) > 40 else []
        spans = spans[:40] + [layout.sentence_at(offset) for offset in near] or [self._region]
        closeness = (
            embedder.phrases(options) @ embedder.phrases([layout[s] for s in spans]).T
        ).max(1)
        return sorted(peaks(closeness + [bool(self._mentions(words)) for words in options], most))

    @property
    def queries(self) -> list[Query]:
        """What the reader is to be asked."""
        words = [self._query.options[index] for index in self._listed]
        groups = [tuple(words[at : at + MAX_OPTIONS]) for at in range(0, len(words), MAX_OPTIONS)]
        return [replace(self._query, options=group) for group in groups]

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(self._query.options[index] for index in self._listed)

    @cached_property
    def _mentioned(self) -> list[list[Span]]:
        is_boolean = self._query.form is Form.BOOLEAN
        return [[] if is_boolean else self._mentions(option) for option in self.words]

    @cached_property
    def _scores(self) -> list[Scores]:
        document, within = self._document, self._within
        return [
            document.read_within(within, q) if within else document.scores[q] for q in self.queries
        ]

    @cached_property
    def _quotes(self) -> list[Span]:
        """The words that the reader points at."""
        document, tokens = self._document, self._scores[0].tokens
        places = range(self._first, self._first + len(tokens))
        quotes = pointed_spans(
            document, places, tokens[:, Channel.START], tokens[:, Channel.END], 4
        )
        quotes = [tidy(document.layout, whole_words(document.layout, quote)) for quote in quotes]
        return [quote for quote in quotes if quote[0] < quote[1]] or [self._region]

    def verified_passage(self) -> list[Span]:
        is_long = self._document.is_long
        return self._passage(self._quotes, _TOKENS_OF_A_LONG_TEXT if is_long else PASSAGE_TOKENS)

    def candidate_sets(self) -> list[CandidateSet]:
        """One candidate set, or for a multi-select one for each choice."""
        document, query, first = self._document, self._query, self._first
        scores, quotes, words, mentions = self._scores, self._quotes, self.words, self._mentioned
        starts, asked = scores[0].tokens[:, Channel.START], self.verified_passage()
        pointed, said = self._point(asked, words)
        sure_of = sorted([(float(starts.max()), quotes[0]), *said], reverse=True)
        quotes = [quote for _, quote in sure_of] + quotes[1:]
        shown = self._passage(quotes, _WRITER_TOKENS)
        passage = document.passages.as_prose(shown)[:_LONGEST_PROMPT]

        odds = np.concatenate([each.options for each in scores])
        *read, read_none = log_softmax([*odds, 0.0])
        *answered, answered_none = log_softmax([*pointed, 0.0])
        weights = self._weigh(passage)
        *weighed, weighed_none = log_softmax(weights)
        forced = log_softmax(weights[:-1])
        sentence = stems(document.layout[document.layout.sentence_at(quotes[0][0])])
        found = self._pointed_mentions(asked, words, mentions)
        statements = FormAnswerFeatures(
            document, query, words, self._row.own if self._row else None
        )
        candidates = []
        for n, index in enumerate(self._listed):
            span, features = self._support(words[n], mentions[n], quotes[0], starts, first)
            stated, more = statements.of(words[n])
            span, features = stated or span, features | more
            features |= model_share("reader", read[n]) | model_share("writer", weighed[n])
            features |= model_share("verifier", answered[n]) | {"verifier odds": scaled(pointed[n])}
            features |= model_share("writer among choices", forced[n]) | {
                "reader odds": scaled(odds[n])
            }
            features |= {"verifier finds its words": scaled(found[n])} if n in found else {}
            cues = [f'is "{words[n]}"', *(f'is "{words[n]}" near "{stem}"' for stem in sentence)]
            candidates.append(Candidate(self._leaf.choices[index], span, features, None, cues))
        null = model_share("reader", read_none) | model_share("writer", weighed_none)
        null |= model_share("verifier", answered_none)
        shared = {
            "is boolean": query.form is Form.BOOLEAN,
            "is a statement": is_statement(query),
            "is multi-select": query.role is Role.CHOICES,
            "in a row": self._within is not None,
            "choices": math.log(len(words)) / 2,
            "long document": len(document.tokens) > 600 and not self._within,
            "reader finds words": scaled(np.logaddexp.reduce(starts)),
            "verifier finds words": scaled(said[0][0] if said else -12),
            "conversation": document.layout.is_conversation,
            "name in the passage": share(stems(query.name), stems(passage)),
            "description in the passage": share(stems(query.description), stems(passage)),
            "name in the sentence": share(stems(query.name), sentence),
            "choices mentioned": math.log1p(sum(map(bool, mentions))),
        }
        shared["in another language"] = document.scanner.language not in (None, "en")
        null |= null_though_found(shared) | statements.null()
        if document.is_long and not self._within:
            null |= null_in_long_document(document, query, quotes[0], passage)
        groups = [[c] for c in candidates] if query.role is Role.CHOICES else [candidates]
        questions = [
            ModelCall("reader", query.text, (self._region,)),
            ModelCall("verifier", question_of(query), tuple(asked)),
            ModelCall("writer", question_of(query), tuple(shown)),
        ]
        return [
            CandidateSet(Task.CHOICE, group, null, shared, asked=questions, subject=query.subject)
            for group in groups
        ]

    def _passage(self, quotes: list[Span], budget: int) -> list[Span]:
        document, offsets = self._document, [start for start, _ in quotes]
        if self._within:
            return [self._within]
        alike = document.passages.most_alike(self._query.text, 2)
        if document.is_long:
            alike = document.search.sentences(self._query, 2)
        mentioned = [spans[0][0] for spans in self._mentioned if spans]
        return document.passages.gather([*offsets[:1], *alike, *offsets[1:], *mentioned, 0], budget)

    def _point(
        self, passage: list[Span], words: tuple[str, ...]
    ) -> tuple[list[float], list[tuple[float, Span]]]:
        """The verifier's log odds of each choice, and of the words that it points at."""
        document, question = self._document, question_of(self._query)
        places = document.passages.places(passage)
        groups = (words[at : at + MAX_OPTIONS] for at in range(0, len(words), MAX_OPTIONS))
        answers = [document.verify(question, places, group) for group in groups]
        starts, ends = answers[0].tokens.T[: Output.INSIDE]
        spans = pointed_spans(document, places, starts, ends, 1)
        quotes = [tidy(document.layout, whole_words(document.layout, span)) for span in spans]
        odds = [odds for answer in answers for odds in answer.options.tolist()]
        return odds, [(float(starts.max()), quote) for quote in quotes if quote[0] < quote[1]]

    def _pointed_mentions(
        self, passage: list[Span], words: tuple[str, ...], mentions: list[list[Span]]
    ) -> dict[int, float]:
        """By choice, how near the verifier comes to pointing at its own words, plus 4."""
        document, places = self._document, self._document.passages.places(passage)
        starts = document.verify(question_of(self._query), places, words[:MAX_OPTIONS]).tokens[:, 0]
        index = {place: number for number, place in enumerate(places)}
        firsts = [[index.get(document.tokens.covering(s)[0]) for s in spans] for spans in mentions]
        return {
            n: max(float(starts[max(at - 2, 0) : at + 1].max()) for at in shown) + 4
            for n, each in enumerate(firsts)
            if (shown := [at for at in each if at is not None])
        }

    def _weigh(self, passage: str) -> list[float]:
        """The language model's log probability of each choice, and then of none."""
        query = self._query
        if is_statement(query):  # in the words with which it was taught entailment
            prompt = f"Premise: {passage} Hypothesis: {query.description[:400]} {_ENTAILS}"
            return self._document.weigh(prompt, (*self.words, _CANNOT_TELL))
        options = (*self.words, _UNSTATED)
        listed = " ".join(f"- {option[:80]}" for option in options)
        prompt = f"{passage} Question: {question_of(query)} OPTIONS: {listed}"
        return self._document.weigh(prompt, options)

    def _support(
        self, words: str, mentions: list[Span], quote: Span, starts: np.ndarray, first: int
    ) -> tuple[Span, Features]:
        """The choice's own words where the text has them, else those that the reader points at."""
        layout, query = self._document.layout, self._query
        sentence = layout.sentence_at(quote[0])
        if query.form is Form.BOOLEAN:
            near = layout.text[max(sentence[0], quote[0] - 25) : min(sentence[1], quote[1] + 25)]
            sign = 1.0 if words == "yes" else -1.0
            return quote, {
                "says yes": sign,
                "negation in the words": sign * bool(_NEGATION.search(layout[quote])),
                "negation near": sign * bool(_NEGATION.search(near)),
                "assent near": sign * bool(_ASSENT.search(near)),
                "negative name": sign * bool(_NEGATION.search(query.text)),
            }
        if not mentions:
            return quote, {}

        def prefilter_score(span: Span) -> float:
            at = self._document.tokens.covering(span)[0] - first
            return float(starts[max(at - 3, 0) : max(at + 1, 0)].max(initial=-12))

        best = max(mentions, key=prefilter_score)
        before = layout.text[max(layout.sentence_at(best[0])[0], best[0] - 30) : best[0]]
        return best, {
            "mentioned": 1.0,
            "mention's promise": scaled(prefilter_score(best)),
            "mention's label has the name": share(stems(query.name), stems(layout.label(best[0]))),
            "mention is negated": bool(_NEGATION.search(before)),
            "mention is ticked": _tick_before(before),
            "mention is a number": words.isdigit(),
        }


def _tick_before(words: str) -> int:
    """1 if they end with a ticked box, and -1 if with an empty one."""
    box = next((m for m in BOX.finditer(words) if not words[m.end() :].strip()), None)
    return 0 if box is None else 1 if box["tick"] else -1
