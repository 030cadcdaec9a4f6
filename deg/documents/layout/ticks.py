"""Finds the option and the question of each check box or radio button."""

from collections.abc import Iterator

from deg.documents.layout.entries import Field, Tick, first_sentence
from deg.documents.layout.neighbours import Neighbours
from deg.documents.layout.phrases import EMPTY_BOXES, Phrase, Piece

_REACH = 2.0
"""Ems between a box and its words."""


def ticks_of(boxes: list[Field], neighbours: Neighbours) -> Iterator[tuple[Field, Tick]]:
    """Of those that have words beside them."""
    asked: list[tuple[Field, list[Piece]]] = []
    options: set[Phrase] = set()
    done: set[Field] = set()
    for first in sorted(boxes, key=lambda box: box.top):
        row = [box for box in neighbours.fields_beside(first) if box.is_tick and box not in done]
        done.update(row)
        if not row or not (neighbours.beside(row[-1], -1) or neighbours.beside(row[0], 1)):
            continue
        question: list[Piece] = []
        side = -1 if _words_lead(row, neighbours) else 1
        for box in row:
            found = neighbours.beside(box, side)
            if found is None or found.gap > (_REACH if side > 0 or len(row) > 1 else 8):
                continue
            listed = _question_listed(box, asked)
            if side > 0:
                option = first_sentence(neighbours.following(found.phrase))
                own = _question_beside(box, neighbours, options, is_listed=bool(listed))
            else:
                own, option = _question_and_option(neighbours.paragraph(found.phrase))
            options.add(found.phrase)
            is_next = bool(asked) and asked[-1][0] in row
            if own or not is_next or box.left - asked[-1][0].right > 25 * found.phrase.size:
                question = own or _question_above(box, neighbours, options, listed)
            asked.append((box, question))
            yield box, Tick(question, option, box.pieces[0].text not in EMPTY_BOXES)


def _words_lead(row: list[Field], neighbours: Neighbours) -> bool:
    """As in "Yes ☒  No ☐", where nothing follows the last box closely."""
    after = neighbours.beside(row[-1], 1)
    return after is None or after.gap > _REACH


def _question_and_option(lines: list[Phrase]) -> tuple[list[Piece], list[Piece]]:
    pieces = [piece for line in lines for piece in line.pieces]
    ends = [at for at, piece in enumerate(pieces[:-1], 1) if piece.text[-1] in ".?:"]
    cut = ends[-1] if ends else 0
    return pieces[:cut], pieces[cut:]


def _question_beside(
    box: Field, neighbours: Neighbours, options: set[Phrase], is_listed: bool
) -> list[Piece]:
    found = neighbours.beside(box, -1)
    if found is None or found.phrase in options:
        return []
    text = found.phrase.text
    has_options = sum(each.is_tick for each in neighbours.fields_beside(box)) > 1
    is_name = found.gap < (25 if has_options else 4) and not text[0].islower()
    if text.endswith(("?", ":")) or (is_name and (has_options or not is_listed)):
        return first_sentence(neighbours.paragraph(found.phrase))
    return []


def _question_listed(box: Field, asked: list[tuple[Field, list[Piece]]]) -> list[Piece]:
    """That of the box just above it."""
    size = box.bottom - box.top
    for other, question in reversed(asked):
        if abs(other.left - box.left) < size and box.top - other.bottom < 2.5 * size:
            return question
    return []


def _question_above(
    box: Field, neighbours: Neighbours, options: set[Phrase], listed: list[Piece]
) -> list[Piece]:
    size = box.bottom - box.top
    found = neighbours.above(Field(box.left - size, box.top, box.right + 4 * size, box.bottom, []))
    if found is None or found.phrase in options:
        return listed
    is_asked = found.phrase.text.endswith(("?", ":"))
    if is_asked or found.phrase.left < box.right:
        return first_sentence(neighbours.paragraph(found.phrase))
    return listed
