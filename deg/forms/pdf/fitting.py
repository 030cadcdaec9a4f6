"""Making a text fit a field's length limit, or several boxes, without losing any of it."""

import re
import unicodedata
from itertools import accumulate

from deg.forms.pdf.appearance import DoesNotFit
from deg.schema.values import is_number
from deg.wording import counted

_SEPARATORS = re.compile(r"[-–\s./():]+")


def printable(text: str) -> str:
    """With plain spaces and line ends, and no control characters."""
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", text).splitlines())
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\xad\ud800-\udfff]", "", "\n".join(lines)).strip()


def without_separators(text: str, limit: int, prefix: str, value: object) -> str:
    """An identifier or a date is the same without them. A name or an amount is not."""
    bare = _SEPARATORS.sub("", text).removeprefix(_SEPARATORS.sub("", prefix))
    is_code = re.search(r"\d", text) and not re.search(r"[^\W\dA-Z]", text)
    is_decimal = is_number(value) or re.fullmatch(r"-?[\d,]+(?:\.\d+)?", text)
    if is_code and not is_decimal and len(bare) == limit:
        return bare
    raise DoesNotFit(f"It has {counted(len(text), 'character')}, and the form takes {limit}.")


def divided(text: str, limits: list[int | None]) -> list[str]:
    """At its own separators, or by each box's length. It is never grouped anew against them."""
    pieces = [piece for piece in _SEPARATORS.split(text) if piece]
    if len(pieces) == len(limits) and all(
        len(piece) <= (limit or len(piece)) for piece, limit in zip(pieces, limits, strict=True)
    ):
        return pieces
    bare, sizes = "".join(pieces), [limit or 0 for limit in limits]
    if set(sizes) == {1} and len(bare) <= len(sizes):
        return list((text if len(text) <= len(sizes) else bare).ljust(len(sizes)))
    ends, own_ends = list(accumulate(sizes)), set(accumulate(map(len, pieces)))
    is_grouped_alike = own_ends <= set(ends) or own_ends >= set(ends)
    if not all(sizes) or len(bare) != ends[-1] or not is_grouped_alike:
        raise DoesNotFit(f"It cannot be divided among the form's {len(limits)} boxes.")
    return [bare[end - size : end] for size, end in zip(sizes, ends, strict=True)]
