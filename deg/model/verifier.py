"""The verifier: RoBERTa reading one field's question together with the text around its candidates.

It says whether the field is stated there, and which candidate states it. Its passage attends to
the question, so it is more accurate than the reader, at one pass a field.
"""

from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor, nn

from deg.model.encoder import Encoder, LayerAdapter
from deg.model.query import Scores
from deg.model.tokens import BEGIN, END, Vocabulary

QUESTION_TOKENS = 52
LIST_QUESTION_TOKENS = 120
"""For the row filter, since a condition may stand at the end of a long description."""

_WIDTH, _LAYERS = 768, 12
_FIRST_ADAPTED = 4
_RANK = 16
_OPTION_TOKENS = 6


class Output(IntEnum):
    """The rows of the head. Each token of the passage gets the first three."""

    START = 0
    END = 1
    INSIDE = 2
    """Of an item of a list, or of a row that an array wants."""
    OPTION = 3
    NO_OPTION = 4


@dataclass(frozen=True)
class Question:
    text: str
    passage: tuple[int, ...]
    """Token ids."""
    options: tuple[str, ...] = ()


class VerifierTuning(nn.Module):
    """The verifier's trained weights."""

    def __init__(self) -> None:
        super().__init__()
        adapted = range(_FIRST_ADAPTED, _LAYERS)
        self.adapters = nn.ModuleDict({str(n): LayerAdapter(_WIDTH, _RANK) for n in adapted})
        self.head = nn.Parameter(torch.zeros(len(Output), _WIDTH))

    def start_from(self, folder: Path) -> None:
        """Start the head from that of the SQuAD model in the folder."""
        with safe_open(folder / "model.safetensors", "pt") as file:
            ends = file.get_tensor("qa_outputs.weight")
        self.head.data[: Output.OPTION] = torch.cat([ends, ends.mean(0, keepdim=True) / 2])


class Verifier:
    def __init__(
        self, encoder: Encoder, vocabulary: Vocabulary, tuning: VerifierTuning, question_tokens: int
    ) -> None:
        self._encoder, self._vocabulary, self.tuning = encoder, vocabulary, tuning
        self._question_tokens = question_tokens

    def odds(self, question: Question) -> tuple[Tensor, Tensor]:
        """Log odds against there being no answer: [passage, 3] and [options]."""
        ids_of = self._vocabulary.ids
        ids, slices = [BEGIN, *ids_of(question.text)[: self._question_tokens]], []
        for number, option in enumerate(question.options):
            ids += ids_of(" |") * bool(number)
            words = ids_of(f" {option}")[:_OPTION_TOKENS]
            slices.append(slice(len(ids), len(ids) + len(words)))
            ids += words
        ids += [END, END]
        whole = [*ids, *question.passage, END]
        x = self._encoder.embed(whole, range(len(whole)))
        adapters = dict(self.tuning.adapters.items())
        for number, layer in enumerate(self._encoder.layers):
            x = layer(x, adapter=adapters.get(str(number)))[0]
        logits = x.float() @ self.tuning.head.T
        none = logits[0, Output.NO_OPTION]
        chosen = [logits[place, Output.OPTION].mean() - none for place in slices]
        tokens = logits[len(ids) : -1, : Output.OPTION] - logits[0, : Output.OPTION]
        return tokens, torch.stack(chosen or [none])

    @torch.no_grad()
    def ask(self, question: Question) -> Scores:
        tokens, chosen = self.odds(question)
        return Scores(tokens.cpu().numpy(), chosen[: len(question.options)].cpu().numpy())
