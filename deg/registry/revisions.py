"""The stored revision and hashes of a backbone. A hub model's are those of its first download."""

import hashlib
import re
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from deg.registry.checkpoints import is_model_file
from deg.registry.errors import RegistryError
from deg.registry.records import read_record, write_record
from deg.registry.spec import BACKBONE, HubSource, Part, PartFile
from deg.registry.user_models import data_folder

_FORMAT = 1


def backbone(repo: str, source: HubSource | None = None, folder: Path | None = None) -> Part:
    """A backbone whose files are not known yet."""
    return Part(
        role=BACKBONE,
        repo=repo,
        revision=source.revision if source else "",
        purpose="Reads the document and fills every field",
        licence="licence as its publisher states",
        digest="",
        files=(),
        source=source,
        folder=folder,
    )


def pin_of(part: Part) -> dict[str, Any]:
    files = [asdict(file) for file in part.files]
    return {
        "revision": part.revision,
        "digest": part.digest,
        "weights": part.weights,
        "files": files,
    }


def with_pin(part: Part, pin: Any, where: object) -> Part:
    try:
        files = tuple(PartFile(f["name"], int(f["size"]), f["sha256"]) for f in pin["files"])
        hashes = [pin["digest"], pin["weights"], *(file.sha256 for file in files)]
        if (
            files
            and all(is_model_file(file.name) for file in files)
            and all(re.fullmatch("[0-9a-f]{64}", each) for each in hashes)
            and re.fullmatch("[0-9a-f]{40}" if part.source else "", pin["revision"])
        ):
            return replace(
                part, revision=pin["revision"], digest=hashes[0], weights=hashes[1], files=files
            )
    except (KeyError, TypeError, ValueError):
        pass
    raise RegistryError(f"{where} is damaged: its list of the model's files makes no sense.")


def pin_path(source: HubSource) -> Path:
    return data_folder() / "pins" / f"{hashlib.sha256(str(source).encode()).hexdigest()[:32]}.json"


def save_pin(part: Part) -> None:
    assert part.source
    write_record(pin_path(part.source), _FORMAT, {"source": str(part.source), **pin_of(part)})


def as_pinned(part: Part) -> Part:
    """A hub backbone as it was first downloaded, if it has been; any other part as it is."""
    if part.files or not part.source or not (path := pin_path(part.source)).exists():
        return part
    return with_pin(part, read_record(path, _FORMAT), path)
