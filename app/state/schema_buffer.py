"""The schema's text. It is checked and saved at each pause in typing."""

from collections.abc import Callable

from deg.project import Project, ProjectError
from deg.project import operations as ops
from deg.project.revisions import TextEdit
from deg.schema.source import SourceCheck, check_source

from .buffer import Buffer, difference
from .notices import Notices
from .notifier import Notifier


class SchemaBuffer(Buffer):
    def __init__(self, project: Project, notices: Notices, on_saved: Callable[[], None]) -> None:
        super().__init__()
        self.last_check: SourceCheck | None = None
        """It lags behind typing."""
        self.checked: Notifier[[]] = Notifier()
        self._project, self._notices, self._on_saved = project, notices, on_saved
        self._saved_text = self._checked_text = ""

    @property
    def is_saved(self) -> bool:
        return self.text == self._saved_text

    def open(self, project: Project) -> None:
        self._project, self._saved_text = project, project.schema_source
        self.apply(TextEdit(0, self.text, self._saved_text))

    def reload(self) -> None:
        """An import may have brought a schema."""
        if self._saved_text != self._project.schema_source:
            self._saved_text = self._project.schema_source
            self.apply(difference(self.text, self._saved_text))

    def check(self) -> SourceCheck:
        """This also saves it."""
        is_new = self.last_check is None or self._checked_text != self.text
        if self.last_check is None or is_new:
            self._checked_text, self.last_check = self.text, check_source(self.text)
        if not self.is_saved:
            with self._notices.reporting(ProjectError):
                ops.edit_schema(self._project, self.text, self.last_check)
                self._saved_text = self.text
            self._on_saved()
        if is_new:
            self.checked()
        return self.last_check
