"""The ranker that a model answers with, and the refusal of taught weights that cannot be read."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from safetensors import SafetensorError

from deg.api import ModelUnavailable
from deg.engine.backbone.ranking import untaught_ranker
from deg.engine.ranker import Ranker
from deg.model.devices import is_out_of_memory
from deg.model.weights import RANKER, SHIPPED
from deg.registry import ModelSpec
from deg.registry.binding import file_digest


def ranker_of(spec: ModelSpec) -> Ranker:
    if not spec.is_calibrated:
        return untaught_ranker()
    path = spec.taught_file(RANKER) or SHIPPED / RANKER
    return _loaded(path, file_digest(path))


@lru_cache(maxsize=4)
def _loaded(path: Path, _digest: str) -> Ranker:
    with fitting(path):
        return Ranker.load(path)


@contextmanager
def fitting(weights: Path) -> Iterator[None]:
    try:
        yield
    except (SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
        if is_out_of_memory(error):
            raise
        raise ModelUnavailable(f"{weights} is damaged, or is not for this model.") from error
