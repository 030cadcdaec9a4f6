"""An open document."""

import re

from deg.spans import Span

from .buffer import Buffer
from .outcome import Outcome

_FIRST_WORDS = re.compile(r"\w[^\r\n]{0,60}")


class Document:
    def __init__(self, text: str = "", name: str = "", path: str = "") -> None:
        """`path` is the file that it was read from, which is never written to."""
        self.buffer = Buffer(text)
        self.name = name
        self.path = path
        self.outcome: Outcome | None = None

    @property
    def text(self) -> str:
        return self.buffer.text

    @property
    def is_blank(self) -> bool:
        return not self.text or self.text.isspace()

    @property
    def first_words(self) -> str:
        found = _FIRST_WORDS.search(self.text)
        return re.split(r"\s{3,}|\t", found.group())[0].strip() if found else ""

    def locate(self, span: Span | None) -> Span | None:
        """Where a span of the outcome is in today's text; None if it has been edited away."""
        if span is None or self.outcome is None:
            return None
        question = self.outcome.question
        if question.text == self.text:
            return span
        return self.buffer.follow(span, question.revision)
