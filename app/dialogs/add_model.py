"""Asks where a new model is, and what to call it."""

import os
import re
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from deg.registry import RegistryError, check_name

from ..services import model_jobs
from ..services.installed_models import InstalledModels
from ..widgets.controls import Button, Label, heading
from ..widgets.file_dialogs import ask_for_file, ask_for_folder
from ..widgets.layouts import row
from ..widgets.prompts import PromptDialog

_HUB = re.compile(r"^https?://(?:www\.)?(?:huggingface|hf)\.co/")
_IN_REPOSITORY = re.compile(r"/(?:tree|blob|resolve)/([^/]+)(/.+\.gguf)?/?$")


def plain_source(text: str) -> str:
    """From what people paste: a path in quotes, or the address of a model's page."""
    text = text.strip().strip("\"'")
    if not _HUB.match(text):
        return text
    name = _HUB.sub("", text).partition("?")[0].rstrip("/")
    return _IN_REPOSITORY.sub(lambda at: f"{at[2] or ''}@{at[1]}", name).removesuffix("@main")


def name_for(source: str) -> str:
    last = re.split(r"[/\\:]", source.rstrip("/\\"))[-1].partition("@")[0]
    words = re.sub(r"[^\w .+-]+", "-", re.sub(r"(?i)\.gguf$|^deg-", "", last))
    return words[:64].strip(" .+-")


class AddModelDialog(PromptDialog):
    def __init__(self, installed: InstalledModels, parent: QWidget) -> None:
        super().__init__(parent, "Add a Model", "Add", 540)
        self._installed = installed
        self.source, self.name = QLineEdit(), QLineEdit()
        self.source.setAccessibleName("Hub name, folder or GGUF file")
        self.source.setPlaceholderText("HuggingFaceTB/SmolLM2-135M-Instruct")
        self.name.setAccessibleName("Name")
        self._effect = Label(tone="muted", wrap=True)
        self._error_text = Label(tone="error", wrap=True)
        self._effect.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        folder, file = Button("Folder…", self._find_folder), Button("GGUF File…", self._find_file)
        self.arrange(
            heading("Add a model", 1.5),
            Label("Its name on Hugging Face, or where it is on this computer"),
            row(self.source, folder, file),
            Label("What to call it here"),
            self.name,
            self._effect,
            self._error_text,
        )
        self.source.textChanged.connect(self._follow_source)
        self._follow_source()
        self.source.setFocus()

    def accept(self) -> None:
        source, name = plain_source(self.source.text()), self._name()
        if not (model_jobs.is_on_hub(source) or os.path.exists(os.path.expanduser(source))):  # noqa: PTH110, PTH111
            words = "That is not a folder, a file, or a Hugging Face name such as owner/name."
            return self._show_error(words, self.source)
        try:
            check_name(name)
        except RegistryError as error:
            return self._show_error(str(error), self.name)
        super().accept()
        return self._installed.begin(model_jobs.add(name, source))

    def _name(self) -> str:
        return self.name.text().strip() or self.name.placeholderText()

    def _show_error(self, words: str, entry: QLineEdit) -> None:
        self._error_text.show_text(words)
        entry.setFocus()

    def _follow_source(self) -> None:
        source = plain_source(self.source.text())
        is_on_hub = model_jobs.is_on_hub(source)
        self.name.setPlaceholderText(name_for(source))
        self.ok.setText("Download and Add" if is_on_hub else "Add")
        self.ok.setEnabled(bool(source))
        self._error_text.hide()
        words = "Any causal language model in safetensors or GGUF will do, or a taught folder."
        if is_on_hub:
            words = "It will be downloaded from Hugging Face, under its publisher's licence."
        elif source:
            words = "A language model's files stay where they are, so do not move them afterwards."
        self._effect.setText(f"{words} No code that comes with a model is run.")

    def _find_folder(self) -> None:
        ask_for_folder(self, "The Model's Folder", self._found)

    def _find_file(self) -> None:
        ask_for_file(self, "The Model's File", "GGUF (*.gguf)", self._found)

    def _found(self, path: Path) -> None:
        self.source.setText(str(path))
