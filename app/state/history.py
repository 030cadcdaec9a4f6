"""The one undo stack. Every change to the user's work goes through it."""

from collections.abc import Callable
from dataclasses import dataclass

from .notifier import Notifier


@dataclass(frozen=True)
class Change:
    label: str
    """Completes "Undo …" in the Edit menu."""
    do: Callable[[], None]
    undo: Callable[[], None]


class History:
    """Steps of one or more changes; a step is undone as a whole."""

    def __init__(self) -> None:
        self.changed: Notifier[[]] = Notifier()
        self._done: list[list[Change]] = []
        self._undone: list[list[Change]] = []

    @property
    def last(self) -> Change | None:
        return self._done[-1][-1] if self._done else None

    @property
    def undo_label(self) -> str | None:
        return self._done[-1][0].label if self._done else None

    @property
    def redo_label(self) -> str | None:
        return self._undone[-1][0].label if self._undone else None

    def perform(self, change: Change, *, join: bool = False) -> None:
        """Make a change; with `join` it becomes part of the step before it."""
        if join and self._done:
            self._done[-1].append(change)
        else:
            self._done.append([change])
        self._undone.clear()
        change.do()
        self.changed()

    def undo(self) -> None:
        if self._done:
            self._undone.append(self._done.pop())
            for change in reversed(self._undone[-1]):
                change.undo()
            self.changed()

    def redo(self) -> None:
        if self._undone:
            self._done.append(self._undone.pop())
            for change in self._done[-1]:
                change.do()
            self.changed()
