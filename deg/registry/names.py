"""From a model's name to its parts, for built-in models and the user's own."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from deg.registry.catalogue import BUILT_IN, CAREFUL_MODEL, DEFAULT_MODEL
from deg.registry.errors import RegistryError
from deg.registry.linear_adapter import WHOLE_RANKER
from deg.registry.revisions import as_pinned, backbone, with_pin
from deg.registry.spec import HubSource, ModelSpec
from deg.registry.taught import Taught, copy_taught, read_taught, with_taught
from deg.registry.user_models import own_folder, read_user_models, user_models_path


def model_names() -> list[str]:
    """The built-in models and the user's own, the default first.

    A damaged models.json hides the user's models, and leaves the built-in ones working.
    """
    names = list(BUILT_IN)
    with suppress(RegistryError):
        names += sorted(read_user_models(), key=str.casefold)
    return names


def second_reader_name(name: str) -> str | None:
    """`deg-careful+NAME` is the careful model with the backbone NAME as its second reader."""
    careful, _, second = name.partition("+")
    return second if careful == CAREFUL_MODEL and second else None


def is_model_name(name: str) -> bool:
    """Whether a request may give it."""
    return (second_reader_name(name) or name) in model_names()


def find_model(name: str) -> ModelSpec:
    return _find(name, ())


def _find(name: str, above: tuple[str, ...]) -> ModelSpec:
    if name in BUILT_IN:
        return ModelSpec(name, tuple(map(as_pinned, BUILT_IN[name].parts)))
    if (second := second_reader_name(name)) and name not in above:
        second_spec = _find(second, (*above, name))
        if not second_spec.is_backbone:
            raise RegistryError(
                f"{second} is not a language model, so it cannot be a second reader."
            )
        return ModelSpec(name, BUILT_IN[DEFAULT_MODEL].parts + second_spec.parts)
    match read_user_models().get(name):
        case None:
            raise RegistryError(f"There is no model named {name!r}; `deg models` lists them.")
        case {"kind": "hub", "source": str(text)} if source := HubSource.parse(text):
            return ModelSpec(name, (as_pinned(backbone(source.repo, source)),))
        case {"kind": "local", "id": str(model_id), "folder": str(folder), "pin": pin} as entry:
            where = own_folder(entry["own"]) if "own" in entry else Path(folder)
            part = with_pin(backbone(model_id, None, where), pin, user_models_path())
            return ModelSpec(name, (part,))
        case {"kind": "taught", "base": str(base), "own": str(own)} if name not in above:
            try:
                spec = with_taught(_find(base, (*above, name)), _upgraded(own_folder(own)))
            except RegistryError as error:
                raise RegistryError(f"{name} cannot be used. {error}") from error
            return replace(spec, name=name)
    raise RegistryError(f"This release cannot read the entry for {name} in {user_models_path()}.")


def _upgraded(folder: Path) -> Taught:
    """Converts a model in format 1 or 2. If that cannot be saved, it still works."""
    taught = read_taught(folder)
    if (folder / WHOLE_RANKER).exists():
        with suppress(OSError, RegistryError):
            folder.chmod(0o700)
            copy_taught(folder, folder)
    return taught
