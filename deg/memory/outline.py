"""A text as tokens and lines, in the terms in which two documents' layouts are compared."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cached_property, lru_cache
from hashlib import blake2b
from itertools import groupby, pairwise

import regex

from deg.parsers.delimited import separators
from deg.spans import Span

Keys = tuple[int, ...]
"""Tokens as they are compared and stored: a word is a short salted hash, and numbers are alike."""

NUMBER, HIDDEN, _MORE_WORDS, _MORE_NUMBERS, _FIRST_WORD = range(5)
_WORD_BITS = 12
"""So few that hundreds of words share each hash, and a document cannot be read back from them."""
_PAIR_BITS = 15
_LABEL_LENGTH, _CELL_OPENING = 6, 3
_HEAD, _TAIL = 300, 150
"""The tokens at each end of a document by which its layout is recognised."""
_TAB_WIDTH = 1_000

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_TOKEN = regex.compile(
    rf"(?V1)\d+(?:[.,]\d+)*|[{_UNSPACED}☐☑☒✓✔]|[[\p{{L}}\p{{M}}]--[{_UNSPACED}]]+"
)
_NEWLINE = regex.compile(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")
_GAP = regex.compile(r'\s\s|[\t|│]|"\s*,\s*"|^[^\s"]*,\s*"')
_COLON = regex.compile(r"[:：=]")
_OPENS_WITH_LABEL = regex.compile(r"\s*(?:[-*•]\s|\d+[.)]\s|(?:\S+ ){0,3}\S+ ?[:：])")
_LOWER_WORD = regex.compile(r"(?<!\S)\p{Ll}{2}")


class Break(IntEnum):
    """What stands between two tokens. The numbers are stored."""

    NONE = 0
    SPACE = 1
    CELL = 2
    LINE = 3
    PARAGRAPH = 4


@lru_cache(maxsize=65_536)
def short_hash(salt: str, text: str, bits: int = _WORD_BITS) -> int:
    data = f"{salt}\0{text}".encode(errors="surrogatepass")
    return _FIRST_WORD + int.from_bytes(blake2b(data, digest_size=4).digest()) % (1 << bits)


def count_words(keys: Iterable[int]) -> int:
    return sum(key >= _FIRST_WORD for key in keys)


def _break(between: str) -> Break:
    if lines := len(_NEWLINE.findall(between)):
        return Break.LINE if lines == 1 else Break.PARAGRAPH
    if _GAP.search(between):
        return Break.CELL
    return Break.SPACE if any(map(str.isspace, between)) else Break.NONE


_short_break = lru_cache(maxsize=4_096)(_break)


class Outline:
    """A token is a word or a number. A line has at least one, and a wrapped sentence is one line.

    The words of the `private` spans are `HIDDEN`, and so are the same names elsewhere.
    """

    def __init__(self, text: str, salt: str, private: Iterable[Span] = ()) -> None:
        cuts = pairwise([-1, *separators(text, ","), len(text)])
        text = "|".join(text[after + 1 : before] for after, before in cuts)
        self.text, self.salt = text, salt
        """The text has a bar in place of each comma between CSV fields."""
        self.spans: list[Span] = [match.span() for match in _TOKEN.finditer(text)]
        self.words = [text[start:end] for start, end in self.spans]
        self.keys = [
            NUMBER if word[0].isdigit() else short_hash(salt, word.casefold())
            for word in self.words
        ]
        self.breaks = [*self._breaks()]
        """Before each token, and after the last."""
        starts = [at for at, kind in enumerate(self.breaks) if kind >= Break.LINE]
        self.lines = [range(start, end) for start, end in pairwise(starts)]
        self._hide(private)

    def _breaks(self) -> Iterator[Break]:
        yield Break.PARAGRAPH
        line_start = 0
        for (_, end), (start, _) in pairwise(self.spans):
            between = self.text[end:start]
            kind = _short_break(between) if len(between) < 80 else _break(between)
            if kind >= Break.LINE:
                newline = _NEWLINE.search(self.text, end)
                assert newline is not None
                if kind is Break.LINE and self._wraps(line_start, newline.span()):
                    kind = Break.SPACE
                line_start = newline.end()
            yield kind
        if self.spans:
            yield Break.PARAGRAPH

    def _wraps(self, start: int, newline: Span) -> bool:
        line = self.text[start : newline[0]].strip()
        if len(line) < 45 or len(_LOWER_WORD.findall(line)) < 4 or _GAP.search(line):
            return False
        following = self.text[newline[1] : newline[1] + 80].splitlines()[0]
        is_open = line[-1] not in ".:!?" and not _GAP.search(following.strip())
        return is_open and not _OPENS_WITH_LABEL.match(following)

    def _hide(self, private: Iterable[Span]) -> None:
        inside = {at for span in private for at in self.tokens_in(span) if self.keys[at]}
        names = {self.words[at].casefold() for at in inside}
        for cell in self.cells() if inside else ():
            label = cell[: self._label_length(cell)]
            for at in cell:
                word = self.words[at]
                is_name = word.casefold() in names and not word.islower() and at not in label
                if at in inside or is_name:
                    self.keys[at] = HIDDEN

    def before(self, at: int) -> str:
        """The text between a token and the one before it."""
        end = self.spans[at][0] if at < len(self.spans) else len(self.text)
        return self.text[self.spans[at - 1][1] if at else 0 : end]

    def tokens_in(self, span: Span) -> range:
        first = bisect_right(self.spans, span[0], key=lambda each: each[1])
        return range(first, bisect_left(self.spans, span[1], key=lambda each: each[0]))

    def span_of(self, tokens: range) -> Span:
        return self.spans[tokens[0]][0], self.spans[tokens[-1]][1]

    def keys_of(self, tokens: range) -> Keys:
        return tuple(self.keys[tokens.start : tokens.stop])

    def line_of(self, at: int) -> int:
        return bisect_right(self.lines, at, key=lambda line: line.start) - 1

    def cells(self, line: int | None = None) -> list[range]:
        tokens = range(len(self.keys)) if line is None else self.lines[line]
        starts = [at for at in tokens if self.breaks[at] >= Break.CELL]
        return [range(start, end) for start, end in pairwise([*starts, tokens.stop])]

    def shape(self, tokens: range) -> Keys:
        """Each word's length, and each number's negated."""
        return tuple(len(self.words[at]) * (1 if self.keys[at] else -1) for at in tokens)

    def label(self, at: int) -> Keys:
        """What leads up to a token in its cell, or else the cell to its left."""
        first = at
        while first > at - _LABEL_LENGTH and self.breaks[first] < Break.LINE:
            if first < at and (self.breaks[first] is Break.CELL or self.keys[first] == HIDDEN):
                break
            first -= 1
        return self.keys_of(range(first, at))

    def heading(self, at: int) -> Keys:
        """The opening of the cell above the one that starts here, unless it is a number."""
        line = self.line_of(at)
        if self.breaks[at] < Break.CELL or not line:
            return ()
        own = next(cell for cell in self.cells(line) if cell.start == at)
        left, right = self._extent(own)
        for cell in self.cells(line - 1):
            start, end = self._extent(cell)
            if start <= right and left <= end and self.keys[cell.start] != NUMBER:
                return self.keys_of(cell[:_LABEL_LENGTH])
        return ()

    def column(self, at: int) -> Keys:
        """The number of a token's cell in its line, how many the line has, and its left edge."""
        cells = self.cells(self.line_of(at))
        number = next(number for number, cell in enumerate(cells) if at in cell)
        return number, len(cells), self._extent(cells[number])[0]

    def _extent(self, cell: range) -> tuple[int, int]:
        """Across the line, in characters. A tab or a bar moves on to the next column."""
        start, end = self.span_of(cell)
        lead = _NEWLINE.split(self.text[max(start - 2_000, 0) : start])[-1]
        if columns := sum(map(lead.count, "\t|│")):
            return columns * _TAB_WIDTH, columns * _TAB_WIDTH
        return len(lead), len(lead) + end - start

    def _label_length(self, cell: range) -> int:
        """How many of its tokens stand before a colon; 0 if it does not open with a label."""
        for length, at in enumerate(cell[:_LABEL_LENGTH], 1):
            is_clock = self.keys[at] == NUMBER and self.breaks[at + 1] is Break.NONE
            if _COLON.search(self.before(at + 1)[:4]) and not is_clock:
                return length
        return 0

    @cached_property
    def signatures(self) -> list[Keys]:
        """For each line, its cells' labels or first words, and the kind of what follows them."""
        return [
            tuple(key for cell in self.cells(line) for key in self._opening(cell))
            for line in range(len(self.lines))
        ]

    def _opening(self, cell: range) -> Keys:
        length = self._label_length(cell) or _CELL_OPENING
        rest = self.keys_of(cell[length:])
        more = (_MORE_NUMBERS if NUMBER in rest else _MORE_WORDS,) if rest else ()
        return self.keys_of(cell[:length]) + more

    @cached_property
    def line_shapes(self) -> Keys:
        """They match lines whose words are hidden. 0 for a line too short to be told by shape."""
        shapes = map(self.shape, self.lines)
        return tuple(short_hash(self.salt, str(each)) if each[1:] else 0 for each in shapes)

    @cached_property
    def labelled_lines(self) -> list[int]:
        """Those with a label and a colon, or with a few words and then one number."""

        def is_labelled(line: int) -> bool:
            *words, last = self.keys_of(self.lines[line])
            is_figure = last == NUMBER and 0 < count_words(words) == len(words) <= _CELL_OPENING
            return is_figure or any(map(self._label_length, self.cells(line)))

        return [*filter(is_labelled, range(len(self.lines)))]

    @cached_property
    def positions(self) -> dict[int, list[int]]:
        found = defaultdict[int, list[int]](list)
        for at, key in enumerate(self.keys):
            found[key].append(at)
        return dict(found)

    @cached_property
    def fingerprint(self) -> tuple[frozenset[int], frozenset[int]]:
        """Hashes of neighbouring tokens, and of the cells' openings, outside any table's rows."""
        lines = self.frame
        tokens = [at for line in lines for at in self.lines[line]]
        kept = {*tokens[:_HEAD], *tokens[-_TAIL:]}
        keys, breaks = self.keys, self.breaks
        pairs = ((keys[at - 1] if breaks[at] < Break.LINE else NUMBER, keys[at]) for at in kept)
        cells = (cell for line in lines for cell in self.cells(line) if cell.start in kept)
        openings = (self.keys_of(cell[: min(self._label_length(cell) or 2, 2)]) for cell in cells)
        return self._hashed(pairs), self._hashed(openings)

    def _hashed(self, groups: Iterable[Keys]) -> frozenset[int]:
        telling = (each for each in groups if HIDDEN not in each and count_words(each))
        return frozenset(short_hash(self.salt, str(each), _PAIR_BITS) for each in telling)

    @cached_property
    def frame(self) -> list[int]:
        """The lines that are not rows: those are several, and have words and numbers alike."""
        patterns = [
            tuple(kind for kind, _ in groupby(map(bool, self.keys_of(line)))) for line in self.lines
        ]
        counts = Counter(patterns)
        return [
            number
            for number, (line, pattern) in enumerate(zip(self.lines, patterns, strict=True))
            if counts[pattern] < 3
            or self.keys_of(line).count(NUMBER) < 2
            or self._label_length(line)
        ]
