"""The networks of one model on one device, each loaded when it is first needed."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import torch
from safetensors.torch import load_file

from deg.model.embedder import Embedder
from deg.model.encoder import Encoder
from deg.model.pointer import Pointer
from deg.model.reader import Reader, Tuning
from deg.model.tokens import Vocabulary
from deg.model.weights import READER, SHIPPED
from deg.model.writer import Writer


class Models:
    """`locate` gives the folder of the part with a role: reader, embedder or writer."""

    def __init__(
        self, locate: Callable[[str], Path], device: torch.device, weights: Path = SHIPPED
    ) -> None:
        self._locate, self.device, self.weights = locate, device, weights

    def is_loaded(self, role: str) -> bool:
        return role in vars(self)

    def load(self, role: str) -> None:
        """Load a part now, so that the first fill's time is its own."""
        getattr(self, role)

    def use_weights(self, folder: Path) -> None:
        """Take the reader's tuning from another folder; every other network stays loaded."""
        self.weights = folder
        vars(self).pop("reader", None)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self._locate("reader"))

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder(self._locate("reader")).to(self.device)

    @cached_property
    def reader(self) -> Reader:
        tuning = Tuning()
        tuning.load_state_dict(load_file(self.weights / READER))
        return Reader(self.encoder, self.vocabulary, tuning.to(self.device).requires_grad_(False))

    @cached_property
    def pointer(self) -> Pointer:
        return Pointer(self._locate("reader"), self.encoder, self.vocabulary)

    @cached_property
    def embedder(self) -> Embedder:
        return Embedder(self._locate("embedder"), self.device)

    @cached_property
    def writer(self) -> Writer:
        return Writer(self._locate("writer"), self.device)
