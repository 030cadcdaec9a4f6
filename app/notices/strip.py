"""The workspace's notices, one under another."""

from functools import partial

from PySide6.QtWidgets import QWidget

from ..look.widgets import clear, column
from ..state.notices import Notice, Notices, Remedy
from .banner import Banner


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
            remedy = notice.remedy and Remedy(notice.remedy.label, partial(self._act, notice))
            dismiss = partial(self._notices.withdraw, notice.topic)
            tone = "error" if notice.is_error else "info"
            self._column.addWidget(Banner(tone, notice.text, remedy, dismiss))

    def _act(self, notice: Notice) -> None:
        self._notices.withdraw(notice.topic)
        if notice.remedy:
            notice.remedy.act()
