"""The cross-encoder: RoBERTa tuned on SQuAD 2 and then on forms, reading a question and a passage.

Its passage attends to the question, so it is more accurate than the reader, at one pass a field.
"""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor, nn

from deg.model.encoder import Encoder, LayerAdapter
from deg.model.query import Scores
from deg.model.tokens import BEGIN, END, Vocabulary

_WIDTH, _LAYERS = 768, 12
_FIRST_ADAPTED = 4
_RANK = 16
_QUESTION_TOKENS = 44
_OPTION_TOKENS = 6


class CrossEncoderTuning(nn.Module):
    """The cross-encoder's trained weights."""

    def __init__(self) -> None:
        super().__init__()
        adapted = range(_FIRST_ADAPTED, _LAYERS)
        self.adapters = nn.ModuleDict({str(n): LayerAdapter(_WIDTH, _RANK) for n in adapted})
        self.head = nn.Parameter(torch.zeros(4, _WIDTH))
        """Scores a token as the answer's start, as its end, as an option, and as no option."""

    def start_from(self, folder: Path) -> None:
        """Start the head from that of the SQuAD model in the folder."""
        with safe_open(folder / "model.safetensors", "pt") as file:
            self.head.data[:2] = file.get_tensor("qa_outputs.weight")


class CrossEncoder:
    def __init__(
        self, encoder: Encoder, vocabulary: Vocabulary, tuning: CrossEncoderTuning
    ) -> None:
        self._encoder, self._vocabulary, self.tuning = encoder, vocabulary, tuning

    def odds(
        self, question: str, passage: Sequence[int], options: Sequence[str] = ()
    ) -> tuple[Tensor, Tensor]:
        """Log odds against there being no answer: [passage, 2] of start and end, and [options]."""
        ids_of = self._vocabulary.ids
        ids, slices = [BEGIN, *ids_of(question)[:_QUESTION_TOKENS]], []
        for number, option in enumerate(options):
            ids += ids_of(" |") * bool(number)
            words = ids_of(f" {option}")[:_OPTION_TOKENS]
            slices.append(slice(len(ids), len(ids) + len(words)))
            ids += words
        ids += [END, END]
        x = self._encoder.embed([*ids, *passage, END], range(len(ids) + len(passage) + 1))
        adapters = dict(self.tuning.adapters.items())
        for number, layer in enumerate(self._encoder.layers):
            x = layer(x, adapter=adapters.get(str(number)))[0]
        logits = x.float() @ self.tuning.head.T
        chosen = [logits[place, 2].mean() - logits[0, 3] for place in slices]
        return logits[len(ids) : -1, :2] - logits[0, :2], torch.stack(chosen or [logits[0, 3]])

    @torch.no_grad()
    def point(self, question: str, passage: Sequence[int], options: Sequence[str] = ()) -> Scores:
        tokens, chosen = self.odds(question, passage, options)
        return Scores(tokens.cpu().numpy(), chosen[: len(options)].cpu().numpy())
