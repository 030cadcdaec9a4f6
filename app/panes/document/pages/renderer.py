"""Pictures of pages, drawn in the background."""

import logging
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage

from deg.documents import Document, DocumentError, PasswordNeeded, render_page

from .ink_map import InkMap

_log = logging.getLogger(__name__)
_SPARE_BYTES = 96 << 20
"""For pages that have been scrolled out of sight."""


@dataclass(frozen=True)
class RenderedPage:
    image: QImage
    width: int
    """As asked for. A huge image is narrower."""
    ink: InkMap


class PageRenderer(QObject):
    """Draws one page at a time, so that a page which is scrolled past is never begun.

    The thread is polled and never calls back, so nothing is left to go wrong if it outlives this.
    """

    changed = Signal()
    password_needed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.ready: dict[int, RenderedPage] = {}
        """By page number, the longest unseen first."""
        self.failures: dict[int, str] = {}
        self._document = Document("", "")
        self._wanted: Mapping[int, int] = {}
        self._job: tuple[Document, int, Future[RenderedPage]] | None = None
        self._thread: ThreadPoolExecutor | None = ThreadPoolExecutor(1, "pages")
        self._asked_for_password = False
        self._poll = QTimer(self, interval=10)
        self._poll.timeout.connect(self._collect)

    def open(self, document: Document, *, keep_pictures: bool = False) -> None:
        """Pictures that are kept stand in for the new pages until those are drawn."""
        self._document, self._wanted, self._asked_for_password = document, {}, False
        kept = self.ready if keep_pictures else {}
        self.ready = {number: replace(picture, width=0) for number, picture in kept.items()}
        self.failures.clear()

    def want(self, widths: Mapping[int, int]) -> None:
        """The pages on screen, and their widths in the screen's own pixels."""
        self._wanted = widths
        for number in widths.keys() & self.ready.keys():
            self.ready[number] = self.ready.pop(number)
        self._start()

    def has(self, number: int, width: int) -> bool:
        """Whether the page is drawn at this width, or has failed."""
        picture = self.ready.get(number)
        return number in self.failures or (picture is not None and picture.width == width)

    def shut_down(self) -> None:
        self._poll.stop()
        if self._thread:
            self._thread.shutdown(cancel_futures=True)
        self._thread = self._job = None

    def _start(self) -> None:
        missing = [number for number, width in self._wanted.items() if not self.has(number, width)]
        if self._thread and missing and not self._job:
            number = min(missing, key=self.ready.__contains__)  # Blank ones before blurred ones.
            future = self._thread.submit(_draw, self._document, number, self._wanted[number])
            self._job = self._document, number, future
            self._poll.start()

    def _collect(self) -> None:
        if not self._job or not self._job[2].done():
            return
        (document, number, future), self._job = self._job, None
        self._poll.stop()
        error = future.exception() if document is self._document else None
        if isinstance(error, DocumentError):
            self.failures[number] = str(error)
        elif error:
            _log.error("Page %d could not be drawn", number, exc_info=error)
            self.failures[number] = f"Page {number} could not be drawn."
        elif document is self._document:
            self.ready[number] = future.result()
            self._trim()
        self._start()
        self.changed.emit()
        if isinstance(error, PasswordNeeded) and not self._asked_for_password:
            self._asked_for_password = True
            self.password_needed.emit()

    def _trim(self) -> None:
        spent = 0
        for number, picture in reversed(list(self.ready.items())):
            if number not in self._wanted:
                spent += picture.image.sizeInBytes() + picture.ink.size_in_bytes
                if spent > _SPARE_BYTES:
                    del self.ready[number]


def _draw(document: Document, number: int, width: int) -> RenderedPage:
    raster = render_page(document, number, width)
    shape = raster.width, raster.height, 3 * raster.width
    borrowed = QImage(raster.data, *shape, QImage.Format.Format_RGB888)
    ink = InkMap(raster, (word.box for word in document.words_on(number)))
    return RenderedPage(borrowed.convertToFormat(QImage.Format.Format_RGB32), width, ink)
