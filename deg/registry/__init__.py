"""Which models exist, whether they are on this machine, their downloads and their bindings."""

from deg.registry.binding import model_binding
from deg.registry.catalogue import DEFAULT_MODEL, find_model, model_names
from deg.registry.downloads import download
from deg.registry.errors import DownloadCancelled, RegistryError
from deg.registry.spec import ModelSpec, Part
from deg.registry.store import locate, missing_parts

__all__ = [
    "DEFAULT_MODEL",
    "DownloadCancelled",
    "ModelSpec",
    "Part",
    "RegistryError",
    "download",
    "find_model",
    "locate",
    "missing_parts",
    "model_binding",
    "model_names",
]
