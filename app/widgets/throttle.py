"""Delays the redrawing of a long result, so that the window stays responsive."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from ..state.workspace import Workspace

_LONG_RESULT = 200


class Throttle(QObject):
    """Calls `act` at once, or for a long result `wait_ms` after this turn of the event loop."""

    def __init__(
        self, owner: QObject, workspace: Workspace, act: Callable[[], None], wait_ms: int
    ) -> None:
        super().__init__(owner)
        self._workspace, self._act = workspace, act
        self._turn = QTimer(self, singleShot=True, interval=0)
        self._wait = QTimer(self, singleShot=True, interval=wait_ms)
        self._turn.timeout.connect(self._wait.start)
        self._wait.timeout.connect(act)

    def __call__(self) -> None:
        outcome = self._workspace.current.outcome
        if outcome is None or len(outcome.fields) < _LONG_RESULT:
            self._act()
        elif not self._wait.isActive():
            self._turn.start()
