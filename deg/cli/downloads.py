"""Fetching missing models on first use, after saying what they are."""

import os
import threading
from collections.abc import Sequence

from deg.api import ModelUnavailable
from deg.cli.console import say, show_status
from deg.registry import Part, RegistryError, download


def hub_is_offline() -> bool:
    return os.environ.get("HF_HUB_OFFLINE", "").upper() in {"1", "ON", "YES", "TRUE"}


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"


class Downloader:
    """What the engine calls with the parts that it lacks."""

    def __init__(self, offline: bool) -> None:
        self._offline = offline or hub_is_offline()
        self._failures: dict[tuple[str, ...], str] = {}
        self._tenths = 0

    def __call__(self, parts: Sequence[Part]) -> None:
        repos = tuple(part.repo for part in parts)
        size = sum(part.size for part in parts)
        what = ", ".join(repos) + (f" ({megabytes(size)})" if size else "")
        if self._offline:
            raise ModelUnavailable(
                f"{what} must be downloaded first; run once without --offline or HF_HUB_OFFLINE"
            )
        # A batch does not wait for the same dead network once for each request.
        if repos not in self._failures:
            say(f"Downloading {what}. This is needed only once.")
            self._tenths = 0
            cancelled = threading.Event()
            try:
                download(list(parts), self._progress, cancelled)
                return
            except RegistryError as error:
                self._failures[repos] = str(error)
            finally:
                cancelled.set()  # stops any transfer that Ctrl-C left running
                show_status("")
        raise ModelUnavailable(self._failures[repos])

    def _progress(self, done: int, total: int) -> None:
        line = f"Downloaded {megabytes(done)} of {megabytes(total)}"
        tenths = 10 * done // max(total, 1)
        if not show_status(line) and tenths > self._tenths:
            self._tenths = tenths
            say(line)
