"""One document and all that the models have said about it, kept for the next fill."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from deg.layout.page import Page
from deg.layout.words import stems
from deg.model.clues import Sheet
from deg.model.embedder import Floats
from deg.model.head import Channel
from deg.model.models import Models
from deg.model.query import Query
from deg.model.reader import Context, Scores
from deg.model.tokens import WINDOW, Tokens, Window
from deg.parsers.reading import Conventions
from deg.parsers.scanner import Scanner
from deg.spans import Span

_QUERIES_AT_ONCE = 24
_KEPT_WINDOWS = 8  # 21 MB each
_KEPT_ANSWERS = 2_000


class Study:
    def __init__(self, text: str, conventions: Conventions, models: Models) -> None:
        self.models = models
        self.page = Page(text)
        self.scanner = Scanner(text, conventions)
        self.tokens = Tokens(self.page, models.vocabulary)
        self.scores: dict[Query, Scores] = {}
        """The reader's scores over the whole document, for each query that `read` was given."""
        self._contexts: dict[Window, Context] = {}
        self._local: dict[tuple[Span, Query], Scores] = {}
        self._pointed: dict[tuple[str, tuple[int, ...]], Floats] = {}
        self._weighed: dict[tuple[str, tuple[str, ...]], list[float]] = {}

    @cached_property
    def sentences_with(self) -> dict[str, list[int]]:
        """By word stem, the numbers of the sentences that have it."""
        found = defaultdict(list)
        for number, span in enumerate(self.page.sentences):
            for stem in stems(self.page[span]):
                found[stem].append(number)
        return found

    def read(self, queries: Sequence[Query]) -> Iterator[float]:
        """Put the new queries to every window, yielding the share that is done."""
        self._forget_all_but(queries)
        new = sorted(set(queries) - self.scores.keys())
        groups = [new[at : at + _QUERIES_AT_ONCE] for at in range(0, len(new), _QUERIES_AT_ONCE)]
        windows = self.tokens.windows() if new else []
        tokens = {query: np.empty((len(self.tokens), len(Channel)), np.float32) for query in new}
        options: dict[Query, tuple[float, Floats]] = {}
        for done, window in enumerate(windows):
            context = self._contexts.get(window) or self._context(window)
            if len(self._contexts) < _KEPT_WINDOWS:
                self._contexts[window] = context
            first, last = window.core
            for number, group in enumerate(groups):
                yield (done + (number + 1) / (len(groups) + 1)) / len(windows)
                for query, scores in zip(
                    group, self.models.reader.ask(context, group), strict=True
                ):
                    core = scores.tokens[first - window.start : last - window.start]
                    tokens[query][first:last] = core
                    # A choice is taken from the window that has the clearest words for it.
                    clarity = float(core[:, Channel.START].max())
                    if query not in options or clarity > options[query][0]:
                        options[query] = clarity, scores.options
        self.scores |= {query: Scores(tokens[query], options[query][1]) for query in new}

    def _forget_all_but(self, queries: Sequence[Query]) -> None:
        if len(self.scores) > 2 * len(queries) + 20:
            self.scores = {query: self.scores[query] for query in queries if query in self.scores}
        for answers in (self._local, self._pointed, self._weighed):
            if len(answers) > _KEPT_ANSWERS:
                answers.clear()

    def _context(self, window: Window) -> Context:
        sheet = Sheet(self.tokens, window, self.scanner, self.models.embedder)
        return self.models.reader.read(sheet)

    def read_within(self, span: Span, query: Query) -> Scores:
        """The reader's scores when it sees only the span, which `tokens.stretch` gives tokens."""
        if (span, query) not in self._local:
            start, stop = self.tokens.stretch(span)
            stop = min(stop, start + WINDOW)
            context = self._context(Window(start, stop, (start, stop)))
            self._local[span, query] = self.models.reader.ask(context, [query])[0]
        return self._local[span, query]

    def point(self, question: str, places: Sequence[int]) -> Floats:
        """The question model's scores for the tokens at the places."""
        key = question, tuple(self.tokens.ids[place] for place in places)
        if key not in self._pointed:
            self._pointed[key] = self.models.pointer.point(*key)
        return self._pointed[key]

    def weigh(self, prompt: str, options: tuple[str, ...]) -> list[float]:
        if (prompt, options) not in self._weighed:
            self._weighed[prompt, options] = self.models.writer.weigh(prompt, options)
        return self._weighed[prompt, options]
