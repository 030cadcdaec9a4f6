"""A backbone's tokens: text to ids with no control token among them, and ids to bytes."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor

from deg.registry import RegistryError
from deg.registry.inventory import Token

_SURROGATE = re.compile("[\ud800-\udfff]")
_LONGEST_TOKEN = 32  # bytes; longer ones are runs of one character, which shorter ones can spell


class Lexicon:
    def __init__(self, tokenizer: Tokenizer, inventory: Sequence[Token]) -> None:
        settings = json.loads(tokenizer.to_str())
        # For a GGUF file, transformers adds its tokenizer class's own defaults after the last id.
        settings["added_tokens"] = [t for t in settings["added_tokens"] if t["id"] < len(inventory)]
        settings |= {"truncation": None, "padding": None, "post_processor": None}
        for stage in ("normalizer", "pre_tokenizer"):
            settings[stage] = _without_leading_space(settings[stage])
        self._marked, self._plain = (Tokenizer.from_str(json.dumps(settings)) for _ in range(2))
        self._plain.encode_special_tokens = True
        if (running := self._plain.get_vocab_size()) != len(inventory):
            raise RegistryError(
                f"The vocabulary has {len(inventory)} tokens but the tokenizer has {running}, "
                "so the model has no token inventory."
            )
        self.inventory = inventory
        self.is_ordinary = torch.tensor([not token.is_control for token in inventory])
        self._by_bytes: dict[bytes, list[int]] = {}
        for number, token in enumerate(inventory):
            if not token.is_control:
                self._by_bytes.setdefault(token.data, []).append(number)
        self._openers: dict[tuple[bytes, ...], Tensor] = {}

    def ids(self, text: str) -> list[int]:
        """Ordinary tokens only: a control token's spelling is spelled out like any other text."""
        text = _SURROGATE.sub("\ufffd", text)
        encoding = self._plain.encode(text, add_special_tokens=False)
        ids = []
        for number, (start, end) in zip(encoding.ids, encoding.offsets, strict=True):
            if not self.inventory[number].is_control:
                ids.append(number)
            elif end - start > 1:  # some vocabularies can make a control token of plain text
                ids += [each for char in text[start:end] for each in self.ids(char)]
        return ids

    def marked_ids(self, template: str) -> list[int]:
        """With control tokens, for a chat template's own text and never for a user's."""
        return list(self._marked.encode(template, add_special_tokens=False).ids)

    def spell(self, ids: Sequence[int]) -> bytes:
        return b"".join(self.inventory[number].data for number in ids)

    def heads(self, data: bytes, start: int, end: int) -> Iterator[int]:
        """The ordinary tokens that `data[start:end]` starts with."""
        for stop in range(start + 1, min(start + _LONGEST_TOKEN, end) + 1):
            yield from self._by_bytes.get(data[start:stop], ())

    def starting_with(self, *starts: bytes) -> Tensor:
        """The ids of the ordinary tokens that start with any of those bytes."""
        if starts not in self._openers:
            found = (ids for data, ids in self._by_bytes.items() if data.startswith(starts))
            self._openers[starts] = torch.tensor(list(chain(*found)), dtype=torch.long)
        return self._openers[starts]


def _without_leading_space(stage: dict[str, Any] | None) -> dict[str, Any] | None:
    """A prompt is tokenized piece by piece, and a space must not appear between the pieces."""
    if stage is None or stage["type"] == "Prepend":
        return None
    for key in ("normalizers", "pretokenizers"):
        if key in stage:
            return stage | {key: list(filter(None, map(_without_leading_space, stage[key])))}
    changes = {"add_prefix_space": False, "prepend_scheme": "never"}
    return stage | {key: value for key, value in changes.items() if key in stage}
