"""The workspace's notices, one under another."""

from functools import partial

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from ..presentation.wording import showable
from ..state.notices import Notice, NoticeAction, Notices
from .banner import Banner
from .layouts import clear, column
from .prompts import PromptDialog


class NoticeStrip(QWidget):
    def __init__(self, notices: Notices) -> None:
        super().__init__()
        self._notices = notices
        self._column = column()
        self.setLayout(self._column)
        notices.changed.listen(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        clear(self._column)
        for notice in self._notices.all:
            action, other = (
                each and NoticeAction(each.label, partial(self._act, notice, each))
                for each in (notice.action, notice.other_action)
            )
            dismiss = partial(self._notices.withdraw, notice.topic)
            tone = "error" if notice.is_error else "info"
            show_all = NoticeAction("Show All", partial(self._show_all, notice))
            more = show_all if notice.details else other
            self._column.addWidget(Banner(tone, notice.text, action, dismiss, more))

    def _show_all(self, notice: Notice) -> None:
        dialog, lines = PromptDialog(self, "Details", "Close", 640), QPlainTextEdit(readOnly=True)
        lines.setProperty("part", "entry")
        lines.setPlainText(showable(notice.details))
        dialog.arrange(lines)
        dialog.cancel.hide()
        dialog.open()

    def _act(self, notice: Notice, action: NoticeAction) -> None:
        self._notices.withdraw(notice.topic)
        action.act()
