"""Gives each phrase a character column, as far left as keeps the page's alignment.

The engine cuts cells at two spaces and finds a value's label above it by column, so phrases that
stand under one another start in one column, and those that do not are kept from overlapping.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from deg.documents.layout.phrases import Phrase, Row

Line = list[tuple[int, Phrase]]
"""Phrases, each with the column that it starts in. A blank line has none."""

_GAP = 2
_LOOK_UP = 8
"""Rows searched for the phrase above, past wrapped descriptions and empty cells."""
_LONGEST_CELL = 45


@dataclass(eq=False)
class _Stack:
    """Phrases under one another, with the number of each one's row."""

    members: list[tuple[int, Phrase]] = field(default_factory=list)


def place_on_grid(rows: list[Row]) -> list[Line]:
    lines: list[Line] = []
    rows = [row for block in _blocks(rows) for row in ([], *block)][1:]
    starts = _starts(rows)
    for row in rows:
        line: Line = []
        free = 0
        for phrase in row:
            line.append((max(free, starts[phrase]), phrase))
            free = line[-1][0] + len(phrase.text) + _GAP
        lines.append(line)
    return lines


def _leading(above: Row, below: Row) -> float:
    """The white space between two rows, in ems."""
    bottom = max(phrase.middle + phrase.size / 2 for phrase in above)
    top = min(phrase.middle - phrase.size / 2 for phrase in below)
    return (top - bottom) / min(above[0].size, below[0].size)


def _blocks(rows: list[Row]) -> Iterator[list[Row]]:
    """Rows between blank lines. A blank line would end a table, however airy its rows are."""
    leadings = [_leading(above, below) for above, below in pairwise(rows)]
    clear = sorted(leading for leading in leadings if leading > -0.2)
    usual = min(clear[len(clear) // 4], 1.4) if len(clear) >= 4 else 0.3
    block = rows[:1]
    for leading, row in zip(leadings, rows[1:], strict=True):
        is_apart = leading > max(0.85, usual + 0.55)
        if is_apart and not (leading < (5 if len(row) > 2 else 3) and _continues(block, row)):
            yield block
            block = []
        block.append(row)
    yield block


def _continues(block: list[Row], row: Row) -> bool:
    for back, above in enumerate(reversed(block[-4:])):
        pairs = [over for phrase in row if (over := _over(phrase, row, above))]
        if back == 0 and pairs and all(over.text.endswith(":") for over in pairs):
            return not any(":" in phrase.text for phrase in row)
        if len(pairs) >= (3 if back else 2) and len(pairs) * 3 >= 2 * max(len(row), len(above)):
            return True
    return False


def _shared(a: Phrase, b: Phrase) -> float:
    return min(a.right, b.right) - max(a.left, b.left)


def _over(phrase: Phrase, row: Row, above: Row) -> Phrase | None:
    """The phrase of a row above that is in the same column."""
    over = [other for other in above if _shared(phrase, other) > 0]
    for other in over:
        if abs(other.left - phrase.left) < 0.6 * phrase.size:
            return other
    if not over and len(row) == len(above) > 2:
        # A header set left over figures set right need not touch them.
        other = above[row.index(phrase)]
        if -_shared(phrase, other) < 4 * phrase.size and all(_shared(p, other) <= 0 for p in row):
            return other
    if len(over) != 1 or max(len(phrase.text), len(over[0].text)) > _LONGEST_CELL:
        return over[0] if len(over) == 1 and len(row) == len(above) > 2 else None
    under = [other for other in row if _shared(other, over[0]) > 0]
    return over[0] if under == [phrase] else None


def _rows_over(rows: list[Row], number: int) -> Iterator[Row]:
    """Nearest first. Only a table's rows line up across a blank line."""
    is_parted = False
    for above in reversed(rows[max(0, number - _LOOK_UP) : number]):
        is_parted = is_parted or not above
        fewer, more = sorted((len(above), len(rows[number])))
        if not is_parted or fewer > max(2, 0.8 * more):
            yield above


def _stacks(rows: list[Row]) -> list[_Stack]:
    stacks: dict[Phrase, _Stack] = {}
    for number, row in enumerate(rows):
        taken: set[_Stack] = set()
        for phrase in row:
            overs = (_over(phrase, row, above) for above in _rows_over(rows, number))
            found = (stacks[over] for over in overs if over and stacks[over] not in taken)
            stack = stacks[phrase] = next(found, None) or _Stack()
            stack.members.append((number, phrase))
            taken.add(stack)
    return list(dict.fromkeys(stacks.values()))


def _starts(rows: list[Row]) -> dict[Phrase, int]:
    def place(stack: _Stack) -> float:
        return sorted(phrase.left for _, phrase in stack.members)[len(stack.members) // 2]

    starts: dict[Phrase, int] = {}
    for stack in sorted(_stacks(rows), key=place):
        start = max(
            (
                starts[other] + len(other.text) + _GAP
                for number, phrase in stack.members
                for row in rows[max(0, number - 1) : number + 2]
                for other in row
                if other in starts and other.right <= phrase.left + 0.3 * phrase.size
            ),
            default=0,
        )
        starts |= {phrase: start for _, phrase in stack.members}
    return starts
