"""MiniLM embeddings, by which a field's words are matched with a document's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from deg.layout.view import readable
from deg.model.encoder import Encoder
from deg.spans import Span

Floats = NDArray[np.float32]

WIDTH = 384
_LONGEST = 128
_PACKED = 256
_MOST_CACHED = 20_000


@dataclass(frozen=True)
class Embedding:
    """Unit vectors for a phrase and for each of its tokens."""

    whole: Floats
    tokens: Floats
    offsets: list[Span]


def _unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled


def _packs(encodings: list[Encoding]) -> Iterator[list[Encoding]]:
    pack: list[Encoding] = []
    for encoding in encodings:
        if pack and sum(map(len, pack)) + len(encoding) > _PACKED:
            yield pack
            pack = []
        pack.append(encoding)
    if pack:
        yield pack


class Embedder:
    def __init__(self, folder: Path, device: torch.device) -> None:
        self._encoder = Encoder(folder).to(device)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_LONGEST)
        self._tokenizer.encode_special_tokens = True
        self._phrases: dict[str, Floats] = {}

    @torch.no_grad()
    def embed(self, texts: Sequence[str]) -> list[Embedding]:
        found = []
        for pack in _packs([self._tokenizer.encode(readable(text)) for text in texts]):
            for encoding, states in zip(pack, self._encoder([e.ids for e in pack]), strict=True):
                vectors = states.float().cpu().numpy()
                whole = _unit(vectors.mean(0))
                found.append(Embedding(whole, _unit(vectors[1:-1]), encoding.offsets[1:-1]))
        return found

    def phrases(self, texts: Sequence[str]) -> Floats:
        """[len(texts), WIDTH], cached between calls; an empty text gives zeros."""
        if len(self._phrases) > _MOST_CACHED:
            self._phrases = {}  # not cleared, since another thread may be reading it
        known = self._phrases
        new = sorted({text for text in texts if text and text not in known})
        for text, embedding in zip(new, self.embed(new), strict=True):
            known[text] = embedding.whole
        blank = np.zeros(WIDTH, np.float32)
        return np.array([known.get(text, blank) for text in texts]).reshape(-1, WIDTH)
