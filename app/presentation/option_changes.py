"""What other options would change in a result. Rows are matched by their ids, never by index."""

from collections.abc import Iterator, Mapping

from deg import pointers
from deg.api.response import Answer, ArrayAnswer, Response
from deg.project import Review
from deg.project.annotations import Key, ids_of
from deg.wording import counted

from .explanation import ExplanationLine, entry, sentence
from .legend import pointer_words
from .wording import told_apart


def same_place(
    pointer: str, ours: Mapping[str, ArrayAnswer], theirs: Mapping[str, ArrayAnswer]
) -> str | None:
    """The pointer of the same row in another result; None if that result lacks the row."""
    here = there = ""
    for key in pointers.split(pointer):
        step = key
        if here in ours and key.isdecimal() and int(key) < len(ours[here].rows):
            wanted = ours[here].rows[int(key)].id
            ids = ids_of(theirs[there].rows) if there in theirs else ()
            if wanted not in ids:
                return None
            step = str(ids.index(wanted))
        here, there = pointers.child(here, key), pointers.child(there, step)
    return there


def change_lines(review: Review, before: Response, after: Response) -> Iterator[ExplanationLine]:
    """Without what the user has checked, which no option changes."""
    old, new = _by_key(before), _by_key(after)
    for pointer, array in review.arrays.items():
        was, now = _array(pointer, review, before), _array(pointer, review, after)
        if was and now and not array.state.is_checked and set(was.rows) != set(now.rows):
            name = pointer_words(pointer, array.array.path)
            moved = sorted(row.anchor for row in set(was.rows) ^ set(now.rows) if row.anchor)
            words = f"{name}: {counted(len(was.rows), 'row')} → {counted(len(now.rows), 'row')}"
            yield entry(words, *moved)
    for pointer, field in review.fields.items():
        one, other = old.get(field.key), new.get(field.key)
        if one and other and not field.state.is_checked and one.value != other.value:
            values = " → ".join(told_apart((one.value, other.value), 40))
            words = f"{pointer_words(pointer, field.leaf.path)}: {values}"
            yield sentence(words, other.span, one.span)


def _array(pointer: str, review: Review, response: Response) -> ArrayAnswer | None:
    place = same_place(pointer, review.array_answers, response.arrays)
    return None if place is None else response.arrays.get(place)


def _by_key(response: Response) -> dict[Key, Answer]:
    return {Key(each.field, ids_of(each.rows)): each for each in response.fields.values()}
