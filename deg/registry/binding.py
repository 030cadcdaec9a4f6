"""Digests that tie a result to the weights and the tokenizer that made it."""

from __future__ import annotations

import hashlib
import struct
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING

from blake3 import blake3

from deg.registry.errors import RegistryError, os_errors_as
from deg.registry.linear_adapter import adapter_path, cached_adapter
from deg.registry.spec import LAYOUTS, READER, ModelSpec

if TYPE_CHECKING:
    from deg.registry.inventory import Token

_DOMAIN = b"mesh-native-tokenizer-binding-v1\0"
_INVENTORY_VERSION = 1


def _sized(data: bytes) -> bytes:
    return struct.pack("<Q", len(data)) + data


def tokenizer_binding(
    model_id: str,
    weights_sha256: str,
    tokenizer_id: str,
    tokenizer_version: str,
    tokens: Sequence[Token],
) -> str:
    digest = blake3(_DOMAIN)
    for text in (model_id, weights_sha256, tokenizer_id, tokenizer_version):
        digest.update(_sized(text.encode()))
    digest.update(struct.pack("<IQ", _INVENTORY_VERSION, len(tokens)))
    for index, token in enumerate(tokens):
        digest.update(struct.pack("<IB", index, token.is_control) + _sized(token.data))
    return digest.hexdigest()


def sha256_of(paths: Iterable[Path], on_read: Callable[[int], object] | None = None) -> str:
    """Of the files' bytes, one after another; `on_read` is given each block's length."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
                if on_read:
                    on_read(len(block))
    return digest.hexdigest()


def part_binding(model_id: str, weights: str, tokens: Sequence[Token], gguf: bool = False) -> str:
    source, version = ("gguf", "gguf-native-v1") if gguf else ("hf", "hf-tokenizers-v1")
    tokenizer_id = f"{source}-source-sha256:{weights}"
    return tokenizer_binding(model_id, weights, tokenizer_id, version, tokens)


def folder_binding(model_id: str, folder: Path) -> str:
    """The binding of a Hugging Face model folder. It reads all the weights."""
    from deg.registry.inventory import inventory, load_tokenizer  # keeps start-up light

    shards = sorted(folder.glob("*.safetensors"), key=lambda path: path.name)
    if not shards:
        raise RegistryError(f"There are no safetensors weights in {folder}.")
    return part_binding(model_id, sha256_of(shards), inventory(load_tokenizer(folder)))


def composite_binding(digests: Iterable[str]) -> str:
    """BLAKE3 of the digests, each as its 32 bytes."""
    return blake3(b"".join(map(bytes.fromhex, digests))).hexdigest()


def file_digest(path: Path) -> str:
    """BLAKE3 of a small file, which is read again only when it has changed."""
    with os_errors_as(f"{path} cannot be read"):
        status = path.stat()
        return _file_digest(path, status.st_size, status.st_mtime_ns, status.st_ino)


@lru_cache(maxsize=64)
def _file_digest(path: Path, *_state: int) -> str:
    return blake3(path.read_bytes()).hexdigest()


def _taught_digests(folder: Path) -> list[str]:
    digests = [file_digest(folder / n) for n in (LAYOUTS, READER) if (folder / n).is_file()]
    if path := adapter_path(folder):
        own = file_digest(path)
        digests.insert(0, cached_adapter(path, own).former_digest or own)
    return digests


def weight_digests(folder: Path) -> list[str]:
    """BLAKE3 of each file under the folder, in name order; file managers' dot files aside."""
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("[!.]*")}
    return [
        file_digest(path)
        for name, path in sorted(files.items())
        if path.is_file() and "__pycache__" not in name
    ]


def model_binding(spec: ModelSpec) -> str:
    """Of the model's parts, its experts or the shipped weights, then what was taught.

    It reads no part, and only a hub backbone must have been downloaded before.
    """
    digests = [part.digest for part in spec.parts]
    if not all(digests):
        raise RegistryError(f"{spec.name} is not downloaded yet.")
    if spec.is_backbone:
        digests += [file.sha256 for file in spec.parts[0].expert_files]
    else:
        digests += weight_digests(Path(str(resources.files("deg_resources"))) / "weights")
    for folder in spec.taught:
        digests += _taught_digests(folder)
    return composite_binding(digests) if digests[1:] else digests[0]
