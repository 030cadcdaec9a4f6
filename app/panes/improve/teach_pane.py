"""What the model has learned from this project, and the buttons that teach it."""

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
from ...services.teach_controller import ActiveTeaching, gain_words
from ...widgets.controls import Button, ElidedLabel, Label, action_button, heading
from ...widgets.layouts import column, frame, row

_UNTAUGHT = (
    "The model can learn about your documents from what you confirm and correct. That is tested "
    "on documents held aside, and kept in this project only if it does better."
)


class TeachPane(QScrollArea):
    def __init__(self, services: AppServices, commands: TeachCommands) -> None:
        super().__init__(widgetResizable=True)
        self._workspace, self._teaching = services.workspace, services.teaching
        self._title, self._about = heading("", 2), Label(tone="muted", wrap=True)
        self._caution = Label(tone="warning", wrap=True)
        self._needs = Label(tone="muted", wrap=True)
        self._stage, self._bar = ElidedLabel(), QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Learning's progress")
        self._offer = Button("Keep the New One", services.teaching.take_offer)
        uses = {commands.export: "Export…", commands.name: "Name as a Model…"}
        uses[commands.forget] = "Forget"
        self._uses = [action_button(action, words, "") for action, words in uses.items()]
        starts = row(
            action_button(commands.learn, "Learn from My Corrections", "primary"),
            action_button(commands.learn_deeply, "Learn More Deeply", ""),
            None,
        )
        stage = column(self._stage, self._bar, spacing=5)
        cancel = action_button(commands.cancel, "Cancel", "")
        progress = row(stage, cancel, spacing=14, stretch=stage)
        self._idle = frame(column(starts, self._needs, spacing=6, margins=(0, 8, 0, 0)))
        self._busy = frame(column(progress, margins=(0, 8, 0, 0)))
        state = self._title, self._about, self._caution, row(self._offer, None)
        controls = self._idle, self._busy, None, row(None, *self._uses)
        page = column(*state, *controls, spacing=5, margins=(14, 9, 14, 8))
        self.setWidget(frame(page, "surface"))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        services.teaching.changed.listen(self._refresh)
        services.workspace.documents.listed.listen(self._refresh)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._teaching.is_watched = True
        self._workspace.notices.withdraw("teach")

    def hideEvent(self, event: QHideEvent) -> None:
        self._teaching.is_watched = False

    def _refresh(self) -> None:
        teaching, taught = self._teaching, self._workspace.project.taught
        self._title.setText(_title(taught) if taught else "Nothing learned yet")
        self._about.setText(_about(taught) if taught else _UNTAUGHT)
        self._caution.show_text(teaching.refusal or teaching.obstacle or "")
        self._offer.setVisible(teaching.offer is not None)
        for button in self._uses:
            button.setVisible(taught is not None)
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
            return "This project is read-only. Save a copy of it to teach the model."
        reviewed = self._workspace.documents.listing.reviewed
        words = f"You have reviewed {counted(reviewed, 'document')}."
        if reviewed < FEWEST_CASES:
            return f"{words} Learning takes {FEWEST_CASES}."
        needs = f"{FEWEST_CASES_FOR_DEEP} of them and " * (reviewed < FEWEST_CASES_FOR_DEEP)
        return f"{words} Learning more deeply takes {needs}some minutes, while you work on."


def _title(taught: TaughtModel) -> str:
    how = "Learned deeply" if taught.gain.is_deep else "Learned"
    return f"{how} from {counted(taught.gain.documents, 'document')}"


def _about(taught: TaughtModel) -> str:
    return f"{gain_words(taught.gain)}\nTaught {time_words(taught.made)}, for {taught.model}."
