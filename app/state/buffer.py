"""A text that can be edited. It is held as a Python string, and editors only show it."""

from collections.abc import Callable

from deg.project.revisions import TextEdit

from .notifier import Notifier


def difference(old: str, new: str) -> TextEdit:
    """The shortest single edit that turns `old` into `new`."""
    room = min(len(old), len(new))
    head = _longest(room, lambda n: old[:n] == new[:n])
    tail = _longest(room - head, lambda n: old[len(old) - n :] == new[len(new) - n :])
    return TextEdit(head, old[head : len(old) - tail], new[head : len(new) - tail])


def _longest(limit: int, matches: Callable[[int], bool]) -> int:
    # Bisecting with slices compares in C; a loop over characters would stall on a long text.
    low, high = 0, limit
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if matches(middle) else (low, middle - 1)
    return low


class Buffer:
    def __init__(self, text: str = "") -> None:
        self.text = text
        self.edited: Notifier[[TextEdit]] = Notifier()

    @property
    def line_ending(self) -> str:
        """What Enter inserts: the line ending that the text already uses."""
        return "\r\n" if "\r\n" in self.text else "\n"

    def apply(self, edit: TextEdit) -> None:
        self.text = edit.applied_to(self.text)
        self.edited(edit)
