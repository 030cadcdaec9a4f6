"""What teaching adds to the ranker, and its file, which holds no word of the documents.

A cue is a feature that quotes a word, such as `comes after "total"`. The file holds a salted hash
of each, so no word can be read from it, or matched across fields or models. Someone who has the
file can still test a word that they guess.
"""

import hashlib
import json
import math
import re
import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from deg.files import write_atomically
from deg.registry.errors import RegistryError, os_errors_as

ADAPTER = "adapter.json"
WHOLE_RANKER = "ranker.safetensors"
"""Formats 1 and 2 held a copy of the base's ranker, with the adapter in its metadata."""


@dataclass(frozen=True)
class LinearAdapter:
    weights: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """By scope, the weight of each feature and cue, under its `stored_name`."""
    salt: str = ""
    inverse_temperature: Mapping[str, float] = field(default_factory=dict)
    """By task, in place of the ranker's own."""
    former_digest: str = ""
    """Of the file in format 1 or 2 that it was read from. Bindings still use that."""

    def carried_over(self) -> "LinearAdapter":
        """The part that holds for another ranker: what marks each field's value in these documents.

        The calibration and the weights for all fields only made up for the old ranker's habits.
        A field's scope is its task and its name. A feature that has gone is never looked up.
        """
        weights = {scope: known for scope, known in self.weights.items() if " " in scope}
        return LinearAdapter(weights, self.salt)

    def save(self, folder: Path) -> None:
        # The keys are sorted because the order of the clear words would hint at them.
        content = json.dumps(asdict(self), sort_keys=True).encode()
        write_atomically(folder / ADAPTER, content, private=True)


def new_salt() -> str:
    return secrets.token_hex(16)


def is_cue(feature: str) -> bool:
    return '"' in feature


def stored_name(salt: str, scope: str, feature: str) -> str:
    """The key of a feature's weight: a hash for a cue, and the name itself for any other."""
    if not is_cue(feature):
        return feature
    text = f"{salt}\0{scope}\0{feature}".encode(errors="surrogatepass")
    return hashlib.blake2b(text, digest_size=8).hexdigest()


def adapter_path(folder: Path) -> Path | None:
    """The file that holds a taught folder's adapter, if it has one."""
    return next((folder / n for n in (ADAPTER, WHOLE_RANKER) if (folder / n).is_file()), None)


def read_adapter(path: Path, digest: str) -> LinearAdapter:
    """From a file of any format, whose BLAKE3 is `digest`. Raises `RegistryError`."""
    try:
        with os_errors_as(f"{path} cannot be read"):
            is_current = path.name == ADAPTER
            stored = json.loads(path.read_bytes()) if is_current else _converted(path, digest)
        if not re.fullmatch("([0-9a-f]{64})?", stored["former_digest"]):
            raise ValueError("not a digest")
        return LinearAdapter(
            {scope: _finite(known) for scope, known in stored["weights"].items()},
            str(stored["salt"]),
            _finite(stored["inverse_temperature"]),
            stored["former_digest"],
        )
    except (SafetensorError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise RegistryError(f"{path} is damaged.") from error


cached_adapter = lru_cache(maxsize=8)(read_adapter)


def _finite(numbers: Mapping[str, float]) -> dict[str, float]:
    if not all(map(math.isfinite, numbers.values())):
        raise ValueError("not finite")
    return dict(numbers)


def _converted(path: Path, digest: str) -> dict[str, Any]:
    with safe_open(path, "np") as file:
        metadata = file.metadata()
    about = json.loads(metadata["ranker"])
    # Format 1 had no salt, and spelled out its cues. A hash is its own stored name.
    salt = about.get("salt") or new_salt()
    weights = {
        scope: {stored_name(salt, scope, feature): weight for feature, weight in known.items()}
        for scope, known in about.get("habits", {}).items()
    }
    return {
        "weights": weights,
        "salt": salt,
        "inverse_temperature": about["sharpness"],
        "former_digest": metadata.get("former_digest", digest),
    }
