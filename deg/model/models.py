"""The networks of one model on one device, each loaded when it is first needed."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import torch
from safetensors.torch import load_file

from deg.model import int8
from deg.model.embedder import Embedder
from deg.model.encoder import Encoder
from deg.model.linear import quantise
from deg.model.reader import Reader, Tuning
from deg.model.tokens import Vocabulary
from deg.model.verifier import LIST_QUESTION_TOKENS, QUESTION_TOKENS, Verifier, VerifierTuning
from deg.model.weights import READER, ROW_FILTER, SHIPPED, VERIFIER
from deg.model.writer import Writer


class Models:
    """`locate` gives the folder of the part with a role: reader, embedder or writer.

    The large networks run in int8 on a processor and in half precision on a GPU, unless `fp32`.
    """

    def __init__(
        self,
        locate: Callable[[str], Path],
        device: torch.device,
        weights: Path = SHIPPED,
        fp32: bool = False,
    ) -> None:
        self.locate, self.device, self.weights = locate, device, weights
        self._is_int8 = not fp32 and device.type == "cpu" and int8.is_available()
        self._dtype = torch.float32 if fp32 or device.type == "cpu" else torch.float16

    def is_loaded(self, role: str) -> bool:
        return role in vars(self)

    def load(self, role: str) -> None:
        """Load a part now, so that the first fill's time is its own."""
        getattr(self, role)

    def use_weights(self, folder: Path) -> None:
        """Take the tuned weights from another folder; the frozen networks stay loaded."""
        self.weights = folder
        for tuned in ("reader", "verifier", "row_filter"):
            vars(self).pop(tuned, None)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.locate("reader"))

    @cached_property
    def encoder(self) -> Encoder:
        encoder = Encoder(self.locate("reader")).to(self.device, self._dtype)
        if self._is_int8:
            quantise(encoder)
            encoder.words = encoder.words.half()  # 77 MB less, and still finer than int8
        return encoder

    @cached_property
    def reader(self) -> Reader:
        tuning = Tuning()
        tuning.load_state_dict(load_file(self.weights / READER))
        return Reader(self.encoder, self.vocabulary, tuning.to(self.device).requires_grad_(False))

    @cached_property
    def verifier(self) -> Verifier:
        return self._cross_encoder(VERIFIER)

    @cached_property
    def row_filter(self) -> Verifier:
        """The verifier's network, trained on to say which like items a list wants."""
        return self._cross_encoder(ROW_FILTER, LIST_QUESTION_TOKENS)

    def _cross_encoder(self, file: str, question_tokens: int = QUESTION_TOKENS) -> Verifier:
        tuning, own = VerifierTuning(), self.weights / file
        tuning.load_state_dict(load_file(own if own.exists() else SHIPPED / file))
        tuning.to(self.device).requires_grad_(False)
        return Verifier(self.encoder, self.vocabulary, tuning, question_tokens)

    @cached_property
    def embedder(self) -> Embedder:
        return Embedder(self.locate("embedder"), self.device)

    @cached_property
    def writer(self) -> Writer:
        return Writer(self.locate("writer"), self.device, self._is_int8)
