"""The record on screen: a document, or a group with one of its documents showing."""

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
        self,
        review: Review | None = None,
        original: documents.Document | None = None,
        source: int = 0,
    ) -> None:
        """With no review it is an empty project's blank page, which is saved at its first edit."""
        self.source = source
        """The document whose text is shown: in a group one of its members, and else `id`."""
        self.record: Review | None = None
        """A group's has spans in all of its documents."""
        self.review: Review | None = None
        """The record with the source's text, and with only the spans that count into it."""
        if review:
            self.set_record(review)
        self.original = original or documents.Document("", "")
        """As it was read, without the file's bytes."""
        self.buffer = Buffer(self.review.text if self.review else "")
        self.outcome: FillOutcome | None = None
        self.response: Response | None = None
        """The result as last validated, which lags a little behind the review."""

    def set_record(self, record: Review) -> None:
        if record is not self.record:
            self.source = self.source or record.document
            self.record = record
            self.review = record.seen_in(self.source) if record.sources else record

    @property
    def sources(self) -> dict[int, str]:
        """A group's documents and their names. It is empty for a single document."""
        found = self.record.sources if self.record else {}
        return {review.document: name for name, review in found.items()}

    @property
    def source_review(self) -> Review | None:
        """What the document on screen says by itself."""
        name = self.sources.get(self.source)
        return self.record.sources[name] if self.record and name else self.record

    def in_source(self, pointer: str | None) -> str | None:
        """A field's pointer in the document on screen, where a group's row has another number."""
        if self.record is None or pointer is None or pointer not in self.record.entries:
            return None
        places = self.record.places(pointer)
        return next((at for review, at in places if review.document == self.source), None)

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
        return review.origin if (review := self.source_review) else ""

    @property
    def text(self) -> str:
        return self.buffer.text

    @property
    def title(self) -> str:
        if self.record and self.sources and self.name == self.record.documents[0].name:
            return f"{self.name or 'Untitled'} and {len(self.sources) - 1:,} more"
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
