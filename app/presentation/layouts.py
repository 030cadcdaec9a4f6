"""What the layout memory did to an answer, as lines for the inspector."""

from collections.abc import Callable, Iterator

from deg.api.response import Answer, ArrayAnswer
from deg.project import Review
from deg.wording import counted, percent

from .explanation import ExplanationLine, aside, heading, sentence
from .wording import one_line, told_apart

MODELS_VIEW = "What follows is the model's own view."


def layout_lines(
    review: Review, pointer: str, title: Callable[[int], str]
) -> Iterator[ExplanationLine]:
    """Nothing unless it was used. `title` names a document of the project."""
    stored, entry = review.stored, review.entries[pointer]
    if stored is None or stored.own is None or not (sources := stored.sources_of(entry.key)):
        return
    names = (f"“{one_line(title(n), 40)}”" if n > 0 else "an earlier batch" for n in sources)
    yield heading("Learned from this layout")
    yield sentence(f"This document is laid out like {' and '.join(dict.fromkeys(names))}.")
    key = entry.key
    now, own = ((r.lists if key.is_list else r.answers).get(key) for r in (stored, stored.own))
    if now is not None:
        said = _words(own, now) if own else "no such row"
        spans = (each.span for each in (now, own) if isinstance(each, Answer))
        yield sentence(
            f"The model alone: {said}. With what was checked there: {_words(now, own)}.", *spans
        )
        if now.doubt:
            yield sentence(now.doubt)
    yield aside(MODELS_VIEW)


def _words(found: Answer | ArrayAnswer, other: Answer | ArrayAnswer | None) -> str:
    if isinstance(found, Answer):
        words = told_apart((e.value for e in (found, other) if isinstance(e, Answer)), 60)[0]
    else:
        words = counted(len(found.rows), "row")
    return f"{words} ({percent(found.confidence)})"
