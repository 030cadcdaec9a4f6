"""The commands for teaching, and for taking what was learned elsewhere."""

import shutil
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from deg import registry
from deg.project import ProjectError
from deg.teaching.sizes import FEWEST_CASES

from ..services.app_services import AppServices
from ..widgets.file_dialogs import ask_where_to_save
from ..widgets.prompts import ask_for_text
from .actions import make_action

_NAMING = (
    "A name for the taught model, by which other projects and the deg command can use it. "
    "It holds no readable word of your documents, but someone who has it could test a guessed "
    "one. Erasing documents here does not change it."
)


class TeachCommands(QObject):
    def __init__(self, services: AppServices, window: QWidget, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace, self._teaching = services.workspace, services.teaching
        self._window, self._layouts = window, services.layouts
        make, teaching = partial(make_action, self), services.teaching
        self.show = make("&Learning", teaching.wanted, "Ctrl+L")
        self.train = make("Train on &My Reviews", teaching.start, "Ctrl+Shift+L")
        self.cancel = make("&Cancel Training", teaching.cancel)
        self.export = make("&Export What Was Learned…", self._ask_for_folder)
        self.name = make("&Name It as a Model…", self._ask_for_name)
        self.forget = make("&Forget What Was Learned", teaching.forget)
        teaching.changed.listen(self._refresh)
        services.layouts.changed.listen(self._refresh)
        services.workspace.documents.listed.listen(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        project, reviewed = self._workspace.project, self._workspace.documents.listing.reviewed
        is_free = self._teaching.run is None and not project.is_read_only
        self.train.setEnabled(is_free and reviewed >= FEWEST_CASES)
        self.cancel.setEnabled(self._teaching.run is not None)
        has_learned = project.taught is not None or self._layouts.counts.layouts > 0
        self.export.setEnabled(has_learned)
        self.name.setEnabled(has_learned)
        self.forget.setEnabled(has_learned and not project.is_read_only)

    def _ask_for_folder(self) -> None:
        name = f"{self._workspace.project.title.replace('.', '-')}-taught"
        ask_where_to_save(self._window, "Export to a New Folder", name, "", self._export)

    def _export(self, folder: Path) -> None:
        try:
            if stored := self._learning():
                folder.mkdir(0o700)
                try:
                    registry.copy_taught(stored, folder)
                except (OSError, registry.RegistryError):
                    shutil.rmtree(folder, ignore_errors=True)
                    raise
                self._succeed(f"Exported {folder.name}")
        except OSError as error:
            self._fail(f"The folder {folder.name} could not be made: {error.strerror}.")
        except (registry.RegistryError, ProjectError) as error:
            self._fail(str(error))

    def _ask_for_name(self) -> None:
        ask_for_text(self._window, "Name the Model", _NAMING, "Add Model", self._add_model)

    def _add_model(self, name: str) -> None:
        try:
            if folder := self._learning():
                registry.add_taught(name.strip(), folder)
                self._succeed(f"Added the model {name.strip()}")
        except (registry.RegistryError, ProjectError) as error:
            self._fail(str(error))

    def _learning(self) -> Path | None:
        project, taught = self._workspace.project, self._workspace.project.taught
        folder = project.learning_folder(taught.model if taught else project.settings.model)
        if folder is None:
            self._fail((taught and taught.obstacle(taught.model)) or "Nothing has been learned.")
        return folder

    def _fail(self, words: str) -> None:
        self._workspace.notices.error("lesson", words)

    def _succeed(self, words: str) -> None:
        self._workspace.notices.withdraw("lesson")
        self._workspace.notices.announced(words)
