"""Asks before downloading, shows the progress, and offers Retry."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QProgressBar

from deg.registry import DEFAULT_MODEL, Part

from ...presentation.wording import size_words
from ...services.model_downloader import DownloadStage, ModelDownloader
from ...widgets.controls import Button, ElidedLabel, Label, heading, restyle
from ...widgets.layouts import clear, column, row

_TITLES = {
    DownloadStage.ASKING: "Download {} to get started",
    DownloadStage.DOWNLOADING: "Downloading {}",
    DownloadStage.FAILED: "The download did not finish",
}


class DownloadCard(QFrame):
    def __init__(self, downloader: ModelDownloader) -> None:
        super().__init__()
        self._downloader = downloader
        self._stage: DownloadStage | None = None
        self._listed: tuple[Part, ...] = ()
        self._title, self._words = heading("", 1.5), Label(wrap=True)
        self._parts = QGridLayout()
        self._parts.setColumnStretch(0, 1)
        self._parts.setHorizontalSpacing(16)
        self._parts.setVerticalSpacing(0)
        self.bar = QProgressBar(textVisible=False, maximum=1000)
        self.bar.setAccessibleName("Download progress")
        self.ok = Button("", downloader.download, "primary")
        self.later = Button("Not Now", downloader.decline)
        self.stop = Button("Cancel", downloader.cancel)
        buttons = row(self.ok, self.later, self.stop, None, margins=(0, 2, 0, 0))
        parts = self._title, self._words, self._parts, self.bar, buttons
        self.setLayout(column(*parts, spacing=8, margins=(16, 14, 16, 16)))
        downloader.changed.listen(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        downloader, stage = self._downloader, self._downloader.stage
        self.setVisible(stage is not DownloadStage.IDLE)
        if stage is DownloadStage.IDLE:
            return
        restyle(self, "part", "error" if stage is DownloadStage.FAILED else "info")
        model = "the model" if downloader.model == DEFAULT_MODEL else downloader.model
        self._title.setText(_TITLES[stage].format(model))
        self._list(downloader.missing if stage is DownloadStage.ASKING else ())
        moved = downloader.transferred
        if stage is DownloadStage.ASKING:
            self._words.setText(
                "It comes once from Hugging Face. After that DEG Desk works offline, "
                "and your documents never leave this computer."
            )
        elif stage is DownloadStage.FAILED:
            self._words.setText(downloader.error)
        else:
            self._words.setText(f"{size_words(moved.done)} of {size_words(moved.total)}")
            self.bar.setValue(1000 * moved.done // max(1, moved.total))
        download = f"Download {_size(*downloader.missing)}".strip()
        self.ok.setText("Retry" if stage is DownloadStage.FAILED else download)
        is_downloading = stage is DownloadStage.DOWNLOADING
        for widget in (self.ok, self.later, self.bar, self.stop):
            widget.setVisible(is_downloading == (widget in (self.bar, self.stop)))

    def _list(self, parts: tuple[Part, ...]) -> None:
        if parts == self._listed:
            return
        self._listed = parts
        clear(self._parts)
        for number, part in enumerate(parts):
            source = ElidedLabel(f"{part.repo} · {part.licence}", "muted", size=-1.5)
            source.setContentsMargins(0, 0, 0, 5)
            purpose = part.purpose[:1].upper() + part.purpose[1:]
            self._parts.addWidget(ElidedLabel(purpose), 2 * number, 0)
            size = Label(_size(part))
            self._parts.addWidget(size, 2 * number, 1, Qt.AlignmentFlag.AlignRight)
            self._parts.addWidget(source, 2 * number + 1, 0, 1, 2)


def _size(*parts: Part) -> str:
    """A language model's files are not known until the hub has been asked."""
    size = sum(part.size for part in parts)
    about = "" if all(part.files for part in parts) else "about "
    return about + size_words(size) if size else ""
