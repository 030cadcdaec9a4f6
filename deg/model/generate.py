"""Who writes generated fields: the values of `--generate`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from deg.registry import ModelSpec, RegistryError


@dataclass(frozen=True)
class GenerateMode:
    name: Literal["self", "base", "base+lora", "moe"]
    adapter: Path | None = None
    """The LoRA's folder, for `base+lora`. It is checked when the model loads, not here."""

    def __str__(self) -> str:
        return self.name if self.adapter is None else f"{self.name}:{self.adapter}"


def parse_generate(text: str) -> GenerateMode:
    """Raises `ValueError`, naming the choices, for anything that is not a mode."""
    name, colon, folder = text.partition(":")
    if name == "base+lora":
        if not folder.strip():
            raise ValueError("base+lora needs the adapter's folder, as in base+lora:<dir>")
        return GenerateMode("base+lora", Path(folder))
    for mode in (GenerateMode("self"), GenerateMode("base"), GenerateMode("moe")):
        if name == mode.name and not colon:
            return mode
    raise ValueError(f"unknown generate mode {text!r}; use self, base, base+lora:<dir> or moe")


def check_mode(spec: ModelSpec, mode: GenerateMode | None) -> None:
    """Raises `RegistryError` for a mode that the model cannot serve; it needs no download."""
    if mode == GenerateMode("self") and not spec.is_backbone:
        reason = "its reader points at text and cannot write. Use base"
    elif mode == GenerateMode("moe") and not spec.parts[0].expert_files:
        reason = "it has no experts. Use base, or make a checkpoint with deg train --experts"
    else:
        return
    raise RegistryError(f"{spec.name} cannot serve --generate {mode}: {reason}.")
