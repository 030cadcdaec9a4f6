"""The models that the user has added: `models.json` in the user's data folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import platformdirs

from deg.registry.errors import RegistryError
from deg.registry.records import read_record, write_record

_FORMAT = 1
_LOCK_SECONDS = 30

ModelEntry = dict[str, Any]


def data_folder() -> Path:
    return platformdirs.user_data_path("deg-desk", appauthor=False)


def own_folder(name: str) -> Path:
    """Where files that the registry copied are kept."""
    return data_folder() / "models" / name


def user_models_path() -> Path:
    return data_folder() / "models.json"


def read_user_models() -> dict[str, ModelEntry]:
    path = user_models_path()
    if not path.exists():
        return {}
    match read_record(path, _FORMAT):
        case {"models": dict(models)} if all(isinstance(each, dict) for each in models.values()):
            return models
    raise RegistryError(f"{path} is damaged: it has no list of models.")


@contextmanager
def editing_user_models() -> Iterator[dict[str, ModelEntry]]:
    """Saves the block's changes, unless it raises. Other processes wait meanwhile."""
    from filelock import FileLock

    lock = FileLock(user_models_path().with_suffix(".lock"), timeout=_LOCK_SECONDS, mode=0o600)
    try:
        data_folder().mkdir(0o700, parents=True, exist_ok=True)
        lock.acquire()
    except OSError as error:
        reason = error.strerror or "another program is changing it"
        raise RegistryError(f"{user_models_path()} cannot be changed ({reason}).") from error
    try:
        models = read_user_models()
        yield models
        write_record(user_models_path(), _FORMAT, {"models": models})
    finally:
        lock.release()
