"""Labels that may stand under their values, as the captions of a form's blanks do."""

from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from deg.layout.lines import Line
from deg.layout.structure import Pair

_LONGEST = 40


def find_captions(text: str, lines: Sequence[Line]) -> Iterator[Pair]:
    """In each run of lines that have as many cells. Some of these readings exclude each other."""
    written = (line for line in lines if not line.is_rule)
    runs = groupby(written, key=lambda line: (len(line.cells), ": " in text[slice(*line.span)]))
    for (width, _), group in runs:
        run = [*group]
        are_labels = [all(_is_label(text[slice(*c.span)]) for c in line.cells) for line in run]
        for number in sorted(_caption_lines(are_labels, width)):
            for label, value in zip(run[number].cells, run[number - 1].cells, strict=True):
                yield Pair(label.span, value.span)


def _caption_lines(are_labels: list[bool], width: int) -> set[int]:
    """Every second one, where the run ends in labels or opens in values.

    A form whose labels are above its values has that shape only if its last values are words.
    """
    count, is_label = len(are_labels), are_labels.__getitem__
    found = {*takewhile(is_label, range(count - 1, 0, -2))}
    if width == 1 and is_label(-1):  # The last line may be a footer.
        earlier = range(count - 2, 0, -2)
        found.update(takewhile(lambda n: is_label(n) and not is_label(n - 1), earlier))
    return found if is_label(0) else found | {*takewhile(is_label, range(1, count, 2))}


def _is_label(words: str) -> bool:
    """A colon says that the value follows. A label may be numbered, but is mostly letters."""
    is_worded = sum(map(str.isalpha, words)) > 2 * sum(map(str.isdigit, words))
    return is_worded and len(words) <= _LONGEST and ":" not in words
