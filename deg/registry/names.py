"""From a model's name to its parts, for built-in models and the user's own."""

from contextlib import suppress
from dataclasses import replace

from deg.registry.catalogue import BUILT_IN, DEFAULT_MODEL, RESERVED
from deg.registry.errors import RegistryError
from deg.registry.roster import own_folder, read_roster, roster_path
from deg.registry.spec import ModelSpec
from deg.registry.taught import read_taught, with_taught


def model_names() -> list[str]:
    """Every name that a request may give, the default first.

    A damaged roster hides the user's models, and leaves the built-in ones working.
    """
    names = [*BUILT_IN, *RESERVED]
    with suppress(RegistryError):
        names += sorted(read_roster(), key=str.casefold)
    return names


def find_model(name: str) -> ModelSpec:
    return _find(name, ())


def _find(name: str, above: tuple[str, ...]) -> ModelSpec:
    if name in BUILT_IN:
        return BUILT_IN[name]
    if name in RESERVED:
        raise RegistryError(f"This release cannot run {name}; use {DEFAULT_MODEL}.")
    match read_roster().get(name):
        case None:
            raise RegistryError(f"There is no model named {name!r}; use {DEFAULT_MODEL}.")
        case {"kind": "taught", "base": str(base), "own": str(own)} if name not in above:
            try:
                spec = with_taught(_find(base, (*above, name)), read_taught(own_folder(own)))
            except RegistryError as error:
                raise RegistryError(f"{name} cannot be used. {error}") from error
            return replace(spec, name=name)
    raise RegistryError(f"This release cannot read the entry for {name} in {roster_path()}.")
