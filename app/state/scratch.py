"""Examples and blank pages. Until the user changes one, it is dropped for real documents."""

from collections.abc import Iterator
from contextlib import suppress

from deg.project import NoSuchDocument, Project, Review

from .examples import example_with_text
from .outcome import is_annotated

_SCRATCH = "scratch"


def note_if_scratch(project: Project, document: int, text: str) -> None:
    if _is_scratch(text):
        project.remember(_SCRATCH, [*project.recall(_SCRATCH, []), document])


def untouched(project: Project) -> list[int]:
    """The scratch documents that the user has not changed, removed ones included."""
    return [
        review.document
        for review in _reviews(project)
        if _is_scratch(review.text) and not review.name and not is_annotated(review)
    ]


def opened_examples(project: Project) -> list[int]:
    """Those that were corrected or removed too."""
    return [review.document for review in _reviews(project) if example_with_text(review.text)]


def _reviews(project: Project) -> Iterator[Review]:
    for document in project.recall(_SCRATCH, []):
        with suppress(NoSuchDocument):
            yield project.review(document)


def _is_scratch(text: str) -> bool:
    return not text.strip() or example_with_text(text) is not None
