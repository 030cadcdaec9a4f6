"""Fetching missing models on first use, after saying what they are."""

from collections.abc import Sequence

from huggingface_hub import constants

from deg.api import ModelUnavailable
from deg.cli.console import say, show_status
from deg.registry import ModelSpec, Part, RegistryError, download, find_model, missing_parts


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"


class Downloader:
    """What the engine calls with the parts that it lacks."""

    def __init__(self, offline: bool) -> None:
        self._offline = offline or constants.HF_HUB_OFFLINE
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
            try:
                download(list(parts), self._progress)
                return
            except RegistryError as error:
                self._failures[repos] = str(error)
            finally:
                show_status("")
        raise ModelUnavailable(self._failures[repos])

    def _progress(self, done: int, total: int) -> None:
        line = f"Downloaded {megabytes(done)} of {megabytes(total)}"
        tenths = 10 * done // max(total, 1)
        if not show_status(line) and tenths > self._tenths:
            self._tenths = tenths
            say(line)


def downloaded(name: str, offline: bool = False) -> ModelSpec:
    """The model, after fetching what it lacks."""
    if missing := missing_parts(find_model(name)):
        Downloader(offline)(missing)
    return find_model(name)
