"""The workspace's newest notices. The others are one click away."""

from functools import partial

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from deg.wording import counted

from ..presentation.wording import showable
from ..state.notices import Notice, NoticeAction, Notices
from .banner import Banner
from .layouts import clear, column
from .prompts import PromptDialog


class NoticeStrip(QWidget):
    def __init__(self, notices: Notices) -> None:
        super().__init__()
        self._notices = notices
        self._shows_all = False
        self._column = column()
        self.setLayout(self._column)
        notices.changed.listen(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        clear(self._column)
        every, newest = self._notices.all, self._notices.newest
        self._shows_all = self._shows_all and len(every) > len(newest)
        shown = newest + [each for each in every[::-1] if self._shows_all and each not in newest]
        for notice in shown:
            own = filter(None, (notice.action, notice.other_action))
            actions = [NoticeAction(e.label, partial(self._act, notice, e)) for e in own]
            if notice.details:
                actions.append(NoticeAction("Show All", partial(self._show_all, notice)))
            if notice is shown[-1] and (waiting := len(every) - len(shown)):
                actions.append(NoticeAction(counted(waiting, "More Notice"), self._expand))
            tone = "error" if notice.is_error else "info"
            dismiss = partial(self._notices.dismiss, notice)
            self._column.addWidget(Banner(tone, notice.text, dismiss=dismiss, more=actions))

    def _expand(self) -> None:
        self._shows_all = True
        self._refresh()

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
