"""The offer to open attachments, which is shown only over the documents that have them."""

from collections.abc import Callable, Sequence
from functools import partial

from deg.exchange import AttachedFile
from deg.wording import counted

from ..presentation.wording import one_line
from ..state.notices import Notice, NoticeAction
from ..state.workspace import Workspace

_TOPIC = "attachments"
_MOST_LISTED = 3


class AttachmentOffer:
    def __init__(
        self, workspace: Workspace, read: Callable[[list[AttachedFile], bool], None]
    ) -> None:
        """`read` is also told whether to group the files with their mails."""
        self._workspace, self._read = workspace, read
        self._files: dict[int, Sequence[AttachedFile]] = {}
        workspace.viewer.switched.listen(self._refresh)
        workspace.project_opened.listen(self._decline)

    def add(self, document: int, files: Sequence[AttachedFile]) -> None:
        self._files[document] = files
        self._refresh()

    def mention(self, documents: Sequence[int]) -> None:
        """After an import, since the user may never look at each of those mails."""
        workspace, mails = self._workspace, [each for each in documents if each in self._files]
        if mails and workspace.current.source not in self._files:
            first = one_line(self._files[mails[0]][0].name.rpartition(" > ")[0], 40)
            others = f" and {counted(len(mails) - 1, 'other')} have" if mails[1:] else " has"
            self._post(f"{first}{others} attachments.")

    def _refresh(self) -> None:
        if not (own := self._files.get(self._workspace.current.source)):
            self._workspace.notices.withdraw(_TOPIC)
            return
        names = ", ".join(one_line(e.name.rpartition(" > ")[2], 40) for e in own[:_MOST_LISTED])
        more = f" and {len(own) - _MOST_LISTED:,} more" if own[_MOST_LISTED:] else ""
        others = len(self._files) - 1
        rest = f" There are more in {counted(others, 'other document')}." if others else ""
        self._post(f"Attached: {names}{more}.{rest}")

    def _post(self, text: str) -> None:
        labels = "Open All as Documents", "Open Each Mail as One Record"
        if len(self._files) == 1:
            [files] = self._files.values()
            labels = (
                "Open as Documents" if files[1:] else "Open as a Document",
                "Open as One Record",
            )
        apart = NoticeAction(labels[0], partial(self._open, False))
        together = NoticeAction(labels[1], partial(self._open, True))
        notice = Notice(_TOPIC, text, False, apart, "", together, on_dismiss=self._decline)
        self._workspace.notices.post(notice)

    def _open(self, grouped: bool) -> None:
        kept = filter(self._workspace.documents.has, self._files)
        files = [file for document in kept for file in self._files[document]]
        self._decline()
        self._read(files, grouped)

    def _decline(self) -> None:
        self._files.clear()
        self._workspace.notices.withdraw(_TOPIC)
