"""A causal language model's files: which ones are loaded, and their sizes and hashes."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from deg.registry.binding import part_binding, sha256_of
from deg.registry.errors import RegistryError
from deg.registry.hashes import hash_of
from deg.registry.spec import Part, PartFile

if TYPE_CHECKING:
    from deg.registry.inventory import Token

_SETTINGS = re.compile(
    r"(?:(?:generation_|tokenizer_|preprocessor_|processor_)?config|tokenizer|special_tokens_map"
    r"|added_tokens|vocab|chat_template|model\.safetensors\.index|experts)\.json"
    r"|merges\.txt|chat_template\.jinja"
    r"|experts/(?:reader|writer)/(?:adapter_config\.json|adapter_model\.safetensors|binding\.json)"
)
# Some repositories hold the weights twice, once in their maker's own layout.
_SHARD = re.compile(r"(?!consolidated|adapter_model)\w[^/\\:]*\.safetensors")
_GGUF = re.compile(r"(?i)(?!mmproj)(?:\w[^/\\:]*/)*\w[^/\\:]*\.gguf")
_CAUSAL = ("ForCausalLM", "LMHeadModel", "ForConditionalGeneration")


def is_model_file(name: str) -> bool:
    """Never code, a pickle, or a path that leaves the folder."""
    return any(pattern.fullmatch(name) for pattern in (_SETTINGS, _SHARD, _GGUF))


def model_files(names: Iterable[str], where: object) -> list[str]:
    """Those of a folder's or a repository's files that the model is loaded from."""
    names = sorted(names)
    settings = list(filter(_SETTINGS.fullmatch, names))
    if "adapter_config.json" in names:
        raise RegistryError(f"{where} holds an adapter; give it to --generate base+lora:<dir>.")
    if shards := list(filter(_SHARD.fullmatch, names)):
        if "config.json" not in names:
            raise RegistryError(f"{where} has no config.json.")
        return settings + shards
    match list(filter(_GGUF.fullmatch, names)):
        case [only]:
            return [name for name in settings if name.startswith("experts")] + [only]
        case [first, *others]:
            raise RegistryError(
                f"{where} has {len(others) + 1} GGUF files; name one, as in {where}/{first}."
            )
    if any(name.endswith((".bin", ".pt", ".pth")) for name in names):
        raise RegistryError(
            f"{where} has its weights only as pickle files, which can run code and are never "
            "loaded; convert them to safetensors."
        )
    raise RegistryError(f"{where} has no safetensors or GGUF weights.")


def files_in(folder: Path) -> list[str]:
    paths = [*folder.glob("*"), *folder.glob("experts/*/*")]
    return model_files((p.relative_to(folder).as_posix() for p in paths if p.is_file()), folder)


def check_causal(config: Path, where: object) -> None:
    try:
        found = json.loads(config.read_bytes())
        classes = [str(name) for name in found.get("architectures") or ()]
    except (OSError, ValueError, AttributeError, TypeError) as error:
        raise RegistryError(f"The config.json of {where} cannot be read.") from error
    if found.get("is_encoder_decoder") or (classes and not classes[0].endswith(_CAUSAL)):
        kind = classes[0] if classes else "encoder-decoder model"
        raise RegistryError(f"{where} is not a causal language model: it is a {kind}.")


def inventory_of(part: Part, folder: Path) -> list[Token]:
    if part.gguf:
        from deg.registry.gguf_file import gguf_inventory

        return gguf_inventory(folder / part.gguf)
    from deg.registry.inventory import inventory, load_tokenizer

    return inventory(load_tokenizer(folder))


def pinned(part: Part, folder: Path, names: Sequence[str]) -> Part:
    """The part with the sizes, hashes and binding of those files. It reads all the weights."""
    if "config.json" in names:
        check_causal(folder / "config.json", part.folder or part.repo)
    try:
        part = replace(part, files=tuple(PartFile(name, 0, "") for name in names))
        tokens = inventory_of(part, folder)
        files = [PartFile(n, (folder / n).stat().st_size, hash_of(folder / n)) for n in names]
        shards = [file for file in files if file.name == part.gguf or _SHARD.fullmatch(file.name)]
        weights = sha256_of(folder / f.name for f in shards) if shards[1:] else shards[0].sha256
    except OSError as error:
        raise RegistryError(f"{error.filename} cannot be read ({error.strerror}).") from error
    part = replace(part, files=tuple(files), weights=weights)
    return replace(part, digest=part_binding(part.repo, weights, tokens, bool(part.gguf)))
