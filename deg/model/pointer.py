"""The question model: RoBERTa as it was tuned on SQuAD 2, reading a question with a passage."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors import safe_open

from deg.model.embedder import Floats
from deg.model.encoder import Encoder
from deg.model.tokens import BEGIN, END, Vocabulary

_QUESTION_TOKENS = 40


class Pointer:
    def __init__(self, folder: Path, encoder: Encoder, vocabulary: Vocabulary) -> None:
        self._encoder, self._vocabulary = encoder, vocabulary
        with safe_open(folder / "model.safetensors", "pt") as file:
            self._weight = file.get_tensor("qa_outputs.weight").to(encoder.device)

    @torch.no_grad()
    def point(self, question: str, passage: Sequence[int]) -> Floats:
        """[len(passage), 2]: log odds of the answer's start and end, against there being none."""
        asked = [BEGIN, *self._vocabulary.ids(question)[:_QUESTION_TOKENS], END, END]
        logits = self._encoder([[*asked, *passage, END]])[0] @ self._weight.T
        odds: Floats = (logits[len(asked) : -1] - logits[0]).float().cpu().numpy()
        return odds
