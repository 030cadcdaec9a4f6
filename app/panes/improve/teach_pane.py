"""What the model has learned from this project, and the button that trains it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QProgressBar, QScrollArea

from deg.project import TaughtModel
from deg.teaching.sizes import FEWEST_CASES, FEWEST_CASES_FOR_DEEP
from deg.wording import counted

from ...commands.teach import TeachCommands
from ...presentation.measurements import time_words
from ...presentation.wording import time_left_words
from ...services.app_services import AppServices
from ...services.layout_controller import LayoutCounts
from ...services.teach_controller import ActiveTeaching, gain_words
from ...widgets.controls import Button, ElidedLabel, Label, action_button, heading
from ...widgets.layouts import column, frame, row

_AS_YOU_REVIEW = (
    "It learns as you review. What you confirm or correct in one document is used at once in "
    "others of the same layout."
)
_WHY_DIFFERENT = (
    "Measure's score differs. It fills whole documents, those that were trained on too, while "
    "training scores each value on its own, in documents that it held aside."
)


class TeachPane(QScrollArea):
    def __init__(self, services: AppServices, commands: TeachCommands) -> None:
        super().__init__(widgetResizable=True)
        self._workspace, self._teaching = services.workspace, services.teaching
        self._title, self._about = heading("", 2), Label(_AS_YOU_REVIEW, "muted", wrap=True)
        self._layouts, self._trained = services.layouts, Label(wrap=True)
        self._caution = Label(tone="warning", wrap=True)
        self._why = Label(_WHY_DIFFERENT, "muted", wrap=True)
        self._needs = Label(tone="muted", wrap=True)
        self._stage, self._bar = ElidedLabel(), QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Training's progress")
        self._offer = Button("Keep the New One", services.teaching.take_offer)
        uses = {commands.export: "Export…", commands.name: "Name as a Model…"}
        uses[commands.forget] = "Forget"
        self._uses = [action_button(action, words, "") for action, words in uses.items()]
        starts = row(action_button(commands.train, "Train on My Reviews", ""), None)
        stage = column(self._stage, self._bar, spacing=5)
        cancel = action_button(commands.cancel, "Cancel", "")
        progress = row(stage, cancel, spacing=14, stretch=stage)
        self._idle = frame(column(starts, self._needs, spacing=6, margins=(0, 8, 0, 0)))
        self._busy = frame(column(progress, margins=(0, 8, 0, 0)))
        state = self._title, self._about, self._trained, self._caution, self._why
        controls = row(self._offer, None), self._idle, self._busy, None, row(None, *self._uses)
        page = column(*state, *controls, spacing=5, margins=(14, 9, 14, 8))
        self.setWidget(frame(page, "surface"))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        services.teaching.changed.listen(self._refresh)
        services.layouts.changed.listen(self._refresh)
        services.workspace.documents.listed.listen(self._refresh)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._teaching.is_watched = True
        self._workspace.notices.withdraw("teach")

    def hideEvent(self, event: QHideEvent) -> None:
        self._teaching.is_watched = False

    def _refresh(self) -> None:
        teaching, taught = self._teaching, self._workspace.project.taught
        counts = self._layouts.counts
        self._title.setText(_title(counts))
        self._trained.show_text(_about(taught) if taught else "")
        self._caution.show_text(teaching.refusal or teaching.obstacle or "")
        self._why.setVisible(taught is not None or teaching.has_scored)
        self._offer.setVisible(teaching.offer is not None)
        for button in self._uses:
            button.setVisible(taught is not None or counts.layouts > 0)
        self._needs.setText(self._needs_words())
        self._idle.setVisible(teaching.run is None)
        self._busy.setVisible(teaching.run is not None)
        if teaching.run:
            self._show_progress(teaching.run)

    def _show_progress(self, run: ActiveTeaching) -> None:
        left = "" if run.seconds_left is None else f" · {time_left_words(run.seconds_left)}"
        self._stage.setText(run.progress.stage + left)
        self._bar.setValue(round(100 * (run.progress.fraction or 0)))

    def _needs_words(self) -> str:
        if self._workspace.project.is_read_only:
            return "This project is read-only. Save a copy of it to train the model."
        reviewed = self._workspace.documents.listing.reviewed
        words = "Training helps with layouts that it has not seen."
        if reviewed < FEWEST_CASES:
            return f"{words} It takes {FEWEST_CASES} reviewed documents, and you have {reviewed}."
        if reviewed < FEWEST_CASES_FOR_DEEP:
            return f"{words} It gains more from {FEWEST_CASES_FOR_DEEP} reviewed documents."
        return f"{words} It takes some minutes, while you work on."


def _title(counts: LayoutCounts) -> str:
    if not counts.layouts:
        return "No layout learned yet"
    documents = counted(counts.documents, "document")
    return f"Learned {counted(counts.layouts, 'layout')} from {documents}"


def _about(taught: TaughtModel) -> str:
    when = f"{counted(taught.gain.documents, 'document')} {time_words(taught.made)}"
    return f"Trained on {when}, for {taught.model}. {gain_words(taught.gain)}"
