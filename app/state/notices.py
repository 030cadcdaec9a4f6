"""Things to tell the user that need no answer at once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from .notifier import Notifier


@dataclass(frozen=True)
class NoticeAction:
    label: str
    act: Callable[[], object]


@dataclass(frozen=True, eq=False)
class Notice:
    topic: str
    """A later notice on the same topic takes its place."""
    text: str
    is_error: bool = False
    action: NoticeAction | None = None
    details: str = ""
    """All of it, when `text` is only the start of a long list."""
    other_action: NoticeAction | None = None
    is_lasting: bool = False
    """Like an error, it stays when the user goes on to another document."""
    on_dismiss: Callable[[], object] | None = None


class Notices:
    def __init__(self) -> None:
        self.changed: Notifier[[]] = Notifier()
        self.announced: Notifier[[str]] = Notifier()
        """A few words for the status bar, which shows them for a moment."""
        self._by_topic: dict[str, Notice] = {}

    @property
    def all(self) -> list[Notice]:
        return list(self._by_topic.values())

    @property
    def newest(self) -> list[Notice]:
        """The newest error and the newest other notice. The rest wait behind them."""
        by_kind = {notice.is_error: notice for notice in self.all}
        return [by_kind[is_error] for is_error in (True, False) if is_error in by_kind]

    def post(self, notice: Notice) -> None:
        self._by_topic.pop(notice.topic, None)
        self._by_topic[notice.topic] = notice
        self.changed()

    def info(self, topic: str, text: str, action: NoticeAction | None = None) -> None:
        self.post(Notice(topic, text, False, action))

    def error(self, topic: str, text: str, action: NoticeAction | None = None) -> None:
        self.post(Notice(topic, text, True, action))

    def project_error(self, error: Exception) -> None:
        self.error("project", str(error))

    @contextmanager
    def reporting(self, kind: type[Exception]) -> Iterator[None]:
        """Show an error of this kind as a notice, and go on after the block."""
        try:
            yield
        except kind as error:
            self.project_error(error)

    def dismiss(self, notice: Notice) -> None:
        self.withdraw(notice.topic)
        if notice.on_dismiss:
            notice.on_dismiss()

    def expire(self) -> None:
        """The user is going on to another document, and has seen the newest notice."""
        for notice in self.newest:
            if not (notice.is_error or notice.is_lasting):
                self.withdraw(notice.topic)

    def withdraw(self, topic: str) -> None:
        if self._by_topic.pop(topic, None):
            self.changed()
