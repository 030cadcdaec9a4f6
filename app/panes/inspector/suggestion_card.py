"""The edit of the schema that would help, with its effect, above the explanation."""

from PySide6.QtWidgets import QFrame

from ...presentation.suggestions import elsewhere_words, here_words
from ...presentation.wording import one_line
from ...services.suggestion_controller import SuggestionController
from ...state.workspace import Workspace
from ...widgets.controls import Button, Label, heading, restyle
from ...widgets.layouts import column, frame, row

_ALONE = " That is the model alone; your corrections may have put some right already."
_NONE = (
    "No edit that was tried makes the model give this value. It may help to describe the field "
    "in the document's own words, in the Fields tab."
)


class SuggestionCard(QFrame):
    def __init__(self, workspace: Workspace, suggesting: SuggestionController) -> None:
        super().__init__()
        self.setProperty("part", "info")
        self.setAccessibleName("Suggested fix")
        self._workspace, self._suggesting = workspace, suggesting
        self._edit, self._effect = Label(wrap=True), Label(tone="muted", wrap=True)
        self._apply = Button("Apply", suggesting.apply)
        self._next = Button("", suggesting.show_next, "link")
        self._top = frame(row(heading("Suggested fix"), None, self._next, self._apply, spacing=4))
        self.setLayout(
            column(self._top, self._edit, self._effect, spacing=2, margins=(16, 6, 8, 8))
        )
        suggesting.changed.listen(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        suggesting = self._suggesting
        found, shown, failure = suggesting.found, suggesting.shown, one_line(suggesting.failure)
        effect = failure and f"A fix could not be tried: {failure}"
        if shown:
            elsewhere = elsewhere_words(shown, found.tried, len(found.due), found.others)
            elsewhere += _ALONE * found.has_layouts
            effect = f"{here_words(shown)} {effect or elsewhere}"
        self._top.setVisible(shown is not None)
        self._edit.show_text(f"{shown.fix.label}." if shown else "")
        self._effect.setText(effect or _NONE)
        self._next.setText(f"{suggesting.number + 1} of {len(found.suggestions)} · Next")
        self._next.setVisible(len(found.suggestions) > 1)
        self._apply.setEnabled(not self._workspace.project.is_read_only)
        restyle(self, "part", "warning" if shown and shown.breaks else "info")
        self.setVisible(bool(effect) or found.is_wrong)
