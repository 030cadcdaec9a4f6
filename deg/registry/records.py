"""The registry's JSON files: each has a format version, and is written whole or not at all."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from deg.files import write_atomically
from deg.registry.errors import RegistryError, os_errors_as


def read_record(path: Path, version: int) -> dict[str, Any]:
    try:
        with os_errors_as(f"{path} cannot be read"):
            record = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise RegistryError(f"{path} is damaged: it is not JSON.") from error
    match record:
        case {"format": int(found)} if found > version:
            raise RegistryError(f"{path} was written by a later release; upgrade to use it.")
        case {"format": int()}:
            return dict(record)
    raise RegistryError(f"{path} is damaged: it has no format version.")


def write_record(
    path: Path,
    version: int,
    content: Mapping[str, Any],
    *,
    private: bool = True,
    indent: int | None = 1,
) -> None:
    text = json.dumps({"format": version, **content}, indent=indent) + "\n"
    with os_errors_as(f"{path} cannot be written"):
        path.parent.mkdir(0o700 if private else 0o777, parents=True, exist_ok=True)
        write_atomically(path, text.encode(), private=private)
