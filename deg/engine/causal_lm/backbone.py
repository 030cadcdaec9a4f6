"""Keeps one backbone loaded, with the documents that it read last."""

from collections.abc import Hashable

import torch
from cachetools import LRUCache

from deg.api import FillRequest
from deg.engine.causal_lm.prefix_cache import PrefixCache
from deg.model.causal.backbone import Backbone
from deg.model.generate import GenerateMode
from deg.registry import Part

_KEPT_DOCUMENTS = 2


class LoadedBackbone:
    def __init__(
        self, part: Part, device: torch.device, generate: GenerateMode | None, fp32: bool
    ) -> None:
        self.part, self._backbone = part, Backbone(part, device, generate, fp32)
        self._prefix_caches: LRUCache[Hashable, PrefixCache] = LRUCache(_KEPT_DOCUMENTS)

    def prefix_cache(self, request: FillRequest) -> PrefixCache:
        text, conventions = request.context_text, request.conventions
        document = request.document if self._backbone.chat.takes_images else None
        document = document if document and document.pages and document.source else None
        structure = request.document.structure if request.document else None
        key = text, conventions, structure, document and document.source
        if key not in self._prefix_caches:
            cache = PrefixCache(text, conventions, self._backbone, document, structure)
            self._prefix_caches[key] = cache
        return self._prefix_caches[key]
