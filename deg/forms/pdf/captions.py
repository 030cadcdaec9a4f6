"""Finding the printed label and the heading of each control on a page."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median

from deg.documents.geometry import Box
from deg.documents.layout.phrases import Piece, rows_of
from deg.forms.labels import NUMBERING, unnumbered, words_of
from deg.forms.pdf.controls import Control, ControlKind
from deg.forms.pdf.geometry import Rect
from deg.forms.pdf.pages import TICK_BOXES, Word
from deg.forms.value_types import without_format_hints

_FURTHEST = 45.0
"""The cost from which a phrase is no label. A cost is roughly a gap in points."""
_SLACK = 4.0
"""How far a label may reach into its control."""
_PREFIX = re.compile(r"[A-Z]{1,3} ?-|[$£€]")
_UNITS = re.compile(r"(?i)(?:(?:month|day|year|mm|dd|yy|yyyy)\W*)+")
_PART = re.compile(r"(?i)(?:part|section|step) (?:\d+|[IVX]+|[A-Z])\b")


@dataclass(eq=False)
class Phrase:
    text: str
    rect: Rect
    size: float
    is_taken: bool = False

    @property
    def is_label(self) -> bool:
        bare = unnumbered(without_format_hints(self.text))
        is_hint = (
            _UNITS.fullmatch(self.text) or _PREFIX.fullmatch(self.text) or bare in ("or", "and")
        )
        return sum(map(str.isalpha, bare)) > 1 and not is_hint


class PrintedPage:
    def __init__(self, words: list[Word], controls: Sequence[Control]) -> None:
        self._controls = controls
        self._leaders = [word.rect for word in words if word.is_leader]
        ticks = [each.rect for each in controls if each.kind is ControlKind.TICK]
        text = [
            beside
            for word in words
            if not word.is_leader and word.text not in TICK_BOXES
            if (beside := _beside_ticks(word, ticks))
        ]
        self._phrases = list(_phrases(text, controls))
        self._labels = [phrase for phrase in self._phrases if phrase.is_label]

    def label_controls(self) -> None:
        """The nearest pairs are settled first, and a phrase labels one blank at most."""
        ticks = [each for each in self._controls if each.kind is ControlKind.TICK]
        blanks = [each for each in self._controls if each.kind is not ControlKind.TICK]
        options = {phrase: tick for tick, phrase in self._assign(ticks, shared=()).items()}
        for blank, phrase in self._assign(blanks, shared=options).items():
            blank.follows = options.get(phrase)
        for phrase in self._phrases:
            if not phrase.is_label:
                _add_hint(phrase, blanks)
        for blank in blanks:
            blank.prefix = self._prefix(blank.rect)
        headings = self._headings()
        for control in self._controls:
            control.heading = _heading_of(control.rect, headings)

    def question_of(self, first: Rect) -> str:
        """What is printed before the first of a group of ticks."""
        costs = [
            (cost, at)
            for at, phrase in enumerate(self._labels)
            if not phrase.is_taken
            for cost in (self._left_cost(first, phrase), self._question_cost(first, phrase))
            if cost < _FURTHEST
        ]
        return self._paragraph(self._labels[min(costs)[1]]) if costs else ""

    def header_of(self, cell: Rect) -> str:
        """The lines that are printed over the top cell of a column."""
        over = [
            phrase
            for phrase in self._phrases
            if phrase.rect.y < cell.top
            and cell.shared_width(phrase.rect) > 0.7 * phrase.rect.width
            and self._is_clear(phrase.rect, cell)
        ]
        lines: list[Phrase] = []
        for phrase in sorted(over, key=lambda each: -each.rect.y):
            gap = (lines[0].rect if lines else cell).top - phrase.rect.bottom
            if gap < (0.3 * phrase.size if lines else 30) and not (
                lines and phrase.size > 1.15 * lines[0].size
            ):
                lines.insert(0, phrase)
        return " ".join(line.text for line in lines)

    def title_of(self, cell: Rect) -> str:
        """What is printed before the first cell of a row."""
        before = [each for each in self._labels if self._left_cost(cell, each) < _FURTHEST]
        return max(before, key=lambda each: each.rect.right).text if before else ""

    def _assign(self, controls: list[Control], shared: Container[Phrase]) -> dict[Control, Phrase]:
        """A phrase in `shared` may also label the blank after it, as in `☐ Other ____`."""
        pairs = [
            (cost, index, at)
            for index, control in enumerate(controls)
            for at, phrase in enumerate(self._labels)
            if abs(phrase.rect.y - control.rect.y) < control.rect.height / 2 + 2 * _FURTHEST
            and (cost := self._cost(control, phrase, phrase in shared)) < _FURTHEST
        ]
        chosen: dict[Control, Phrase] = {}
        for _, index, at in sorted(pairs):
            control, phrase = controls[index], self._labels[at]
            if control not in chosen and phrase not in chosen.values():
                chosen[control], phrase.is_taken = phrase, True
        for control, phrase in chosen.items():
            is_option = control.kind is ControlKind.TICK and phrase.rect.x > control.rect.x
            is_alone = is_option or phrase in shared or phrase.rect.y > control.rect.bottom
            control.caption = phrase.text if is_alone else self._paragraph(phrase)
            if is_option:
                control.caption += self._continuation(phrase)
        return chosen

    def _cost(self, control: Control, phrase: Phrase, is_shared: bool) -> float:
        rect, own = control.rect, phrase.rect
        if is_shared:
            return self._left_cost(rect, phrase)
        if control.kind is ControlKind.TICK:
            gap = own.left - rect.right
            if rect.is_level_with(own) and -_SLACK < gap < 25 and self._is_clear(rect, own):
                return gap / 5 + abs(own.y - rect.y) / 5
            is_over = -2 < rect.top - own.bottom < 8 and own.left < rect.x < own.right
            return min(self._left_cost(rect, phrase) + 6, 12 if is_over and own.width < 60 else 99)
        return min(self._left_cost(rect, phrase), self._vertical_cost(rect, phrase))

    def _left_cost(self, rect: Rect, phrase: Phrase) -> float:
        own = phrase.rect
        is_before = own.right < rect.left + 2 * _SLACK and own.left < rect.left
        if not (is_before and rect.is_level_with(own) and self._is_clear(own, rect)):
            return _FURTHEST
        level = (each.rect for each in self._labels if each.rect.is_level_with(own))
        if any(own.right < other.x < rect.left for other in level):
            return _FURTHEST
        is_prose = len(phrase.text.split()) > 6 and self._line_under(phrase) is not None
        leaders = [x.right for x in self._leaders if x.is_level_with(own) and x.x < rect.left]
        gap = max(rect.left - max([own.right, *leaders]), 0)
        if is_prose and gap > 10:  # a paragraph in the next column
            return _FURTHEST
        return gap * (0.06 if phrase.text.endswith(":") else 0.2) + 5 * (rect.height > 30)

    def _vertical_cost(self, rect: Rect, phrase: Phrase) -> float:
        """For a label above a blank, inside its top, or in small print under it."""
        own = phrase.rect
        if rect.shared_width(own) < 0.5 * min(own.width, rect.width):
            is_wrapped = own.left > rect.right and -_SLACK < rect.top - own.bottom < 6
            return _FURTHEST - 10 if is_wrapped and phrase.text.endswith(":") else _FURTHEST
        offset = min(abs(own.left - rect.left), abs(own.x - rect.x), 60) * 0.15
        if own.y < rect.top + min(rect.height / 2, 12):
            gap = max(rect.top - own.bottom, 0)
            return 2 + gap + offset if gap < 30 and self._is_clear(own, rect) else _FURTHEST
        gap = own.top - rect.bottom
        is_caption = -_SLACK < gap < 8 and own.width < rect.width + 10 and phrase.text[-1] != ":"
        is_short = len(phrase.text.split()) <= 8 and not NUMBERING.match(phrase.text)
        return 6 + max(gap, 0) + offset if is_caption and is_short else _FURTHEST

    def _question_cost(self, rect: Rect, phrase: Phrase) -> float:
        own = phrase.rect
        if own.y > rect.top or own.left > rect.right + 20 or own.right < rect.left - 20:
            return _FURTHEST
        return 4 + rect.top - own.bottom if self._is_clear(own, rect) else _FURTHEST

    def _is_clear(self, a: Rect, b: Rect) -> bool:
        """Whether no control stands between the two."""
        others = (each.rect for each in self._controls if each.rect not in (a, b))
        if a.is_level_with(b) and a.shared_width(b) < 3 * _SLACK:
            return not any(
                a.x < r.x and r.right < b.left + 3 and r.is_level_with(a) for r in others
            )
        return not any(a.y < r.y < b.top and r.shared_width(b) > 2 for r in others)

    def _paragraph(self, last: Phrase) -> str:
        """The phrase with the lines that lead up to it."""
        lines = [last]
        while len(lines) < 6 and not NUMBERING.match(lines[0].text):
            above = next((each for each in self._labels if _runs_on(each, lines[0])), None)
            if above is None or above.is_taken:
                break
            lines.insert(0, above)
        for line in lines:
            line.is_taken = True
        return " ".join(line.text for line in lines)

    def _line_under(self, phrase: Phrase) -> Phrase | None:
        return next((each for each in self._labels if _runs_on(phrase, each)), None)

    def _continuation(self, first: Phrase) -> str:
        below = self._line_under(first)
        if below is None or below.is_taken or not below.text[0].islower():
            return ""
        below.is_taken = True
        return f" {below.text}"

    def _prefix(self, rect: Rect) -> str:
        for phrase in self._phrases:
            if rect.is_level_with(phrase.rect) and -12 < rect.left - phrase.rect.right < 10:
                last = phrase.text.split()[-1]
                if _PREFIX.fullmatch(last):
                    return last
        return ""

    def _headings(self) -> list[Phrase]:
        sizes = [phrase.size for phrase in self._labels if phrase.is_taken]
        usual = median(sizes) if sizes else 10.0
        return [
            phrase
            for phrase in self._labels
            if not phrase.is_taken
            and not phrase.text[0].islower()
            and not phrase.text.endswith((".", ",", "?"))
            and len(words_of(phrase.text)) <= 10
            and phrase.size < 1.7 * usual
            and (phrase.size > 1.06 * usual or phrase.text.isupper() or _PART.match(phrase.text))
            and not any(_runs_on(each, phrase) for each in self._labels)
            and not ((second := self._line_under(phrase)) and self._line_under(second))
        ]


def _beside_ticks(word: Word, ticks: list[Rect]) -> Word | None:
    """Without a box that is printed as a character, or that OCR took for a part of the word."""
    for tick in ticks:
        if len(word.text) == 1 and tick.holds_centre_of(word.rect):
            return None
        if word.rect.holds_centre_of(tick) and tick.right + 3 < word.rect.right:
            return replace(word, rect=replace(word.rect, left=tick.right + 1))
    return word


def _add_hint(phrase: Phrase, blanks: list[Control]) -> None:
    """To the nearest blank, if the phrase is under it, over it or just after it."""
    own = phrase.rect

    def distance(rect: Rect) -> float:
        if rect.is_level_with(own) and own.left > rect.right - _SLACK:
            return own.left - rect.right
        is_in_line = rect.left < own.x < rect.right
        return max(own.y - rect.bottom, rect.top - own.y + _SLACK) if is_in_line else _FURTHEST

    nearest = min(blanks, key=lambda each: distance(each.rect), default=None)
    if nearest is not None and distance(nearest.rect) < 16:
        nearest.hint = f"{nearest.hint} {phrase.text}".strip()


def _heading_of(rect: Rect, headings: list[Phrase]) -> str:
    """The nearest one above. Of headings side by side, the last that starts before the control."""
    above = [each for each in headings if each.rect.y < rect.top and each.rect.left < rect.right]
    # Two headings side by side start two columns, and the left one's later headings are its own.
    starts = [
        right.rect.left
        for left in above
        for right in above
        if left.rect.is_level_with(right.rect) and right.rect.left - left.rect.right > 60
    ]
    own = [each for each in above if each.rect.right > max(starts, default=0)]
    nearest = max(own, key=lambda each: (round(each.rect.y / 4), each.rect.left), default=None)
    return nearest.text if nearest else ""


def _runs_on(above: Phrase, below: Phrase) -> bool:
    """Whether two lines are of one paragraph."""
    a, b = above.rect, below.rect
    pitch = 1.7 if below.text[0].islower() else 1.5
    if not 0.5 < (b.y - a.y) / below.size < pitch or abs(above.size - below.size) > 1.2:
        return False
    is_aligned = -26 < a.left - b.left < 8 or abs(a.x - b.x) < 3
    is_long = len(above.text.split()) > 5 and a.width > 0.9 * b.width
    is_centred = abs(a.x - b.x) < 3 and abs(a.left - b.left) > 2
    return is_aligned and (is_long or is_centred or not below.text[0].isupper())


def _phrases(words: list[Word], controls: Sequence[Control]) -> Iterator[Phrase]:
    """Cut wherever a control stands. A number that stands before a label is joined to it."""
    by_piece: dict[int, Word] = {}
    pieces = []
    for word in words:
        rect, confidence = word.rect, 1.0 if word.is_recognised else None
        nowhere = Box(rect.page, 0, 0, 0, 0)
        pieces.append(
            Piece(word.text, rect.left, rect.right, rect.y, word.size, nowhere, confidence)
        )
        by_piece[id(pieces[-1])] = word
    for row in rows_of(pieces):
        line = Rect.around(by_piece[id(each.pieces[0])].rect for each in row)
        cuts = [each.rect for each in controls if each.rect.is_level_with(line)]
        groups: list[list[Word]] = []
        for phrase in row:
            for at, word in enumerate(by_piece[id(piece)] for piece in phrase.pieces):
                if groups and _reads_on(groups[-1], word, at > 0, cuts):
                    groups[-1].append(word)
                else:
                    groups.append([word])
        for group in groups:
            size = max(group, key=lambda word: word.rect.width).size
            rect = Rect.around(word.rect for word in group)
            yield Phrase(" ".join(word.text for word in group), rect, size)


def _reads_on(before: list[Word], word: Word, is_near: bool, cuts: list[Rect]) -> bool:
    end, start = before[-1].rect.right, word.rect.left
    is_numbered = len(before) == 1 and NUMBERING.fullmatch(before[0].text) and start - end < 20
    is_cut = any(end - 2 < cut.left and cut.right < start + 2 for cut in cuts)
    return bool(is_near or is_numbered) and not is_cut
