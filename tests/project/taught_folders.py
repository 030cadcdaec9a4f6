"""Taught folders with no weights in them, which only a scripted engine can use."""

from deg import registry
from deg.registry.linear_adapter import LinearAdapter

WORDS = b"words that stood near a value"


def report(before=0.5, after=0.9, is_deep=False, documents=3):
    grades = {"before": {"f1": before}, "after": {"f1": after}}
    return {"documents": documents, "held_aside": documents, "is_deep": is_deep} | grades


def write_taught_folder(folder, outcome, weights=WORDS):
    folder.mkdir(exist_ok=True)
    LinearAdapter(salt=weights.decode()).save(folder)
    registry.write_taught(folder, registry.find_model(registry.DEFAULT_MODEL), outcome)
    return folder


def binding_of(request):
    """As the real engine would give it."""
    spec = registry.find_model(request.model)
    if request.taught:
        spec = registry.with_taught(spec, registry.read_taught(request.taught))
    return registry.model_binding(spec)
