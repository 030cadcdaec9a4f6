"""Mends the words that a line's end broke, by bringing the second half up to the first."""

import re
from collections.abc import Iterable
from dataclasses import replace

from deg.documents.layout.phrases import Phrase, Piece, Row, is_wordy

_BROKEN = re.compile(r".*[^\W_]{2}[-‐]")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
# After these, the hyphen stands for a part that follows, as in "pre- and post-war".
_CONJUNCTIONS = re.compile(r"and|or|to|und|oder|bzw\.|sowie|bis|och|og|eller")
# Where the document does not tell, these halves are taken for words of a compound.
_FIRST_WORDS = re.compile(
    r"well|self|non|half|cross|all|full|long|short|high|low|first|second|third|one|two|three|five"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
)
_SECOND_WORDS = re.compile(
    r"based|related|known|free|owned|term|time|party|year|month|day|hour|up|off|to-.*|of-.*|in-.*"
)


class Dehyphenator:
    def __init__(self) -> None:
        self._vocabulary: set[str] = set()

    def learn(self, words: Iterable[str]) -> None:
        """How the document spells a word elsewhere tells whether its hyphen belongs to it."""
        self._vocabulary.update(_WORD.findall(" ".join(words).lower()))

    def rejoin(self, rows: list[Row]) -> list[Row]:
        mended: list[Row] = []
        for row in rows:
            above, below = mended[-1] if mended else [], list(row)
            for at, phrase in enumerate(above):
                if (under := _continuation(phrase, above, row)) is None or under not in below:
                    continue
                *start, head = phrase.pieces
                tail, *rest = under.pieces
                if not self._keeps_hyphen(head.text[:-1], tail.text):
                    head = replace(head, text=head.text[:-1])
                tail = replace(tail, left=head.right, right=head.right, is_continuation=True)
                above[at] = Phrase([*start, head, tail])
                rest = [replace(rest[0], left=under.left), *rest[1:]] if rest else []
                below[below.index(under) : below.index(under) + 1] = [Phrase(rest)] if rest else []
                if not below:  # the row is gone, and the next must not seem set apart by that
                    for each in above:
                        each.middle = under.middle
            if below:
                mended.append(below)
        return mended

    def run_on(self, phrases: list[Phrase]) -> list[Piece]:
        """The words of a cell, from its lines."""
        pieces = list(phrases[0].pieces)
        for phrase in phrases[1:]:
            head, (tail, *rest) = pieces[-1], phrase.pieces
            is_broken = _BROKEN.fullmatch(head.text) and tail.middle > head.middle + head.size / 2
            if is_broken and tail.text[0].isalnum() and not _CONJUNCTIONS.fullmatch(tail.text):
                if not self._keeps_hyphen(head.text[:-1], tail.text):
                    pieces[-1] = replace(head, text=head.text[:-1])
                tail = replace(tail, is_continuation=True)
            pieces += [tail, *rest]
        return pieces

    def _keeps_hyphen(self, head: str, tail: str) -> bool:
        firsts, second = _WORD.findall(head), _WORD.match(tail)
        if second is None or not head[-1].isalpha() or re.search(r"@|\w[./]\w", head + tail):
            return True  # a number, a code or an address
        first, rest = firsts[-1].lower(), second[0].lower()
        if f"{first}-{rest}" in self._vocabulary:
            return True
        if first + rest in self._vocabulary:
            return False
        is_compound = _FIRST_WORDS.fullmatch(first) or _SECOND_WORDS.fullmatch(rest)
        return bool(is_compound) or "-" in head or not (head[-1] + tail[0]).islower()


def _continuation(phrase: Phrase, row: Row, below: Row) -> Phrase | None:
    """The phrase of the next row that starts with the rest of this one's last word."""
    head = phrase.pieces[-1].text
    if phrase.is_field or not _BROKEN.fullmatch(head):
        return None
    under = next((p for p in below if p.right > phrase.left and p.left < phrase.right), None)
    if under is None and len(row) == len(below) == 1:
        under = below[0]
    if under is None or under.is_field or under.middle - phrase.middle > 2.5 * phrase.size:
        return None
    tail = under.pieces[0].text
    if not tail[0].isalnum() or tail.endswith(":") or _CONJUNCTIONS.fullmatch(tail):
        return None
    if head[-2].islower() and tail[0].islower():
        return under
    # Otherwise it may be a minus after an amount or a grade, above an unrelated line.
    is_amount = re.fullmatch(r"\W*\d[\d.,']*[.,]\d+-", head)
    is_prose = is_wordy(phrase.text.split()) and len(below) == 1
    is_wrapped_cell = len(below) < len(row) and not re.fullmatch(r"[\d\W]+|[A-Z]{2}-", head)
    return under if (is_prose or is_wrapped_cell) and not is_amount else None
