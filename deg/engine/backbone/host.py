"""Keeps one backbone loaded, with the documents that it read last."""

from collections.abc import Hashable

import torch

from deg.api import FillRequest
from deg.engine.backbone.sitting import Sitting
from deg.model.causal.backbone import Backbone
from deg.model.generate import GenerateMode
from deg.registry import Part

_KEPT_SITTINGS = 2


class Host:
    def __init__(self, part: Part, device: torch.device, generate: GenerateMode | None) -> None:
        self.part, self._backbone = part, Backbone(part, device, generate)
        self._sittings: dict[Hashable, Sitting] = {}

    def sitting(self, request: FillRequest) -> Sitting:
        text, conventions = request.context_text, request.conventions
        document = request.document if self._backbone.chat.takes_images else None
        document = document if document and document.pages and document.source else None
        key = text, conventions, document and document.source
        sitting = self._sittings.pop(key, None)
        sitting = sitting or Sitting(text, conventions, self._backbone, document)
        self._sittings = dict([*self._sittings.items(), (key, sitting)][-_KEPT_SITTINGS:])
        return sitting
