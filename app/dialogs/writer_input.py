"""Who writes a model's generated fields."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from deg.model.generate import GenerateMode, check_mode, parse_generate
from deg.registry import RegistryError, find_model

from ..widgets.controls import Button
from ..widgets.file_dialogs import ask_for_folder
from ..widgets.layouts import column, frame, row
from .option_inputs import ChoiceBox

_ADAPTED = "base+lora"
_MODES = {
    "self": "The model that reads",
    "base": "A plain writer",
    _ADAPTED: "A writer with a LoRA adapter",
    "moe": "The model's writer experts",
}


class WriterInput(QWidget):
    """Offers only the modes that the model can serve."""

    def __init__(self, model: str) -> None:
        super().__init__()
        self.mode = ChoiceBox({"": "The model's own choice"})
        self.mode.setAccessibleName("Written by")
        self.mode.setToolTip("As --generate on the command line")
        for name, words in _MODES.items():
            with suppress(RegistryError):
                check_mode(find_model(model), parse_generate(name + ":." * (name == _ADAPTED)))
                self.mode.offer(name, words)
        self.folder = QLineEdit(placeholderText="Its folder")
        self.folder.setAccessibleName("The adapter's folder")
        self._adapter = frame(row(self.folder, Button("Choose…", self._choose), spacing=4))
        self.setLayout(column(self.mode, self._adapter, spacing=4))
        self.setFocusProxy(self.mode)
        self.mode.currentIndexChanged.connect(self._follow_mode)
        self._follow_mode()

    def value(self) -> str:
        """As `--generate` spells it, or empty. Raises `ValueError` with a sentence."""
        if self.mode.value() != _ADAPTED:
            return str(self.mode.value())
        typed = self.folder.text().strip().strip("\"'")
        with suppress(OSError, RuntimeError):
            if typed and (folder := Path(typed).expanduser().absolute()).is_dir():
                return str(GenerateMode("base+lora", folder))
        raise ValueError("Choose the folder that holds the adapter.")

    def show_value(self, value: str) -> None:
        name, _, folder = value.partition(":")
        self.mode.offer(name, _MODES.get(name, name))
        self.mode.show_value(name)
        self.folder.setText(folder)

    def _follow_mode(self) -> None:
        self._adapter.setVisible(self.mode.value() == _ADAPTED)

    def _choose(self) -> None:
        ask_for_folder(self, "The Adapter's Folder", lambda at: self.folder.setText(str(at)))
