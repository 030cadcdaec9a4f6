"""The token inventory of a GGUF file."""

from pathlib import Path
from typing import Any

from gguf import GGUFReader, TokenType

from deg.registry.errors import RegistryError
from deg.registry.inventory import Token, decoded

_SENTENCEPIECE = [{"type": "ByteFallback"}, {"type": "Metaspace", "replacement": "▁"}]
_DECODERS = {"gpt2": [{"type": "ByteLevel"}]} | dict.fromkeys(
    ("llama", "t5", "gemma4"), _SENTENCEPIECE
)
"""By the file's kind of tokenizer, the Hugging Face decoder that means the same."""


def gguf_inventory(path: Path) -> list[Token]:
    keys = ("tokenizer.ggml.model", "tokenizer.ggml.tokens", "tokenizer.ggml.token_type")
    try:
        fields = GGUFReader(path).fields
        found: list[Any] = [fields[key].contents() if key in fields else None for key in keys]
        is_split = "split.count" in fields and fields["split.count"].contents() > 1
    except Exception as error:  # a file that is cut short fails anywhere in the reader
        raise RegistryError(f"{path} is not a whole GGUF file ({error}).") from error
    kind, pieces, types = found
    if is_split:
        raise RegistryError(f"{path} is one piece of a split GGUF file; merge the pieces first.")
    if not pieces:
        raise RegistryError(f"{path} has no vocabulary, so it is not a language model.")
    if kind not in _DECODERS:
        raise RegistryError(f"{path} has a kind of tokenizer ({kind}) that cannot be used.")
    types = types or [TokenType.NORMAL] * len(pieces)
    if len(types) != len(pieces):
        raise RegistryError(
            f"{path} has {len(pieces)} tokens but {len(types)} token types, "
            "so the model has no token inventory."
        )
    return [
        Token(sort == TokenType.CONTROL, piece.encode())
        if sort in (TokenType.CONTROL, TokenType.USER_DEFINED)
        else Token(False, decoded(piece, _DECODERS[kind]))
        for piece, sort in zip(pieces, types, strict=True)
    ]
