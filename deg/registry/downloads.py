"""Fetching parts from the Hugging Face Hub: the product's only use of the network."""

import threading
from collections.abc import Callable, Iterable
from typing import Any

from deg.registry.checkpoints import check_causal, pinned
from deg.registry.errors import DownloadCancelled, RegistryError
from deg.registry.hub import failure, listed
from deg.registry.partial_downloads import delete_partial_downloads
from deg.registry.revisions import as_pinned, save_pin
from deg.registry.spec import Part, PartFile
from deg.registry.store import check_room, hub_cache, is_intact, repository, snapshot

_POLL_SECONDS = 0.1
_CHUNK_BYTES = 1 << 18
"""huggingface_hub's own 10 MB would make progress and Cancel lag on a slow line."""


class _FileDownload(threading.Thread):
    """One file's download, on its own thread so that a stalled server cannot delay Cancel."""

    def __init__(self, part: Part, file: PartFile) -> None:
        super().__init__(name="model download", daemon=True)
        self.part, self.file = part, file
        self.received = 0
        self.error: Exception | None = None
        self.abandoned = False

    def run(self) -> None:
        try:
            self._fetch()
        except Exception as error:  # raised again on the caller's thread
            self.error = error

    def _fetch(self) -> None:
        from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url
        from tqdm import tqdm

        constants.HF_HUB_DISABLE_TELEMETRY = True
        constants.HF_HUB_DISABLE_XET = True  # its transfers cannot be stopped from Python
        constants.DOWNLOAD_CHUNK_SIZE = _CHUNK_BYTES
        transfer = self

        class ProgressBar(tqdm):  # type: ignore[type-arg]
            monitor_interval = 0

            def __init__(self, **_options: Any) -> None:
                super().__init__(disable=True)

            def update(self, n: float | None = 1) -> None:
                if transfer.abandoned:
                    raise DownloadCancelled
                transfer.received += int(n or 0)

        # With no network this fails at once, where hf_hub_download retries for over 20 seconds.
        url = hf_hub_url(self.part.repo, self.file.name, revision=self.part.revision)
        get_hf_file_metadata(url, token=False)

        # A damaged copy is removed first, or the hub client would hand it back.
        path = snapshot(self.part) / self.file.name
        if path.resolve().is_relative_to(hub_cache().resolve()):
            path.resolve().unlink(missing_ok=True)
        path.unlink(missing_ok=True)
        hf_hub_download(
            self.part.repo,
            self.file.name,
            revision=self.part.revision,
            cache_dir=hub_cache(),
            token=False,
            tqdm_class=ProgressBar,
        )


def download(
    parts: Iterable[Part],
    on_progress: Callable[[int, int], object] | None = None,
    cancelled: threading.Event | None = None,
) -> None:
    """Fetches and verifies what the parts lack; calling it again after a failure is the retry.

    `on_progress(done_bytes, total_bytes)` runs on the caller's thread, ten times a second. Files
    that are already here count as done.
    """
    known = [as_pinned(part) for part in parts if part.folder is None]
    for part in known:
        delete_partial_downloads(repository(part))
    parts = [part if part.files else listed(part) for part in known]
    files = [(part, file) for part in parts for file in part.files]
    wanted = [(part, file) for part, file in files if not is_intact(part, file, read=True)]
    total = sum(file.size for _, file in files)
    done = total - sum(file.size for _, file in wanted)

    def report(received: int) -> None:
        if cancelled is not None and cancelled.is_set():
            raise DownloadCancelled
        if on_progress is not None:
            on_progress(done + received, total)

    report(0)
    if wanted:
        check_room(hub_cache(), total - done)
    for part, file in wanted:
        transfer = _FileDownload(part, file)
        transfer.start()
        try:
            while transfer.is_alive():
                transfer.join(_POLL_SECONDS)
                report(min(max(transfer.received, 0), file.size))
        finally:
            transfer.abandoned = True
            transfer.join(5 * _POLL_SECONDS)  # time for it to delete its partial file
        if transfer.error is not None:
            raise failure(part, transfer.error) from transfer.error
        if not is_intact(part, file, read=True):
            raise RegistryError(f"{file.name} of {part.repo} arrived damaged; try again.")
        if part.source and file.name == "config.json":  # before any weights
            check_causal(snapshot(part) / file.name, part.repo)
        done += file.size
        report(0)
    for part in parts:
        if not part.digest:
            save_pin(pinned(part, snapshot(part), sorted(file.name for file in part.files)))
