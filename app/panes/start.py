"""Asks what the user wants, in a project that has no fields yet."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from ..commands.application import Commands
from ..widgets.controls import Button, Label, action_button, heading
from ..widgets.icons import icon
from ..widgets.keys import ENTER
from ..widgets.layouts import column, frame, row

_WIDEST = 540


class StartPane(QScrollArea):
    def __init__(self, commands: Commands, title: str, advice: str, *links: QWidget) -> None:
        """With no `advice` it is made compact, to fit beside a document."""
        super().__init__(widgetResizable=True)
        padding = 16 if advice else 9
        goals = [
            _Goal(
                *(commands.forms.open, "form", "Fill my form", padding),
                "Open your blank PDF, Word or Excel form, and get it back filled.",
            ),
            _Goal(
                *(commands.start.spreadsheet, "grid", "Pull fields into a spreadsheet", padding),
                "Tick the values that you want, and get a row for each document.",
            ),
            _Goal(
                *(commands.start.write_schema, "schema", "Write a schema", padding),
                "Describe the result in JSON Schema, and get JSON with its evidence.",
            ),
        ]
        top: list[QWidget] = [heading(title, 7 if advice else 2)]
        top += [Label(advice, "muted", wrap=True)] if advice else []
        words = column(*top, spacing=6, margins=(2, 0, 0, padding // 2))
        body = frame(column(words, *goals, row(*links, None), spacing=padding * 2 // 3))
        body.setMaximumWidth(_WIDEST)
        centred = row(None, body, None, spacing=0)
        centred.setStretch(1, 100)
        self.setWidget(frame(column(None, centred, None, margins=(16, 12, 16, 12)), "surface"))
        self.setFocusProxy(goals[0])


def welcome(commands: Commands) -> StartPane:
    """For the whole window, while the project is empty."""
    links = {
        commands.start.example: "See an Example",
        commands.files.open_project: "Open a Project…",
        commands.guide: "Read the Guide",
    }
    return StartPane(
        commands,
        "What do you want to do?",
        "DEG Desk reads your documents on this computer, and shows where it found each value. "
        "You can also begin by dropping or pasting a document here.",
        *(action_button(action, words, "link") for action, words in links.items()),
    )


class _Goal(Button):
    def __init__(
        self, action: QAction, icon_name: str, title: str, padding: int, about: str
    ) -> None:
        super().__init__("", action.trigger, "goal")
        self.setAccessibleName(title)
        self.setAccessibleDescription(about)
        sign, words = Label(), Label(about, "muted", wrap=True)
        sign.setPixmap(icon(icon_name).pixmap(12 + padding, 12 + padding))
        words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        text = column(heading(title, padding / 8), words, spacing=2)
        self._row = row(sign, text, spacing=14, margins=(16, padding, 12, padding), stretch=text)
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)

    def sizeHint(self) -> QSize:
        return self._row.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._row.minimumSize()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self.click()
        else:
            super().keyPressEvent(event)
