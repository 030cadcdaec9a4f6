"""A coloured strip with a sentence, and perhaps something to do about it."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QFrame

from ..state.notices import NoticeAction
from .controls import Button, Label, icon_button
from .icons import icon
from .layouts import row


class Banner(QFrame):
    def __init__(
        self,
        tone: str,
        text: str,
        action: NoticeAction | None = None,
        dismiss: Callable[[], None] | None = None,
        other: NoticeAction | None = None,
        more: Sequence[NoticeAction] = (),
    ) -> None:
        """`tone` is info, warning or error."""
        super().__init__()
        self.setProperty("part", tone)
        self.label = Label(text, wrap=True)
        sign = Label()
        sign.setPixmap(icon(tone).pixmap(16, 16))
        layout = row(sign, self.label, margins=(14, 6, 8, 6), stretch=self.label)
        for each in filter(None, (action, other, *more)):
            layout.addWidget(Button(each.label, each.act, "link"))
        if dismiss:
            close = icon_button("close", "Dismiss", dismiss, "link")
            layout.addWidget(close)
        self.setLayout(layout)
