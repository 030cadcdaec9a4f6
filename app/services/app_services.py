"""The running application without its widgets: the workspace, the controllers and saving."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QTimer

from deg.project import SUFFIX
from deg.schema.plan import Kind

from ..state import projects
from ..state.cuda_notice import unused_card_notice
from ..state.examples import example_with_text
from ..state.preferences import Preferences
from ..state.review_controller import ReviewController
from ..state.session import SessionStore
from ..state.workspace import Workspace
from .backend import Backend
from .exporter import Exporter
from .fill_controller import FillController
from .form_controller import FormController
from .importer import Importer
from .indexer import Indexer
from .inspect_controller import InspectController
from .installed_models import InstalledModels
from .layout_controller import LayoutController
from .measure_controller import MeasureController
from .model_downloader import ModelDownloader
from .model_monitor import ModelMonitor
from .new_files import NewFiles
from .project_opener import ProjectOpener
from .schema_linter import SchemaLinter
from .suggestion_controller import SuggestionController
from .table_finder import TableFinder
from .teach_controller import TeachController
from .worker import Worker

_SAVE_AFTER_MS = 800


class AppServices:
    def __init__(self, store: SessionStore, backend: Backend, paths: Sequence[Path] = ()) -> None:
        """`paths` are to be opened: a project, documents, or a project and documents for it."""
        self._store = store
        self.session = session = store.load()
        wanted = next((path for path in paths if path.suffix.lower() == SUFFIX), None)
        self._paths = [path for path in paths if path is not wanted]
        project, notices = projects.first_project(wanted, session.project)
        self.workspace = workspace = Workspace(project, session.preferences)
        for notice in notices:
            workspace.notices.post(notice)

        self._workers: list[Worker] = []

        def worker() -> Worker:
            """A thread of its own, so that its jobs do not wait for the model or a long scan."""
            self._workers.append(Worker(backend))
            return self._workers[-1]

        engine = worker()
        self.downloader = downloader = ModelDownloader(workspace, engine)
        self.installed = InstalledModels(worker())
        self._monitor = ModelMonitor(workspace, engine, downloader, self.installed)
        self.filling = filling = FillController(workspace, engine, downloader)
        self.inspecting = InspectController(workspace, engine, filling)
        self.suggesting = SuggestionController(workspace, engine, self.inspecting, filling)
        self.opener = ProjectOpener(workspace, worker())
        self.forms = FormController(workspace, worker())
        self.importer = Importer(workspace, worker(), filling, self.opener)
        self.new_files = NewFiles(workspace, worker(), self.importer)
        self.exporter = Exporter(workspace, worker())
        self.indexer = Indexer(workspace, worker())
        self.linter = SchemaLinter(workspace, worker())
        self.tables = TableFinder(workspace, worker())
        self.reviewing = ReviewController(workspace, lambda: filling.is_filling_current)
        self.measuring = MeasureController(workspace, engine, worker(), downloader)
        self.layouts = LayoutController(workspace, worker())
        self.teaching = TeachController(workspace, engine, worker(), downloader, filling)

        self._saver = QTimer(singleShot=True, interval=_SAVE_AFTER_MS)
        self._saver.timeout.connect(self.save)
        self._is_stopped = False
        workspace.schema.edited.listen(lambda _: self._save_soon())
        workspace.viewer.switched.listen(self._save_soon)
        workspace.preferences_changed.listen(self._save_soon)
        workspace.project_changed.listen(self.save)

    @property
    def is_idle(self) -> bool:
        return self.indexer.is_idle and all(worker.is_idle for worker in self._workers)

    def start(self) -> None:
        """Everything that can wait until the window is up."""
        workspace = self.workspace
        workspace.schema.check()
        self.indexer.start()
        self.forms.start()
        self._monitor.start()
        self.filling.resume_interrupted()
        self._save_soon()
        if not self.session.hides_cuda_notice and (
            notice := unused_card_notice(self._hide_cuda_notice)
        ):
            workspace.notices.post(notice)
        if self._paths:
            self.importer.open(self._paths)
        elif example_with_text(workspace.current.text):
            # The user's own text is not filled unasked: it may be what ended the last session.
            self.filling.fill_if_wanted()
        self.new_files.start()

    def apply(self, preferences: Preferences) -> None:
        """Change the settings, and bring a result that depended on them up to date."""
        before = self.workspace.preferences
        self.workspace.set_preferences(preferences)
        plan = self.workspace.project.plan
        is_written = plan and any(leaf.kind is Kind.GENERATE for leaf in plan.leaves)
        if preferences.writers != before.writers and is_written:
            self.filling.fill_if_wanted(even_if_current=True)
        elif (preferences.model, preferences.options) != (before.model, before.options):
            self.filling.fill_if_wanted()

    def save(self) -> bool:
        """Save the schema and the session. Returns whether all the user's work is on the disk."""
        workspace, session = self.workspace, self.session
        self._saver.stop()
        if self._is_stopped:
            return True
        workspace.schema.check()
        workspace.viewer.remember()
        session.preferences, session.project = workspace.preferences, workspace.project.path
        try:
            self._store.save(session)
        except OSError as error:
            text = f"Your settings are not being saved to {self._store.path}: {error.strerror}."
            workspace.notices.error("autosave", text)
        else:
            workspace.notices.withdraw("autosave")
        return workspace.schema.is_saved

    def stop(self) -> None:
        """Cancel everything, without waiting for it."""
        self._is_stopped = True
        self.filling.rescore_timer.stop()
        self.filling.refill_timer.stop()
        self.measuring.debounce.stop()
        self.importer.cancel()
        self.exporter.cancel()
        self.forms.cancel()
        self.indexer.stop()
        for worker in self._workers:
            worker.stop()

    def close(self) -> None:
        """The project is closed first, so that a model that is loading does not keep it locked."""
        self.stop()
        self.workspace.project.close()
        for worker in self._workers:
            worker.wait()

    def _hide_cuda_notice(self) -> None:
        self.session.hides_cuda_notice = True
        self._save_soon()

    def _save_soon(self) -> None:
        # Not restarted, so that unbroken typing is still saved as it goes.
        if not self._saver.isActive():
            self._saver.start()
