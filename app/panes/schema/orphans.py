"""Annotations whose field the schema no longer has, and what can be done with them."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from deg.project.operations import Orphan
from deg.wording import counted

from ...presentation.legend import dotted_name
from ...state import operations
from ...state.notices import NoticeAction
from ...state.workspace import Workspace
from ...widgets.banner import Banner
from ...widgets.layouts import clear, column

_TARGETS = 30


class OrphanStrip(QWidget):
    """One at a time, outermost first: moving an object's annotations settles those inside it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shown: Sequence[Orphan] = ()
        self._column = column()
        self.setLayout(self._column)
        self.menu = QMenu(self)
        workspace.documents.listed.listen(self._refresh)

    def _refresh(self) -> None:
        orphans = self._workspace.documents.listing.orphans
        if orphans == self._shown:
            return
        self._shown = orphans
        clear(self._column)
        if orphans:
            first = orphans[0]
            name = dotted_name(first.field)
            text = f"“{name}” is gone, but has {counted(first.count, 'annotation')}."
            move = NoticeAction("Move To…", partial(self._offer, first)) if first.targets else None
            discard = partial(operations.resolve_orphans, self._workspace, first.field, None)
            other = NoticeAction("Discard", discard)
            self._column.addWidget(Banner("warning", text, move, other=other))

    def _offer(self, orphan: Orphan) -> None:
        self.menu.clear()
        # A field that no fill has answered is new, and so likely the same one renamed.
        review = self._workspace.current.review
        answered = {key.field for key in review.stored.answers} if review and review.stored else ()
        for target in sorted(orphan.targets, key=lambda path: path in answered)[:_TARGETS]:
            move = partial(operations.resolve_orphans, self._workspace, orphan.field, target)
            self.menu.addAction(dotted_name(target).replace("&", "&&"), move)
        self.menu.popup(self.mapToGlobal(self.rect().center()))
