"""Keeps the documents' words out of a taught ranker's file.

A cue is a feature that quotes a word, such as `comes after "total"`. The file holds a salted hash
of each, so no word can be read from it, or matched across fields or models. Someone who has the
file can still test a word that they guess.
"""

import hashlib
import json
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from safetensors import safe_open

from deg.registry.binding import FORMER_DIGEST, file_digest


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


def with_hashed_cues(about: Mapping[str, Any]) -> dict[str, Any]:
    """A ranker's metadata in the current format. Format 1 had no salt, and spelled out its cues."""
    if about.get("salt"):
        return dict(about)
    salt = new_salt() if about.get("habits") else ""
    weights = {
        scope: {stored_name(salt, scope, feature): weight for feature, weight in known.items()}
        for scope, known in about.get("habits", {}).items()
    }
    return {**about, "salt": salt, "habits": weights}


def upgraded_ranker(path: Path) -> bytes:
    """The file with its cues hashed. It scores the same, so it keeps its digest in bindings."""
    from safetensors.numpy import load_file, save  # keeps start-up light

    digest = file_digest(path)
    with safe_open(path, "np") as file:
        metadata = file.metadata()
    # The keys are sorted because the order of the clear words would hint at them.
    about = json.dumps(with_hashed_cues(json.loads(metadata["ranker"])), sort_keys=True)
    return save(load_file(path), {FORMER_DIGEST: digest, **metadata, "ranker": about})
