"""Ballots on the allowed values of an enum or a boolean, with the passage that supports each."""

import math
import re
from dataclasses import replace

import numpy as np

from deg.engine.ballot import Asked, Ballot, Candidate, Contest, Evidence, log_softmax, scaled
from deg.engine.candidates import peaks, pointed_spans, tidy, whole_words
from deg.engine.passages import PASSAGE_TOKENS
from deg.engine.places import RowPlace
from deg.engine.questions import question_of
from deg.engine.statements import Statements
from deg.engine.study import Study
from deg.layout.words import share, stems
from deg.model.head import Channel
from deg.model.query import Query, Role
from deg.model.reader import MAX_OPTIONS
from deg.parsers.reading import Form
from deg.schema.plan import Kind, Leaf
from deg.spans import Span

_WRITER_TOKENS = 140
_LONGEST_PROMPT = 1200  # characters
_MOST_SELECTED = 4 * MAX_OPTIONS
_UNSTATED = "not stated"
_NEGATION = re.compile(
    r"(?i)\b(?:no|not|non|never|none|without|unable|cannot|false|den(?:y|ie[sd])|declined?"
    r"|exclud\w+|prohibited|nein|kein\w*)\b|n['’]t\b"
)
_ASSENT = re.compile(r"(?i)\b(?:yes|true|ja|oui)\b")
_TICKED = re.compile(r"(?:[\[(][xX✓✔*•][\])]|[☑☒✓✔✅●■])\s*$")
_UNTICKED = re.compile(r"(?:[\[(] ?[\])]|[☐○□])\s*$")


def is_open(leaf: Leaf) -> bool:
    """Whether there is anything to decide: a required constant has but one answer."""
    return leaf.kind is Kind.DECIDE and len(leaf.choices) + leaf.may_be_absent > 1


