"""Which models exist, whether they are on this machine, their downloads and their bindings."""

from deg.registry.additions import add_model, add_taught, check_name
from deg.registry.binding import model_binding
from deg.registry.bundles import export_model, import_model
from deg.registry.catalogue import CAREFUL_MODEL, DEFAULT_MODEL
from deg.registry.downloads import download
from deg.registry.errors import DownloadCancelled, RegistryError
from deg.registry.installed import (
    InstalledModel,
    ModelState,
    installed_models,
    remove_model,
    verify_model,
)
from deg.registry.names import find_model, is_model_name, model_names
from deg.registry.sources import TeachingSource, outdated_words, source_of
from deg.registry.spec import BACKBONE, ModelSpec, Part
from deg.registry.store import locate, missing_parts
from deg.registry.taught import (
    Taught,
    adapter_of,
    copy_taught,
    read_taught,
    suits,
    with_taught,
    write_taught,
)

__all__ = [
    "BACKBONE",
    "CAREFUL_MODEL",
    "DEFAULT_MODEL",
    "DownloadCancelled",
    "InstalledModel",
    "ModelSpec",
    "ModelState",
    "Part",
    "RegistryError",
    "Taught",
    "TeachingSource",
    "adapter_of",
    "add_model",
    "add_taught",
    "check_name",
    "copy_taught",
    "download",
    "export_model",
    "find_model",
    "import_model",
    "installed_models",
    "is_model_name",
    "locate",
    "missing_parts",
    "model_binding",
    "model_names",
    "outdated_words",
    "read_taught",
    "remove_model",
    "source_of",
    "suits",
    "verify_model",
    "with_taught",
    "write_taught",
]
