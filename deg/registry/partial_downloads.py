"""Deletes the `.incomplete` files that killed downloads leave in the hub's cache."""

from contextlib import suppress
from pathlib import Path


def delete_partial_downloads(repository: Path, *, resumable_too: bool = False) -> None:
    """Spares a file whose lock is held, since some process is still downloading it.

    Current hub clients write `ETAG.RANDOM.incomplete`, which no later download can use. Older
    ones resume from `ETAG.incomplete`, so that stays until the file has arrived.
    """
    locks = repository.parent / ".locks" / repository.name
    for partial in repository.glob("blobs/*.incomplete"):
        etag = partial.name.partition(".")[0]
        is_resumable = partial.stem == etag and not partial.with_name(etag).exists()
        if resumable_too or not is_resumable:
            from filelock import FileLock  # keeps start-up light

            # A lock that is held raises Timeout, which is an OSError.
            with suppress(OSError), FileLock(locks / f"{etag}.lock", timeout=0, mode=0o664):
                partial.unlink()