class Decision:
    """One decided leaf or multi-select, in the whole document or in the `row` of an array."""

    def __init__(self, study: Study, leaf: Leaf, query: Query, row: RowPlace | None = None) -> None:
        self._row, within = row, row.passage if row else None
        self._study, self._leaf, self._query, self._within = study, leaf, query, within
        self._region = within or (0, len(study.page.text))
        self._listed = self._shortlist()

    def _mentions(self, words: str) -> list[Span]:
        # Short codes such as "US" or "A" are words only in their own case.
        flags = re.IGNORECASE if len(words) > 3 or words.islower() else re.NOFLAG
        pattern = r"[\s_-]*".join(map(re.escape, re.split(r"[\s_-]+", words)))
        found = re.compile(rf"(?<![^\W_]){pattern}s?(?![^\W_])", flags)
        spans = [match.span() for match in found.finditer(self._study.page.text, *self._region)]
        return [span for span in spans if span[0] < span[1]]

    def _shortlist(self) -> list[int]:
        """Of a long list of choices, those that the text mentions or comes closest to."""
        options = self._query.options
        most = _MOST_SELECTED if self._query.role is Role.CHOICES else MAX_OPTIONS
        if len(options) <= most:
            return list(range(len(options)))
        page, embedder = self._study.page, self._study.models.embedder
        spans = [s for s in page.sentences if self._region[0] < s[1] and s[0] < self._region[1]]
        near = self._study.passages.most_alike(self._query.text, 10) if len(spans) > 40 else []
        spans = spans[:40] + [page.sentence_at(offset) for offset in near] or [self._region]
        closeness = (embedder.phrases(options) @ embedder.phrases([page[s] for s in spans]).T).max(
            1
        )
        return sorted(peaks(closeness + [bool(self._mentions(words)) for words in options], most))

    @property
    def queries(self) -> list[Query]:
        """What the reader is to be asked."""
        words = [self._query.options[index] for index in self._listed]
        groups = [tuple(words[at : at + MAX_OPTIONS]) for at in range(0, len(words), MAX_OPTIONS)]
        return [replace(self._query, options=group) for group in groups]

    def ballots(self) -> list[Ballot]:
        """One ballot, or for a multi-select one for each choice."""
        study, query = self._study, self._query
        first = study.tokens.stretch(self._within)[0] if self._within else 0
        scores = [
            study.read_within(self._within, asked) if self._within else study.scores[asked]
            for asked in self.queries
        ]
        tokens = scores[0].tokens
        starts, ends = tokens[:, Channel.START], tokens[:, Channel.END]
        quotes = pointed_spans(study, range(first, first + len(tokens)), starts, ends, 4)
        quotes = [tidy(study.page, whole_words(study.page, quote)) for quote in quotes]
        quotes = [quote for quote in quotes if quote[0] < quote[1]] or [self._region]
        words = tuple(query.options[index] for index in self._listed)
        mentions = [
            self._mentions(option) if query.form is not Form.BOOLEAN else [] for option in words
        ]
        asked = self._passage([span[0] for span in quotes], mentions, PASSAGE_TOKENS)
        pointed, said = self._point(asked, words)
        sure_of = sorted([(float(starts.max()), quotes[0]), *said], reverse=True)
        quotes = [quote for _, quote in sure_of] + quotes[1:]
        shown = self._passage([span[0] for span in quotes], mentions, _WRITER_TOKENS)
        passage = study.passages.as_prose(shown)[:_LONGEST_PROMPT]

        odds = np.concatenate([each.options for each in scores])
        *read, read_none = log_softmax([*odds, 0.0])
        *answered, answered_none = log_softmax([*pointed, 0.0])
        weights = study.weigh(self._prompt(passage, words), (*words, _UNSTATED))
        *weighed, weighed_none = log_softmax(weights)
        forced = log_softmax(weights[:-1])
        sentence = stems(study.page[study.page.sentence_at(quotes[0][0])])
        found = self._pointed_mentions(asked, words, mentions)
        statements = Statements(study, query, words, self._row.own if self._row else None)
        candidates = []
        for n, index in enumerate(self._listed):
            span, evidence = self._support(words[n], mentions[n], quotes[0], starts, first)
            stated, more = statements.of(words[n])
            span, evidence = stated or span, evidence | more
            evidence |= _opinion("reader", read[n]) | _opinion("writer", weighed[n])
            evidence |= _opinion("question", answered[n]) | {"question odds": scaled(pointed[n])}
            evidence |= _opinion("writer among choices", forced[n]) | {
                "reader odds": scaled(odds[n])
            }
            evidence |= {"question finds its words": scaled(found[n])} if n in found else {}
            cues = [f'is "{words[n]}"', *(f'is "{words[n]}" near "{stem}"' for stem in sentence)]
            candidates.append(Candidate(self._leaf.choices[index], span, evidence, None, cues))
        null = _opinion("reader", read_none) | _opinion("writer", weighed_none)
        null |= _opinion("question", answered_none)
        shared = {
            "is boolean": query.form is Form.BOOLEAN,
            "is multi-select": query.role is Role.CHOICES,
            "in a row": self._within is not None,
            "choices": math.log(len(words)) / 2,
            "long document": len(study.tokens) > 600 and not self._within,
            "reader finds words": scaled(np.logaddexp.reduce(starts)),
            "question finds words": scaled(said[0][0] if said else -12),
            "conversation": study.page.is_conversation,
            "name in the passage": share(stems(query.name), stems(passage)),
            "description in the passage": share(stems(query.description), stems(passage)),
            "name in the sentence": share(stems(query.name), sentence),
            "choices mentioned": math.log1p(sum(map(bool, mentions))),
        }
        # What all rows share cancels out of the ranker's direct weights, and these speak of null.
        finds, is_long = shared["reader finds words"], shared["long document"]
        null |= {
            "null though words are found": finds,
            "null in a long document": is_long,
            "null though words are found in a long document": finds * is_long,
        }
        null |= self._silence(quotes[0], passage) | statements.null()
        groups = [[c] for c in candidates] if query.role is Role.CHOICES else [candidates]
        questions = [
            Asked("reader", query.text, (self._region,)),
            Asked("question model", question_of(query), tuple(asked)),
            Asked("writer", question_of(query), tuple(shown)),
        ]
        return [
            Ballot(Contest.CHOICE, group, null, shared, asked=questions, subject=query.subject)
            for group in groups
        ]

    def _silence(self, quote: Span, passage: str) -> Evidence:
        """A long document that is silent on a point has no sentence that comes close to it."""
        study, query = self._study, self._query
        if not study.is_long or self._within:
            return {}
        scores = study.search.scores(query)
        quoted = scores[study.page.sentence_number(quote[0])]
        worded = share(stems(query.text), stems(passage))
        return {
            "null though a sentence is close": 4 * float(scores.max()) - 3,
            "null though the quoted sentence is close": 4 * float(quoted) - 2,
            "null though the passage has the words": 2 * worded - 1,
        }

    def _passage(self, offsets: list[int], mentions: list[list[Span]], budget: int) -> list[Span]:
        study = self._study
        if self._within:
            return [self._within]
        alike = study.passages.most_alike(self._query.text, 2)
        if study.is_long:
            alike = study.search.sentences(self._query, 2)
        mentioned = [spans[0][0] for spans in mentions if spans]
        return study.passages.gather([*offsets[:1], *alike, *offsets[1:], *mentioned, 0], budget)

    def _point(
        self, passage: list[Span], words: tuple[str, ...]
    ) -> tuple[list[float], list[tuple[float, Span]]]:
        """The question model's log odds of each choice, and of the words that it points at."""
        study, question = self._study, question_of(self._query)
        places = study.passages.places(passage)
        groups = (words[at : at + MAX_OPTIONS] for at in range(0, len(words), MAX_OPTIONS))
        answers = [study.point(question, places, group) for group in groups]
        starts, ends = answers[0].tokens.T
        spans = pointed_spans(study, places, starts, ends, 1)
        quotes = [tidy(study.page, whole_words(study.page, span)) for span in spans]
        odds = [odds for answer in answers for odds in answer.options.tolist()]
        return odds, [(float(starts.max()), quote) for quote in quotes if quote[0] < quote[1]]

    def _pointed_mentions(
        self, passage: list[Span], words: tuple[str, ...], mentions: list[list[Span]]
    ) -> dict[int, float]:
        """By choice, how near the question model comes to pointing at its own words, plus 4."""
        study, places = self._study, self._study.passages.places(passage)
        starts = study.point(question_of(self._query), places, words[:MAX_OPTIONS]).tokens[:, 0]
        index = {place: number for number, place in enumerate(places)}
        firsts = [[index.get(study.tokens.covering(s)[0]) for s in spans] for spans in mentions]
        return {
            n: max(float(starts[max(at - 2, 0) : at + 1].max()) for at in shown) + 4
            for n, each in enumerate(firsts)
            if (shown := [at for at in each if at is not None])
        }

    def _prompt(self, passage: str, words: tuple[str, ...]) -> str:
        listed = " ".join(f"- {option[:80]}" for option in (*words, _UNSTATED))
        return f"{passage} Question: {question_of(self._query)} OPTIONS: {listed}"

    def _support(
        self, words: str, mentions: list[Span], quote: Span, starts: np.ndarray, first: int
    ) -> tuple[Span, Evidence]:
        """The choice's own words where the text has them, else those that the reader points at."""
        page, query = self._study.page, self._query
        sentence = page.sentence_at(quote[0])
        if query.form is Form.BOOLEAN:
            near = page.text[max(sentence[0], quote[0] - 25) : min(sentence[1], quote[1] + 25)]
            sign = 1.0 if words == "yes" else -1.0
            return quote, {
                "says yes": sign,
                "negation in the words": sign * bool(_NEGATION.search(page[quote])),
                "negation near": sign * bool(_NEGATION.search(near)),
                "assent near": sign * bool(_ASSENT.search(near)),
                "negative name": sign * bool(_NEGATION.search(query.text)),
            }
        vectors = self._study.models.embedder.phrases([words, page[quote], page[sentence]])
        evidence = {
            "means the words": float(vectors[0] @ vectors[1]),
            "means the sentence": float(vectors[0] @ vectors[2]),
            "shares words with the sentence": share(stems(words), stems(page[sentence])),
        }
        if not mentions:
            return quote, evidence

        def promise(span: Span) -> float:
            at = self._study.tokens.covering(span)[0] - first
            return float(starts[max(at - 3, 0) : max(at + 1, 0)].max(initial=-12))

        best = max(mentions, key=promise)
        before = page.text[max(page.sentence_at(best[0])[0], best[0] - 30) : best[0]]
        return best, evidence | {
            "mentioned": 1.0,
            "mention's promise": scaled(promise(best)),
            "mention's label has the name": share(stems(query.name), stems(page.label(best[0]))),
            "mention is negated": bool(_NEGATION.search(before)),
            "mention is ticked": bool(_TICKED.search(before)) - bool(_UNTICKED.search(before)),
            "mention is a number": words.isdigit(),
        }


def _opinion(who: str, log_share: float) -> Evidence:
    return {f"{who} log share": scaled(log_share), f"{who} share": math.exp(log_share)}
