"""A document with its tokens and the models' scores, which are kept for the next fill."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property

from cachetools import LRUCache

from deg.engine.context.passages import Passages
from deg.engine.context.retrieval import Retriever
from deg.engine.context.window_selection import READ_WHOLE, WindowSchedule, is_searched, next_reads
from deg.engine.core.timing import stage
from deg.layout.form_answers import FormAnswer, form_answers
from deg.layout.structure import Structure
from deg.layout.text_layout import TextLayout
from deg.layout.words import agreement
from deg.model.models import Models
from deg.model.query import Query, Scores
from deg.model.reader import Context
from deg.model.token_features import TokenFeatures
from deg.model.tokens import WINDOW, Tokens, Window
from deg.model.verifier import Question, Verifier
from deg.model.writer import Written
from deg.parsers.parsed_value import Conventions
from deg.parsers.scanner import Scanner
from deg.spans import Span

_QUERIES_AT_ONCE = 24
_QUERIES_AT_ONCE_ON_A_GPU = 96
_SEARCHING = 0.4  # its share of the progress
_KEPT_WINDOWS = 8  # 21 MB each
_KEPT_ANSWERS = 2_000


class EncodedDocument:
    def __init__(
        self,
        text: str,
        conventions: Conventions,
        models: Models,
        structure: Structure | None = None,
    ) -> None:
        self.models = models
        self.layout = TextLayout(text, structure)
        self.scanner = Scanner(text, conventions)
        self.tokens = Tokens(self.layout, models.vocabulary)
        self.passages = Passages(self.tokens)
        self.search = Retriever(self.tokens, self.passages, self.scanner, models.embedder)
        self._windows = self.tokens.windows()
        on_cpu = models.device.type == "cpu"
        self._queries_at_once = _QUERIES_AT_ONCE if on_cpu else _QUERIES_AT_ONCE_ON_A_GPU
        self.scores: dict[Query, Scores] = {}
        """The reader's scores over the whole document, for each query that `read` was given."""
        self.written: dict[Hashable, list[Written]] = {}
        """For each generated field that was finished, its last state, if it had any."""
        self._namings: dict[str, float] = {}
        self._contexts: LRUCache[Window, Context] = LRUCache(_KEPT_WINDOWS)
        self._local: dict[tuple[Span, Query], Scores] = {}
        self._verified: dict[tuple[Verifier, Question], Scores] = {}
        self._weighed: dict[tuple[str, tuple[str, ...]], list[float]] = {}

    @cached_property
    def form_answers(self) -> list[FormAnswer]:
        return form_answers(self.layout)

    @cached_property
    def boxes(self) -> dict[Span, FormAnswer]:
        """By their words, the replies that are offered beside a box."""
        return {
            form_answer.words: form_answer
            for form_answer in self.form_answers
            if form_answer.is_ticked is not None
        }

    def naming(self, name: str) -> float:
        """How nearly the label of some reply is this name."""
        if name not in self._namings:
            labels = {self.layout[form_answer.label] for form_answer in self.form_answers}
            self._namings[name] = max((agreement(name, each) for each in labels), default=0.0)
        return self._namings[name]

    @property
    def is_long(self) -> bool:
        """Whether it is searched, and the reader asked only about the promising windows."""
        return len(self._windows) > READ_WHOLE

    def read(self, queries: Sequence[Query]) -> Iterator[float]:
        """Put the new queries to the windows, yielding the share that is done."""
        self._forget_all_but(queries)
        new, done = sorted(set(queries) - self.scores.keys()), 0.0
        searched = [query for query in new if self.is_long and is_searched(query.role)]
        while searched and done < _SEARCHING:
            yield (done := self.search.prepare() * _SEARCHING)
        order = {query: self.search.windows(query, self._windows) for query in searched}
        schedules = [WindowSchedule(query, len(self.tokens), order.get(query)) for query in new]
        while reads := next_reads(schedules, len(self._windows)):
            # Most of the work is in the first round.
            step = (1 - done) * 0.9 / sum(map(len, reads.values()))
            for number, waiting in reads.items():
                window = self._windows[number]
                context = self._contexts[window] = self._contexts.get(window) or self._context(
                    window
                )
                for at in range(0, len(waiting), self._queries_at_once):
                    group = waiting[at : at + self._queries_at_once]
                    yield (done := done + step * len(group))
                    answers = self.models.reader.ask(context, [each.query for each in group])
                    for schedule, scores in zip(group, answers, strict=True):
                        schedule.record(number, window, scores)
        self.scores |= {schedule.query: schedule.scores for schedule in schedules}

    def _forget_all_but(self, queries: Sequence[Query]) -> None:
        if len(self.scores) > 2 * len(queries) + 20:
            self.scores = {query: self.scores[query] for query in queries if query in self.scores}
        for answers in (self._local, self._verified, self._weighed, self._namings, self.written):
            if len(answers) > _KEPT_ANSWERS:
                answers.clear()

    def _context(self, window: Window) -> Context:
        token_features = TokenFeatures(self.tokens, window, self.scanner, self.models.embedder)
        return self.models.reader.read(token_features)

    @stage("Reading")
    def read_within(self, span: Span, query: Query) -> Scores:
        """The reader's scores when it sees only the span, which `tokens.stretch` gives tokens."""
        if (span, query) not in self._local:
            start, stop = self.tokens.stretch(span)
            stop = min(stop, start + WINDOW)
            context = self._context(Window(start, stop, (start, stop)))
            self._local[span, query] = self.models.reader.ask(context, [query])[0]
        return self._local[span, query]

    @stage("Verifier")
    def verify(self, text: str, places: Sequence[int], options: tuple[str, ...] = ()) -> Scores:
        """The verifier's answer to a question, with scores for the tokens at the places."""
        return self._ask(self.models.verifier, text, places, options)

    @stage("Verifier")
    def filter_rows(self, text: str, places: Sequence[int]) -> Scores:
        return self._ask(self.models.row_filter, text, places, ())

    def _ask(
        self, network: Verifier, text: str, places: Sequence[int], options: tuple[str, ...]
    ) -> Scores:
        spelled = self.passages.spelled(places)
        question = Question(text, tuple(token for token, _ in spelled), options)
        if (network, question) not in self._verified:
            self._verified[network, question] = network.ask(question)
        scores = self._verified[network, question]
        return Scores(scores.tokens[[place is not None for _, place in spelled]], scores.options)

    @stage("Language model")
    def weigh(self, prompt: str, options: tuple[str, ...]) -> list[float]:
        if (prompt, options) not in self._weighed:
            self._weighed[prompt, options] = self.models.writer.weigh(prompt, options)
        return self._weighed[prompt, options]
