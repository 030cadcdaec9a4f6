"""The running application without its widgets: the work, its saving, and the workers."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QTimer

from deg.project import SUFFIX
from deg.schema.plan import Kind

from .inspector.inspection import Inspection
from .measure.measurer import Measurer
from .models.stock import Stock
from .models.watch import ModelWatch
from .state import projects
from .state.edition import unused_card_notice
from .state.examples import example_with_text
from .state.notices import Notice
from .state.preferences import Preferences
from .state.reviewer import Reviewer
from .state.store import Store
from .state.workspace import Workspace
from .teach.tutor import Tutor
from .work.adviser import Adviser
from .work.backend import Backend
from .work.exporter import Exporter
from .work.filler import Filler
from .work.indexer import Indexer
from .work.intake import Intake
from .work.opener import Opener
from .work.supplies import Supplies
from .work.worker import Worker

_SAVE_AFTER_MS = 800


class Desk:
    def __init__(self, store: Store, backend: Backend, paths: Sequence[Path] = ()) -> None:
        """`paths` are to be opened: a project, documents, or a project and documents for it."""
        self._store = store
        self.session = session = store.load()
        wanted = next((path for path in paths if path.suffix.lower() == SUFFIX), None)
        self._paths = [path for path in paths if path is not wanted]
        project, notices = projects.first_project(wanted, session.project)
        self.workspace = workspace = Workspace(project, session.preferences)
        for notice in notices:
            workspace.notices.post(notice)
        # A thread each, so that none waits for the model or for a long scan.
        self._workers = [Worker(backend) for _ in range(5)]
        engine, reader, writer, lister, author = self._workers
        self.supplies = Supplies(workspace, engine)
        self._workers.append(keeper := Worker(backend))
        self.stock = Stock(keeper)
        self._watch = ModelWatch(workspace, engine, self.supplies, self.stock)
        self.filler = filler = Filler(workspace, engine, self.supplies)
        self.inspection = Inspection(workspace, engine, filler)
        self._workers.append(porter := Worker(backend))
        self.opener = Opener(workspace, porter)
        self.intake = Intake(workspace, reader, filler, self.opener)
        self.exporter = Exporter(workspace, writer)
        self.indexer = Indexer(workspace, lister)
        self.adviser = Adviser(workspace, author)
        self.reviewer = Reviewer(workspace, lambda: filler.is_filling_current)
        surveyor, teacher = Worker(backend), Worker(backend)
        self._workers += [surveyor, teacher]
        self.measurer = Measurer(workspace, engine, surveyor, self.supplies)
        self.tutor = Tutor(workspace, engine, teacher, self.supplies, filler)
        self._saver = QTimer(singleShot=True, interval=_SAVE_AFTER_MS)
        self._saver.timeout.connect(self.save)
        self._is_stopped = False
        workspace.schema.edited.listen(lambda _: self._save_soon())
        workspace.switched.listen(self._save_soon)
        workspace.preferences_changed.listen(self._save_soon)
        workspace.project_changed.listen(self.save)

    @property
    def is_idle(self) -> bool:
        return self.indexer.is_idle and all(worker.is_idle for worker in self._workers)

    def start(self) -> None:
        """Everything that can wait until the window is up."""
        workspace = self.workspace
        workspace.check_schema()
        self.indexer.start()
        self._watch.start()
        self.filler.resume_interrupted()
        self._save_soon()
        if not self.session.knows_of_cuda and (notice := unused_card_notice(self._silence_cuda)):
            workspace.notices.post(notice)
        if self._paths:
            self.intake.open(self._paths)
        elif example_with_text(workspace.current.text):
            # The user's own text is not filled unasked: it may be what ended the last session.
            self.filler.fill_if_wanted()

    def apply(self, preferences: Preferences) -> None:
        """Change the settings, and bring a result that depended on them up to date."""
        before = self.workspace.preferences
        self.workspace.set_preferences(preferences)
        plan = self.workspace.project.plan
        is_written = plan and any(leaf.kind is Kind.GENERATE for leaf in plan.leaves)
        if preferences.writers != before.writers and is_written:
            self.filler.fill_if_wanted(even_if_current=True)
        elif (preferences.model, preferences.options) != (before.model, before.options):
            self.filler.fill_if_wanted()

    def save(self) -> bool:
        """What is not saved as it is made. Returns whether all the user's work is on the disk."""
        workspace, session = self.workspace, self.session
        self._saver.stop()
        if self._is_stopped:
            return True
        workspace.check_schema()
        projects.note_place(workspace)
        session.preferences, session.project = workspace.preferences, workspace.project.path
        try:
            self._store.save(session)
        except OSError as error:
            text = f"Your settings are not being saved to {self._store.path}: {error.strerror}."
            workspace.notices.post(Notice("autosave", text, is_error=True))
        else:
            workspace.notices.withdraw("autosave")
        return workspace.is_saved

    def stop(self) -> None:
        """Cancel everything, without waiting for it."""
        self._is_stopped = True
        self.filler.rest.stop()
        self.filler.pause.stop()
        self.measurer.rest.stop()
        self.intake.cancel()
        self.exporter.cancel()
        self.indexer.stop()
        for worker in self._workers:
            worker.stop()

    def close(self) -> None:
        """The project goes first: a model that is loading must not keep it from another window."""
        self.stop()
        self.workspace.project.close()
        for worker in self._workers:
            worker.wait()

    def _silence_cuda(self) -> None:
        self.session.knows_of_cuda = True
        self._save_soon()

    def _save_soon(self) -> None:
        # Not restarted, so that unbroken typing is still saved as it goes.
        if not self._saver.isActive():
            self._saver.start()
