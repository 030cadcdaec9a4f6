"""Flan-T5, which weighs the options of a decided field and writes generated ones."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor

from deg.layout.view import readable
from deg.model.linear import freeze

_PROMPT_TOKENS = 768
_OPTION_TOKENS = 16
_START, _STOP, _UNKNOWN = 0, 1, 2
_FIRST_SENTINEL = 32000
_REPEAT = 4


@dataclass(frozen=True)
class Written:
    text: str
    likelihood: float
    """The geometric mean of its tokens' probabilities."""
    is_complete: bool


class Writer:
    def __init__(
        self,
        folder: Path,
        device: torch.device,
        int8: bool = False,
        adapt: Callable[[Any], Any] = lambda model: model,
    ) -> None:
        # Importing transformers takes seconds, and many schemas never need it.
        from transformers import T5ForConditionalGeneration
        from transformers.utils import logging

        logging.disable_progress_bar()
        logging.set_verbosity_error()
        model: Any = T5ForConditionalGeneration.from_pretrained(
            folder, local_files_only=True, use_safetensors=True, dtype=torch.float32
        )
        model = adapt(model)
        freeze(model, int8)
        # On a GPU it stays in fp32: its states overflow half precision.
        self._model, self._device = model.eval().to(device), device
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()

    def _ids(self, text: str, limit: int) -> list[int]:
        """Control tokens are spelled with "<", which this vocabulary has no other use for."""
        plain = readable(text).replace("<", "(").replace(">", ")")
        return [*self._tokenizer.encode(plain, add_special_tokens=False).ids[: limit - 1], _STOP]

    def _encode(self, prompt: str) -> Any:
        ids = torch.tensor([self._ids(prompt, _PROMPT_TOKENS)], device=self._device)
        return self._model.encoder(input_ids=ids)

    @torch.no_grad()
    def weigh(self, prompt: str, options: Sequence[str]) -> list[float]:
        """The log probability of each option as the whole reply.

        The options are packed into one sequence, each seeing only itself. T5's positions are
        relative, so this equals a batch, and the prompt's keys and values are computed once.
        """
        replies = [self._ids(option, _OPTION_TOKENS) for option in options]
        lengths = [len(reply) for reply in replies]
        seen = torch.block_diag(*(torch.ones(n, n).tril() for n in lengths))
        fed = [token for reply in replies for token in (_START, *reply[:-1])]
        logits = self._model(
            encoder_outputs=self._encode(prompt),
            decoder_input_ids=torch.tensor([fed], device=self._device),
            decoder_attention_mask=((1 - seen) * -1e9)[None, None].to(self._device),
            use_cache=False,
        ).logits[0]
        wanted = torch.tensor([token for reply in replies for token in reply], device=self._device)
        chosen = logits.log_softmax(-1).gather(1, wanted[:, None])
        return [part.sum().item() for part in chosen.split(lengths)]

    def write(
        self, prompt: str, max_tokens: int, temperature: float = 0.0, seed: int = 0
    ) -> Iterator[Written]:
        """The reply so far, after each token."""
        generator = torch.Generator().manual_seed(seed % 2**63)
        with torch.no_grad():
            encoded = self._encode(prompt)
        ids, cache, log_likelihood = [_START], None, 0.0
        for count in range(1, max_tokens + 1):
            with torch.no_grad():
                out = self._model(
                    encoder_outputs=encoded,
                    decoder_input_ids=torch.tensor([ids[-1:]], device=self._device),
                    cache=cache,
                    use_cache=True,
                )
            cache, scores = out.cache, out.logits[0, -1].cpu().double().log_softmax(0)
            ids.append(_pick(scores, ids, temperature, generator))
            log_likelihood += scores[ids[-1]].item()
            is_complete = ids[-1] == _STOP
            text = self._tokenizer.decode(ids).strip()
            yield Written(text, math.exp(log_likelihood / count), is_complete)
            if is_complete:
                return


def _pick(scores: Tensor, ids: list[int], temperature: float, generator: torch.Generator) -> int:
    """The next token; never a control token, nor one that repeats a phrase, as small models do."""
    tail = ids[1 - _REPEAT :]
    repeats = [ids[at] for at in range(_REPEAT, len(ids)) if ids[at + 1 - _REPEAT : at] == tail]
    allowed = scores[:_FIRST_SENTINEL].clone()
    allowed[[_START, _UNKNOWN, *repeats]] = -math.inf
    return sample(allowed, temperature, generator)


def sample(scores: Tensor, temperature: float, generator: torch.Generator) -> int:
    """A token by its log probability. At temperature 0 it is the likeliest."""
    if not temperature:
        return int(scores.argmax())
    weights = ((scores - scores.max()) / temperature).softmax(0)
    return int(torch.multinomial(weights, 1, generator=generator))
