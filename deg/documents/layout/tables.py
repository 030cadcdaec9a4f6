"""Text that is fit to be a line, or a cell of a table."""

import re
from collections.abc import Iterable

_SPACE = re.compile(r"[\s\x00-\x1f]+")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # left by a terminal
_FIGURE = re.compile(r"(?:[A-Z]{3} ?|[^\w:]{0,4})\d[\d\s.,'’/:-]*(?:\W{1,3}|\s?[A-Z]{2,3})?")
_UNSEEN = dict.fromkeys(map(ord, "\u200b\u034f\u00ad\ufeff"))


def single_spaced(text: str) -> str:
    """On one line with single spaces, since two would part it into cells."""
    text = _SPACE.sub(" ", _COLOUR.sub("", text).translate(_UNSEEN)).strip()
    return text if text.strip(" \u200c\u200d") else ""  # mailers pad their previews with these


def paragraph_lines(text: str) -> list[str]:
    """Two spaces may follow a sentence, but more are how some people line up columns."""

    def spaced(cell: str) -> str:
        return "  ".join(filter(None, map(single_spaced, cell.replace("\xa0", " ").split("   "))))

    return ["\t".join(filter(None, map(spaced, line.split("\t")))) for line in text.split("\n")]


def joined(lines: Iterable[str]) -> str:
    """With no blank line at either end, nor two together."""
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")
    return text + "\n" if text else ""


def is_figure(text: str) -> bool:
    """A number, an amount, or a date in digits."""
    return _FIGURE.fullmatch(text) is not None
