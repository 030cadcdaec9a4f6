"""The document on screen."""

import re

from deg import documents
from deg.api.response import Response
from deg.project import Review

from .buffer import Buffer
from .examples import example_with_text
from .outcome import FillOutcome

_FIRST_WORDS = re.compile(r"\w[^\r\n]{0,60}")


def title_of(name: str, text: str) -> str:
    """A pasted text has no name, and goes by its first words."""
    if name:
        return name
    if example := example_with_text(text):
        return f"Example: {example.title}"
    found = _FIRST_WORDS.search(text)
    return re.split(r"\s{3,}|\t", found.group())[0].strip() if found else "Untitled"


class OpenDocument:
    def __init__(
        self, review: Review | None = None, original: documents.Document | None = None
    ) -> None:
        """With no review it is an empty project's blank page, which is saved at its first edit."""
        self.review = review
        self.original = original or documents.Document("", "")
        """As it was read, without the file's bytes."""
        self.buffer = Buffer(review.text if review else "")
        self.outcome: FillOutcome | None = None
        self.response: Response | None = None
        """The result as last validated, which lags a little behind the review."""

    @property
    def id(self) -> int:
        """0 while it is not in the project."""
        return self.review.document if self.review else 0

    @property
    def name(self) -> str:
        return self.review.name if self.review else ""

    @property
    def origin(self) -> str:
        """The file that it was read from, which is never written to."""
        return self.review.origin if self.review else ""

    @property
    def text(self) -> str:
        return self.buffer.text

    @property
    def title(self) -> str:
        return title_of(self.name, self.text)

    @property
    def has_pages(self) -> bool:
        """False after an edit, since the words' positions fit only the text as it was read."""
        return bool(self.original.pages) and self.text == self.original.text

    @property
    def needs_fill(self) -> bool:
        """It has no result, or one that is out of date."""
        return self.review is not None and (not self.review.is_filled or bool(self.review.stale))

    @property
    def is_blank(self) -> bool:
        return not self.text or self.text.isspace()
