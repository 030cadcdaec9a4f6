"""A document's windows as a backbone has read them, and the answers that it has given."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any, TypeVar

from torch import Tensor

from deg.documents import Document, DocumentError, Raster, render_page
from deg.engine.causal_lm import prompts
from deg.engine.causal_lm.prompts import Prompt
from deg.engine.causal_lm.quotable import Quotable
from deg.layout.structure import Structure
from deg.layout.text_layout import TextLayout
from deg.model.causal.backbone import Backbone
from deg.model.causal.branches import Branch, CausalNetwork
from deg.parsers.parsed_value import Conventions
from deg.parsers.scanner import Scanner
from deg.spans import Span, overlap

MAX_WINDOW = 8192
"""Tokens of text read at once."""
MAX_PICTURES = 4
"""Pages shown with one window."""

_PICTURE_WIDTH = 896
_MOST_RESERVED = 1536  # tokens for the instructions, a question and its answer
_KEPT_PREFIXES = 2
_KEPT_ANSWERS = 5_000
_T = TypeVar("_T")


@dataclass(frozen=True)
class TextWindow:
    span: Span
    tokens: int


class PrefixCache:
    def __init__(
        self,
        text: str,
        conventions: Conventions,
        backbone: Backbone,
        document: Document | None,
        structure: Structure | None = None,
    ) -> None:
        self.backbone, self.lexicon = backbone, backbone.reader.lexicon
        self.layout, self.scanner = TextLayout(text, structure), Scanner(text, conventions)
        self._source = document
        limit = backbone.reader.limit
        self._reserved = min(limit // 2, _MOST_RESERVED)
        budget = min((limit - self._reserved) // (2 if document else 1), MAX_WINDOW)
        self.windows = [w for span in self._page_groups() for w in self._windows(span, budget)]
        self.unseen: dict[int, str] = {}
        """By number, the pages that could not be shown, and why."""
        self.quotable = lru_cache(8)(lambda region: Quotable(text, region))
        self._prefixes: dict[tuple[CausalNetwork, TextWindow], Branch] = {}
        self._answers: dict[Hashable, Any] = {}

    def _page_groups(self) -> list[Span]:
        """With pictures, no window has more pages than can be shown with it."""
        pages = self._source.pages[MAX_PICTURES::MAX_PICTURES] if self._source else ()
        end = len(self.layout.text)
        return list(pairwise(sorted({0, *(min(page.span[0], end) for page in pages), end})))

    def _windows(self, span: Span, budget: int) -> Iterator[TextWindow]:
        """Halved at line ends, or failing that at spaces, until each fits."""
        start, end = span
        could_fit = end - start < 40 * budget  # a longer text is not worth tokenizing
        if could_fit and (count := len(self.lexicon.ids(self.layout[span]))) <= budget:
            yield TextWindow(span, count)
            return
        middle, text = (start + end) // 2, self.layout.text
        gaps = ("\n\n", "\n", ". ", " ")
        found = (text.rfind(gap, (start + middle) // 2, middle) for gap in gaps)
        cut = next((at + 1 for at in found if at > start), middle)
        yield from self._windows((start, cut), budget)
        yield from self._windows((cut, end), budget)

    def within(self, region: Span) -> list[TextWindow]:
        return [window for window in self.windows if overlap(window.span, region)]

    def window_of(self, region: Span) -> TextWindow:
        return max(self.windows, key=lambda window: overlap(window.span, region))

    def remember(self, key: Hashable, work: Callable[[], _T]) -> _T:
        if len(self._answers) > _KEPT_ANSWERS * len(self.windows):
            self._answers.clear()
        if key not in self._answers:
            self._answers[key] = work()
        answer: _T = self._answers[key]
        return answer

    def knows(self, key: Hashable) -> bool:
        return key in self._answers

    def document_ids(self, window: TextWindow) -> list[int]:
        text = self.layout[window.span]
        return self.lexicon.ids(prompts.BEFORE_DOCUMENT + text + prompts.AFTER_DOCUMENT)

    def question_ids(self, prompt: Prompt) -> list[int]:
        """Up to the start of the reply. A question too long for the model loses its middle."""
        ids, room = self.lexicon.ids(prompt.question), self._reserved // 3
        ids = ids if len(ids) <= room else ids[: room // 2] + ids[-room // 2 :]
        return ids + self.backbone.chat.closing

    def read(self, window: TextWindow, network: CausalNetwork) -> Iterator[float]:
        """Yields the share that is done, unless the window has been read already."""
        key = network, window
        branch = self._prefixes.pop(key, None)
        if branch is None:
            self._prefixes = dict([*self._prefixes.items()][1 - _KEPT_PREFIXES :])
            pictures, ids = self._pictures(window), self.document_ids(window)
            opening = [] if pictures else self.backbone.chat.opening
            branch = yield from network.read(opening + ids, pictures)
        self._prefixes[key] = branch

    def prefix(self, window: TextWindow, network: CausalNetwork | None = None) -> Branch:
        network = network or self.backbone.reader
        for _ in self.read(window, network):
            pass
        return self._prefixes[network, window]

    def ask(self, window: TextWindow, prompt: Prompt, more: str = "") -> Branch:
        ids = self.question_ids(prompt) + self.lexicon.ids(prompt.lead + more)
        return self.prefix(window).then(ids)

    def _pictures(self, window: TextWindow) -> dict[str, Tensor] | None:
        if self._source is None:
            return None
        start, end = window.span
        last = len(self.layout.text)
        drawn: dict[int, Raster] = {}
        for number, page in enumerate(self._source.pages, 1):
            if overlap(page.span, window.span) or start <= min(page.span[0], last - 1) < end:
                try:
                    if len(drawn) < MAX_PICTURES:
                        drawn[number] = render_page(self._source, number, _PICTURE_WIDTH)
                    else:
                        self.unseen[number] = "it had no room"
                except DocumentError:
                    self.unseen[number] = "drawing failed"
        room = self.backbone.reader.limit - self._reserved - window.tokens
        while drawn:
            inputs = self.backbone.chat.opening_with(list(drawn.values()))
            if inputs["input_ids"].shape[1] <= room:
                return inputs
            self.unseen[drawn.popitem()[0]] = "it had no room"
        return None
