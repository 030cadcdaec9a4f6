"""The columns of a table that has no rules, which take shape as its rows are added."""

from itertools import pairwise

from deg.documents.layout.phrases import Phrase, Row
from deg.documents.layout.printed_table import Extent, is_value, overlapping


class TableColumns:
    def __init__(self, extents: list[Extent]) -> None:
        """The first extents are those of row 0, which is mostly the header."""
        self.extents = list(extents)
        self._rows = [{0} for _ in extents]
        self._count = 1

    def under(self, phrase: Phrase) -> list[int]:
        return overlapping(self.extents, phrase.left, phrase.right)

    def nearest(self, phrase: Phrase) -> int:
        distances = [max(a - phrase.right, phrase.left - b) for a, b in self.extents]
        return distances.index(min(distances))

    def fits(self, row: Row) -> bool:
        places = [self.under(phrase) for phrase in row]
        aligned = len({place[0] for place in places if len(place) == 1})
        if aligned >= 2 and aligned * 2 >= len(row):
            return True
        if self._count == 1 and len(row) >= len(self.extents):
            # A header that is set left need not touch figures that are set right.
            touched = [at for place in places for at in place]
            return all(len(place) < 2 for place in places) and len(set(touched)) == len(touched)
        return len(row) > 1 and len(places[-1]) < 2 and aligned > 0 and is_value(row[-1].text)

    def add(self, row: Row, is_header: bool) -> None:
        number = 0 if is_header else self._count
        for phrase in row:
            place = self.under(phrase)
            if len(place) == 2 and self._rows[place[0]].isdisjoint(self._rows[place[1]]):
                self._merge(place.pop() - 1)
            if len(place) == 1:
                left, right = self.extents[place[0]]
                self.extents[place[0]] = min(left, phrase.left), max(right, phrase.right)
                self._rows[place[0]].add(number)
            elif not place and (is_header or len(row) > 1):
                at = sum(left < phrase.left for left, _ in self.extents)
                self.extents.insert(at, (phrase.left, phrase.right))
                self._rows.insert(at, {number})
        self._count += not is_header

    def settle(self) -> None:
        """A column with no header joins a neighbour that it never shares a row with."""
        at = 0
        while at < len(self.extents):
            sides = [
                side
                for side in (at - 1, at + 1)
                if 0 not in self._rows[at] and 0 <= side < len(self._rows)
                if self._rows[side].isdisjoint(self._rows[at])
            ]
            if not sides:
                at += 1
                continue
            # A header with nothing under it has the first claim.
            side = min(sides, key=lambda side: (self._rows[side] != {0}, self._gap(side, at)))
            if all(self._rows[each] == {0} for each in sides):
                side = sides[0]
            at = min(side, at)
            self._merge(at)

    def _gap(self, a: int, b: int) -> float:
        return self.extents[max(a, b)][0] - self.extents[min(a, b)][1]

    def _merge(self, at: int) -> None:
        self.extents[at] = self.extents[at][0], self.extents.pop(at + 1)[1]
        self._rows[at] |= self._rows.pop(at + 1)


def cut_at(extents: list[Extent], row: Row) -> Row:
    """Cells that are hardly a space apart were taken for one phrase."""
    if len(row) < 2:
        return row
    return [part for phrase in row for part in _parts(extents, phrase)]


def _parts(extents: list[Extent], phrase: Phrase) -> list[Phrase]:
    if len(phrase.pieces) < 2 or len(overlapping(extents, phrase.left, phrase.right)) < 2:
        return [phrase]
    pieces = sorted(phrase.pieces, key=lambda piece: piece.left)
    places = [overlapping(extents, piece.left, piece.right) for piece in pieces]
    if any(len(place) > 1 for place in places):
        return [phrase]
    placed = [(at, place[0]) for at, place in enumerate(places) if place]
    cuts = [0]
    for (a, left), (b, right) in pairwise(placed):
        if left == right:
            continue
        edges = extents[left][1], extents[right][0]
        offset, cut = min(
            (min(abs(pieces[at - 1].right - edges[0]), abs(pieces[at].left - edges[1])), at)
            for at in range(a + 1, b + 1)
        )
        if offset > 0.25 * phrase.size:  # then it must end where its column does
            last = pieces[max(at for at, column in placed if column == right)]
            if abs(last.right - extents[right][1]) > 0.25 * phrase.size:
                return [phrase]
            cut = max(range(a + 1, b + 1), key=lambda at: pieces[at].left - pieces[at - 1].right)
        cuts.append(cut)
    return [Phrase(pieces[start:end]) for start, end in pairwise([*cuts, len(pieces)])]
