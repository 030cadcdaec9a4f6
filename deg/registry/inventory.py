"""Every token of a Hugging Face tokenizer, as a control token or as the bytes it decodes to."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from deg.registry.errors import RegistryError

# Byte-level BPE spells a printable Latin-1 byte as itself, and the others from U+0100 up.
_PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_BYTES = {chr(byte): byte for byte in _PRINTABLE} | {
    chr(256 + index): byte for index, byte in enumerate(sorted({*range(256)} - {*_PRINTABLE}))
}


@dataclass(frozen=True)
class Token:
    is_control: bool
    data: bytes
    """A control token's spelling, or what an ordinary one adds in the middle of a text."""


def load_tokenizer(folder: Path) -> Tokenizer:
    """From `tokenizer.json`, or else a byte-level BPE's `vocab.json` and `merges.txt`."""
    if not any((folder / name).is_file() for name in ("tokenizer.json", "merges.txt")):
        raise RegistryError(f"{folder} has no tokenizer.json, nor a vocab.json and merges.txt.")
    try:
        if (folder / "tokenizer.json").is_file():
            return Tokenizer.from_file(str(folder / "tokenizer.json"))
        return _byte_level(folder)
    except Exception as error:  # tokenizers raises bare Exceptions
        raise RegistryError(f"The tokenizer in {folder} cannot be read: {error}.") from error


def _byte_level(folder: Path) -> Tokenizer:
    bpe = models.BPE.from_file(str(folder / "vocab.json"), str(folder / "merges.txt"))
    tokenizer = Tokenizer(bpe)
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    config, specials = (
        json.loads(path.read_bytes() if path.is_file() else "{}")
        for path in (folder / "tokenizer_config.json", folder / "special_tokens_map.json")
    )
    for _, added in sorted(config.get("added_tokens_decoder", {}).items(), key=lambda p: int(p[0])):
        add = tokenizer.add_special_tokens if added["special"] else tokenizer.add_tokens
        add([added["content"]])
    for entry in specials.values():
        for token in entry if isinstance(entry, list) else [entry]:
            tokenizer.add_special_tokens([token if isinstance(token, str) else token["content"]])
    return tokenizer


def _steps(decoder: dict[str, Any] | None) -> Iterator[dict[str, Any]]:
    if decoder is not None:
        yield decoder
        for step in decoder.get("decoders", ()):
            yield from _steps(step)


def decoded(piece: str, steps: list[dict[str, Any]]) -> bytes:
    # Tokenizer.decode would turn a lone half of a UTF-8 character into U+FFFD.
    for step in steps:
        match step["type"]:
            case "ByteLevel" if all(char in _BYTES for char in piece):
                return bytes(_BYTES[char] for char in piece)
            case "ByteFallback" if re.fullmatch("<0x[0-9A-Fa-f]{2}>", piece):
                return bytes.fromhex(piece[3:5])
            case "Metaspace":
                piece = piece.replace(step["replacement"], " ")
            case "Replace" if "String" in step["pattern"]:
                piece = piece.replace(step["pattern"]["String"], step["content"])
            case "WordPiece":
                continues = piece.startswith(step["prefix"])
                piece = piece.removeprefix(step["prefix"]) if continues else f" {piece}"
            case "BPEDecoder":
                piece = piece.replace(step["suffix"], " ")
    return piece.encode()


def inventory(tokenizer: Tokenizer) -> list[Token]:
    """The tokens by id."""
    running = tokenizer.get_vocab_size()
    pieces = {index: piece for piece, index in tokenizer.get_vocab().items()}
    for listed in (len(pieces), max(pieces, default=-1) + 1):
        if listed != running:
            raise RegistryError(
                f"The vocabulary has {listed} tokens but the tokenizer has {running}, "
                "so the model has no token inventory."
            )
    steps = list(_steps(json.loads(tokenizer.to_str())["decoder"]))
    added = tokenizer.get_added_tokens_decoder()
    return [
        Token(added[index].special, added[index].content.encode())
        if index in added
        else Token(False, decoded(pieces[index], steps))
        for index in range(running)
    ]
