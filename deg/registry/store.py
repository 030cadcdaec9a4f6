"""The parts on this machine, in the Hugging Face cache, and whether their files are sound."""

import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs

from deg.registry.binding import sha256_of
from deg.registry.errors import RegistryError
from deg.registry.spec import ModelSpec, Part, PartFile

_FORMAT = 1


def hub_cache() -> Path:
    """Where huggingface_hub keeps models; worked out here as importing it slows start-up."""
    base = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    home = os.environ.get("HF_HOME") or f"{base}/huggingface"
    cache = os.environ.get("HF_HUB_CACHE") or os.environ.get("HUGGINGFACE_HUB_CACHE")
    return Path(os.path.expandvars(cache or f"{home}/hub")).expanduser()


def snapshot(part: Part) -> Path:
    return hub_cache() / f"models--{part.repo.replace('/', '--')}" / "snapshots" / part.revision


def _record_path() -> Path:
    return platformdirs.user_cache_path("deg-desk", appauthor=False) / "verified.json"


def _records() -> dict[str, object]:
    """Path to [size, mtime in nanoseconds, SHA-256]. An unreadable record costs only a re-hash."""
    with suppress(OSError, ValueError):
        match json.loads(_record_path().read_bytes()):
            case {"format": version, "files": dict(files)} if version == _FORMAT:
                return files
    return {}


def _remember(path: Path, record: list[int | str]) -> None:
    content = json.dumps({"format": _FORMAT, "files": _records() | {str(path): record}})
    target = _record_path()
    with suppress(OSError):  # a read-only home still works, by hashing each time
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=target.parent, delete=False) as file:
            file.write(content)
        Path(file.name).replace(target)


def is_sound(part: Part, file: PartFile, *, read: bool) -> bool:
    """Without `read`, a file of the right size that was never hashed is taken on trust."""
    path = snapshot(part) / file.name
    try:
        status = path.stat()
        if status.st_size != file.size:
            return False
        match _records().get(str(path)):
            case [file.size, status.st_mtime_ns, str(known)]:
                return known == file.sha256
        if not read:
            return True
        found = sha256_of([path])
    except OSError:
        return False
    _remember(path, [file.size, status.st_mtime_ns, found])
    return found == file.sha256


def missing_parts(spec: ModelSpec) -> list[Part]:
    """Parts with a file that is absent or known to be damaged. It reads no weights."""
    return [
        part
        for part in spec.parts
        if not all(is_sound(part, file, read=False) for file in part.files)
    ]


def locate(part: Part) -> Path:
    """The part's folder, once every file matches its pinned hash. It uses no network."""
    folder = snapshot(part)
    for file in part.files:
        if not is_sound(part, file, read=True):
            if not os.path.lexists(folder / file.name):
                raise RegistryError(f"The {part.role} model ({part.repo}) is not downloaded yet.")
            raise RegistryError(
                f"{folder / file.name} is damaged or unreadable; download {part.repo} again."
            )
    return folder
