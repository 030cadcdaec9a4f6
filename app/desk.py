"""The running application without its widgets: the work, its saving, and the worker."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QTimer

from .state import operations
from .state.examples import example_with_text
from .state.preferences import Preferences
from .state.store import Store
from .work.backend import Backend
from .work.filler import Filler
from .work.supplies import Supplies
from .work.worker import Worker

_SAVE_AFTER_MS = 800


class Desk:
    def __init__(self, store: Store, backend: Backend) -> None:
        self._store = store
        self.session = store.load()
        self.workspace = workspace = self.session.workspace
        self.worker = Worker(backend)
        self.supplies = Supplies(workspace, self.worker)
        self.filler = Filler(workspace, self.worker, self.supplies)
        self._saver = QTimer(singleShot=True, interval=_SAVE_AFTER_MS)
        self._saver.timeout.connect(self.save)
        for notifier in (
            workspace.history.changed,
            workspace.switched,
            workspace.preferences_changed,
        ):
            notifier.listen(self._save_soon)

    def start(self, paths: Sequence[Path] = ()) -> None:
        """Everything that can wait until the window is up."""
        workspace = self.workspace
        workspace.check_schema()
        self.supplies.check()
        if paths:
            operations.open_files(workspace, paths)
        elif example_with_text(workspace.current.text):
            # The user's own text is not filled unasked: it may be what ended the last session.
            self.filler.fill_if_wanted()

    def apply(self, preferences: Preferences) -> None:
        """Change the settings, and bring a result that depended on them up to date."""
        before = self.workspace.preferences
        self.workspace.set_preferences(preferences)
        if preferences.model != before.model:
            self.supplies.check()
        if (preferences.model, preferences.options) != (before.model, before.options):
            self.filler.fill_if_wanted()

    def save(self) -> bool:
        self._saver.stop()
        return self._store.save(self.session)

    def _save_soon(self) -> None:
        # Not restarted, so that unbroken typing is still saved as it goes.
        if not self._saver.isActive():
            self._saver.start()
