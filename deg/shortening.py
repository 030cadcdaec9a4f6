"""Cutting a text short, so that it is seen to be cut and is never taken for another."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from os.path import commonprefix

_ELLIPSIS = "…"
_WIDEST = 2_000
"""Characters. No line has room for more, so longer texts are not measured."""


def shortened(text: str, fits: Callable[[str], bool], others: Iterable[str] = ()) -> str:
    """As much as fits, with an ellipsis for each part that is left out.

    That is its start. If one of the `others` starts in the same way, it is also the places where
    they first differ. `others` is read only if the text has to be cut.
    """
    if len(text) <= _WIDEST and fits(text):
        return text
    start = _widest(text, [0], fits)
    rivals = (other for other in others if other != text)
    shared = {len(commonprefix((text, other))) for other in rivals}  # noqa: RUF071 - not paths
    if max(shared, default=-1) < len(start) - 1:
        return start
    places = sorted({0, *(min(place, len(text) - 1) for place in shared)})
    while places[1:] and not fits(_around(text, places, 0)):
        del places[0]
    return _widest(text, places, fits)


def cut(text: str, limit: int, others: Iterable[str] = ()) -> str:
    """Shortened to a number of characters."""
    return shortened(text, lambda words: len(words) <= limit, others)


def _widest(text: str, places: Sequence[int], fits: Callable[[str], bool]) -> str:
    reaches = range(min(len(text), _WIDEST))
    fitting = bisect_left(reaches, True, key=lambda reach: not fits(_around(text, places, reach)))
    return _around(text, places, fitting - 1) if fitting else _ELLIPSIS


def _around(text: str, places: Sequence[int], reach: int) -> str:
    """The characters within `reach` of any of the places, which are in order."""
    words, end = "", 0
    for place in places:
        start = place - reach if place - reach > end + 1 else end
        words += _ELLIPSIS * (start > end) + text[start : place + reach + 1]
        end = place + reach + 1
    return words + _ELLIPSIS * (end < len(text))
