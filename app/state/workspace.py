"""The open project, and the parts of the state that follow it."""

from dataclasses import replace

from deg.project import Project
from deg.project import operations as ops
from deg.project.revisions import TextEdit

from .changes import ChangeRunner
from .document import OpenDocument
from .listing import DocumentList
from .notices import Notices
from .notifier import Notifier
from .preferences import Preferences
from .schema_buffer import SchemaBuffer
from .viewer import Viewer


class Workspace:
    """A change is saved in the project first, and then read back to be shown."""

    def __init__(self, project: Project, preferences: Preferences) -> None:
        self.project, self.preferences = project, preferences
        self.notices = notices = Notices()
        self.documents = DocumentList(project)
        self.schema = SchemaBuffer(project, notices, self.refresh)
        self.viewer = Viewer(self.documents, notices)
        self.selection = self.viewer.selection
        self.changes = ChangeRunner(self.viewer, self.schema, notices, self.refresh)
        self.project_opened: Notifier[[]] = Notifier()
        self.project_changed: Notifier[[]] = Notifier()
        """Another project was opened, or this one was saved under another name."""
        self.preferences_changed: Notifier[[]] = Notifier()
        self.open(project)

    @property
    def current(self) -> OpenDocument:
        return self.viewer.document

    @property
    def stale_reason(self) -> str | None:
        """What has changed since the document was filled, as the subject of a sentence."""
        outcome, check = self.current.outcome, self.schema.last_check
        review = outcome.review if outcome else None
        if review is None or not review.is_filled:
            return None
        return review.stale or ("The schema" if check and check.plan is None else None)

    def open(self, project: Project) -> None:
        self.project = project
        self.documents.open(project)
        self.schema.open(project)
        self._read_settings()
        self.viewer.show_remembered()
        self.changes.history.clear()
        self.documents.listed()
        self.project_opened()
        self.project_changed()

    def refresh(self, edit: TextEdit | None = None) -> None:
        """Read the project again. `edit` is what has changed the text, if that is known."""
        self._read_settings()
        self.schema.reload()
        self.viewer.reload(edit)

    def set_preferences(self, preferences: Preferences) -> None:
        """The model and the options belong to the project, and the rest to this computer."""
        model, options = preferences.model, preferences.options
        wanted = replace(self.project.settings, model=model, options=options)
        self._read_settings(preferences)
        self.changes.perform(lambda: ops.change_settings(self.project, wanted))

    def _read_settings(self, local: Preferences | None = None) -> None:
        saved = self.project.settings
        preferences = replace(local or self.preferences, model=saved.model, options=saved.options)
        if preferences != self.preferences:
            self.preferences = preferences
            self.preferences_changed()
