"""The one undo stack. Every change to the user's work goes through it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from deg.project import Change
from deg.project.revisions import TextEdit

from .notifier import Notifier

UndoPart = Change | TextEdit
"""A change to the project, or an edit of the schema's text, which is saved at the next pause."""


class Location(NamedTuple):
    document: int
    pointer: str | None = None


@dataclass(eq=False)
class UndoStep:
    """What is undone as a whole."""

    label: str
    """Completes "Undo …" in the Edit menu."""
    before: Location | None = None
    """What to show once it is undone; `after`, once it is redone."""
    after: Location | None = None
    parts: list[UndoPart] = field(default_factory=list)
    """The inverse changes, to be applied in reverse order."""
    is_import: bool = False
    """It may have replaced the file behind a document."""


class History:
    def __init__(self, take: Callable[[UndoStep, Location | None], bool]) -> None:
        """`take` applies a step's parts and leaves their inverses in it, or says that it failed."""
        self.changed: Notifier[[]] = Notifier()
        self._take = take
        self._done: list[UndoStep] = []
        self._undone: list[UndoStep] = []

    @property
    def last(self) -> UndoStep | None:
        return self._done[-1] if self._done else None

    @property
    def undo_label(self) -> str | None:
        return self._done[-1].label if self._done else None

    @property
    def redo_label(self) -> str | None:
        return self._undone[-1].label if self._undone else None

    def is_done(self, step: UndoStep) -> bool:
        return step in reversed(self._done)

    def record(self, step: UndoStep, inverse: UndoPart) -> None:
        """If the step is on the stack already, the change joins it there."""
        step.parts.append(inverse)
        if len(step.parts) == 1:
            self._done.append(step)
            self._undone.clear()
        self.changed()

    def undo(self) -> None:
        if self._done and self._take(self._done[-1], self._done[-1].before):
            self._undone.append(self._done.pop())
            self.changed()

    def redo(self) -> None:
        if self._undone and self._take(self._undone[-1], self._undone[-1].after):
            self._done.append(self._undone.pop())
            self.changed()

    def clear(self) -> None:
        self._done.clear()
        self._undone.clear()
        self.changed()
